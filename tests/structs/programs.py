"""Small programs that the tests of fields, snapshots and the plugin share."""

import shutil
import subprocess
from pathlib import Path

import pytest

from gbcore.structs import parse_layout, rgbds_include
from tests.rgbds import assemble

SAMPLE_LAYOUT = Path(__file__).parents[1] / "samples" / "version1.layout.toml"

SOURCE = """
INCLUDE "layout.inc"
Main:
    ld a, 6
    ld [wHero.hp], a
    ld a, LOW(Chase)
    ld [wKinds + KIND_THINK], a
    ld a, HIGH(Chase)
    ld [wKinds + KIND_THINK + 1], a
    ld a, 1
    ldh [$FFFF], a
.loop
    xor a
    ldh [$FF0F], a
    halt
    nop
    call Walk
    jr .loop

Walk:
    ld a, [wHero.x]
    add {step}
    ld [wHero.x], a
    ret

Unused:
    ret

SizeTable: db 8, 8, 16, 24

SECTION "Near", ROMX[$4000], BANK[1]
Decoy: ds 64, 0
SECTION "Far", ROMX[$4000], BANK[2]
    ds {padding}, 0
Chase: ds 4, 0
Flee: ret

SECTION "Padding", WRAM0[$C000]
    ds {padding}
    reserve_hero
    reserve_kinds
    reserve_foes
    reserve_variables
"""


def build(folder, *, padding=0, step=1, layout=None, cgb=True):
    """The ROM of the sample layout, whose hero walks `step` pixels a frame."""
    layout = layout or SAMPLE_LAYOUT.read_text()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "game.layout.toml").write_text(layout)
    (folder / "layout.inc").write_text(rgbds_include(parse_layout(layout)))
    return assemble(SOURCE.format(padding=padding, step=step), folder, "game", cgb=cgb, mapper=0x1B, ram=3)


def compile_c(source, folder, *options):
    """The ROM of a C program, with all that SDCC leaves beside it."""
    if not shutil.which("sdcc"):
        pytest.skip("needs SDCC")
    (folder / "game.c").write_text(source)
    for command in (["sdcc", "-msm83", *options, "game.c"], ["makebin", "-Z", "game.ihx", "game.gb"]):
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=60)
    return folder / "game.gb"

"""What DMA copies has a writer too."""

import pytest

from gbcore import GameBoy
from tests.rgbds import assemble

SOURCE = """
Main:
    xor a
    ldh [$FF40], a
    ld [$FE05], a
    ld [$8005], a
    ld a, 42
    ld [$C005], a
    ld hl, Wait
    ld c, $80
.copy
    ld a, [hl+]
    ldh [c], a
    inc c
    bit 3, c
    jr z, .copy
    ld a, $C0
    call hStartDma
    ld a, $C0
    ldh [$FF51], a
    xor a
    ldh [$FF52], a
    ldh [$FF53], a
    ldh [$FF54], a
    ldh [$FF55], a
.stop jr .stop
Wait:
LOAD "High", HRAM[$FF80]
hStartDma:
    ldh [$FF46], a
    ld a, 41
:   dec a
    jr nz, :-
    ret
ENDL
"""


@pytest.mark.parametrize(("address", "label"), [(0xFE05, "hStartDma"), (0x8005, "(DMA)")])
def test_a_copy_is_watched_once_and_is_the_last_write(tmp_path, address, label):
    gb, seen = GameBoy(assemble(SOURCE, tmp_path, cgb=True)), []
    gb.debug.watch(address, seen.append)
    gb.tick(3)
    write = gb.debug.last_write(address)
    assert (write.label, write.old, write.new, gb.memory[address]) == (label, 0, 42, 42) and seen == [write]

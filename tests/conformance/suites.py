"""Each suite: where its cases are, how many it has, and its rule."""

import json
import re
import runpy
import sys
import types
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np

from gbcore.core import FRAME_DOTS
from tests.conformance.rules import LD_B_B, LD_C_C, SECOND, Byte, Case, Digits, Picture, Sound, fibonacci


@dataclass(frozen=True)
class Suite:
    name: str
    folder: str
    size: int
    """The cases that the whole suite has. Those that are not found count as absent."""
    listing: Callable[[Path], Iterable[Case]]

    def cases(self, roms):
        folder = roms / self.folder
        listed = self.listing(folder) if folder.is_dir() else ()
        return list({case.name: case for case in listed if case.rom.exists()}.values())  # DocBoy lists a few twice


def _fibonacci_at_last(gb):
    """A rule is sent to other processes, and so cannot be a lambda."""
    return fibonacci(gb) or None


def shootout(folder):
    """Each part is a Python file that lists `Test`s. A frame in greyscale must come within 50 levels of a picture.

    SameSuite's SGB cases come with no picture, and are judged by their registers.
    """

    def describe(name, *, runtime, rom=None, result=None, model="dmg", **_):
        rom = folder / (rom or name)
        results = [result] if isinstance(result, str) else result or [rom.with_suffix(".png")]
        rule = Picture(*(folder / path for path in results), mode="L", tolerance=50)
        if not rule.paths[0].exists():
            rule = _fibonacci_at_last if model == "sgb" and name.startswith("samesuite") else None
        # Real RAM does not start blank, and BullyGB checks that.
        return Case(name, rom, model, rule, int((runtime + 6) * SECOND), random_ram=1)

    listing = types.ModuleType("test")
    vars(listing).update(Test=describe, DMG="dmg", CGB="cgb", SGB="sgb", PCM="pcm")
    with mock.patch.dict(sys.modules, test=listing):
        found = [case for part in sorted(folder.glob("*.py")) for case in runpy.run_path(str(part))["all"]]
    return [case for case in found if case.rule]


MICROTEST_BENCHES = re.compile(
    r"\d{3}-.*|ppu_(scx_vs_bgp|sprite_testbench|spritex_vs_scx|win_vs_wx|wx_early)|audio_testbench|cpu_bus_1|dma_basic"
    r"|flood_vram|lcdon_write_timing|ly_while_lcd_off|minimal|mode2_stat_int_to_oam_unlock|oam_sprite_trashing|poweron"
    r"|temp|toggle_lcdc|wave_write_to_0xC003"
)
"""The ROMs that are for an oscilloscope or the eye, and leave no verdict."""


def gbmicrotest(folder):
    for rom in sorted(folder.glob("*.gb")):
        if not MICROTEST_BENCHES.fullmatch(rom.stem):
            yield Case(rom.stem, rom, "dmg", Byte(0xFF82, 1, 0xFF), SECOND)


DOCBOY_GREENS = np.array([(0x10, 0x40, 0), (0x29, 0x55, 0), (0x4A, 0x69, 0), (0x83, 0x95, 0)])
DOCBOY_MARKS = {"ld b,b": LD_B_B, "ld c,c": LD_C_C}


def docboy_greens(rgb):
    return DOCBOY_GREENS[rgb[..., 0] >> 6]


def held_out(rom):
    """One family in four is never run, so that it can show whether a rule found from the others carries over."""
    return zlib.crc32(re.sub(r"_round\d+|\.gbc?$", "", rom).encode()) % 4 == 0


def docboy(folder):
    """A file for each kind of machine lists the cases. Those of other authors are left to their own suites."""
    for config in sorted(folder.glob("config/*.json")):
        for group in json.loads(config.read_bytes()).values():
            for entry in group:
                if entry["rom"].startswith("docboy/") and entry.get("enabled", True) and not held_out(entry["rom"]):
                    yield docboy_case(folder, config.stem, entry)


def docboy_case(folder, machine, entry):
    def moment(fields, prefix):
        return fields.get(f"{prefix}_at_tick", DOCBOY_MARKS.get(fields.get(f"{prefix}_at_instruction")))

    name = f"{machine}/{entry['rom'].removeprefix('docboy/').rpartition('.')[0]}"
    buttons = tuple((moment(key, "trigger"), key["key"], key["state"] == "pressed") for key in entry.get("inputs", ()))
    if "memory" in entry:
        (byte,) = entry["memory"]
        rule = Byte(byte["address"], byte["value"], byte["fail_value"])
    else:
        # The pictures went through 16-bit colour, which moves a channel by less than one of a CGB's 32 levels.
        picture = folder / "results" / machine / entry["framebuffer"]
        # A DMG's LCD is a shade lighter when it is off than its lightest colour. We draw both alike.
        greens = {"recolor": docboy_greens, "white": DOCBOY_GREENS[-1]} if machine == "dmg" else {}
        rule = Picture(picture, tolerance=4, **greens)
        if picture.stem != Path(name).name:
            name += f":{picture.stem}" + "".join(f"+{button}" for _, button, down in buttons if down)
    part = "only $FFF0" if entry.keys() == {"rom", "memory"} else ""
    rom = folder / "roms" / machine / entry["rom"]
    return Case(name, rom, machine[:3], rule, 24 * SECOND, moment(entry, "check"), buttons, part=part)


AGE_DEVICES = {"dmg": r"-dmgC", "cgb": r"-(cgb|ncm)[A-D]*E"}


def age(folder):
    """A name ends with the devices on which the test passes. A ROM that names none has a picture for each."""
    for path in sorted(folder.rglob("*.gb")) + sorted(folder.rglob("*.png")):
        for model, device in AGE_DEVICES.items():
            if re.search(device, path.stem):
                name = f"{path.relative_to(folder).with_suffix('').as_posix()}:{model}"
                if path.suffix == ".gb":
                    yield Case(name, path, model, fibonacci, 20 * SECOND, LD_B_B)
                else:
                    rom = path.with_name(path.stem.rpartition("-")[0] + ".gb")
                    yield Case(name, rom, model, Picture(path), 20 * SECOND, LD_B_B)


MEALYBUG_PICTURES = {"dmg": ("dmg_blob",), "cgb": ("cgb_d", "cgb_c")}
"""For each model, the revisions to compare with, nearest first."""


def mealybug(folder):
    for rom in sorted(folder.rglob("*.gb")):
        name = rom.relative_to(folder).with_suffix("").as_posix()
        if rom.parent.name != "ppu":
            yield Case(f"{name}:cgb", rom, "cgb", fibonacci, 60 * SECOND, LD_B_B)
        for model, revisions in MEALYBUG_PICTURES.items():
            pictures = (rom.with_name(f"{rom.stem}_{revision}.png") for revision in revisions)
            if picture := next(filter(Path.exists, pictures), None):
                yield Case(f"{name}:{model}", rom, model, Picture(picture), 5 * SECOND, LD_B_B)


GAMBATTE_DEVICES = {"dmg": "dmg08", "cgb": "cgb04c"}
GAMBATTE_MIX = np.array([(13, 0, 3), (2, 12, 2), (1, 4, 11)])


def gambatte_colors(rgb):
    return (rgb >> 3) @ GAMBATTE_MIX // 2


def gambatte(folder):
    """A name gives each device's result, or there is a picture beside the ROM. All are judged after 15 frames."""
    for rom in sorted(folder.rglob("*.gb*")):
        for model, device in GAMBATTE_DEVICES.items():
            picture = rom.with_name(f"{rom.stem}_{device}.png")
            if result := re.search(rf"_{device}(?:_cgb04c)?_out(?:audio([01])|([0-9A-Fa-f]+))", rom.stem):
                rule = Digits(result[2], font=0x7A00) if result[2] else Sound(result[1] == "1")
            elif picture.exists():
                rule = Picture(picture, recolor=gambatte_colors if model == "cgb" else np.asarray)
            else:
                continue
            name = rom.relative_to(folder).with_suffix("").as_posix()
            yield Case(f"{name}:{model}", rom, model, rule, SECOND, 16 * FRAME_DOTS)


SUITES = (
    Suite("shootout", "GBEmulatorShootout/testroms", 260, shootout),
    Suite("gbmicrotest", "gbmicrotest/bin", 482, gbmicrotest),
    Suite("docboy", "docboy/tests", 6973, docboy),
    Suite("age", "age-test-roms", 49, age),
    Suite("mealybug", "mealybug-tearoom-tests", 54, mealybug),
    Suite("gambatte", "gambatte", 5225, gambatte),
)

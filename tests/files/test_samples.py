"""The stored samples of each format open whole.

`python -m tests.files.test_samples` writes this version's. Those of a release are never written again.
"""

import tempfile
from pathlib import Path

import pytest

from gbcore import GameBoy, Link, Replay
from gbcore.core import STATE_VERSION
from gbcore.core._core import decode_sections
from gbcore.files.game_identity import GameIdentity
from gbcore.files.replay import FORMAT_VERSION
from gbcore.files.states.container import decode_state, read_state
from tests.rgbds import assemble

SAMPLES = Path(__file__).parent.parent / "samples"
CLOCK, LATCHED = bytes([5, 4, 3, 2, 1]), bytes([9, 8, 7, 6, 0])

# The samples hold addresses in this program, so it must not change.
SOURCE = """
Main:
    ld a, $0A
    ld [$0000], a
    ld a, $C3
    ld [$A123], a
    ld [$8000], a
    ldh [$FF47], a ; black
    ld a, $F0
    ldh [$FF12], a
    ld a, $87
    ldh [$FF14], a ; a tone
    ld a, 1
    ldh [$FFFF], a
    ld de, $1234
    ld hl, $C000
    ld [hl], 0
    ei
:   halt
    jr :-
SECTION "VBlank", ROM0[$40]
    inc [hl]
    reti
"""


def machine(folder, model):
    return GameBoy(assemble(SOURCE, folder, mapper=0x10, ram=2, title="SAMPLE"), model)


def pair(folder):
    return Link(machine(folder, "dmg"), machine(folder, "cgb"))


@pytest.mark.parametrize("model", ["dmg", "cgb", "sgb"])
def test_states(tmp_path, model):
    paths = sorted(SAMPLES.glob(f"version*-{model}.state"))
    assert f"version{STATE_VERSION}-{model}.state" in [path.name for path in paths]
    (fresh := machine(tmp_path, model)).tick(5)
    darkest = tuple(fresh.screen.ndarray[100, 100]) if model == "sgb" else (0, 0, 0, 255)
    for path in paths:
        gb = machine(tmp_path, model)
        gb.load_state(path, other_build=True)  # another RGBDS may fill the ROM's gaps differently
        assert (gb.frame_count, gb.register_file.DE, gb.memory[0xA123], gb.buttons) == (20, 0x1234, 0xC3, 0x80)
        assert (gb.get_clock()[0], tuple(gb.screen.ndarray[100, 100])) == (CLOCK, darkest)
        count = gb.memory[0xC000]
        gb.tick(10)
        assert (count > 15, gb.memory[0xC000] - count, gb.buttons) == (True, 10, 0)
        assert gb.sound.ndarray.max() > 1000


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_the_migration_of_version_1_loses_nothing(model):
    """The two samples are of the same moment."""
    old, new = (decode_state(*read_state(SAMPLES / f"version{version}-{model}.state")) for version in (1, 2))
    assert decode_sections(old.payload) == decode_sections(new.payload)


def test_a_linked_pair_finishes_the_byte_that_it_began(tmp_path):
    paths = sorted(SAMPLES.glob("version*.link.state"))
    assert f"version{STATE_VERSION}.link.state" in [path.name for path in paths]
    for path in paths:
        link = pair(tmp_path)
        link.load_state(path, other_build=True)
        assert (link.frame_count, link.first.memory[0xFF02] >> 7, link.second.memory[0xA123]) == (20, 1, 0xC3)
        link.tick()
        assert (link.first.memory[0xFF01], link.second.memory[0xFF01]) == (0x5A, 0x96)


def test_battery_save(tmp_path):
    gb = machine(tmp_path, "dmg")
    gb.load_battery(SAMPLES / "version1.sav")
    assert (bytes(gb.cartridge_ram()), gb.get_clock()) == (bytes(range(256)) * 32, (CLOCK, LATCHED))


def test_replay(tmp_path):
    replay = Replay.load(SAMPLES / "version1.replay")
    assert (replay.buttons, replay.model) == (bytes([0, 0x80, 0, 0x11, 0x11, 0xEE, 0, 0]), "dmg")
    assert (replay.counter, replay.battery) == ("game.frame", (SAMPLES / "version1.sav").read_bytes())
    assert replay.state == (SAMPLES / "version1-dmg.state").read_bytes()
    assert (SAMPLES / f"version{FORMAT_VERSION}.replay").exists()


def test_replays_that_name_their_game():
    titled, untitled = (Replay.load(SAMPLES / f"version2{kind}.replay") for kind in ("", "-untitled"))
    assert titled.buttons == untitled.buttons == bytes([0, 0x80, 0, 0])
    assert titled.game == GameIdentity("No#1 GAME")
    assert untitled.game == GameIdentity("my game", bytes.fromhex("3e01e0ffcd5001c9"))


def write_samples(folder):
    for model in ("dmg", "cgb", "sgb"):
        gb = machine(folder, model)
        gb.set_clock(CLOCK, LATCHED)
        gb.button("start", 25)
        gb.tick(20)
        gb.save_state(SAMPLES / f"version{STATE_VERSION}-{model}.state")
    link = pair(folder)
    link.tick(20)
    link.second.memory[0xFF01], link.second.memory[0xFF02] = 0x5A, 0x80
    link.first.memory[0xFF01], link.first.memory[0xFF02] = 0x96, 0x81
    link.save_state(SAMPLES / f"version{STATE_VERSION}.link.state")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_samples(scratch)

"""PyBoy's states and BESS.

Each sample is named after the PyBoy release that saved it and a cartridge of tests/pyboy/scripts.py. It ran
probe.asm (the "clock" cartridge on a CGB), pressed B when wFrames was 30, and saved when wFrames was 40.
"""

import io
import lzma
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbcore import GameBoy, PyBoy
from gbcore.errors import StateError
from tests.pyboy.scripts import BUTTONS, FRAMES, Side, probe
from tests.rgbds import assemble

FOLDER = Path(__file__).parents[2] / "samples" / "pyboy"
SAMPLES = sorted(path.name.removesuffix(".state.xz") for path in FOLDER.glob("*.xz"))
PROGRAM_STATE = (np.s_[0xC000:0xC200], np.s_[0xD000:0xE000], np.s_[0x4000:0x4010], np.s_[0xA123:0xA124], np.s_[0xFF90])


def sample(name):
    return lzma.decompress((FOLDER / f"{name}.state.xz").read_bytes())


def machine(cartridge, folder):
    return GameBoy(probe(cartridge, folder), "cgb" if cartridge == "clock" else None)


def played(cartridge, folder, frames=40):
    """The run that the samples were saved from, on gbcore."""
    pyboy = PyBoy(probe(cartridge, folder), window="null", cgb=cartridge == "clock" or None)
    pyboy.tick(64)
    while pyboy.memory[FRAMES] < frames:
        if pyboy.memory[FRAMES] == 30:
            pyboy.button_press("b")
        pyboy.tick()
    return pyboy


def test_every_version_has_samples():
    assert {sample(name)[0] for name in SAMPLES} == {6, 7, 8, 9, 10, 11, 12, 14, 15, 17, 29}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_pyboy_state_goes_on_as_if_it_had_run_here(name, tmp_path):
    cartridge = name.partition("-")[2]
    expected, loaded = played(cartridge, tmp_path), played(cartridge, tmp_path, 0)
    loaded.load_state(io.BytesIO(sample(name)))
    assert (loaded.memory[FRAMES], loaded.memory[BUTTONS], loaded.register_file.PC) == (40, 2, 0x209)
    expected.tick(int(sample(name)[0] < 14))  # those releases stop as VBlank begins, with the next picture drawn
    top = 32 * (name == "1.5.5-clock")  # that release drew a sprite of a DMG game on a CGB in other colours
    assert np.array_equal(loaded.screen.ndarray[top:120] >> 3, expected.screen.ndarray[top:120] >> 3)
    if sample(name)[0] < 7:  # that one holds no buttons
        loaded.button_press("b")
    for pyboy in (loaded, expected):
        pyboy.tick(49 - pyboy.memory[FRAMES])
        while pyboy.memory[FRAMES] < 50:
            pyboy.tick()
    for key in (*PROGRAM_STATE[1:], np.s_[0xC000:0xC007], np.s_[0xC121:0xC200], np.s_[0xFF06:0xFF08]):
        assert loaded.memory[key] == expected.memory[key]
    assert np.array_equal(loaded.screen.ndarray, expected.screen.ndarray)
    if sample(name)[0] >= 14:  # the earlier ones hold no sound
        assert loaded.memory[0xFF16:0xFF1A] + loaded.memory[0xFF24:0xFF27] == [0xBF, 0xF0, 0xFF, 0xBF, 0x77, 0xFF, 0xF2]
        assert np.ptp(loaded.sound.ndarray) >= 14


@pytest.mark.parametrize("cartridge", ["mbc1", "clock", "color", "rumble"])
@pytest.mark.parametrize("moment", ["boot", "frame", "hook"])
def test_both_go_on_alike_from_a_state_of_pyboys(cartridge, moment, tmp_path):
    pytest.importorskip("pyboy")
    side, state = Side("pyboy", tmp_path), io.BytesIO()
    theirs = side.open(side.rom(cartridge), sound_sample_rate=24000)
    theirs.memory[3, 0xA000] = 0x42
    if moment == "hook":
        theirs.hook_register(None, "Split", lambda _: theirs.memory[FRAMES] == 9 and theirs.save_state(state), None)
    theirs.tick(20 if moment == "boot" else 90)
    if moment != "hook":
        theirs.save_state(state)
    seen = []
    for pyboy in (side.open(side.rom(cartridge), sound_sample_rate=24000), PyBoy(side.rom(cartridge), window="null")):
        pyboy.load_state(io.BytesIO(state.getvalue() + b"trailing"))
        pyboy.tick(60)
        late = cartridge == "color" and moment == "boot" and isinstance(pyboy, PyBoy)  # the speed switch is to come
        for _ in range(1 + late):
            pyboy.tick()
        seen.append(
            [pyboy.memory[key] for key in PROGRAM_STATE] + [pyboy.memory[3, 0xA000], pyboy.screen.image.tobytes()]
        )
    assert seen[0] == seen[1]


def test_gameboy_loads_them_too(tmp_path):
    gb = machine("mbc1", tmp_path)
    for name in ("1.6.14-mbc1", "2.8.1-mbc1"):
        (tmp_path / "game.state").write_bytes(sample(name))
        gb.load_state(tmp_path / "game.state")
        assert set(np.unique(gb.screen.ndarray)) == {0, 85, 170, 255}
        gb.tick(5)
        assert gb.memory[FRAMES] in (44, 45)


def refused(gb, data, cause):
    before = gb.dump()
    with pytest.raises(StateError, match=cause):
        gb.load_state(data)
    assert gb.dump() == before


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith("mbc1")])
def test_a_wrong_pyboy_state_is_refused(name, tmp_path):
    data, gb = sample(name), machine("mbc1", tmp_path)
    for size in (2, 5000, len(data) - 40, len(data) - 1):
        refused(gb, data[:size], "cannot be loaded")
    refused(gb, b"\x1e" + data[1:], "not a saved state")
    refused(gb, b"\x05" + data[1:], "PyBoy's format 5, and the oldest that can be read is 6")
    refused(GameBoy(gb.rom, "cgb"), data, "saved on a DMG")
    refused(machine("plain", tmp_path), data, "cannot be loaded")
    refused(GameBoy(assemble("Main: jr Main", tmp_path, mapper=3, ram=3)), data, "code that this ROM does not have")


def bess_only(gb):
    """A BESS file as another emulator would see ours."""
    file = io.BytesIO()
    gb.save_state(file, bess=True)
    return bytearray(b"another!" + file.getvalue()[8:])


def blocks(data):
    position, found = struct.unpack("<I", data[-8:-4])[0], {}
    while position < len(data) - 8:
        name, size = struct.unpack_from("<4sI", data, position)
        found[name] = position + 8
        position += 8 + size
    return found


@pytest.mark.parametrize("cartridge", ["mbc1", "clock", "color", "rumble", "plain"])
def test_bess_round_trip(cartridge, tmp_path):
    gb, loaded = machine(cartridge, tmp_path), machine(cartridge, tmp_path)
    gb.tick(30)
    gb.set_clock(b"\1\2\3\4\1", b"\5\6\7\0\0")
    loaded.load_state(bytes(bess_only(gb)))
    assert loaded.memory[0:0xFF00] == gb.memory[0:0xFF00]
    assert [n for n in range(0xFF00, 0x10000) if loaded.memory[n] != gb.memory[n]] in ([], [0xFF26], [0xFF26, 0xFF76])
    assert cartridge != "clock" or loaded.get_clock() == gb.get_clock()
    gb.tick(10)
    loaded.tick(10)
    assert [loaded.memory[key] for key in PROGRAM_STATE] == [gb.memory[key] for key in PROGRAM_STATE]
    assert np.array_equal(loaded.screen.ndarray, gb.screen.ndarray)


def test_bess_is_laid_out_as_specified(tmp_path):
    gb = machine("color", tmp_path)
    gb.tick(30)
    data = bess_only(gb)
    found = blocks(data)
    assert data[-4:] == b"BESS" and list(found) == [b"NAME", b"INFO", b"CORE", b"MBC ", b"END "]
    core = data[found[b"CORE"] :]
    assert core[:8] == b"\1\0\1\0CC  " and core[0x14:0x18] == b"\1\3\1\0"
    assert struct.unpack_from("<H", core, 0x12) == (0xCFFF,)
    assert (core[0x18 + 0x18], core[0x18 + 0x19] & 7, core[0x18 + 0x4C], core[0x18 + 0x50]) == (0, 7, 0x80, 1)
    sizes, offsets = (struct.unpack_from("<14I", core, 0x98)[n::2] for n in (0, 1))
    assert sizes == (0x8000, 0x4000, 0x8000, 0xA0, 0x7F, 0x40, 0x40)
    assert (data[offsets[0] + 0x3000], data[offsets[2] + 0x2123]) == (0x77, 0x5A)
    twin = machine("color", tmp_path)
    twin.load_state(b"GBCSTATE" + bytes(data[8:]))
    assert twin.dump() == gb.dump()


def test_bess_from_elsewhere_may_have_other_blocks_and_sizes(tmp_path):
    gb, loaded = machine("mbc1", tmp_path), machine("mbc1", tmp_path)
    gb.tick(30)
    data = bess_only(gb)
    core, end = blocks(data)[b"CORE"], blocks(data)[b"END "] - 8
    data[end:end] = b"NEW \3\0\0\0abc" + b"XOAM\x60\0\0\0" + bytes(0x60)
    data[core + 2], data[core + 4 : core + 8] = 9, b"S2  "
    struct.pack_into("<I", data, core + 0x98, 0x1000)
    loaded.load_state(bytes(data))
    assert (loaded.memory[FRAMES], loaded.memory[0xD000]) == (gb.memory[FRAMES], 0)


@pytest.mark.parametrize(
    ("block", "offset", "value", "cause"),
    [
        (b"INFO", 0, b"X", "another game"),
        (b"INFO", 16, b"XX", "another build"),
        (b"CORE", 0, b"\2", "newer version"),
        (b"CORE", 4, b"C", "saved on a CGB"),
        (b"CORE", 0x18 + 0x50, b"\0", "boot ROM"),
        (b"CORE", 0x9C, b"\xff\xff\xff", "outside the file"),
        (b"CORE", -8, b"core", "out of order"),
        (b"MBC ", 0, b"\0\xc0", "impossible"),
        (b"MBC ", -4, b"\1", "wrong size"),
        (b"END ", -8, b"end ", "no end"),
    ],
)
def test_wrong_bess_is_refused(block, offset, value, cause, tmp_path):
    gb = machine("mbc1", tmp_path)
    data = bess_only(gb)
    start = blocks(data)[block] + offset
    data[start : start + len(value)] = value
    gb.tick(10)
    refused(gb, bytes(data), cause)


@pytest.fixture(scope="module")
def victims(tmp_path_factory):
    """Machines, their states, and the parts of those that are not plain memory."""
    cases = []
    for name in ("1.6.14-clock", "2.5.4-mbc1", "2.8.1-color", "2.8.1-clock"):
        gb, data = machine(name.partition("-")[2], tmp_path_factory.mktemp(name)), sample(name)
        gb.load_state(data)
        cases.append((gb, data, [n for n in range(len(data)) if not any(data[n - 2 : n + 1 : 2]) or n < 60]))
        bess = bytes(bess_only(gb))
        cases.append((gb, bess, range(blocks(bess)[b"NAME"] - 8, len(bess))))
    return cases


@given(st.data())
def test_an_altered_state_is_refused_or_runs(victims, draws):
    gb, data, places = draws.draw(st.sampled_from(victims))
    altered = bytearray(data)
    for place, value in draws.draw(st.lists(st.tuples(st.sampled_from(places), st.integers(0, 255)), max_size=40)):
        altered[place] = value
    before = gb.dump()
    try:
        gb.load_state(bytes(altered))
    except StateError:
        assert gb.dump() == before
    else:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(GameBoy, "_on_lock_up", lambda _: None)
            assert gb.tick(3)
        gb.restore(gb.dump())

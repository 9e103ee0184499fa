"""One test of 600 frames of a fight, with a snapshot after each, on ours and on PyBoy with a plain Python decoder.

bench_structs.py runs this file under pytest.
"""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension

import isaac
from gbcore import GameBoy
from tests.benchmarks.players import RealPyBoy

FRAMES = 600
SEED = 7


def fight(machine):
    """Hold right into the first fight, and give a function that plays one frame of it."""
    machine.button("right", 110)
    machine.tick(110, False, False)

    def play(frame):
        if frame % 40 == 0:
            machine.button(("up", "left", "down", "right")[frame // 40 % 4], 40)
        if frame % 16 == 0:
            machine.button("a", 8)
        machine.tick(1, False, False)

    return play


def start_ours():
    gb = isaac.new_game(SEED)
    return gb, fight(gb)


def start_pyboy():
    """A function that decodes the fields of our snapshot, as plain numbers, and one that plays a frame."""
    ours = GameBoy(isaac.ROM)
    table, pyboy = ours.fields, RealPyBoy(isaac.ROM).gb
    pyboy.tick(8, False, False)
    pyboy.memory[table["game.seed"].address], pyboy.memory[table["game.seed_chosen"].address] = SEED, 1
    for frame in range(600):
        scene = table["game.scene"].decode(pyboy.memory[table["game.scene"].address]).name
        if scene == "play":
            break
        if scene == "title" and frame % 2:
            pyboy.button("start")
        pyboy.tick(1, False, False)
    assert scene == "play"

    fields = [table[path] for path in ours.snapshot()]
    start, end = min(field.address for field in fields), max(field.address + field.size for field in fields)
    plan = [
        (field.path, field.address - start, field.size, field.shift, (1 << field.width) - 1, _sign_bit(field))
        for field in fields
    ]

    def decode():
        data, values = pyboy.memory[start:end], {}
        for path, offset, size, shift, mask, sign in plan:
            raw = data[offset] if size == 1 else int.from_bytes(data[offset : offset + size], "little")
            values[path] = (raw >> shift & mask ^ sign) - sign
        return values

    return decode, fight(pyboy)


def _sign_bit(field):
    return 1 << field.width - 1 if getattr(field.type, "signed", False) else 0


@pytest.fixture
def ours(wram):
    return start_ours()


@pytest.fixture
def theirs(snapshot):
    return *start_pyboy(), snapshot.use_extension(SingleFileSnapshotExtension)


def test_ours(ours, wram):
    gb, play = ours
    for frame in range(FRAMES):
        play(frame)
        assert gb.snapshot() == wram


def test_pyboy(theirs):
    decode, play, recorded = theirs
    for frame in range(FRAMES):
        play(frame)
        assert "".join(f"{path} = {value}\n" for path, value in decode().items()).encode() == recorded

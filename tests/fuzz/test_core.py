"""No ROM and no state can crash or hang the core. A state is loaded and runs, or is refused and changes nothing."""

import zlib

import pytest

from gbcore import GameBoy
from gbcore.core import Mapper
from gbcore.errors import StateError
from tests.fuzz.inputs import exercise, random_machine, random_rom
from tests.fuzz.seeds import fuzz

pytestmark = pytest.mark.filterwarnings("ignore::gbcore.LockUpWarning")


def load_or_refuse(gb, load, state):
    """Whether it loaded."""
    before = gb.dump()
    try:
        load(state)
    except StateError:
        assert gb.dump() == before
        return False
    return True


def altered_number(rng, value, now):
    near = rng.choice([value, now]) + rng.randint(-1, 1) * rng.choice([1, 2, 4, rng.randrange(700), 1 << 20])
    return rng.choice([near, near, 0, 1, 255, rng.randrange(16), rng.randrange(512), rng.getrandbits(58), -value])


def altered_bytes(rng, data, first=0, last=None):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3, 20])):
        data[rng.randrange(first, last or len(data))] = rng.choice([0, 1, 0xFF, rng.randrange(16), rng.randrange(256)])
    return bytes(data)


def altered_field(rng, value, now):
    if isinstance(value, bytes):
        return value and (altered_bytes(rng, value) if rng.random() < 0.7 else rng.randbytes(len(value)))
    if isinstance(value, list):
        return [altered_number(rng, item, now) if rng.random() < 0.4 else item for item in value]
    return altered_number(rng, value, now)


def random_gameboy(rng):
    rom = bytearray(random_rom(rng, 0x8000 << rng.randrange(3)))
    rom[0x143], rom[0x147], rom[0x149] = rng.choice([0, 0x80]), rng.choice([0, 3, 6, 0x10, 0x1E]), rng.randrange(6)
    gb = GameBoy(bytes(rom), model=rng.choice(["dmg", "cgb"]))
    gb.run_dots(rng.randrange(200_000))
    return gb


def test_random_roms_on_every_mapper_and_model():
    def case(rng):
        for mapper in Mapper:
            for cgb in (False, True):
                exercise(random_machine(rng, mapper, cgb), rng, 40)

    fuzz(case, 8)


def test_states_with_altered_fields():
    """Changes that are accepted pile up, on one device at a time, to reach what no program could."""

    def case(rng):
        gb = random_machine(rng)
        for _ in range(4):
            exercise(gb, rng, 6)
            fields = gb.get_fields()
            device = rng.choice(list(fields)).rpartition(".")[0]
            names = [name for name in fields if name.rpartition(".")[0] == device]
            for name in rng.choices(names, k=8):
                load_or_refuse(gb, gb.set_fields, {name: altered_field(rng, fields[name], gb.dots)})
        exercise(gb, rng, 10)

    fuzz(case, 40)


def test_state_files_with_altered_bytes_and_a_right_checksum():
    def case(rng):
        gb = random_gameboy(rng)
        for _ in range(6):
            body = gb.state_bytes()[:-4]
            output = len(body) - len(gb.dump()) + len(gb.dump(output=False))
            span = rng.choice([(0, 1000), (0, 1000), (output, output + 64), (output, None), (0, None)])
            body = altered_bytes(rng, body, *span)
            if load_or_refuse(gb, gb.load_state, body + zlib.crc32(body).to_bytes(4, "little")):
                exercise(gb, rng, 6)

    fuzz(case, 40)

"""No ROM and no state can crash or hang the core. A state is loaded and runs, or is refused and changes nothing."""

import copy
import io
import zlib

import numpy as np
import pytest

from gbcore import GameBoy
from gbcore.core import Mapper
from gbcore.errors import StateError
from tests.files.states.test_foreign import SAMPLES, machine, sample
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


def busy_places(data):
    """Where a byte differs from the ones 1, 4 and 8 before it: in registers and counters, more than in blank memory."""
    values = np.frombuffer(data, np.uint8)
    return np.flatnonzero(np.all([values != np.roll(values, back) for back in (1, 4, 8)], axis=0)).tolist()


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

    fuzz(case, 20)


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
            output = body.rindex(b"mixer.rate")
            span = rng.choice([(0, 5000), (0, 5000), (output, output + 200), (output, None), (0, None)])
            body = altered_bytes(rng, body, *span)
            if load_or_refuse(gb, gb.load_state, body + zlib.crc32(body).to_bytes(4, "little")):
                exercise(gb, rng, 6)

    fuzz(case, 40)


def test_altered_states_of_pyboy(tmp_path):
    """Most of such a state is memory, so half the changes go near the busy places."""
    machines = {name: machine(name, tmp_path) for name in ("mbc1", "clock", "color", "plain")}
    states = {name: sample(name) for name in SAMPLES}
    busy = {name: busy_places(state) for name, state in states.items()}

    def case(rng):
        name = rng.choice(SAMPLES)
        gb, state = copy.deepcopy(machines[name.partition("-")[2]]), states[name]
        for place in rng.choices(busy[name], k=rng.choice([1, 4, 30])):
            span = rng.choice([(max(0, place - 16), min(len(state), place + 16)), (0, None)])
            state = altered_bytes(rng, state, *span)
        if load_or_refuse(gb, gb.load_state, state[: rng.randrange(len(state))] if rng.random() < 0.05 else state):
            exercise(gb, rng, 8)

    fuzz(case, 60)


def test_altered_bess_states():
    def case(rng):
        gb, stream = random_gameboy(rng), io.BytesIO()
        gb.save_state(stream, bess=True)
        state = bytes(8) + stream.getvalue()[8:]  # without our own mark, only the BESS blocks are read
        assert load_or_refuse(gb, gb.load_state, state)
        blocks = int.from_bytes(state[-8:-4], "little")
        for _ in range(4):
            if load_or_refuse(gb, gb.load_state, altered_bytes(rng, state, blocks)):
                exercise(gb, rng, 6)

    fuzz(case, 30)


def test_random_roms_under_the_debugger():
    def case(rng):
        gb = random_gameboy(rng)
        debug = gb.debug
        debug.enable_checks()
        debug.start_profile()
        debug.watch(rng.randrange(0xC000, 0xE000), lambda write: None)
        for _ in range(3):
            exercise(gb, rng, 6)
            rng.choice([debug.call_stack, debug.profile, debug.disassemble])()
            if rng.random() < 0.3:
                debug.seek(rng.randint(debug.timeline.first_frame, debug.timeline.last_frame))
            debug.last_write(rng.choice([0xC000, 0xDFFF, 0xFF80, 0xFFFE]))

    fuzz(case, 15)

"""Random cartridges, and random things for a user to do with a machine."""

import contextlib

from gbcore import Error
from gbcore.core import FRAME_DOTS, Machine, Mapper

ILLEGAL = bytes.fromhex("D3 DB DD E3 E4 EB EC ED F4 FC FD")
# Left in, these would soon end most runs: the illegal opcodes, STOP and HALT.
_TAME = bytes.maketrans(ILLEGAL + b"\x10\x76", b"\xe0" * (len(ILLEGAL) + 2))
_REGISTERS = [*range(0x80), *[*range(0x40, 0x4C), *range(0x4F, 0x56), *range(0x68, 0x6C), 0x07, 0x0F, 0xFF] * 4]


def _byte(rng):
    return rng.choice([0, 1, 7, 0x0A, 0x7F, 0x80, 0x90, 0xA6, 0xFF]) if rng.random() < 0.3 else rng.randrange(256)


def _put(register, value):
    return bytes([0x3E, value, 0xE0, register])


def _note(rng):
    """Start a sound channel, often at a very high pitch."""
    first, period = 0x10 + 5 * rng.randrange(4), 2048 - rng.randint(1, rng.choice([4, 64, 2048]))
    low = rng.randrange(0x40) if first == 0x1F else period & 0xFF
    values = [0x80 | _byte(rng), _byte(rng), 0x20 | _byte(rng), low, 0x80 | period >> 8]
    return _put(0x26, 0x80) + _put(0x25, _byte(rng)) + b"".join(_put(first + n, byte) for n, byte in enumerate(values))


def _snippet(rng):
    """A few instructions that work on one device, or wait."""
    kind, value, address = rng.randrange(20), _byte(rng), rng.randbytes(2)
    if kind < 7:
        register = rng.choice(_REGISTERS)
        return _put(register, value | 0x80 if register in (0x26, 0x40) and rng.random() < 0.9 else value)
    if kind < 10:  # write anywhere, the mapper included
        return bytes([0x3E, value, 0xEA]) + address
    if kind < 12:  # read anywhere, or a register
        return rng.choice([b"\xfa" + address, bytes([0xF0, rng.choice(_REGISTERS)])])
    if kind == 12:  # fill a run of video memory, OAM or cartridge RAM
        page = rng.choice([0x80, 0x90, 0x98, 0x9C, 0x9F, 0xA0, 0xBF, 0xFE, 0xFE])
        return bytes([0x21, 0, page, 0x06, rng.randrange(1, 200), 0x22, 0xC6, value, 0x05, 0x20, 0xFA])
    if kind == 13:  # count down
        return bytes([0x06, value, 0x05, 0x20, 0xFD])
    if kind == 14:  # wait for a line or a mode
        return rng.choice([bytes([0xF0, 0x44, 0xFE, value % 154, 0x38, 0xFA]), b"\xf0\x41\xe6\x02\x20\xfa"])
    if kind == 15:
        return rng.choice([b"\xfb", b"\xf3", _put(0xFF, value | 1) + b"\x76", _put(0x4D, 1) + b"\x10\x00"])
    if kind == 17:
        return _note(rng)
    return rng.randbytes(rng.randrange(1, 4)).translate(_TAME) if kind == 16 else bytes(rng.randrange(4))


def random_rom(rng, size):
    """Noise, noise that keeps running, or snippets; every bank alike."""
    kind = rng.randrange(5)
    if kind < 2:
        return rng.randbytes(0x4000).translate(_TAME if kind else None) * (size // 0x4000)
    vectors = b"\xd9" * 0x100 if kind > 2 else b""
    code = b"".join(_snippet(rng) for _ in range(rng.choice([20, 200, 600])))
    return (vectors + (code * (0x4000 // len(code) + 1)))[:0x4000] * (size // 0x4000)


def random_machine(rng, mapper=None, cgb=None):
    """Any cartridge that the core takes, also those that no header describes."""
    cgb = rng.random() < 0.5 if cgb is None else cgb
    rom = bytearray(random_rom(rng, 0x8000 << rng.choice([0, 0, 1, 2, rng.randrange(9)])))
    rom[0x143] = rng.choice([0, 0x80, 0x80])
    return Machine(
        bytes(rom),
        rng.choice(list(Mapper)) if mapper is None else mapper,
        rng.choice([0, 1, 0x200, 0x800, 0x2000, 0x8000, 0x20000]),
        model="cgb" if cgb else "dmg",
        clock=rng.random() < 0.4,
        rumble=rng.random() < 0.2,
        boot_rom=random_rom(rng, 0x4000)[-(0x900 if cgb else 0x100) :] if rng.random() < 0.1 else None,
        sample_rate=rng.choice([8000, 48000, 96000, rng.randint(8000, 96000)]),
    )


def _touch_memory(gb, rng):
    address = rng.choice([rng.randrange(0x10000), 0xFF00 + rng.choice(_REGISTERS)])
    key = address if rng.random() < 0.7 else (rng.choice([-1, 0, 1, 2, 7, 8, 0x1FF]), address)
    with contextlib.suppress(Error):  # there may be no such bank
        gb.memory[key] = gb.memory[key] ^ _byte(rng)


def _set_something(gb, rng):
    kind = rng.randrange(8)
    if kind == 0:
        gb.fast_paths = rng.randrange(256)
    elif kind == 1:
        gb._pyboy_frames = rng.random() < 0.5
    elif kind == 2:
        setattr(gb.register_file, rng.choice(["PC", "SP", "HL"]), rng.choice([rng.randrange(0x10000), 0xFE00, 0xFFFF]))
    elif kind == 3:
        gb.set_clock(rng.randbytes(5), rng.randbytes(5))
        gb.advance_clock(rng.getrandbits(rng.choice([8, 40])))
    elif kind == 4:
        gb._set_phase(rng.randrange(154), rng.randrange(456), rng.randrange(0x10000))
    elif kind == 5:
        gb.add_hook(0, rng.randrange(0x100, 0x200), lambda: _touch_memory(gb, rng))
    else:
        gb.register_file.halted = rng.random() < 0.2


def exercise(gb, rng, actions):
    """Run and disturb a machine. Time must move on, frames must end, and whatever it saves must load."""
    for _ in range(actions):
        kind, start = rng.randrange(10), gb.dots
        output = {"render": rng.random() < 0.7, "sound": rng.random() < 0.7}
        if kind < 2:
            gb.tick(**output)
            assert gb.dots - start <= 3 * FRAME_DOTS
        elif kind < 5:
            dots = rng.randrange(1, rng.choice([10, 500, FRAME_DOTS]))
            gb.run_dots(dots, **output)
            assert gb.dots >= start + dots
        elif kind == 5:
            gb.step()
        elif kind == 6:
            gb.buttons = rng.choice([0, rng.randrange(256)])
        elif kind == 7:
            _touch_memory(gb, rng)
        elif kind == 8:
            _set_something(gb, rng)
        else:
            state = gb.dump(output["render"])
            gb.restore(state)
            assert gb.dump(output["render"]) == state
        assert 4 * gb._sample_count <= len(gb._sample_buffer())

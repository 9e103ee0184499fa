"""Two linked machines against a model of the cable that steps a cycle at a time, on random straight-line programs.

Of the first 1,500 seeds only 1192 differs, where a transfer that is cut short ends the other's byte early.
"""

import copy
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gbcore import GameBoy, Link
from gbcore.hardware import Register

SB, SC, IF, RP = (register & 0xFF for register in (Register.SB, Register.SC, Register.IF, Register.RP))
CYCLES = 30_000


class Program:
    """Its code, and by M-cycle from the write to DIV each access that it makes. What it reads goes to WRAM."""

    def __init__(self, chance, cgb, length=CYCLES):
        self.cgb, self.accesses, self.reads = cgb, {}, 0
        # It uses the fast clock for a moment, so that the link expects it; clears SC, SB and IF; and sets HL and DIV.
        self.code, self.now = bytearray.fromhex("3e83 e002 af e002 e001 e00f 2100c0 e004"), 1
        controls = [0x80, 0x80, 0x80, 0x81, 0x81, 0x00] + [0x83, 0x83, 0x82] * cgb
        pauses = chance.choice([(0, 3, 10), (0, 10, 100, 1200), (100, 1200, 5000)])
        while self.now < length and len(self.code) < 0x7000:
            self.pause(chance.randint(0, chance.choice(pauses)))
            kind = chance.randrange(7 + 2 * cgb)
            if kind < 4:
                self.read((SB, SB, SC, IF)[kind])
            elif kind == 7:
                self.read(RP)
            else:
                self.write(*{4: (SB, chance.randrange(256)), 5: (SC, chance.choice(controls)), 6: (IF, 0)}.get(
                    kind, (RP, chance.choice([0xC0, 0xC1, 0x01]))
                ))  # fmt: skip

    def pause(self, cycles):
        while cycles > 5:
            turns = min(255, (cycles - 1) // 4)
            self.code += bytes([0x06, turns, 0x05, 0x20, 0xFD])  # ld b, turns; dec b; jr nz
            self.now, cycles = self.now + 4 * turns + 1, cycles - 4 * turns - 1
        self.code += bytes(cycles)
        self.now += cycles

    def read(self, register):
        self.code += bytes([0xF0, register, 0x22])
        self.accesses[self.now + 2] = register, None
        self.now, self.reads = self.now + 5, self.reads + 1

    def write(self, register, value):
        self.code += bytes([0x3E, value, 0xE0, register])
        self.accesses[self.now + 4] = register, value
        self.now += 5

    def machine(self):
        rom = bytearray(0x150) + self.code + b"\x18\xfe"
        rom[0x100:0x103], rom[0x143] = b"\xc3\x50\x01", 0x80
        return GameBoy(bytes(rom), "cgb" if self.cgb else "dmg")


class Port:
    def __init__(self, program):
        self.program, self.seen = program, []
        self.data = self.control = self.edges = self.bits = self.done = self.infrared = 0

    def shift(self, other):
        listening = other.control & 0x81 == 0x80
        out, self.data = self.data >> 7, (self.data << 1 | (other.data >> 7 if listening else 1)) & 0xFF
        if listening:
            other.data, other.bits = (other.data << 1 | out) & 0xFF, other.bits + 1
            if other.bits == 8:
                other.control, other.done = other.control & 0x7F, 8

    def clock(self, cycle, other):
        if self.edges and cycle % (2 if self.control & 2 else 64) == 0:
            self.edges -= 1
            if self.edges % 2 == 0:
                self.shift(other)
            if not self.edges:
                self.control, self.done = self.control & 0x7F, 8

    def cut_short(self, cycle, other):
        register, value = self.program.accesses.get(cycle, (None, None))
        if register == SC and value is not None and self.edges % 2:
            self.shift(other)

    def write(self, cycle):
        match self.program.accesses.get(cycle):
            case (_, None) | None:
                pass
            case (register, value) if register == SC:
                self.control, self.edges, self.bits = value, 16 * (value & 0x81 == 0x81), 0
            case (register, value):
                setattr(self, {SB: "data", IF: "done", RP: "infrared"}[register], value)

    def read(self, cycle, other):
        register, value = self.program.accesses.get(cycle, (None, 0))
        if value is None:
            lit = self.infrared >= 0xC0 and other.infrared & 1
            self.seen.append({SB: self.data, SC: self.control & 0x80, IF: self.done, RP: 2 - 2 * lit}[register])


def expected(programs):
    one, other = map(Port, programs)
    for cycle in range(1, max(program.now for program in programs)):
        if one.edges or other.edges:
            one.clock(cycle, other)
            other.clock(cycle, one)
        if cycle in programs[0].accesses or cycle in programs[1].accesses:
            one.cut_short(cycle, other)
            other.cut_short(cycle, one)
            one.write(cycle)
            other.write(cycle)
            one.read(cycle, other)
            other.read(cycle, one)
    return [one.seen, other.seen]


def seen(gb, program):
    masks = [
        {SB: 0xFF, SC: 0x80, IF: 8, RP: 2}[register] for register, value in program.accesses.values() if value is None
    ]
    return [value & mask for value, mask in zip(gb.memory.read(0xC000, program.reads), masks, strict=True)]


def pair(seed):
    chance = random.Random(seed)
    programs = [Program(chance, chance.random() < 0.6) for _ in range(2)]
    return programs, Link(*(program.machine() for program in programs))


@pytest.mark.parametrize("seed", [*range(40), 62, 125, 221, 237, 250, 258])  # the last ones race for a last bit
def test_every_read_is_as_a_cable_would_have_it(seed):
    programs, link = pair(seed)
    link.tick(4)
    assert [seen(link.first, programs[0]), seen(link.second, programs[1])] == expected(programs)


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 2**32))
def test_neither_stops_nor_copies_nor_short_cuts_change_a_pair(seed):
    (programs, whole), (_, broken) = pair(seed), pair(seed)
    whole.tick(3)
    chance = random.Random(seed)
    while broken.frame_count < 3:
        for gb, program in zip((broken.first, broken.second), programs, strict=True):
            gb.fast_paths = chance.randrange(256)
            for address in chance.sample(range(0x150, 0x150 + len(program.code)), 2):
                gb.add_hook(address >> 14, address, gb.request_stop)
        broken.tick(3 - broken.frame_count)
        state, broken = broken.state_bytes(), copy.deepcopy(broken)
        if chance.random() < 0.5:
            broken = pair(seed)[1]
            broken.load_state(state)
    assert whole.first.get_fields() == broken.first.get_fields()
    assert whole.second.get_fields() == broken.second.get_fields()


@pytest.mark.parametrize("delay", range(300, 3000, 450))
def test_fast_bytes_that_come_unexpected_arrive_whole_and_in_step(delay):
    programs = [Program(random.Random(0), True, length=0) for _ in range(2)]
    for program in programs:
        program.code[1] = 0
        program.write(SC, 0x80)
    sender, receiver = programs[:: 1 if delay % 4 else -1]
    sender.pause(delay)
    for byte in b"\x12\x34\x56":
        sender.write(SB, byte)
        sender.write(SC, 0x83)
        sender.pause(60)
        receiver.code += bytes.fromhex("f002 87 38fb f001 22 3e80 e002")  # wait, keep SB, and listen again
    link = Link(*(program.machine() for program in programs))
    link.tick(2)
    assert (link.first, link.second)[programs.index(receiver)].memory.read(0xC000, 3) == b"\x12\x34\x56"

"""A boot ROM of the user's, stood in for by small ones of our own."""

import pytest

from gbcore.core import Machine, Mapper
from tests.core.random_programs import LCDC, loop, store, write

CARTRIDGE = b"\x76" * 0x8000
RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def booting(code, cgb):
    """A CGB's code lies past the hole through which its boot ROM sees the header."""
    boot = bytearray(0x900 if cgb else 0x100)
    start = 0x200 if cgb else 3
    boot[:3] = [0xC3, *start.to_bytes(2, "little")]
    boot[start : start + len(code) + 3] = [*code, 0xC3, 0xFC, 0]
    boot[0xFC:0x100] = write(0x50, 1)
    return Machine(CARTRIDGE, Mapper.NONE, 0, model="cgb" if cgb else "dmg", boot_rom=bytes(boot))


def colors(index_register, first, *values):
    data = b"".join(value.to_bytes(2, "little") for value in values)
    return write(index_register, 0x80 | 2 * first) + [code for byte in data for code in write(index_register + 1, byte)]


def pixel(machine, x=0):
    return tuple(machine._rgba_buffer()[4 * x : 4 * x + 4])


@pytest.mark.parametrize("cgb", [False, True])
def test_a_boot_rom_sees_the_header_and_runs_until_it_unmaps_itself(cgb):
    machine = booting([0xFA, 0x34, 0x01, 0x47], cgb)  # ld a, [$0134]; ld b, a
    assert (machine.register_file.PC, machine.memory[0], machine.memory[0xFF00 + LCDC]) == (0, 0xC3, 0)
    machine.tick()
    assert (machine.register_file.PC, machine.register_file.B) == (0x101, 0x76)
    machine.memory[0xFF50] = 0
    assert machine.memory[0] == machine.memory[0x200] == 0x76


@pytest.mark.parametrize(("key0", "color", "svbk"), [(0x80, RED, 0xF8), (0x04, GREEN, 0xFF)])
def test_key0_chooses_the_mode_for_good(key0, color, svbk):
    """For a DMG game, BGP picks among the colours that the boot ROM set, and the CGB's registers are gone."""
    machine = booting(colors(0x68, 0, 0x001F, 0x03E0) + write(0x47, 1) + write(0x4C, key0) + write(LCDC, 0x91), True)
    machine.tick()
    machine.memory[0xFF4C] = key0 ^ 0x84
    machine.memory[0xFF50] = 1
    machine.tick(2)
    assert (pixel(machine), machine.memory[0xFF70]) == (color, svbk)


def test_opri_reorders_objects_that_are_already_on_screen():
    objects = [*store(0xFE00, 16), *store(0xFE01, 9), *store(0xFE04, 16), *store(0xFE05, 8), *store(0xFE07, 1)]
    palettes = colors(0x6A, 1, 0x001F) + colors(0x6A, 5, 0x03E0)
    machine = booting([*store(0x8000, 0xFF), *objects, *palettes, *write(LCDC, 0x82), *loop([], 0x18)], True)
    machine.tick(3)
    assert pixel(machine, 1) == RED
    machine.memory[0xFF6C] = 1
    machine.tick()
    assert pixel(machine, 1) == GREEN


def with_header(changes):
    rom = bytearray(CARTRIDGE)
    for address, value in changes.items():
        rom[address] = value
    return Machine(bytes(rom), Mapper.NONE, 0, model="cgb")


@pytest.mark.parametrize(
    ("flag", "banks", "colors"),
    [(0x00, False, False), (0x80, True, True), (0xC0, True, True), (0x84, False, False), (0x88, True, False)],
)
def test_the_header_chooses_which_registers_a_cgb_keeps(flag, banks, colors):
    memory = with_header({0x143: flag}).memory
    memory[0xFF70], memory[0xFF68], memory[0xFF69] = 2, 0, 0x12
    assert (memory[0xFF70] == 0xFA, memory[0xFF69] == 0x12) == (banks, colors)


def test_opri_reads_back_after_the_boot_but_orders_nothing():
    machine = with_header({0x143: 0x80})
    machine.memory[0xFF6C] = 1
    assert (machine.memory[0xFF6C], machine.get_fields()["ppu.opri"]) == (0xFF, 0)


@pytest.mark.parametrize(("licensee", "divider"), [(0x00, 0x1E), (0x01, 0x2F)])
def test_a_cgb_boots_for_longer_when_it_looks_up_the_title(licensee, divider):
    assert with_header({0x143: 0x80, 0x14B: licensee}).memory[0xFF04] == divider

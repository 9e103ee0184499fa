"""The mappers, on generated ROMs whose every bank holds its own number."""

import pytest

from gbcore.core import Machine, Mapper

SECOND = 4194304


def cartridge(mapper, banks, ram=0, **features):
    rom = bytearray(b"".join(bank.to_bytes(2, "little") * 0x2000 for bank in range(banks)))
    rom[0x100] = 0x76  # halt
    return Machine(bytes(rom), mapper, ram, model="dmg", **features)


def command(machine, *writes):
    for address, value in writes:
        machine.memory[address] = value


def bank_at(machine, address):
    return int.from_bytes(machine.memory.read(address, 2), "little")


@pytest.mark.parametrize("banks", [4, 256, 512])
def test_mbc5_reaches_every_bank_and_wraps(banks):
    machine = cartridge(Mapper.MBC5, banks)
    for bank in range(512):
        command(machine, (0x2000, bank & 0xFF), (0x3000, bank >> 8))
        assert bank_at(machine, 0x4000) == bank % banks


@pytest.mark.parametrize(
    ("mapper", "banks", "writes", "low", "high"),
    [
        (Mapper.MBC1, 128, [(0x2000, 0x20), (0x4000, 1)], 0, 0x21),
        (Mapper.MBC1, 128, [(0x2000, 0x12), (0x4000, 3), (0x6000, 1)], 0x60, 0x72),
        (Mapper.MBC1_MULTICART, 64, [(0x2000, 0x10), (0x4000, 2), (0x6000, 1)], 0x20, 0x20),
        (Mapper.MBC2, 16, [(0x2100, 0xF5), (0x2000, 3)], 0, 5),
        (Mapper.MBC3, 128, [(0x2000, 0x80)], 0, 1),
        (Mapper.MBC30, 256, [(0x2000, 0x80)], 0, 0x80),
        (Mapper.NONE, 2, [(0x2000, 0)], 0, 1),
    ],
)
def test_bank_numbers(mapper, banks, writes, low, high):
    machine = cartridge(mapper, banks)
    command(machine, *writes)
    assert (bank_at(machine, 0), bank_at(machine, 0x4000)) == (low, high)


def test_ram_answers_only_while_enabled():
    machine = cartridge(Mapper.MBC5, 2, 0x8000)
    command(machine, (0, 0x0A), (0x4000, 2), (0xA000, 7), (0, 0), (0xA000, 9))
    assert (machine.memory[0xA000], machine.cartridge_ram()[0x4000]) == (0xFF, 7)


def test_mbc2_ram_is_512_nibbles():
    machine = cartridge(Mapper.MBC2, 2, 512)
    command(machine, (0, 0x0A), (0xA001, 0x35))
    assert machine.memory[0xA201] == 0xF5


def test_the_motor_takes_a_ram_bank_line():
    machine = cartridge(Mapper.MBC5, 2, 0x20000, rumble=True)
    command(machine, (0x4000, 0x09))
    assert (machine.rumbling, machine.memory.bank_at(0xA000)) == (True, 1)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([59, 59, 23, 0xFF, 0x01], [0, 0, 0, 0, 0x80]),
        ([63, 5, 0, 0, 0], [0, 5, 0, 0, 0]),
        ([10, 0, 0, 0, 0x40], [10, 0, 0, 0, 0x40]),
    ],
)
def test_the_clock_counts_emulated_seconds_and_shows_them_when_latched(before, after):
    machine = cartridge(Mapper.MBC3, 2, clock=True)

    def shown():
        return [command(machine, (0x4000, register)) or machine.memory[0xA000] for register in range(8, 13)]

    command(machine, (0, 0x0A))
    for register, value in enumerate(before, 8):
        command(machine, (0x4000, register), (0xA000, value))
    machine.run_dots(SECOND - 8, False, False)
    command(machine, (0x6000, 1))
    machine.run_dots(8)
    assert shown() == before
    command(machine, (0x6000, 1))
    assert shown() == after

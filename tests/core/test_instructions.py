"""Single instructions against SingleStepTests/sm83: registers, memory and every bus cycle."""

import gzip
import json
import os
from pathlib import Path

import pytest

from gbcore.core import Machine, Mapper
from gbcore.core._core import run_bare_instruction
from tests.outside import ROMS

REGISTERS = ("a", "b", "c", "d", "e", "f", "h", "l", "sp", "pc")
ASLEEP = ("76", "10")  # the suite lists two idle cycles of the sleep that follows HALT and STOP


def load_cases():
    extract = Path(os.environ.get("GBCORE_SM83", ""))
    if extract.is_file():
        with gzip.open(extract, "rt") as lines:
            return [json.loads(line) for line in lines]
    files = sorted((ROMS / "sm83" / "v1").glob("*.json"))
    if not files:
        pytest.skip("needs `make roms` or GBCORE_SM83")
    return [case for file in files for case in json.loads(file.read_text())[:100]]


def test_every_case():
    rom = bytes(0x8000)
    fresh, machine = (Machine(rom, Mapper.NONE, 0, model="dmg") for _ in range(2))
    fresh.memory[0xFF40] = 0
    registers = machine.register_file
    memory = bytearray(0x10000)
    cases = load_cases()
    assert len(cases) == 50_000
    for case in cases:
        name, initial, final = case["name"], case["initial"], case["final"]
        machine.copy_from(fresh)
        for register in REGISTERS:
            setattr(registers, register.upper(), initial[register])
        registers.IME = initial["ime"]
        for address, value in initial["ram"]:
            memory[address] = value

        cycles = run_bare_instruction(machine, memory)

        expected = [None if kind == "---" else (address, value, "w" in kind) for address, value, kind in case["cycles"]]
        if name[:2] in ASLEEP:
            assert registers.halted, name
            cycles += [None] * (len(expected) - len(cycles))
        assert cycles == expected, name
        assert {r: getattr(registers, r.upper()) for r in REGISTERS} == {r: final[r] for r in REGISTERS}, name
        assert bool(final["ime"]) == registers.IME, name
        assert [[address, memory[address]] for address, _ in final["ram"]] == final["ram"], name
        if "ei" in final:
            assert machine.get_fields()["cpu.enabling"] == final["ei"], name

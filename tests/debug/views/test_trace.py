import copy
import re

import pytest

from gbcore import Error, GameBoy
from tests.commands import gbcore, refusal
from tests.rgbds import assemble


def test_the_log_has_each_instruction_that_stepping_finds(gb, tmp_path):
    stepped, plain, path = copy.deepcopy(gb), copy.deepcopy(gb), tmp_path / "trace.log"
    gb.add_hook(*gb.symbol_lookup("Count"), lambda: None)
    with gb.debug.trace(path, "registers"):
        gb.tick(2)
    expected, cpu = [], stepped.register_file
    while stepped.dots < gb.dots:
        line = "A:{:02X} F:{:02X} B:{:02X} C:{:02X} D:{:02X} E:{:02X} H:{:02X} L:{:02X} SP:{:04X} PC:{:04X} PCMEM:"
        line = line.format(cpu.A, cpu.F, cpu.B, cpu.C, cpu.D, cpu.E, cpu.H, cpu.L, cpu.SP, cpu.PC)
        line += stepped.memory.read(cpu.PC, 4).hex(",").upper()
        dispatched, asleep = cpu.PC in (0x40, 0x48), cpu.halted  # Doctor has no line after a dispatch
        stepped.step()
        expected += [line] * (not dispatched and (not asleep or cpu.PC in (0x40, 0x48)))
    plain.tick(2)
    assert path.read_text().splitlines() == expected[: len(expected) - (stepped.dots > gb.dots)]
    assert gb.dump(False) == plain.dump(False)


def test_labels_agree_with_the_frames_instructions(gb, tmp_path):
    with gb.debug.trace(tmp_path / "trace.log") as log:
        gb.tick()
    gb.tick()
    lines, steps = log.path.read_text().splitlines()[1:], gb.debug.instructions(10)
    assert len(lines) == len(steps) == log.lines
    index, step = next(each for each in enumerate(steps) if each[1].where == "Split.scroll")
    time = f"10 60:{step.dot:03} 00:{step.pc:04X}"
    assert " ".join(lines[index].split()) == f"{time} Split.scroll ldh [rSCX], a {step.registers} {step.source}"
    assert re.fullmatch(r"A:\w\w F:[Z-][N-][H-][C-] BC:\w{4} DE:\w{4} HL:\w{4} SP:\w{4}", step.registers)
    assert sum("(interrupt)" in line for line in lines) == 2
    gb.debug.seek(step)
    assert step.pc == gb.register_file.PC


def test_code_and_banks_are_named_as_they_were_when_they_ran(tmp_path):
    source = """
Main:
    ld a, $C9
    ld [$C001], a
    FOR n, 1, 3
        ld a, n
        ld [$2000], a
        call $4000
        ld a, $3B + n
        ld [$C000], a
        call $C000
    ENDR
    halt
SECTION "1", ROMX[$4000], BANK[1]
One: ret
SECTION "2", ROMX[$4000], BANK[2]
Two: ret
"""
    gb = GameBoy(assemble(source, tmp_path, mapper=0x19))
    with gb.debug.trace(tmp_path / "trace.log") as log:
        gb.tick()
    assert re.findall(r"call [OT]\w+|[id][ne]c a", log.path.read_text()) == ["call One", "inc a", "call Two", "dec a"]


def test_ly_reads_as_gameboy_doctor_wants_until_the_log_is_closed(tmp_path):
    gb = GameBoy(assemble("Main:\n ldh a, [$FF44]\n ld [$C000], a\n jr Main", tmp_path))
    with gb.debug.trace(tmp_path / "trace.log", "doctor") as log:
        gb.tick(2)
        assert {event.value for event in gb.debug.events().of("read")} == {0x90}
        assert gb.debug.history(0xC000, 2) == [0x90, 0x90]
    lines = log.path.read_text().splitlines()
    assert lines[0] == "A:01 F:B0 B:00 C:13 D:00 E:D8 H:01 L:4D SP:FFFE PC:0100 PCMEM:00,C3,50,01"
    assert {line[:4] for line in lines[3:]} == {"A:90"}
    gb.run_dots(30 * 456)
    assert gb.memory[0xC000] < 30 and gb.debug.timeline.first_frame == 2


def test_a_log_replaces_only_a_log(gb, rom, tmp_path):
    for kept in (rom, rom.with_suffix(".sym"), rom.with_suffix(".asm")):
        data = kept.read_bytes()
        with pytest.raises(Error, match="would be overwritten"):
            gb.debug.trace(kept)
        assert kept.read_bytes() == data
    for form in ("labels", "registers", "labels"):
        with gb.debug.trace(tmp_path / "trace.log", form) as log, pytest.raises(Error, match="already being traced"):
            gb.tick()
            gb.debug.trace(tmp_path / "second.log")
        assert log.path.stat().st_size > 1000
    with pytest.raises(Error, match="format is 'labels'"):
        gb.debug.trace(tmp_path / "trace.log", "bgb")
    assert not gb.frame_callbacks and not (tmp_path / "second.log").exists()


def test_the_command_line_traces(rom, tmp_path):
    path = tmp_path / "trace.log"
    assert gbcore("run", rom, "--frames", 5, "--trace", path).exit_code == 0
    assert "Split.scroll" in path.read_text()
    assert gbcore("run", rom, "--frames", 1, "--trace", path, "--trace-format", "doctor").exit_code == 0
    assert path.read_text().startswith("A:01 F:B0 B:00 C:13 ")  # a DMG, though the ROM asks for a CGB
    talker = assemble("Main:\n ld d, d\n halt", tmp_path, "talker")
    assert gbcore("run", talker, "--trace", path).output == gbcore("run", talker).output != ""
    assert "is an input" in refusal("run", rom, "--trace", rom)
    assert "two outputs" in refusal("run", rom, "--trace", tmp_path / "new", "--wav", tmp_path / "new")
    assert "name one with --trace" in refusal("run", rom, "--trace-format", "doctor")

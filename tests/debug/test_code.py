import pytest

from gbcore import Error, GameBoy
from gbcore.errors import LockUpWarning, NotReachedError
from gbcore.program.opcodes import OPCODES
from tests.debug.program import calls, place
from tests.rgbds import assemble

RARE = [(0xFF, 50), (0xFE, 100), (0x22, 100), (0xFC, 50)]  # HuC1, HuC3, MBC7 and the camera


def test_the_assembler_turns_every_disassembled_opcode_back_into_its_bytes(tmp_path):
    code = b"".join(bytes([n, 0x85, 0xC1][: OPCODES[n].size]) for n in range(256))
    code += b"".join(bytes([0xCB, n]) for n in range(256))
    rom = assemble("Main: db " + ",".join(map(str, code)), tmp_path)
    listing = GameBoy(rom).debug.disassemble("Main", 512)
    again = assemble("Main:\n" + "\n".join(" " + each.text for each in listing), tmp_path, "again")
    assert again.read_bytes()[0x150 : 0x150 + len(code)] == code


def test_disassembly_names_labels_fields_and_registers(gb):
    assert [each.text for each in gb.debug.disassemble("Scroll", 6)][1:] == [
        "ld a, [hero.speed]",
        "xor a, $01",
        "ld [hero.speed], a",
        "ld a, [wTimer]",
        "ldh [rSCX], a",
    ]
    first = gb.debug.disassemble("Far", 1)[0]
    assert str(first) == "Far:\n  03:4000  ld a, [Far.value]" and first.target == gb.symbol_lookup("Far.value")


def test_disassembly_names_a_routine_in_a_bank_that_is_not_mapped(tmp_path):
    gb = GameBoy(assemble('Main: call Far\nSECTION "Far", ROMX, BANK[2]\nFar: ret', tmp_path, mapper="MBC5"))
    assert [(each.text, each.target) for each in gb.debug.disassemble("Main", 1)] == [("call Far", (2, 0x4000))]


def test_disassembly_follows_a_crash_into_ram_that_is_not_there(gb):
    gb.register_file.PC = 0xBFFF
    assert [each.text for each in gb.debug.disassemble(count=2)] == ["rst $38", "nop"]


def test_run_until_a_label_an_address_or_a_predicate(debug_rom):
    gb = GameBoy(debug_rom)
    gb.run_until(0x100)
    assert gb.register_file.PC == 0x100
    gb.run_until("Hurt")
    frame = gb.frame_count
    gb.run_until(gb.symbol_lookup("Hurt")[1])
    assert (place(gb), gb.frame_count, gb.structs.hero.hp) == ("Hurt", frame + 10, 99)
    gb.run_until(lambda: gb.structs.hero.hp == 95)
    gb.run_until(lambda machine: machine.structs.hero.hp == 90)
    assert gb.structs.hero.hp == 90 and "debug" not in vars(gb)
    frame = gb.frame_count
    with pytest.raises(NotReachedError, match=r"Unused was not reached in 7 frames; the CPU is \w+ at Main.loop"):
        gb.run_until("Unused", frames=7)
    assert gb.frame_count == frame + 7
    with pytest.raises(NotReachedError):
        gb.run_until(lambda: False, frames=2)


def test_a_call_gives_registers_and_cycles_and_lets_the_program_go_on(gb):
    gb.tick(5)
    before = [getattr(gb.register_file, name) for name in ("AF", "BC", "HL", "SP", "PC", "IME", "halted")]
    result = gb.call("Sum", a=200, b=56, hl="wIdle")
    assert (result.a, result.zero, result.carry, result.hl, result.cycles) == (0, True, True, 0xC006, 4 + 8 + 16)
    assert gb.call("Sum", a=1, bc=0x0200, hl=0xC006).a == gb.memory["wIdle"] == 3
    assert gb.call("Far").a == 42 and gb.memory.bank_at(0x4000) == 1
    assert before == [getattr(gb.register_file, name) for name in ("AF", "BC", "HL", "SP", "PC", "IME", "halted")]
    gb.run_until("Hurt", frames=11)


def test_a_call_right_after_ei_leaves_interrupts_coming(gb):
    gb.run_until("Main.loop")
    gb.call("Turn")
    gb.run_until("Scroll", frames=2)
    assert gb.symbol_lookup("Scroll")[1] == gb.register_file.PC


def test_a_call_that_fails_changes_nothing(gb):
    gb.tick(5)
    state = gb.dump()
    with pytest.raises(NotReachedError, match="Hang did not return in 60 frames"):
        gb.call("Hang")
    with pytest.raises(NotReachedError, match="illegal opcode"), pytest.warns(LockUpWarning):
        gb.call("Crash")
    for registers in ({"a": 256}, {"ix": 1}):
        with pytest.raises(Error):
            gb.call("Sum", **registers)
    assert gb.dump() == state
    gb.tick(2)
    gb.debug.rewind(6)
    assert gb.frame_count == 1


@pytest.mark.parametrize(("mapper", "bank"), [("MBC1", 37), ("MBC2", 9), ("MBC3", 100), ("MBC5", 300), *RARE])
def test_a_call_maps_any_bank(tmp_path, mapper, bank):
    source = f'Main: jr @\nSECTION "Far", ROMX, BANK[{bank}]\nFar: ld a, 7\n ret'
    gb = GameBoy(assemble(source, tmp_path, mapper=mapper))
    assert gb.call("Far").a == 7 and gb.memory.bank_at(0x4000) == 1


@pytest.mark.parametrize("bank", [1, 15, 17, 31, 33, 63])
def test_a_call_maps_any_bank_of_a_multicart(tmp_path, bank):
    source = f'Main: jr @\nSECTION "Far", ROMX, BANK[{bank}]\nFar: ld a, 7\n ret\nSECTION "End", ROMX, BANK[63]\n db 0'
    rom = assemble(source, tmp_path, mapper="MBC1")
    data = bytearray(rom.read_bytes())
    for game in (1, 2, 3):
        data[game * 0x40000 + 0x100 : game * 0x40000 + 0x150] = data[0x100:0x150]
    rom.write_bytes(data)
    gb = GameBoy(rom)
    assert gb.rom.cartridge.mapper.name == "MBC1_MULTICART"
    assert gb.call("Far").a == 7 and (gb.memory.bank_at(0), gb.memory.bank_at(0x4000)) == (0, 1)


def test_breakpoints(gb, debug_rom):
    point = gb.debug.break_at("Count", "wTimer == 3")
    for hits in (1, 2):
        assert gb.tick(100) is False
        assert (gb.debug.stop_reason, gb.memory["wTimer"], point.hits) == ("Breakpoint at Count", 3, hits)
    gb.debug.break_when("hero.hp", "< 3")
    other = GameBoy(debug_rom)
    other.debug.copy_breaks(gb.debug)
    assert other.tick(100) is False and list(other.debug.field_breaks) == ["hero.hp"]
    point.remove()
    gb.debug.break_at("Hurt+3", "hl == wHero")
    assert gb.tick(100) is False and place(gb) == "Hurt+3"


def test_stepping(gb):
    debug = gb.debug
    gb.tick(70)
    gb.run_until("Update")
    trail = []
    for step in (debug.step_over, debug.step_into, debug.step_into, debug.step_out, debug.step_out):
        step()
        trail.append(place(gb))
    assert trail == ["Update.counted", "Move", "Move+2", "Update.counted+3", "Main.loop+4"]
    with pytest.raises(Error, match="not inside a call"):
        debug.step_out()
    debug.step_into()
    debug.step_into()
    assert place(gb) == "$0040" and calls(gb) == ["(VBlank vector) interrupting Main.loop+1"]
    debug.step_out()
    assert place(gb) == "Main.loop+1"
    debug.break_at("Move")
    debug.step_over()
    assert debug.stop_reason == "Breakpoint at Move"


def test_stepping_back_retraces_each_state(gb):
    gb.tick(59)
    gb.run_until("Move")
    states = []
    for _ in range(60):
        states.append(gb.dump(False))
        gb.debug.step_into()
    assert gb.frame_count > 60
    while states:
        gb.debug.step_back()
        while gb.dump(False) != states[-1]:  # waking from `halt` is a step of its own on the way back
            assert gb.memory[gb.register_file.PC - 1] == 0x76
            gb.debug.step_back()
        states.pop()


def test_a_breakpoint_does_not_stop_the_run_that_starts_on_it(gb):
    gb.run_until("Update")
    gb.debug.break_at("Count")
    gb.debug.step_into()
    assert place(gb) == "Count" and gb.tick()


def test_the_profile_counts_cycles_by_routine_and_frame(gb):
    gb.tick(5)
    gb.debug.start_profile()
    gb.tick(20)
    gb.debug.stop_profile()
    gb.tick(5)
    profile = gb.debug.profile()
    count, hurt, update = (profile.routines[name] for name in ("Count", "Hurt", "Update"))
    assert (count.calls, count.own, count.total, count.worst) == (20, 20 * 96, 20 * 96, 96)
    assert (hurt.calls, hurt.own, hurt.worst) == (2, 80, 40)
    assert update.total == sum(profile.routines[name].own for name in ("Update", "Count", "Move", "Turn", "Hurt"))
    assert [time.frame for time in profile.frames] == list(range(5, 25))
    assert sum(time.busy for time in profile.frames) == sum(time.own for time in profile.routines.values())
    assert all(abs(time.cycles - 70224) <= 4 for time in profile.frames)
    assert profile.routines["Scroll"].calls == 20 and "Count" in str(profile)


def test_coverage_lists_routines_and_not_data(gb, debug_rom):
    gb.debug.start_profile()
    gb.tick(5)
    first = gb.debug.coverage()
    assert first.missed == ["Turn", "Hurt", "Sum", "Unused", "Hang", "Far"]
    assert (first.routines["Move"].executed, first.routines["Move"].instructions) == (5, 8)
    other = GameBoy(debug_rom)
    other.debug.start_profile()
    other.call("Unused", hl=0xC000)
    assert (first | other.debug.coverage()).missed == ["Turn", "Hurt", "Hang", "Far"]
    assert "5 of 11 routines" in str(first)

"""Interrupts, HALT, STOP, the timer and the speed switch, on programs of our own."""

import warnings

import pytest

from gbcore.core import FRAME_DOTS

MODELS = pytest.mark.parametrize("model", ["dmg", "cgb"])


@MODELS
def test_halt_with_an_interrupt_pending_repeats_a_byte(reports, model):
    assert reports("put rIE, 4\n put rIF, 4\n xor a\n halt\n inc a\n report", model) == [2]


def test_ei_waits_for_one_instruction(reports):
    handler = 'SECTION "Timer", ROM0[$50]\n ld c, b\n ret'
    source = "put rIE, 4\n put rIF, 4\n ld b, 0\n ei\n inc b\n inc b\n ld a, c\n report"
    assert reports(source, sections=handler) == [1]


def test_a_push_onto_ie_cancels_the_interrupt(reports):
    handlers = 'SECTION "Zero", ROM0[0]\n report_at rIF\n jr @\nSECTION "Timer", ROM0[$50]\n jr @'
    assert reports("ld sp, 0\n put rIE, 4\n put rIF, 4\n ei\n nop", sections=handlers) == [0xE4]


@pytest.mark.parametrize(("nops", "tima"), [(0, 0xFF), (1, 0x00), (2, 0x42)])
def test_tima_reads_zero_for_a_cycle_before_it_reloads(reports, nops, tima):
    source = f"""
        put rTMA, $42
        put rTAC, 6 ; a count every 16 M-cycles
        ldh [rDIV], a
        put rTIMA, $FF
        nops {7 + nops}
        ldh a, [rTIMA]
        report
    """
    assert reports(source) == [tima]


@pytest.mark.parametrize(("nops", "tima"), [(0, 0), (128, 1)])
def test_resetting_div_clocks_tima_if_its_bit_was_set(reports, nops, tima):
    source = f"ldh [rDIV], a\n put rTIMA, 0\n put rTAC, 4\n nops {nops}\n ldh [rDIV], a\n report_at rTIMA"
    assert reports(source) == [tima]


def test_a_serial_transfer_takes_1024_cycles_and_reads_ones(program):
    gb = program("put rSB, 0\n put rIF, 0\n put rIE, 8\n ldh [rDIV], a\n put rSC, $81\n halt\n ldh a, [rDIV]\n ld b, a")
    assert (gb.register_file.B, gb.memory[0xFF01], gb.memory[0xFF02]) == (1024 // 64, 0xFF, 0x7F)


def test_double_speed_doubles_the_cpu_and_not_the_frame(program):
    gb = program("put rP1, $30\n put rKEY1, 1\n stop\n report_at rDIV\n report_at rKEY1\n put rLCDC, $91", "cgb")
    assert list(gb.take_serial()) == [0, 0xFE]
    dots, cycles = gb.dots, gb.cycles
    gb.tick()
    assert (gb.dots - dots, gb.cycles - cycles) == (FRAME_DOTS, 2 * FRAME_DOTS)


@MODELS
def test_stop_lasts_until_a_button(program, model):
    gb = program("put rLCDC, $91\n put rP1, $10\n stop\n report_at rDIV", model)
    dots = gb.dots
    gb.tick(3)
    assert (gb.take_serial(), gb.dots - dots) == (b"", 3 * FRAME_DOTS)
    gb.button("start")
    gb.run_dots(0x20000)  # the oscillator starts
    assert gb.take_serial() == b""
    gb.run_dots(100)
    assert gb.take_serial() == b"\0"


@pytest.mark.filterwarnings("ignore::gbcore.errors.LockUpWarning")
def test_an_illegal_opcode_locks_the_cpu_against_interrupts_too(program):
    gb = program("put rLCDC, $91\n put rIF, 0\n put rIE, 1\n ei\nCrash:\n db $DD\n report")
    assert (gb.illegal_opcode, gb.register_file.PC) == (0xDD, gb.symbol_lookup("Crash")[1])
    assert gb.take_serial() == b""


@MODELS
def test_a_press_requests_the_joypad_interrupt_before_the_game_has_touched_p1(program, model):
    gb = program("put rIF, 0", model)
    gb.button("a")
    assert gb.memory[0xFF0F] & 0x10


def test_a_step_while_halted_ends_with_the_frame(program):
    gb = program("", frames=2)
    gb.step()
    assert gb.frame_count == 3


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("lcdc", [0, 0x91])
@pytest.mark.parametrize("ending", ["put rP1, 0\n stop", "db $DD", "halt"])
def test_a_tick_keeps_its_length_when_the_cpu_does_not_run(program, model, lcdc, ending):
    with warnings.catch_warnings(action="ignore"):
        gb = program(f"put rLCDC, {lcdc}\n {ending}", model)
    for _ in range(3):
        before = gb.dots
        gb.tick()
        assert gb.dots - before == 70224


def test_a_register_set_from_outside_ends_a_loop_on_ly_in_time(program):
    ends = []
    for paths in (63, 0):
        gb = program("put rLCDC, $91\n ld hl, rLY\n ld a, 200\nPoll: cp [hl]\n jr nz, Poll\n ldh a, [rLY]\n report")
        gb.fast_paths = paths
        gb.run_dots(5000)
        for _ in range(6):
            gb.step()
        while gb.memory[gb.register_file.PC] != 0x20:
            gb.step()
        gb.register_file.F = 0x80
        gb.tick()
        ends.append(gb.take_serial())
    assert ends[0] == ends[1] != b""


@pytest.mark.parametrize(("wait", "data"), [(0, 0), (64, 1), (128, 1), (192, 3)])
def test_a_serial_transfer_that_is_cut_short_shifts_the_bit_under_way(program, wait, data):
    gb = program(f"put rSB, 0\n ldh [rDIV], a\n put rSC, $81\n nops {wait}\n put rSC, 0")
    assert gb.memory[0xFF01] == data

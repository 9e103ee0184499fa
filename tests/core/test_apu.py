"""The APU's registers and timing, as small programs see them."""

import pytest

from gbcore import GameBoy
from tests.rgbds import assemble

# `put` takes 5 M-cycles and `peek` 5. A `peek` after `wait n` reads n + 2 M-cycles after the `put` before it wrote.
PRELUDE = r"""
DEF DIVIDER EQU $04
DEF NR10 EQU $10
DEF NR11 EQU $11
DEF NR12 EQU $12
DEF NR13 EQU $13
DEF NR14 EQU $14
DEF NR30 EQU $1A
DEF NR32 EQU $1C
DEF NR33 EQU $1D
DEF NR34 EQU $1E
DEF NR42 EQU $21
DEF NR43 EQU $22
DEF NR44 EQU $23
DEF NR52 EQU $26
DEF WAVE EQU $30
DEF PCM12 EQU $76
DEF PCM34 EQU $77

MACRO put
    ld a, \2
    ldh [$FF00 + \1], a
ENDM
MACRO wait
    IF (\1) >= 16
        ld de, ((\1) - 2) / 7
:       dec de
        ld a, d
        or e
        jr nz, :-
        ds ((\1) - 2) % 7, 0
    ELSE
        ds \1, 0
    ENDC
ENDM
MACRO begin ; a freshly powered APU, and the register that `peek` reads
    ld c, \1
    put DIVIDER, 0
    put NR52, 0
    put NR52, $80
ENDM
MACRO peek
    ldh a, [c]
    ld [hl+], a
ENDM
MACRO ramp ; wave RAM holds $01, $23, ...
    FOR i, 16
        put WAVE + i, LOW($01 + $22 * (i % 8))
    ENDR
ENDM

Main:
    ld hl, $C000
"""
DOUBLE_SPEED = "put $4D, 1 | stop"
PULSE = "put NR11, $C0 | put NR12, $80"  # 75% duty: high from its first step
WAVE = "ramp | put NR30, $80 | put NR32, $20"


@pytest.fixture
def run(tmp_path):
    """Run lines of instructions parted by `|`, and return what they peeked."""

    def run(*lines, model="cgb"):
        source = PRELUDE + "\n".join(lines).replace("|", "\n") + "\nDone: jr Done"
        gb = GameBoy(assemble(source, tmp_path, cgb=model == "cgb"), model=model)
        gb.tick(30, render=False, sound=False)
        return gb.memory[0xC000 : gb.register_file.HL]

    return run


def around(case, cycles):
    """`case`, read one M-cycle before and then just `cycles` after its last write."""
    return f"{case} | wait {cycles - 3} | peek", f"{case} | wait {cycles - 2} | peek"


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_registers_after_the_boot_rom(run, model):
    expected = bytes.fromhex("80 BF F3 FF BF FF 3F 00 FF BF 7F FF 9F FF BF FF FF 00 00 BF 77 F3 F1")
    assert bytes(run(*(f"ld c, {reg} | peek" for reg in range(0x10, 0x27)), model=model)) == expected


def test_power_off_clears_and_locks_registers_but_not_wave_ram(run):
    off = "put NR12, $F0 | put WAVE, $5A | put NR52, 0 | put NR12, $A0"
    assert run(off, "ld c, NR12 | peek | ld c, WAVE | peek | ld c, NR52 | peek") == [0, 0x5A, 0x70]


@pytest.mark.parametrize(("model", "status"), [("dmg", 0xF0), ("cgb", 0xF1)])
def test_only_a_dmg_takes_a_length_while_off(run, model, status):
    start = "ld c, NR52 | put NR52, 0 | put NR11, 63 | put DIVIDER, 0 | put NR52, $80 | put NR12, $80 | put NR14, $C0"
    assert run(start, "wait 2100 | peek", model=model) == [status]


def test_a_pulse_starts_two_cycles_late_and_restarts_one_late(run):
    start = f"begin PCM12 | {PULSE} | put NR13, $F0 | put NR14, $87"
    assert run(*around(start, 16 + 2), *around(start + " | put NR14, $87", 16 + 1)) == [0, 8, 0, 8]


def test_in_double_speed_a_pulse_starts_on_the_apus_own_clock(run):
    even, odd = (f"begin PCM12 | wait {n} | {PULSE} | put NR13, $FF | put NR14, $87" for n in (0, 1))
    assert run(DOUBLE_SPEED, *around(even, 6), *around(odd, 7)) == [0, 8, 0, 8]


def test_a_new_period_waits_for_the_next_reload_unless_one_is_under_way(run):
    start = "begin PCM12 | put NR11, $80 | put NR12, $80 | put NR13, $FC | put NR14, $87"  # steps at 6, 10 ... 22
    slow = "put NR14, 0 | wait 40 | peek"
    assert run(f"{start} | wait 13 | {slow}", f"{start} | wait 14 | {slow}") == [0, 8]


def test_length_runs_out_on_a_divider_edge(run):
    start = "begin NR52 | put NR11, 63 | put NR12, $80 | put NR14, $C0 | put DIVIDER, 0"
    assert run(*around(start, 2048)) == [0xF1, 0xF0]


def test_resetting_the_divider_ticks_if_its_bit_is_set(run):
    start = "begin NR52 | put NR11, 63 | put NR12, $80 | put NR14, $C0"
    assert run(f"{start} | wait 900 | put DIVIDER, 0 | peek", f"{start} | wait 1100 | put DIVIDER, 0 | peek") == [
        0xF1,
        0xF0,
    ]


def test_enabling_length_just_after_it_was_clocked_counts_once(run):
    start = "begin NR52 | put NR11, 63 | put NR12, $80 | put NR14, $80"
    assert run(f"{start} | put NR14, $40 | peek", f"{start} | wait 2100 | put NR14, $40 | peek") == [0xF1, 0xF0]


def test_the_envelope_moves_every_eighth_tick(run):
    start = "begin PCM12 | put NR11, $C0 | put NR12, $81 | put NR13, $FD | put NR14, $87 | put DIVIDER, 0"
    assert run(*around(start, 8 * 2048)) == [8, 7]


@pytest.mark.parametrize(("old", "new", "volume"), [(0x48, 0x08, 5), (0x40, 0xF0, 4), (0x40, 0x08, 11), (0x41, 8, 10)])
def test_writing_the_envelope_while_it_plays(run, old, new, volume):
    start = f"begin PCM12 | put NR11, $C0 | put NR12, {old} | put NR13, $F0 | put NR14, $87"
    assert run(f"{start} | wait 20 | put NR12, {new} | peek") == [volume]


def test_the_sweep_finds_an_overflow_after_its_shifter_has_run(run):
    start = "begin NR52 | put NR10, $17 | put NR12, $80 | put NR13, $F0 | put NR14, $87 | put DIVIDER, 0"
    assert run(*around(start, 3 * 2048 + 8)) == [0xF1, 0xF0]


def test_leaving_subtraction_stops_the_channel(run):
    start = "begin NR52 | put NR10, $19 | put NR12, $80 | put NR14, $84"
    assert run(f"{start} | wait 10 | peek | put NR10, $11 | peek") == [0xF1, 0xF0]


def test_the_wave_starts_late_and_at_its_second_sample(run):
    start = f"begin PCM34 | {WAVE} | put NR33, $F0 | put NR34, $87"
    assert run(DOUBLE_SPEED, *around(start, 16 + 3), *around(start, 32 + 3)) == [0, 1, 1, 2]


@pytest.mark.parametrize(("model", "expected"), [("dmg", [0xFF, 0x23, 0xFF]), ("cgb", [0x23, 0x23, 0x23])])
def test_wave_ram_while_it_plays(run, model, expected):
    start = f"begin WAVE + 9 | {WAVE} | put NR33, $F9 | put NR34, $87"  # the third sample is read after 12 M-cycles
    assert run(*(f"{start} | wait {cycles - 2} | peek" for cycles in (11, 12, 13)), model=model) == expected


@pytest.mark.parametrize(("model", "first"), [("dmg", 0x23), ("cgb", 0x01)])
def test_a_trigger_during_a_read_damages_a_dmgs_wave_ram(run, model, first):
    start = f"begin WAVE | {WAVE} | put NR33, $F8 | put NR34, $87"
    assert run(f"{start} | wait 4 | put NR34, $87 | put NR30, 0 | peek", model=model) == [first]


@pytest.mark.parametrize(("nr43", "cycles"), [(0x08, 15), (0x00, 31), (0x18, 28), (0x09, 29), (0x0A, 53)])
def test_the_first_high_output_of_the_noise(run, nr43, cycles):
    assert run(*around(f"begin PCM34 | nop | put NR42, $F0 | put NR43, {nr43} | put NR44, $80", cycles)) == [0, 0xF0]


@pytest.mark.parametrize("width", [7, 15])
def test_the_lfsr_after_many_steps(run, width):
    bits = [0] * width
    while len(bits) < 21000:
        bits.append(int(bits[-width] == bits[1 - width]))
    start = f"begin PCM34 | put NR42, $F0 | put NR43, {8 * (width == 7)} | put NR44, $80"
    peeked = run(start, f"wait {2 * 20000 - 1}", "REPT 64 | peek | ENDR")  # step n comes after 2n + 1 M-cycles
    assert peeked == [0xF0 * bit for bit in bits[20000:20128:2]]


def test_powering_on_just_before_the_dividers_bit_rises_skips_a_tick(run):
    start = "ld c, NR52 | put NR52, 0 | put DIVIDER, 0 | wait {} | put NR52, $80"
    play = "put NR11, 62 | put NR12, $80 | put NR14, $C0 | wait 4000 | peek"  # with a skip, length counts at once
    assert run(f"{start.format(1017)} | {play}", f"{start.format(1018)} | {play}") == [0xF1, 0xF0]


def test_a_trigger_just_before_the_envelopes_count_misses_it(run):
    start = f"begin PCM12 | {PULSE} | put NR12, $81 | put NR13, $00 | put DIVIDER, 0"
    early, late = (f"{start} | wait {7 * 2048 - 5 - n} | put NR14, $84 | wait 3000 | peek" for n in (2, 1))
    assert run(early, late) == [7, 8]


def test_ticks_lag_after_a_switch_to_double_speed_until_the_power_is_cut(run):
    play = "put NR11, 63 | put NR12, $80 | put NR14, $C0 | put DIVIDER, 0"
    lagging = f"{DOUBLE_SPEED} | ld c, NR52 | put DIVIDER, 0 | {play}"
    start = "put DIVIDER, 0 | put NR52, 0 | put NR52, $80"
    before, at = around(lagging, 4097)
    assert run(start, before) + run(start, at) == [0xF1, 0xF0]
    assert run(DOUBLE_SPEED, *around(f"begin NR52 | {play}", 4096)) == [0xF1, 0xF0]


def test_in_double_speed_the_envelope_moves_a_cycle_after_the_tick(run):
    start = "begin PCM12 | put NR11, $C0 | put NR12, $81 | put NR13, $00 | put DIVIDER, 0"
    assert run(DOUBLE_SPEED, *around(f"{start} | wait 27000 | put NR14, $84", 8 * 4096 + 1 - 27005)) == [8, 7]


def test_an_envelope_with_no_pace_still_counts_its_timer_round(run):
    start = "begin PCM12 | put NR11, $C0 | put NR12, $A8 | put NR13, $FD | put NR14, $87 | put DIVIDER, 0"
    start += " | wait 20000 | put NR12, $A9"  # which also adds 1
    assert run(*around(start, 8 * 8 * 2048 - 20005)) == [11, 12]


def test_turning_a_finished_envelope_round_clocks_it(run):
    start = "begin PCM12 | put NR11, $C0 | put NR12, $11 | put NR13, $F0 | put NR14, $87"
    assert run(f"{start} | wait 40020 | put NR12, $08 | peek") == [14]


@pytest.mark.parametrize(("gap", "cycles"), [(0, 6), (1, 9), (2, 8), (3, 7), (4, 6)])
def test_a_trigger_on_the_heels_of_another_is_lost_or_waits(run, gap, cycles):
    """The two writes are 2 + `gap` half cycles apart, and the first is on the 1 MHz clock."""
    start = f"ld de, $FF00 + NR14 | begin PCM12 | {PULSE} | put NR13, $FE | put NR14, $87 | wait {gap} | ld [de], a"
    assert run(DOUBLE_SPEED, *around(start, cycles)) == [0, 8]


def test_a_sweep_that_had_no_shift_at_the_trigger_stores_a_period_of_0(run):
    start = "begin NR52 | put NR10, $40 | put NR12, $80 | put NR13, $E0 | put NR14, $87"
    assert run(f"{start} | put NR10, $41 | wait 40000 | peek", f"{start} | wait 40000 | peek") == [0xF1, 0xF0]


def test_giving_a_sweep_a_pace_can_tick_it_at_once(run):
    assert run("begin NR52 | put NR12, $80 | put NR14, $87 | peek | put NR10, $20 | peek") == [0xF1, 0xF0]


@pytest.mark.parametrize(("model", "cycles"), [("dmg", 6), ("cgb", 7)])
def test_a_shift_of_0_pauses_the_shifter(run, model, cycles):
    start = "begin NR52 | put NR10, $17 | put NR12, $80 | put NR13, $F1 | ld b, $10 | ld a, $87 | push hl"
    start += " | ld hl, $FF00 + NR10 | ldh [$FF00 + NR14], a | ld [hl], b | pop hl | wait 100 | put NR10, $17"
    assert run(*around(start, cycles), model=model) == [0xF1, 0xF0]


@pytest.mark.parametrize(("model", "status"), [("dmg", 0xF0), ("cgb", 0xF1)])
def test_a_sum_of_2047_overflows_on_a_dmg_after_a_tick_or_a_write(run, model, status):
    start = "begin NR52 | put NR10, $17 | put NR12, $80 | put NR13, {} | put NR14, $87"
    ticked, written = f"{start.format(0xE1)} | wait 6200 | peek", f"{start.format(0xF0)} | wait 20 | put NR10, $17"
    assert run(ticked, written, "peek", model=model) == [status, status]


def test_retriggering_the_fastest_noise_can_send_its_divider_right_round(run):
    start = "begin PCM34 | put NR42, $F0 | put NR43, $08 | put NR44, $80 | wait {} | put NR44, $80"
    assert run(*around(start.format(14), 30), *around(start.format(13), 15)) == [0, 0xF0, 0, 0xF0]


@pytest.mark.parametrize("address", [0x23, 0x46])
def test_switching_the_wave_off_in_a_read_leaves_the_byte_that_the_cpu_points_to(run, address):
    start = f"begin PCM34 | {WAVE} | put NR33, $FF | put NR34, $87 | wait 8 | xor a"
    off = f"jp Off | ds $400 + {address} - 2 - @, 0 | Off: ldh [$FF00 + NR30], a"
    assert run(start, off, "put NR30, $80 | put NR34, $80 | peek") == [2 * (address & 7)]

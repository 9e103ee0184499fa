"""The profile adds up, whatever the shape of the program and whichever loops are skipped."""

import pytest

from gbcore import GameBoy
from gbcore.core._core import Profiler, Tracer
from tests.core.random_programs import random_machine
from tests.debug.program import boot
from tests.rgbds import assemble

FAST_IDLE = 4
JUMPS = """
Main:
    ld a, 1
    ldh [$FFFF], a
    ei
    {start} Input
Input:
    {reset}
    call Work
    jp Update
Update:
    ds 20, 0
    call Work
    jp Draw
Draw:
    halt
    jp Input
Work:
    ds 50, 0
    ret
SECTION "VBlank", ROM0[$40]
Handler:
    call Work
    reti
"""


@pytest.mark.parametrize("stop", [False, True])
@pytest.mark.parametrize("reset", ["", "ld sp, $D000"])
def test_a_main_loop_of_jumps_adds_up(tmp_path, reset, stop):
    gb = boot(JUMPS.format(start="jp", reset=reset), tmp_path)
    gb.debug.start_profile()
    gb.tick(30)
    if stop:
        gb.debug.stop_profile()
    profile = gb.debug.profile()
    routines, busy = profile.routines, sum(frame.busy for frame in profile.frames)
    assert sum(each.total for name, each in routines.items() if name != "Work") == busy
    update = routines["Update"]
    assert (update.total, update.worst) == (update.calls * 336, 336) and update.calls in (30, 31)


def test_a_called_loop_holds_the_routines_that_it_jumps_to(tmp_path):
    gb = boot(JUMPS.format(start="call", reset=""), tmp_path)
    gb.debug.start_profile()
    gb.tick(30)
    profile = gb.debug.profile()
    routines = profile.routines
    assert routines["Update"].total == routines["Update"].calls * 336
    assert routines["Main"].total + routines["Handler"].total < sum(frame.busy for frame in profile.frames)


WAITS = """
Main:
    call Poll
    ld a, b
    and a
    jr z, Main
Poll:
    call Look
    jp Done
Look:
    ld b, 0
Done:
    ret
"""


@pytest.mark.parametrize(
    "source", [WAITS, "Main: call Wait\n jr Main\nWait: ldh a, [$FF44]\n cp 99\n jr nz, Wait\n ret"]
)
def test_skipping_a_wait_changes_no_figure(tmp_path, source):
    rom, profiles = assemble(source, tmp_path), []
    for slow in (0, FAST_IDLE):
        gb = GameBoy(rom)
        gb.fast_paths &= ~slow
        gb.debug.start_profile()
        gb.tick(20)
        profiles.append(gb.debug.profile())
    assert profiles[0] == profiles[1]


def test_random_programs_count_the_same_calls_with_and_without_short_cuts():
    for seed in range(60):
        results = []
        for slow in (0, 0xFFFF):
            machine = random_machine(seed, seed % 2 == 0)
            machine.fast_paths &= ~slow
            profiler = Profiler(Tracer(machine))
            profiler.start([])
            machine.tick(3)
            counts = profiler.counts()
            results.append((sum(each[1] for each in counts), {at: rest for at, _, *rest in counts if rest[0]}))
        assert results[0] == results[1], seed


@pytest.mark.parametrize(
    ("before", "after", "cycles"),
    [
        ("pop hl", "jp hl", 3 + 1),
        ("pop hl", "push hl\n ret", 3 + 4 + 4),
        ("ld sp, $DFF0", "ld sp, $CFFE\n ret", 3 + 3 + 4),
    ],
)
def test_a_call_lasts_until_it_returns_wherever_its_stack_is(tmp_path, before, after, cycles):
    work = f"Work: {before}\n ld b, 100\n: dec b\n jr nz, :-\n {after}"
    gb = GameBoy(assemble(f"Main: ld sp, $D000\n.loop: call Work\n jr .loop\n{work}", tmp_path))
    gb.debug.start_profile()
    gb.tick(2)
    assert gb.debug.profile().routines["Work"].worst == 4 * (cycles + 2 + 4 * 100 - 1)


def test_two_routines_with_one_name_are_both_listed(tmp_path):
    rom = assemble("Main: call One\n call Two\n jr Main\nOne: ret\nTwo: ret", tmp_path)
    rom.with_suffix(".sym").write_text(rom.with_suffix(".sym").read_text().replace("Two", "One"))
    gb = GameBoy(rom)
    gb.debug.start_profile()
    gb.tick(2)
    profile = gb.debug.profile()
    assert sum(each.own for each in profile.routines.values()) == sum(frame.busy for frame in profile.frames)
    assert len(gb.debug.new_code()) == 4 and gb.debug.new_code() == []

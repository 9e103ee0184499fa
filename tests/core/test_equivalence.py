"""No short cut, output setting or pause changes what is emulated."""

import random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gbcore.core import FRAME_DOTS
from gbcore.hardware import Register
from tests.core.random_programs import random_machine

FRAMES = 8
ALL_PATHS = random_machine(0, False).fast_paths
programs = given(seed=st.integers(0, 2**32), cgb=st.booleans())
many = settings(max_examples=max(300, settings().max_examples))


def some_buttons(chance):
    """Often none, or STOP would never stop."""
    return chance.choice([0, chance.randrange(256)])


def assert_same_state(left, right):
    if left.dump(False) != right.dump(False):
        theirs = right.get_fields()
        pytest.fail(f"these differ: {[name for name, value in left.get_fields().items() if theirs[name] != value]}")


def assert_same_output(left, right):
    assert left._index_buffer() == right._index_buffer()
    assert left._rgba_buffer().tobytes() == right._rgba_buffer().tobytes()
    assert left._scroll_buffer() == right._scroll_buffer()
    assert left._sample_count == right._sample_count
    assert left._sample_buffer()[: 4 * left._sample_count] == right._sample_buffer()[: 4 * right._sample_count]


@many
@programs
def test_short_cuts_change_nothing(seed, cgb):
    chance = random.Random(seed)
    fast, slow = random_machine(seed, cgb), random_machine(seed, cgb)
    slow.fast_paths = chance.choice([0, 0, chance.randrange(ALL_PATHS)])
    for _ in range(FRAMES):
        fast.buttons = slow.buttons = some_buttons(chance)
        fast.tick()
        slow.tick()
        assert_same_state(fast, slow)
        assert_same_output(fast, slow)
    for _ in range(FRAMES):
        dots = chance.randrange(FRAME_DOTS // 4)
        fast.run_dots(dots)
        slow.run_dots(dots)
        assert_same_state(fast, slow)


@many
@given(seed=st.integers(0, 2**32))
def test_a_window_of_one_pixel_ends_mode_3_alike(seed):
    """The last pixel waits for it, and the HBlank interrupt does not."""
    chance = random.Random(seed)
    fast, slow = random_machine(seed, True), random_machine(seed, True)
    slow.fast_paths = 0
    for _ in range(30):
        dots = chance.randrange(3000)
        for machine in (fast, slow):
            memory = machine.memory
            memory[Register.WX], memory[Register.WY], memory[Register.STAT] = 166, memory[Register.LY], 0x08
            memory[Register.LCDC] |= 0xA0
            machine.run_dots(dots)
        assert_same_state(fast, slow)


@many
@programs
def test_picture_and_sound_change_nothing(seed, cgb):
    chance = random.Random(seed)
    always, sometimes = random_machine(seed, cgb), random_machine(seed, cgb)
    for _ in range(FRAMES):
        render = chance.random() < 0.5
        always.buttons = sometimes.buttons = some_buttons(chance)
        always.tick()
        sometimes.tick(1, render, chance.random() < 0.5)
        assert_same_state(always, sometimes)
        if render:
            assert always._rgba_buffer().tobytes() == sometimes._rgba_buffer().tobytes()


@many
@programs
def test_saving_and_loading_at_any_cycle_changes_nothing(seed, cgb):
    chance = random.Random(seed)
    straight, paused = random_machine(seed, cgb), random_machine(seed, cgb)
    for _ in range(FRAMES):
        straight.buttons = paused.buttons = some_buttons(chance)
        straight.tick()
        paused.run_dots(chance.randrange(max(1, straight.dots - paused.dots - 64)))
        saved, paused = paused.dump(), random_machine(seed, cgb)
        paused.restore(saved)
        paused.tick(straight.frame_count - paused.frame_count)
        assert_same_state(straight, paused)
        assert_same_output(straight, paused)


@many
@programs
def test_hooks_steps_and_reads_change_nothing(seed, cgb):
    chance = random.Random(seed)
    plain, watched = random_machine(seed, cgb), random_machine(seed, cgb)
    for address in chance.sample(range(0x150, 0x200), 6):
        watched.add_hook(0, address, lambda: watched.memory[0xFF00:0xFF80])
    for _ in range(20):
        if watched.frame_count < 2:
            watched.step()
    for machine in (plain, watched):
        while machine.frame_count < 3:  # singly, as the sound's filter restarts after a frame without sound
            machine.tick()
    assert_same_state(plain, watched)
    assert_same_output(plain, watched)


@many
@programs
def test_reloading_after_every_instruction_changes_nothing(seed, cgb):
    chance = random.Random(seed)
    straight, paused = random_machine(seed, cgb), random_machine(seed, cgb)
    for _ in range(4):
        straight.buttons = paused.buttons = some_buttons(chance)
        paused.run_dots(chance.choice([0, chance.randrange(FRAME_DOTS)]))
        for _ in range(100):
            paused.run_dots(1)
            paused.restore(paused.dump(False))
        straight.run_dots(paused.dots - straight.dots)
        assert_same_state(straight, paused)


@many
@programs
def test_writes_from_outside_land_alike(seed, cgb):
    chance = random.Random(seed)
    fast, slow = random_machine(seed, cgb), random_machine(seed, cgb)
    slow.fast_paths = 0
    for _ in range(30):
        dots, value = chance.randrange(4000), chance.randrange(256)
        address = chance.choice([0xFF00, 0xFF40, 0xFF40, 0xFE00, 0x8000, 0x9800])
        address += chance.randrange(chance.choice([12, 128]))
        for machine in (fast, slow):
            machine.run_dots(dots)
            machine.memory[address] = value
        slow.restore(slow.dump(False))
    assert_same_state(fast, slow)


@many
@programs
@example(194, False)
def test_no_short_cut_passes_a_hook(seed, cgb):
    addresses = random.Random(seed).sample(range(0x150, 0x250), 40)
    calls = {0: [], ALL_PATHS: []}
    for paths, times in calls.items():
        machine = random_machine(seed, cgb)
        machine.fast_paths = paths
        for address in addresses:
            machine.add_hook(0, address, lambda machine=machine, times=times: times.append(machine.dots))
        machine.tick()
    assert calls[0] == calls[ALL_PATHS]


@many
@programs
def test_pyboys_frames_change_only_where_frames_end(seed, cgb):
    usual, other = random_machine(seed, cgb), random_machine(seed, cgb)
    other._pyboy_frames = True
    for machine in (usual, other):
        machine.run_dots(3 * FRAME_DOTS)
    ignored = dict.fromkeys(["frames", "frame_start", "joypad.lag_frames", "joypad.was_read"], 0)
    assert usual.get_fields() | ignored == other.get_fields() | ignored


def test_a_fill_can_write_over_the_part_of_its_loop_that_is_in_ram(reports):
    """It stores RETs, and so ends at the first of its own bytes. It runs often enough to be found and remembered."""
    source = """
        ld b, 100
    Again:
        put $C1C0, $0D ; dec c
        put $C1C1, $C2 ; jp nz, Store
        put $C1C2, LOW(Store)
        put $C1C3, HIGH(Store)
        ld hl, $C100
        ld c, 250
        ld a, $C9
        call Store
        ld a, l
        report
    :   ldh a, [rSC]
        add a
        jr c, :-
        dec b
        jr nz, Again
    """
    store = 'SECTION "Store", ROM0\nStore:\n    ld [hl+], a\n    jp $C1C0\n'
    assert reports(source, frames=30, sections=store) == [0xC1] * 100

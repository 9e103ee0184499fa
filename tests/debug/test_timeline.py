import copy
import random
import tracemalloc

import pytest

import isaac
from gbcore import Error, GameBoy, tick_all
from gbcore.debug import timeline
from tests.debug.program import boot


def moment(gb):
    return gb.dump(False), gb.screen.ndarray.tobytes(), gb.debug.last_write("hero.hp"), gb.debug.last_write("wPosition")


def meddle(gb, chance):
    """Do something that a user might between two frames."""
    roll = chance.random()
    if roll < 0.2:
        gb.button("right", chance.randrange(1, 80))
    elif roll < 0.25:
        gb.buttons = chance.randrange(256)
    elif roll < 0.3:
        gb.structs.hero.hp = chance.randrange(256)
    elif roll < 0.33:
        gb.call("Hurt")
    elif roll < 0.36:
        gb.run_until("Move")
        gb.button_press("right")
        gb.memory[0x8000 + chance.randrange(16)] = chance.randrange(256)
    elif roll < 0.38:
        gb.debug.freeze("hero.hp")
    elif roll < 0.42:
        gb.debug.unfreeze("hero.hp")


@pytest.mark.parametrize("seed", range(2))
def test_every_frame_comes_back_in_any_order(gb, seed):
    chance, moments = random.Random(seed), {0: moment(gb)}
    while gb.frame_count < 200:
        if gb.frame_count > 2:
            meddle(gb, chance)
        gb.tick()
        moments[gb.frame_count] = moment(gb)
    for frame in chance.sample(sorted(moments), 80):
        gb.debug.seek(frame)
        assert moment(gb) == moments[frame], frame
        assert (gb.debug.timeline.first_frame, gb.debug.timeline.last_frame) == (0, 200)


def test_recording_changes_nothing(gb, debug_rom):
    plain = GameBoy(debug_rom, model=gb.model)
    gb.debug.watch("hero.score", lambda write: None)
    gb.debug.enable_checks()
    gb.debug.start_profile()
    for machine in (gb, plain):
        machine.button("right", 20)
        machine.tick(130)
    assert gb.dump() == plain.dump()


def test_playing_on_from_the_past_replaces_the_future(gb):
    gb.tick(100)
    twin = copy.deepcopy(gb)
    gb.tick(100)
    gb.debug.rewind(frames=100)
    gb.buttons = 0
    assert (gb.frame_count, gb.debug.timeline.last_frame) == (100, 200)
    for machine in (gb, twin):
        machine.button("right", 5)
        machine.tick(30)
    assert gb.dump(False) == twin.dump(False) and gb.debug.timeline.last_frame == 130
    gb.debug.rewind(10)
    gb.debug.seek(130)
    assert gb.dump(False) == twin.dump(False)
    gb.debug.rewind(10)
    gb.structs.hero.hp = 1
    assert gb.debug.timeline.last_frame == 120


def test_scrubbing_back_to_the_end_keeps_edits_and_the_place_in_the_frame(gb):
    gb.tick(70)
    gb.run_until("Move")
    gb.structs.hero.hp = 3
    gb.register_file.D = 9
    state = gb.dump(False)
    gb.debug.seek(5)
    gb.debug.seek(gb.debug.timeline.last_frame)
    assert gb.dump(False) == state


def test_the_past_calls_no_watch_hook_or_callback(gb):
    calls = []
    gb.tick(100)
    gb.debug.watch("hero.score", calls.append)
    gb.debug.break_at("Count", lambda: calls.append("hook"))
    gb.frame_callbacks.append(lambda: calls.append("frame"))
    gb.debug.rewind(100)
    assert gb.frame_count == 0 and not calls


def test_a_load_begins_a_new_timeline(gb):
    gb.tick(20)
    state = gb.state_bytes()
    gb.tick(100)
    gb.load_state(state)
    assert gb.debug.last_write("hero.hp") is None
    gb.tick(5)
    with pytest.raises(Error, match="0 to 5 frames, not 50"):
        gb.debug.rewind(50)
    gb.debug.rewind(5)
    assert gb.state_bytes() == state


def test_a_recording_has_the_buttons_of_each_frame(gb):
    gb.tick(5)
    gb.button("right", 3)
    gb.tick(100)
    gb.button_press("a")
    gb.tick(2)
    recording = gb.debug.timeline.recording()
    assert (recording.buttons, recording.end_frame) == ([(5, 1), (8, 0), (105, 16)], 107)
    assert recording.from_power_on and not recording.edited and recording.start.frame_count == 0
    gb.structs.hero.hp = 1
    gb.tick(9)
    assert gb.debug.timeline.recording().edited
    recording = gb.debug.timeline.recording(since_edit=True)
    assert (recording.buttons, recording.edited, recording.from_power_on) == ([(108, 16)], False, False)
    recording.start.tick(8)
    assert recording.start.dump(False) == gb.dump(False)


def test_what_falls_off_the_timeline_keeps_its_writers_and_buttons(gb, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_FRAMES", 300)
    gb.tick(70)
    gb.button("right", 2)
    gb.tick(3000, False, False)
    assert 2500 < gb.debug.timeline.first_frame < 2900
    gb.button("right", 1)
    gb.tick(5)
    gb.debug.rewind(20)
    write = gb.debug.last_write("wPosition")
    assert (write.label, write.frame, write.new) == ("Move", 71, 2)
    assert gb.debug.timeline.recording().buttons == [(70, 1), (72, 0)]


def test_the_oldest_frame_has_its_picture(gb, monkeypatch):
    monkeypatch.setattr(timeline, "MAX_FRAMES", 400)
    gb.memory[0x8000:0x8010] = range(16)
    pictures = {}
    while gb.frame_count < 815:
        gb.tick()
        pictures[gb.frame_count] = gb.screen.ndarray.tobytes()
    gb.debug.seek(gb.debug.timeline.first_frame)
    assert 0 < gb.frame_count < 600 and gb.screen.ndarray.tobytes() == pictures[gb.frame_count] != pictures[815]


def test_machines_that_tick_together_are_recorded(gb):
    gb.tick(3)
    state, writes = gb.dump(False), []
    gb.debug.watch("hero.hp", writes.append)
    tick_all([gb, copy.deepcopy(gb)], 200)
    gb.debug.rewind(200)
    assert len(writes) == 20 and gb.dump(False) == state


CHURN = """
Main:
    ld a, 10
    ld [0], a
    ld a, 1
    ldh [$FFFF], a
.frame
    inc b
    ld a, b
    ldh [$FF70], a
    and 15
    ld [$4000], a
    ld hl, $A000
.page
    ld [hl], b
    inc h
    ld a, h
    cp $E0
    jr nz, .page
    xor a
    ldh [$FF0F], a
    halt
    jr .frame
"""


def test_five_minutes_of_the_largest_machine_fit_in_100_mib(tmp_path):
    gb = boot(CHURN, tmp_path, cgb=True, mapper="MBC5+RAM", ram=4)
    gb.tick(26000, False, False)
    line = gb.debug.timeline
    assert line.last_frame - line.first_frame >= 18000 and line.size < 85 << 20


def test_a_rewind_keeps_a_battery_save_that_was_loaded(tmp_path):
    gb = boot("Main: jr @", tmp_path, mapper="MBC5+RAM+BATTERY", ram=2)
    (tmp_path / "test.sav").write_bytes(bytes([7]) * 0x2000)
    gb.load_battery()
    gb.tick(5)
    gb.debug.rewind(2)
    assert gb.memory[0, 0xA000] == 7


def test_seeking_gives_back_the_very_bytes_of_a_state_sound_included():
    gb = isaac.new_game(seed=3)
    debug, states = gb.debug, {}
    for count in (1, 1, 70, 1, 1, 1, 50, 1, 9, 1):
        gb.tick(count)
        states[gb.frame_count] = gb.state_bytes()
        gb.button("a", 3)
    gb.tick()
    for frame, state in states.items():
        debug.seek(frame)
        assert gb.state_bytes() == state


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_seeking_a_write_stops_just_after_its_instruction(model):
    gb = isaac.new_game(seed=7, model=model)
    debug = gb.debug
    gb.button("right", 5)
    gb.tick(70)
    last, write = gb.frame_count, debug.last_write("global_.isaac.x")
    debug.seek(write)
    assert (gb.structs.global_.isaac.x, debug.timeline.last_frame) == (write.new, last)
    debug.step_back()
    assert (gb.structs.global_.isaac.x, gb.register_file.PC) == (write.old, write.pc)


def test_keyframes_share_a_picture_that_was_not_drawn(gb):
    tracemalloc.start()
    try:
        gb.tick(1200, False, False)
        used = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert used < 0.6 * gb.debug.timeline.size

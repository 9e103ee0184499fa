import random
import tracemalloc

import numpy as np
import pytest

from gbcore import GameBoy, Replay
from gbcore.errors import ReplayError, StateError
from tests.commands import gbcore, refusal
from tests.walker import walker

RIGHT, A, START = 0x01, 0x10, 0x80
CLEAN = "gbcore replay 1\nframes 8\n\n1 start\n3-5 right a\n"
BUTTONS = bytes([0, START, 0, RIGHT | A, RIGHT | A, RIGHT | A, 0, 0])


def test_what_we_write(tmp_path):
    Replay(BUTTONS).save(path := tmp_path / "a.replay")
    assert path.read_bytes() == CLEAN.encode()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace(" ", " \t ").replace("\n", "  \n\n  "),
        "# The bug\nframes 8 ; long enough\n1 Start # open\n3 - 5: Right+A",
        "4-5 a\n3-5 right\n3-4 a, right\n1 start\nframes 8",
        "frames 8\n1 start# open\n3-5 right a;walk\n",
    ],
)
def test_as_people_save_it(tmp_path, text):
    (path := tmp_path / "a.replay").write_bytes(text.encode())
    assert Replay.load(path).buttons == Replay.parse(text).buttons == BUTTONS


def test_a_press_added_past_the_end_is_played():
    assert len(Replay.parse(CLEAN + "20 a")) == 21


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5 jump", "'jump' is not a button"),
        ("5", "names no button"),
        ("9-5 a", "run backwards"),
        ("-5 a", "neither a press"),
        ("start 5", "neither a press"),
        ("5-99999999999 a", "past the limit"),
        ("frames 1,000", "not a number of frames"),
        ("model gba", "not a model"),
        ("gbcore replay 3", "newer release"),
        ("counter again", "given twice"),
    ],
)
def test_a_bad_line_is_refused_by_number(walker_rom, tmp_path, line, cause):
    (path := tmp_path / "bad.replay").write_text(f"counter wFrame\n\n{line}\n")
    message = refusal("run", walker_rom, "--replay", path)
    assert "bad.replay, line 3: " in message
    assert cause in message


def test_what_is_no_replay_is_refused(walker_rom, tmp_path):
    assert "is not text" in refusal("run", walker_rom, "--replay", walker_rom)
    (path := tmp_path / "empty.replay").touch()
    assert "has no frames" in refusal("run", walker_rom, "--replay", path)


@pytest.mark.parametrize("play", [GameBoy.play, lambda gb, replay: list(gb.play_frames(replay))])
def test_no_button_stays_held_after_the_end(walker_rom, play):
    gb = GameBoy(walker_rom)
    play(gb, Replay.parse("5-7 right"))
    gb.tick(10)
    assert gb.structs.wX == 3


def test_buttons_may_be_any_sequence_of_numbers():
    assert Replay(np.array([1, 0, 17])) == Replay([1, 0, 17]) == Replay(b"\x01\x00\x11")
    for wrong in ("60 start", 5, [256]):
        with pytest.raises(ReplayError, match="a byte for each frame"):
            Replay(wrong)


def test_playing_is_pressing_by_hand(walker_rom):
    by_hand, at_once, by_frame = (GameBoy(walker_rom) for _ in range(3))
    replay = Replay.parse("frames 40\n5-14 right\n10-12 a")
    for frame in range(40):
        by_hand.buttons = (5 <= frame <= 14) * RIGHT | (10 <= frame <= 12) * A
        by_hand.tick()
    at_once.play(replay)
    assert list(by_frame.play_frames(replay)) == list(range(1, 41))
    assert by_hand.dump(output=False) == at_once.dump(output=False) == by_frame.dump(output=False)
    assert (at_once.screen.ndarray == by_hand.screen.ndarray).all()
    assert (at_once.structs.wX, at_once.structs.wScore) == (10, 3)


@pytest.mark.parametrize("name", ["bug.replay", "bug #3; the sequel.replay"])
def test_from_a_state_and_a_battery_save(walker_rom, tmp_path, name):
    gb = GameBoy(walker_rom, "cgb")
    gb.play(Replay.parse("5-14 right"))
    replay = Replay(bytes([RIGHT] * 4), "cgb", gb.state_bytes(), b"\7" * 8192)
    replay.save(tmp_path / name)
    assert Replay.load(tmp_path / name) == replay
    fresh = GameBoy(walker_rom, "cgb")
    fresh.play(tmp_path / name)
    assert (fresh.structs.wX, fresh.frame_count, fresh.cartridge_ram()[5]) == (14, 19, 7)
    assert "wX = 14" in gbcore("run", walker_rom, "--replay", tmp_path / name, "--snapshot", "-").stdout
    with pytest.raises(ReplayError, match="for model cgb"):
        GameBoy(walker_rom).play(tmp_path / name)
    with pytest.raises(StateError, match=r"replay\.state is for another ROM"):
        GameBoy(walker(tmp_path, "later", points=2), "cgb").play(tmp_path / name)


LAG = "ld de, 4000\n:   dec de\n    ld a, d\n    or e\n    jr nz, :-\n    xor a\n    ldh [$FF0F], a"


@pytest.mark.parametrize("random_ram", [None, 1, 2])
def test_buttons_indexed_by_the_games_counter_survive_lag(walker_rom, tmp_path, random_ram):
    replay = Replay.parse("counter wFrame\nframes 300\n5-14 right\n270-272 a")
    quick, slow = (GameBoy(rom, random_ram=random_ram) for rom in (walker_rom, walker(tmp_path, "slow", after=LAG)))
    for gb in (quick, slow):
        gb.play(replay)
        assert dict(gb.snapshot(ignore="wButtons")) == {"wFrame": 300, "wX": 10, "wScore": 3}
    assert slow.frame_count > 1.9 * quick.frame_count


def test_the_counter_may_wrap(walker_rom):
    walker_rom.with_suffix(".layout.toml").write_text('[variables]\nwFrame = "u8"\nwScore = "u8"\n')
    gb = GameBoy(walker_rom)
    gb.play(Replay.parse("counter wFrame\nframes 600\n520-522 a"))
    assert (gb.structs.wScore, gb.memory[0xC000:0xC002]) == (3, [600 % 256, 2])


@pytest.mark.parametrize(("counter", "cause"), [("wScore", "cannot end"), ("wFrme", "did you mean 'wFrame'")])
def test_a_counter_that_does_not_count_is_refused(walker_rom, counter, cause):
    with pytest.raises(ReplayError, match=cause):
        GameBoy(walker_rom).play(Replay.parse(f"counter {counter}\nframes 50"))


def test_ten_hours_take_memory_in_proportion(tmp_path):
    chance, frames = random.Random(1), 10 * 3600 * 60
    buttons = b"".join(bytes([chance.randrange(256)]) * 30 for _ in range(frames // 30))
    Replay(buttons).save(path := tmp_path / "long.replay")
    tracemalloc.start()
    loaded = Replay.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert loaded.buttons == buttons
    assert peak < 8 * frames

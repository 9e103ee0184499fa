import os
import subprocess
import sys

import numpy as np
import pytest

from gbcore import Error, GameBoy, LockUpWarning, Replay
from gbcore.debug.hangs import find_lock_up
from gbcore.explore import Explorer, random_buttons
from gbcore.explore.search import Search
from tests.commands import gbcore, refusal
from tests.rgbds import assemble
from tests.walker import walker

INVARIANTS = """
LIMIT = 12

def check_stays_in_the_room(gb):
    assert gb.structs.wX < LIMIT, f"x is {gb.structs.wX}"

def check_time_goes_on(gb, notes):
    before, notes["frame"] = notes.get("frame", 0), gb.structs.wFrame
    return notes["frame"] >= before
"""


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.py").write_text(INVARIANTS)


def test_a_broken_invariant_is_shrunk_to_the_buttons_that_matter(walker_rom, tmp_path):
    arguments = "explore", walker_rom, "--invariants", "rules.py", "--seeds", "1-10", "--frames", 300
    result = gbcore(*arguments, "--workers", 2)
    assert result.exit_code == 1
    assert "check_stays_in_the_room" in result.stdout
    assert "x is 12" in result.stdout
    assert "Exploring: 10 of 10" in result.stderr
    (path,) = tmp_path.glob("failures/*")
    replay = Replay.load(path)
    assert (replay.buttons.count(1), set(replay.buttons) - {0}, len(replay) <= 14) == (12, {1}, True)
    gb = GameBoy(walker_rom)
    gb.play(replay)
    assert gb.structs.wX == 12

    again = gbcore(*arguments, "--workers", 1)  # the same, in one process, and beside the first
    assert again.stdout == result.stdout.replace(".replay", "-2.replay")
    assert len({path.read_bytes() for path in tmp_path.glob("failures/*")}) == 1


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bare_assert_is_told_by_its_line(walker_rom, tmp_path, workers):
    (tmp_path / "rules.py").write_text("def check_x(gb):\n    assert gb.frame_count < 3")
    result = gbcore("explore", walker_rom, "--invariants", "rules.py", "--seeds", 1, "--workers", workers)
    assert result.stdout.startswith("check_x in frame 2: an assert failed in line 2 (1 run,")


def test_asserts_hold_under_pythonoptimize(walker_rom, tmp_path):
    (tmp_path / "helper.py").write_text("def never():\n    assert 0")
    (tmp_path / "rules.py").write_text("import helper\ndef check_x(gb):\n    helper.never()")
    options = "--invariants", "rules.py", "--seeds", "1", "--workers", "1"
    command = [sys.executable, "-m", "gbcore", "explore", walker_rom, *options]
    result = subprocess.run(command, env=os.environ | {"PYTHONOPTIMIZE": "1"}, capture_output=True, text=True)
    assert result.returncode == 1 and result.stdout.startswith("check_x in frame 0")


# A lock that counts changes of the buttons for as long as they follow its combination. Any other change closes it.
LOCK = """
    call Lock
    jr .loop
Lock:
    ld a, b
    and $33
    ld hl, wExtra
    cp [hl]
    jp z, .done
    ld [hl], a
    ld c, a
    ld hl, wStage
    ld a, [hl]
    FOR n, 8
        cp n
        jr nz, :+
        ld a, c
        cp 1 << (n * n / 3 % 2) | (n % 2) << 4
        jp nz, .wrong
        inc [hl]
        jp .done
    :
    ENDR
.wrong:
    ld [hl], 0
.done:
    ret
.loop:
"""


def lock(folder):
    start = "xor a\n ld [wStage], a\n ld [wExtra], a"
    return GameBoy(walker(folder, padding=start, after=LOCK, variables="wExtra:: db\nwStage:: db"))


def stays_shut(gb, notes):
    assert notes.setdefault("frame", 0) == gb.frame_count - 1, "the notes are not those of this run"
    notes["frame"] += 1
    return gb.memory["wStage"] < 8


def test_a_guided_search_opens_a_lock_that_a_blind_one_cannot_on_any_number_of_workers(tmp_path):
    def search(workers=1, **options):
        explorer = Explorer(lock(tmp_path), [stays_shut], frames=1500, **options)
        return explorer.explore(range(120), workers=workers)

    (failure,) = search()
    assert failure.message == "it returned False" and len(failure.replay) < 12 and search(workers=2) == [failure]
    assert search(blind=True) == []


def test_new_values_of_a_field_lead_where_no_new_code_does(walker_rom, tmp_path):
    (tmp_path / "rules.py").write_text("def check_x(gb):\n    assert gb.structs.wScore < 250")
    options = "explore", walker_rom, "--invariants", "rules.py", "--seeds", "1-24", "--frames", 200, "--workers", 1
    assert gbcore(*options, "--blind").exit_code == 0
    cause = gbcore(*options, "--field", "wScore").stdout.splitlines()[2]
    assert cause.startswith("  wScore: 249 -> 250 by Score+")
    assert "No field matches" in refusal(*options, "--field", "wNope")


def test_an_invariant_with_a_memory_of_its_own_is_not_misled(walker_rom):
    seen = [0]

    def one_frame_at_a_time(gb):
        before, seen[0] = seen[0], gb.frame_count
        return gb.frame_count in (1, before + 1)

    explorer = Explorer(GameBoy(walker_rom), [one_frame_at_a_time], frames=600, fields="wX")
    with pytest.warns(RuntimeWarning, match="one_frame_at_a_time failed with seed 1, but not when"):
        assert explorer.explore(range(8), workers=1) == []


def test_the_busiest_frame_is_sought_and_saved(tmp_path):
    rom = walker(tmp_path, planted="ld c, a\n inc c\n: ds 50, 0\n dec c\n jr nz, :-")  # 216 cycles for each step
    result = gbcore("explore", rom, "--slowest", "--seeds", "1-30", "--frames", 200, "--workers", 1)
    summary, path, routine = result.stdout.splitlines()[:3]
    busiest = GameBoy(rom).timing(path.strip()).busiest_frame
    assert result.exit_code == 0 and f"frame {busiest.worst.frame}, with {int(busiest):,} cycles" in summary
    assert busiest > 200 * 216 and "cycles in Planted, at walker.asm:" in routine


def test_a_sound_game_passes(walker_rom, tmp_path):
    options = "--seeds", "1-3", "--frames", 300, "--buttons", "left,A,b", "--workers", 1
    result = gbcore("explore", walker_rom, "--invariants", "rules.py", *options)
    assert (result.exit_code, result.stdout) == (0, "No failure in 3 runs of 300 frames.\n")
    assert not (tmp_path / "failures").exists()


@pytest.mark.parametrize(
    ("crash", "message"),
    [
        ("db $FD", "illegal opcode $FD at $"),
        ("di\n jr @", "endless loop with interrupts off at $"),
        ("di\n: halt\n nop\n jr :-", "endless loop with interrupts off at $"),
        ("xor a\n ldh [$FFFF], a\n halt", "halt with no interrupt enabled at $"),
        ("jp $7000", "rst $38 calls itself"),
    ],
)
def test_lock_ups_are_found(tmp_path, crash, message):
    rom = walker(tmp_path, planted=f"cp 5\n ret nz\n {crash}", link=["-p", "0xFF"])
    (failure,) = Explorer(GameBoy(rom), frames=600).explore(range(20), workers=1)
    assert message in failure.message
    assert len(failure.replay) < 10
    assert failure.replay.buttons[-1] & 0x20


@pytest.mark.parametrize(
    "wait", ["di\n: ldh a, [$FF00]\n and 1\n jr nz, :-", "ld a, 1\n ldh [$FFFF], a\n ei\n jr @", "di\n stop\n jr @"]
)
def test_waiting_is_no_hang(tmp_path, wait):
    gb = GameBoy(assemble(f'Main:\n ld a, $10\n ldh [$FF00], a\n {wait}\nSECTION "V", ROM0[$40]\n reti', tmp_path))
    for _ in range(5):
        gb.tick()
        assert find_lock_up(gb) is None


def test_the_opening_is_part_of_the_replay(tmp_path):
    gb = GameBoy(walker(tmp_path, planted="cp 200\n ret nz\n db $FD"))
    start = GameBoy(gb.rom.path)
    start.play(Replay.parse("5-104 right"))
    opening = Replay(b"\1" * 100, state=start.state_bytes())
    (failure,) = Explorer(gb, frames=300, buttons=["b"], opening=opening).explore([1, 2, 3], workers=1)
    assert failure.replay.buttons == b"\1" * 100 + b"\x20"
    with pytest.warns(LockUpWarning):
        gb.play(failure.save("out"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def check_x(gb):\n    gb.structs.wY", "check_x raised"),
        ("def helper(gb): pass", "has no invariant"),
        ("def check_x(gb:", "SyntaxError"),
    ],
)
def test_a_mistake_in_the_invariants_is_a_refusal(walker_rom, tmp_path, text, cause):
    (tmp_path / "rules.py").write_text(text)
    assert cause in refusal("explore", walker_rom, "--invariants", "rules.py", "--workers", 1)


def test_random_buttons_are_ones_that_a_pad_can_give():
    buttons = random_buttons(1, 5000)
    assert buttons == random_buttons(1, 5000) != random_buttons(2, 5000)
    assert all(mask & 3 != 3 and mask & 12 != 12 for mask in buttons)
    assert all(any(mask >> bit & 1 for mask in buttons) for bit in range(8))


def test_a_default_argument_is_kept_and_seeds_may_be_an_array(walker_rom):
    def check_x(gb, limit=3):
        return gb.structs.wX < limit

    (failure,) = Explorer(GameBoy(walker_rom), [check_x], frames=200).explore(np.arange(3), workers=1)
    assert failure.replay.buttons.count(1) == 3


def test_what_would_make_a_search_worthless_is_refused_first(walker_rom):
    def check_nothing(gb):
        yield False

    with pytest.raises(Error, match="would never run"):
        Explorer(GameBoy(walker_rom), [check_nothing])
    assert "not a writable folder" in refusal("explore", walker_rom, "--out", walker_rom / "failures")


# A maze whose rooms all run the same code. Every 256 frames, one direction leads to the next.
MAZE = """
    ld a, [wFrame]
    and a
    jr nz, .loop
    ld hl, wExtra
    ld a, [hl]
    and 1
    inc a
    xor b
    and 3
    cp 1
    ld a, 0
    adc [hl]
    ld [hl], a
"""


def test_counters_are_found_with_no_option_and_lead_where_no_new_code_does(tmp_path):
    gb = GameBoy(walker(tmp_path, padding="xor a\n ld [wExtra], a", after=MAZE, variables="wExtra:: db"))

    def gets_far(**options):
        def check(gb):
            return gb.memory["wExtra"] < 6

        runner = Explorer(gb, [check], frames=1500, buttons=["left", "right"], **options)._runner
        search = Search(runner, range(80))
        for job in search:  # as `explore` does, without the shrinking
            search.take(job.seed, result := runner.run(job))
            if result.breaches:
                return True
        return False

    assert gets_far() and not gets_far(blind=True)

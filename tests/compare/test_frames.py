"""Snapshots of every frame against their file."""

from pathlib import Path

import pytest

from gbcore import GameBoy, Replay
from gbcore.compare.frames import first_departure
from gbcore.compare.frames_file import FramesFile, encode_frames, pack
from gbcore.errors import Error, SnapshotError
from tests.rgbds import assemble
from tests.walker import walker

SAMPLES = Path(__file__).parents[1] / "samples"
PRESSES = "frames 60\n5-7 right\n20-40 b\n30-31 a\n"
WALK, COUNTED = Replay.parse(PRESSES), Replay.parse(f"counter wFrame\n{PRESSES}")
DELAY = "push bc\n ld bc, 3000\n: dec bc\n ld a, b\n or c\n jr nz, :-\n pop bc"  # a little over a frame

# A game whose pass of work ends or begins with its count, and which waits in one of three ways.
GAME = """
Main:
    xor a
    ld [wFrame], a
    ld [wSum], a
    ldh [$FF80], a
    inc a
    ldh [$FFFF], a
    ei
.loop:
    {wait}
    {first}
    ld hl, wSum
    inc [hl]
    ld a, [wFrame]
    and 7
    call z, Slow
    ld a, [wFrame]
    cp 40
    jr nz, .sound
    {fault}
.sound:
    inc [hl]
    {last}
    jr .loop
Slow:
    {slow}
    ret
SECTION "VBlank", ROM0[$40]
    push af
    ld a, 1
    ldh [$FF80], a
    pop af
    reti
SECTION "Variables", WRAM0
wFrame:: db
wSum:: db
"""
POLL = ": ldh a, [$FF80]\n and a\n jr z, :-"
CLEAR = "xor a\n ldh [$FF80], a"
WAITS = {"halt": "halt", "poll": f"{CLEAR}\n{POLL}", "catch up": f"{POLL}\n {CLEAR}"}


def departure(old, new):
    return first_departure(FramesFile(old if isinstance(old, bytes) else encode_frames(old), "file"), new)


def test_there_is_a_snapshot_for_every_frame_and_the_machine_ends_as_after_play(walker_rom):
    gb, plain = GameBoy(walker_rom), GameBoy(walker_rom)
    snapshots = gb.snapshots(WALK, ignore="wButtons")
    assert snapshots == [plain.snapshot(ignore="wButtons") for _ in plain.play_frames(WALK)] and len(snapshots) == 60
    assert gb.dump(False) == plain.dump(False) and gb.screen.image == plain.screen.image
    assert [each["wX"] for each in snapshots[4:9]] == [0, 1, 2, 3, 3]
    with pytest.raises(Error, match="no frames"):
        gb.snapshots(Replay(b""))


def test_large_snapshots_are_kept_whole(walker_rom):
    gb, plain = (GameBoy(walker_rom.read_bytes()) for _ in range(2))  # with no symbols, all of RAM
    assert gb.snapshots(WALK) == [plain.snapshot() for _ in plain.play_frames(WALK)]


def test_the_file_holds_changes_alone(walker_rom):
    text = encode_frames(GameBoy(walker_rom).snapshots(WALK, ["wX", "wScore"])).decode()
    changes = [(5, "wX = 1"), (6, "wX = 2"), (7, "wX = 3"), (30, "wScore = 1"), (31, "wScore = 2")]
    frames = "".join(f"\nframe {frame}\n{line}\n" for frame, line in [(0, "wScore = 0\nwX = 0"), *changes])
    assert text == f"# gbcore frames 1\nframes 60\n{frames}\nunseen 60\n"


@pytest.mark.parametrize("name", ["frames1.wram", "frames1.wramz"])
def test_the_samples_are_read(walker_rom, tmp_path, name):
    stored = (SAMPLES / name).read_bytes()
    assert departure(stored, GameBoy(walker_rom).snapshots(COUNTED)) is None
    assert departure(stored, GameBoy(walker(tmp_path, points=2)).snapshots(COUNTED)).fields == ["wScore"]


@pytest.mark.parametrize("wait", WAITS)
@pytest.mark.parametrize("counts", ["first", "last"])
def test_lag_alone_is_no_difference_and_hides_none(tmp_path, wait, counts):
    def play(**changes):
        parts = {"first": "", "last": "", "slow": "", "fault": "", "wait": WAITS[wait]} | changes
        rom = assemble(GAME.format(**parts | {counts: "ld hl, wFrame\n inc [hl]"}), tmp_path)
        return GameBoy(rom).snapshots(Replay.parse("counter wFrame\nframes 300"))

    quick, slow, faulty = play(), play(slow=DELAY), play(slow=DELAY, fault="inc [hl]")
    assert quick == slow != faulty and (len(slow) > len(quick) or wait == "catch up")
    assert departure(quick, slow) is None and departure(slow, quick) is None
    found = departure(quick, faulty)
    assert found.fields == ["wSum"] and 40 <= found.step.number <= 42


def test_without_a_counter_lag_is_a_difference(walker_rom, tmp_path):
    slow = walker(tmp_path, "slow", planted=DELAY)
    assert departure(GameBoy(walker_rom).snapshots(WALK), GameBoy(slow).snapshots(WALK)).frame == 21
    assert departure(GameBoy(walker_rom).snapshots(COUNTED), GameBoy(slow).snapshots(COUNTED)) is None


def test_a_counter_that_begins_again(tmp_path):
    once = "ld hl, wFrame\n ld a, [hl]\n cp 31\n jr nz, :+\n ld a, [wScore]\n cp 1\n jr nz, :+\n ld [hl], 20\n:"
    snapshots = GameBoy(walker(tmp_path, after=once)).snapshots(COUNTED)
    data = encode_frames(snapshots)
    assert b"\nrestart\n" in data and departure(data, snapshots) is None
    assert departure(data.replace(b"wScore = 3", b"wScore = 9"), snapshots).step == (1, 32)


def test_moved_code_and_variables_are_no_difference_without_a_layout(tmp_path):
    def play(targets=("Walk", "Score"), **options):
        store = "ld a, LOW({0})\n ld [wThink], a\n ld a, HIGH({0})\n ld [wThink + 1], a"
        after = f"{store.format(targets[0])}\n bit 5, b\n jr z, :+\n {store.format(targets[1])}\n:"
        rom = walker(tmp_path, after=after, **{"variables": "wThink:: dw"} | options)
        rom.with_suffix(".layout.toml").unlink()
        return GameBoy(rom).snapshots(WALK)

    stored, moved = encode_frames(play()), {"padding": "ds 300, 0", "variables": "ds 9\nwThink:: dw\n ds 5"}
    assert departure(stored, play(**moved)) is None
    assert departure(stored, play(("Walk", "Planted"), **moved)).frame == 20


def test_a_variable_that_padding_has_respelt_may_not_take_another_of_its_earlier_values(tmp_path):
    def play(padding="", fault=""):
        after = f"ld a, [wX]\n {fault}\n ld [wEcho], a"
        rom = walker(tmp_path, variables=f"wEcho:: db\n {padding}", after=after)
        rom.with_suffix(".layout.toml").unlink()
        return GameBoy(rom).snapshots(Replay.parse("frames 40\n5-7 right\n20-22 left\n21 b"))

    stored = encode_frames(play())
    assert departure(stored, play("ds 5")) is None
    assert departure(stored, play("ds 5", "bit 5, b\n jr z, :+\n inc a\n:")).frame == 21


def test_a_file_as_an_editor_leaves_it_and_one_that_is_spoilt(walker_rom):
    snapshots = GameBoy(walker_rom).snapshots(WALK)
    data = encode_frames(snapshots)
    edited = data.decode().replace("\nframe 5\n", "\n# he sets off\nframe 5  \n").replace("wX = 1\n", "wX=1 # one\n")
    assert departure(edited.replace("\n", "\r\n").encode("utf-16"), snapshots) is None
    for spoilt, cause in (
        (data[: data.index(b"frame 30")], "cut short"),
        (data.replace(b"frame 30", b"frame 3"), "out of place"),
        (data.replace(b"wX = 1\n", b"<<<<<<< HEAD\n"), "no `field = value`"),
        (data.replace(b"frames 1", b"frames 2"), "upgrade gbcore"),
        (pack(data)[:-20], "damaged"),
        (encode_frames(GameBoy(walker_rom).snapshots(Replay(WALK.buttons[:50]))), "holds 50 frames, but 60"),
    ):
        with pytest.raises(SnapshotError, match=cause):
            departure(spoilt, snapshots)


def counted_in_vblank(folder, hang="", jump=""):
    """A game whose counter goes on while it is stuck, and whose wSum follows it."""
    source = GAME.format(wait="halt", first=f"ld a, [wFrame]\n ld [wSum], a\n{hang}", last=jump, slow="", fault="")
    count = "ld a, [wFrame]\n inc a\n ld [wFrame], a\n pop af"
    return GameBoy(assemble(source.replace("pop af", count), folder)).snapshots(
        Replay.parse("counter wFrame\nframes 250")
    )


@pytest.mark.parametrize(("start", "end"), [(100, 140), (240, 255)])
def test_a_long_stretch_in_which_the_program_never_waits_is_compared(tmp_path, start, end):
    hang = f"cp {start}\n jr nz, :++\n: inc b\n ld a, [wFrame]\n cp {end}\n jr nz, :-\n ld [wSum], a\n:"
    sound, stuck = counted_in_vblank(tmp_path), counted_in_vblank(tmp_path, hang)
    assert sound != stuck and stuck == counted_in_vblank(tmp_path, hang) and departure(stuck, stuck) is None
    assert departure(sound, stuck).step.number == departure(stuck, sound).step.number == start


def test_a_counter_that_leaps_is_a_difference(tmp_path):
    leap = "ld a, [wFrame]\n cp 100\n jr nz, :+\n ld a, 180\n ld [wFrame], a\n add 2\n ld [wSum], a\n:"
    sound, leaping = counted_in_vblank(tmp_path), counted_in_vblank(tmp_path, jump=leap)
    assert sound != leaping
    for old, new in (sound, leaping), (leaping, sound):
        with pytest.raises(SnapshotError, match="wFrame takes other values"):
            departure(old, new)


def test_a_counter_that_goes_back_in_one_build_alone_is_a_difference(tmp_path):
    back = "ld a, [wFrame]\n cp 55\n jr nz, :+\n ld hl, $FF80\n ld a, [hl]\n inc [hl]\n and a\n jr nz, :+\n ld a, 50\n"
    straight = GameBoy(walker(tmp_path)).snapshots(COUNTED)
    again = GameBoy(walker(tmp_path, after=f"{back} ld [wFrame], a\n:")).snapshots(COUNTED)
    assert straight != again
    for old, new in (straight, again), (again, straight):
        with pytest.raises(SnapshotError, match="wFrame goes back"):
            departure(old, new)

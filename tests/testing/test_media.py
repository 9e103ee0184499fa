"""The `sound` and `picture` fixtures, and coverage as lcov."""

import re
import wave
from pathlib import Path

import pytest
from PIL import Image

from gbcore import GameBoy, Replay
from gbcore.testing import pictures
from tests.commands import gbcore
from tests.walker import walker

SAMPLE = Path(__file__).parents[1] / "samples/sound1.wav"
NOTES = {"$FF25": 0xFF, "$FF17": 0xF3, "$FF18": 0x40, "$FF19": 0x86, "$FF21": 0x81, "$FF22": 0x30, "$FF23": 0x80}
PRESS = Replay.parse("frames 12\n8 b")


def notes(changes=()):
    return "\n".join(f" ld a, {value}\n ldh [{register}], a" for register, value in (NOTES | dict(changes)).items())


def clip(folder, **options):
    return GameBoy(walker(folder, **options), sample_rate=8000).sounds(PRESS)


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"$FF18": 0x41}, "channel 2 (pulse)"),
        ({"$FF22": 0x31}, "channel 4 (noise)"),
        ({"$FF24": 3}, "the master volume"),
    ],
)
def test_a_difference_names_its_channel_and_frame(tmp_path, change, part):
    found = clip(tmp_path, planted=notes(change)).difference_from(SAMPLE.read_bytes(), "it")
    assert found == f"the sound first differs from it in frame 8, on {part}"


def test_a_few_cycles_are_no_difference_but_an_edited_file_is(tmp_path):
    same, later = (clip(tmp_path, planted=padding + notes()) for padding in ("", "ds 40, 0\n"))
    stored = same.wav(with_channels=True)
    assert later.wav() != same.wav() and later.difference_from(stored, "it") is None
    assert later.difference_from(SAMPLE.read_bytes(), "it") is None and same.difference_from(same.wav(), "it") is None
    edited = stored[:-2] + bytes([stored[-2] ^ 1, stored[-1]])
    assert same.difference_from(edited, "it").endswith("in frame 11, on the right channel")
    assert "not a WAV" in same.difference_from(b"", "it") and "longer" in same.difference_from(stored[:-400], "it")


def test_run_writes_the_whole_sound(tmp_path):
    rom, path = walker(tmp_path, planted=notes()), tmp_path / "out.wav"
    PRESS.save(tmp_path / "press.replay")
    for _ in range(2):
        assert gbcore("run", rom, "--replay", tmp_path / "press.replay", "--wav", path).exit_code == 0
    gb = GameBoy(rom)
    samples = b"".join(gb.sound.ndarray.tobytes() for _ in gb.play_frames(PRESS))
    with wave.open(str(path)) as file:
        assert file.getparams()[:3] == (2, 2, 48000) and file.readframes(10**6) == samples and any(samples[-999:])


def test_the_fixtures_save_what_went_wrong(project):
    project.build(planted=notes())
    project.write("""
def test_frames(gameboy, sound):
    gameboy.tick(2)
    gameboy.button("b")
    assert gameboy.sounds(5) == sound

def test_last_frame(gameboy, sound):
    gameboy.button("b", 3)
    gameboy.tick(5)
    assert gameboy.sound == sound

def test_picture(gameboy, picture):
    gameboy.button("b", 3)
    gameboy.tick(5)
    assert gameboy.screen == picture
""")
    assert project.run("--snapshot-update")[0] == project.run()[0] == 0
    project.build(planted=notes({"$FF18": 0}), after="ld a, 3\n ldh [$FF47], a")
    output = project.run("-rN")[1]
    assert "3 failed" in output and output.count("The sound that was made") == 2 and "on channel 2 (pulse)" in output
    with Image.open(project.path / re.search("their difference: (.*)", output)[1]) as sheet:
        panels = [sheet.getpixel((sheet.width * n // 6, sheet.height - 1)) for n in (1, 3, 5)]
    assert panels == [(255, 255, 255), (0, 0, 0), (255, 0, 96)]


def test_coverage_is_written_by_source_line(project):
    project.write("def test_walk(gameboy):\n gameboy.button('right', 3)\n gameboy.tick(5)")
    assert project.run("--gbcore-lcov", "walker.gb")[0] == pytest.ExitCode.USAGE_ERROR
    assert project.run("--gbcore-lcov", "lcov.info")[0] == 0
    text, source = (project.path / "lcov.info").read_text(), (project.path / "walker.asm").read_text().splitlines()
    hits = {source[int(line) - 1].strip(): hit for line, hit in re.findall(r"DA:(\d+),(\d)", text)}
    assert text.startswith("TN:\nSF:walker.asm\n") and text.endswith("end_of_record\n")
    assert (hits["bit 0, b"], hits["ld [hl+], a"], hits["dec [hl]"]) == ("1", "1", "0") and "Walk:" not in hits


def test_a_picture_that_lacks_its_end_does_not_pass():
    image = Image.new("RGB", (8, 8), "red")
    stored = pictures.encode(image)
    assert pictures.compare(image, stored, "a.png") is None
    assert all(pictures.compare(image, stored[:size], "a.png") for size in range(len(stored)))


def clicks(pause):
    """A tone made of changes of the master volume, as speech is."""
    return f"ld c, 20\n: ld a, c\n rrca\n sbc a\n and $77\n ldh [$FF24], a\n ds {pause}, 0\n dec c\n jr nz, :-"


POWER = "xor a\n ldh [$FF26], a\n{}\n ld a, $80\n ldh [$FF26], a\n ld a, $77\n ldh [$FF24], a\n{}"
ROUTE, TONE = notes().split("\n", 2)[:2], notes().split("\n", 2)[2]
BREAKS = {
    "a note is begun before the power is on": [
        {"planted": "\n".join([POWER.format(*order), *ROUTE])} for order in (("", TONE), (TONE, ""))
    ],
    "resetting DIV upsets the envelopes": [
        {"planted": notes({"$FF17": 0xF1}), "after": after}
        for after in ("", "ld c, 0\n: ldh [$FF04], a\n ds 56, 0\n dec c\n jr nz, :-")
    ],
    "samples are played at another speed": [
        {"planted": notes({"$FF17": 0x08, "$FF21": 0x08}), "after": clicks(pause)} for pause in (90, 30)
    ],
}


@pytest.mark.parametrize("fault", BREAKS)
def test_the_same_writes_in_the_same_frames_must_sound_alike(tmp_path, fault):
    good, bad = (GameBoy(walker(tmp_path, **build)).sounds(Replay.parse("frames 50\n8 b")) for build in BREAKS[fault])
    assert "the sound first differs" in bad.difference_from(good.wav(with_channels=True), "it")


def test_a_picture_as_an_array_or_an_image(project):
    project.write("""
def test_array(gameboy, picture):
    gameboy.tick(5)
    assert gameboy.screen.ndarray[:8] == picture

def test_image(gameboy, picture): assert picture == gameboy.screen.image
def test_image_first(gameboy, picture): assert gameboy.screen.image == picture
""")
    assert "1 failed, 2 passed" in project.run("--snapshot-update")[1]
    output = project.run()[1]
    assert "1 failed, 2 passed" in output and "write picture == image" in output

"""Tunes compile to the right pitches and lengths, and a slip is refused with its line."""

import pytest

from rom_build.score import read_tune
from rom_build.tools import BuildError
from rom_build.tune_compiler import period, streams


def read(tmp_path, text):
    (tmp_path / "tune.txt").write_bytes(text.encode())
    return read_tune(tmp_path / "tune.txt")


def notes(score, voice):
    return [(note.pitch, note.steps) for note in score.voices[voice]]


@pytest.mark.parametrize(("note", "hertz"), [("a4", 440), ("c4", 261.6), ("f#5", 740), ("bb3", 233.1), ("b3", 246.9)])
def test_pitch(tmp_path, note, hertz):
    [(pitch, _)] = notes(read(tmp_path, f"lead: {note}"), "lead")
    assert 131072 / (2048 - period(pitch)) == pytest.approx(hertz, rel=0.003)


def test_holds_lengthen_and_settings_reach_the_registers(tmp_path):
    score = read(tmp_path, "\ufefftune: step=5 loop=0\r\nLead: duty=1 volume=9 fade=2 A4 . | . - ; end\r\n")
    assert streams(score)["lead"] == [(15, 0x15, (0, 0x40, 0x92, 0xD6, 0x86)), (5, 0x15, (0, 0, 0x08, 0, 0x80))]
    assert not score.loop


def test_a_pluck_changes_the_duty_and_vibrato_bends_the_pitch_both_ways(tmp_path):
    start, duty, *bends = streams(read(tmp_path, "lead: pluck=0 duty=2 vibrato=5 a4 . ."))["lead"]
    assert (start.frames, start.values[1], duty) == (3, 0, (7, 0x16, (0x80,)))
    assert [low - 0xD6 for _, _, (low,) in bends] == [5, 9, 0, -9, -5, 5, 9]


def test_a_long_note_keeps_its_length(tmp_path):
    events = streams(read(tmp_path, "bass: a2" + " ." * 69))
    assert [[event.frames for event in events[name]] for name in ("bass", "pan")] == [[255, 255, 50]] * 2


def test_pans_are_merged(tmp_path):
    score = read(tmp_path, "lead: pan=0 a4 . pan=1 a4 .\ndrums: k pan=2 h")
    assert [event.values for event in streams(score)["pan"]] == [(0xFD,), (0x7D,), (0xFF,), (0x7F,)]


def test_figures_follow_the_chords_and_an_echo_the_lead(tmp_path):
    score = read(tmp_path, "tune: bar=3\nchords: am c\nbass: 1.3*2\nlead: a4 . b4 c5 - -\nharmony: delay=2 echo*2")
    assert notes(score, "bass") == [(45, 2), (48, 1), (36, 2), (40, 1)]
    assert notes(score, "harmony") == [(None, 1), (None, 1), (57, 2), (59, 1), (60, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("flute: a4", ":1: a line starts with"),
        ("\nlead: h4", ":2: 'h4' is not a note"),
        ("lead: a1", "too low"),
        ("lead: . a4", "cannot begin with a hold"),
        ("chords: h", "not a chord"),
        ("chords: c\nbass: 15*1", "a whole bar of 8"),
        ("chords: c\nbass: 1.......*2", "chords have not been written"),
        ("harmony: echo*1", "lead has not been written"),
        ("lead: volume=16", "from 1 to 15"),
        ("lead: pitch=1", "not a setting"),
        ("lead: step=3", "not a setting"),
        ("drums: a4", "not a drum"),
        ("lead: a4 . . .\nbass: a2 . .", "the bass lasts 24 frames"),
    ],
)
def test_a_slip_is_refused(tmp_path, text, message):
    with pytest.raises(BuildError, match=f"tune.txt.*{message}"):
        read(tmp_path, text)

"""Tunes compile to the right pitches and lengths, and a slip is refused with its line."""

import pytest

from rom_build.tools import BuildError
from rom_build.tune_compiler import period, read_tune


def read(tmp_path, text):
    (tmp_path / "tune.txt").write_bytes(text.encode())
    return read_tune(tmp_path / "tune.txt")


@pytest.mark.parametrize(("note", "hertz"), [("a4", 440), ("c4", 261.6), ("f#5", 740), ("bb3", 233.1), ("b3", 246.9)])
def test_pitch(note, hertz):
    assert 131072 / (2048 - period(note)) == pytest.approx(hertz, rel=0.003)


def test_holds_lengthen_and_settings_reach_the_registers(tmp_path):
    voices, loops = read(tmp_path, "\ufefftune: step=5 loop=0\r\nLead: duty=1 volume=9 fade=2 A4 . | . - ; end\r\n")
    assert voices["lead"] == [(15, (0, 0x40, 0x92, 0xD6, 0x86)), (5, (0, 0, 0x08, 0, 0x80))]
    assert not loops


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("flute: a4", ":1: a line starts with"),
        ("\nlead: h4", ":2: 'h4' is not a note"),
        ("lead: a1", "too low"),
        ("lead: . a4", "cannot begin with a hold"),
        ("lead: a4" + " ." * 40, "255 frames at most"),
        ("lead: volume=16", "from 1 to 15"),
        ("lead: pitch=1", "not a setting"),
        ("lead: step=3", "out of place"),
        ("drums: a4", "not a drum"),
        ("lead: a4 . . .\nbass: a2 . .", "the bass lasts 24 frames"),
    ],
)
def test_a_slip_is_refused(tmp_path, text, message):
    with pytest.raises(BuildError, match=f"tune.txt.*{message}"):
        read(tmp_path, text)

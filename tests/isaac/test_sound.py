"""The sound driver plays the tunes as written, and effects borrow channels and give them back."""

import re

import numpy
import pytest

from rom_build.build import SOURCE
from rom_build.score import read_tune
from rom_build.tune_compiler import streams
from tests.isaac.menus import power_on

CONSTANTS = (SOURCE / "include" / "sound.inc").read_text()
MUSIC = re.findall(r"DEF MUSIC_(\w+) RB(?! 0)", CONSTANTS)
EFFECTS = [None, *re.findall(r"DEF SFX_(\w+) RB", CONSTANTS)]
NR12, NR21, NR22, NR42, NR51 = 0xFF12, 0xFF16, 0xFF17, 0xFF21, 0xFF25
LOOPS = [tune for tune in MUSIC if tune not in ("NONE", "DEATH")]


def score_of(tune):
    return read_tune(SOURCE / "sound" / "tunes" / f"{tune.lower()}.txt")


def playing(tune):
    gb = power_on()
    gb.call("PlayMusic", a=0)
    gb.tick(30)
    gb.call("PlayMusic", a=MUSIC.index(tune))
    gb.call("UpdateSound")
    return gb


def trace(gb, frames, *registers):
    """The registers after each of so many steps of the driver."""
    return [gb.call("UpdateSound") and tuple(gb.memory[each] for each in registers) for _ in range(frames)]


def loudest(gb, frames):
    return max(gb.tick() and numpy.ptp(gb.sound.ndarray.astype(int)) for _ in range(frames))


@pytest.mark.parametrize("tune", MUSIC[1:])
def test_a_tune_is_heard(tune):
    assert loudest(playing(tune), 30) > 2000


def test_a_voice_follows_its_text_and_loops():
    written = [(values[0],) for frames, _, values in streams(score_of("BOSS"))["drums"] for _ in range(frames)] * 2
    assert trace(playing("BOSS"), len(written), NR42) == written


@pytest.mark.parametrize("tune", LOOPS)
def test_a_tune_lasts_45_seconds_in_stereo_with_vibrato_duties_and_echo(tune):
    score = score_of(tune)
    assert score.frames > 45 * 60
    heard = trace(playing(tune), score.frames + 300, NR21, NR22, NR51)
    assert heard[score.frames :] == heard[:300]
    assert len({duty >> 6 for duty, _, _ in heard}) > 1
    assert any(pan >> 4 & ~pan for *_, pan in heard) and any(pan & 15 & ~pan >> 4 for *_, pan in heard)
    assert sum(event.register == 0x18 for event in streams(score)["lead"]) > 100
    lead, harmony = (
        " ".join(str(note.pitch) for note in score.voices[voice] if note.pitch) for voice in ("lead", "harmony")
    )
    assert any(lead[start : start + 45] in harmony for start in range(0, len(lead) - 45, 3))


def test_an_effect_is_heard_on_both_sides():
    gb = playing("TITLE")  # whose harmony starts on the right
    assert trace(gb, 1, NR51)[0][0] & 0x11 == 0x01
    gb.call("PlayEffect", a=EFFECTS.index("COIN"))
    assert trace(gb, 1, NR51)[0][0] & 0x11 == 0x11


def test_the_lead_has_the_written_pitch():
    gb = playing("TITLE")  # opens on A4
    gb.tick(3)
    samples = numpy.concatenate([gb.tick() and gb.sound.ndarray[:, 0].copy() for _ in range(20)])
    hertz = numpy.fft.rfftfreq(len(samples), 1 / gb.sample_rate)
    assert hertz[numpy.argmax(abs(numpy.fft.rfft(samples)) * (hertz > 320))] == pytest.approx(440, abs=4)


def test_a_jingle_ends():
    gb = playing("DEATH")
    gb.tick(300)
    assert loudest(gb, 30) < 100


@pytest.mark.parametrize("effect", EFFECTS[1:])
def test_an_effect_is_heard_and_ends(effect):
    gb = playing("NONE")
    gb.call("PlayEffect", a=EFFECTS.index(effect))
    assert loudest(gb, 10) > 500
    gb.tick(70)
    assert loudest(gb, 5) < 100


def test_an_effect_spares_the_lead_and_the_tune_comes_back_in_time():
    plain, disturbed = playing("BOSS"), playing("BOSS")
    disturbed.call("PlayEffect", a=EFFECTS.index("BLAST"))
    expected, heard = (numpy.array(trace(gb, 150, NR12, NR22, NR42)) for gb in (plain, disturbed))
    assert (heard[:14, 0] == 0xF2).all() and (heard[4:44, 2] == 0xE3).all()
    assert (heard[:, 1] == expected[:, 1]).all()
    assert (heard[70:] == expected[70:]).all()


@pytest.mark.parametrize(("first", "second"), [("HURT", "SHOOT"), ("SHOOT", "HURT")])
@pytest.mark.parametrize("gap", [0, 2])
def test_the_effect_of_higher_priority_has_the_channel(first, second, gap):
    gb = playing("NONE")
    gb.call("PlayEffect", a=EFFECTS.index(first))
    trace(gb, gap)
    gb.call("PlayEffect", a=EFFECTS.index(second))
    assert trace(gb, 1, NR12) == [(0xE0,)]


def test_a_frame_of_sound_is_within_its_budget():
    gb, worst = playing("BOSS"), 0
    for frame in range(450):
        gb.call("PlayEffect", a=EFFECTS.index("BLAST"))
        gb.call("PlayMusic", a=MUSIC.index("BOSS" if frame < 440 else MUSIC[frame // 2 % 7]))
        worst = max(worst, gb.call("UpdateSound").cycles)
    assert worst <= 3600

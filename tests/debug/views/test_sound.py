import copy

import numpy as np
import pytest

from gbcore import Error


def test_notes_and_envelopes(gb):
    _, tone, wave, noise = gb.debug.sound.channels.values()
    assert (tone.note, round(tone.frequency), tone.duty) == ("A4", 440, 0.5)
    assert str(tone.envelope) == "from 15, falling every 3/64 s"
    assert (noise.note, noise.volume, noise.frequency, noise.noise_bits) == (None, 8, 524288, 15)
    assert str(wave) == "Wave: off"


def test_the_history_follows_the_timeline(gb):
    sound, seen = gb.debug.sound, []
    for _ in range(70):
        gb.tick()
        seen.append(sound.channels)
    assert sound.history(70) == seen and seen[0][2].volume > seen[20][2].volume > seen[-1][2].volume == 0
    gb.debug.rewind(50)
    gb.memory[0xFF19] = 0x87
    gb.tick(50)
    assert sound.history(70)[:19] == seen[:19]
    assert sound.history(70)[20][2].volume == 15


def test_each_wave_is_its_channels_own(gb):
    gb.debug.sound.mute(2)
    waves = gb.debug.sound.waves()
    rises = np.flatnonzero(np.diff((waves[2] > 0).astype(int)) == 1)
    assert 32768 / np.diff(rises).mean() == pytest.approx(440, abs=3)
    assert set(waves[4]) == {0, 8} and not waves[3].any() and len(waves[1]) == 549


def test_muting_changes_what_is_heard_and_nothing_else(gb):
    plain, unpanned = copy.deepcopy(gb), copy.deepcopy(gb)
    unpanned.memory[0xFF25] = 0x22
    gb.debug.sound.solo(2)
    assert gb.debug.sound.muted == {1, 3, 4}
    for each in (gb, plain, unpanned) * 3:
        each.tick()
    assert gb.dump(False) == plain.dump(False)
    assert (gb.sound.ndarray == unpanned.sound.ndarray).all() and (gb.sound.ndarray != plain.sound.ndarray).any()
    gb.debug.sound.mute(2)
    gb.debug.rewind(2)
    for _ in range(8):
        gb.tick()
    assert abs(gb.sound.ndarray).max() < 4
    gb.debug.sound.unmute()
    gb.tick()
    assert abs(gb.sound.ndarray).max() > 1000
    with pytest.raises(Error, match="are 1, 2, 3 and 4"):
        gb.debug.sound.mute(0)

import numpy as np
import pytest

from gbcore.ui.devices import audio
from gbcore.ui.devices.audio import FRAME_SECONDS, Device, Pacer, Speaker

RATE = 48000


class Card:
    """A sound card that takes 512 samples at a time, on a clock of its own."""

    opened = keeps_time = True

    def __init__(self, speed=1.0):
        self.speed, self.time, self.taken, self.level, self.heard = speed, 0.0, 0, 0, []

    def waiting(self):
        return self.level

    def queue(self, samples):
        self.level += len(samples)
        self.heard.append(samples)

    def pass_time(self, seconds):
        self.time += seconds
        due = int(self.time * RATE * self.speed) // 512 * 512
        self.level, self.taken = max(0, self.level - (due - self.taken)), due


@pytest.mark.parametrize("speed", [0.995, 1.0, 1.005])
def test_sound_neither_runs_dry_nor_piles_up_on_a_card_whose_clock_is_off(speed):
    card, levels, frames = Card(speed), [], 6000
    speaker = Speaker(RATE, card)
    for frame in range(frames):
        count = int((frame + 1) * FRAME_SECONDS * RATE) - int(frame * FRAME_SECONDS * RATE)
        speaker.play(np.full((count, 2), 1000, np.int16))
        card.pass_time(FRAME_SECONDS * speaker.stretch)
        levels.append(card.level / RATE)
    assert speaker.gaps == 0
    assert min(levels) > 0.02 and max(levels) < 0.08
    assert frames / card.time == pytest.approx(59.7275 * speed, rel=2e-4)
    assert (np.concatenate(card.heard[2:]) == 1000).all()


def test_a_stall_of_the_card_leaves_no_lag_and_one_of_ours_lengthens_the_lead():
    speaker, frame = Speaker(RATE, card := Card()), np.full((804, 2), 1000, np.int16)

    def play(frames, seconds=FRAME_SECONDS):
        for _ in range(frames):
            speaker.play(frame)
            card.pass_time(seconds)
        return card.level / RATE

    assert play(60, seconds=0) < 0.2
    lead = play(20)
    assert 0.03 < lead < 0.08 and speaker.gaps == 0
    for _ in range(5):
        play(1, seconds=1)
    assert play(20) > 0.09 and speaker.gaps == 5


def test_sound_fades_in_and_out():
    speaker = Speaker(RATE, card := Card())
    speaker.play(np.full((800, 2), 20000, np.int16))
    speaker.rest()
    heard = np.concatenate(card.heard).astype(int)
    assert heard.max() == 20000 and heard[-1, 0] == 0
    assert np.abs(np.diff(heard, axis=0)).max() < 100


def test_a_late_frame_is_made_up_for(monkeypatch):
    class Clock:
        now = 0.0

        def perf_counter(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds + 0.001

    monkeypatch.setattr(audio, "time", clock := Clock())
    pacer = Pacer()
    for frame in range(600):
        clock.now += 0.04 if frame % 100 == 50 else 0.003
        pacer.wait()
    assert clock.now == pytest.approx(600 / 59.7275, abs=0.002)


def test_sdl_takes_the_samples():
    device = Device(RATE)
    device.queue(np.zeros((60 * RATE, 2), np.int16))
    assert device.opened and 0 < device.waiting() <= 60 * RATE
    device.close()

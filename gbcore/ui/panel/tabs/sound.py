"""The Sound tab: each channel's wave, note and envelope, with mute and solo."""

from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from gbcore.debug.views.sound import NAMES, WAVE_RATE, Channel
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, button_width
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD, Color
from gbcore.ui.panel.tab import Host, Tab

_COLORS = {1: theme.ACCENT, 2: theme.GOOD, 3: theme.CHANGED, 4: theme.LABEL}
_HISTORY = 120  # frames
_WAVE_SAMPLES = WAVE_RATE // 90  # that are shown, so that the rest of the frame's leave room to hold a tone still
_LOUDEST = 15


def _settings(channel: Channel) -> str:
    parts = (
        channel.duty and f"duty {channel.duty * 100:g}%",
        channel.noise_bits and f"{channel.noise_bits} bits",
        channel.envelope and f"envelope {channel.envelope}",
        channel.length is not None and f"ends in {channel.length}/256 s",
    )
    return "; ".join(part for part in parts if isinstance(part, str))


def _steady(wave: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The part of a wave that begins at its steepest rise."""
    early = np.diff(wave[: max(1, len(wave) - _WAVE_SAMPLES)].astype(np.int8))
    return wave[int(early.argmax()) if len(early) else 0 :][:_WAVE_SAMPLES]


class SoundTab(Tab):
    title = "Sound"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._waves: tuple[object, dict[int, NDArray[np.uint8]]] = None, {}

    def draw(self, canvas: Canvas, area: Rect) -> None:
        gb, sound = self.gb, self.gb.debug.sound
        history = sound.history(_HISTORY)
        if self._waves[0] != (moment := (gb, gb.debug.timeline.version, gb.dots)):
            self._waves = moment, sound.waves()
        height = (area.height + PAD) // len(NAMES)
        for index, number in enumerate(NAMES):
            part = Rect(area.x, area.y + index * height, area.width, height - PAD)
            self._draw_channel(canvas, part, [each[number] for each in history])

    def _draw_channel(self, canvas: Canvas, area: Rect, past: list[Channel]) -> None:
        channel, sound = past[-1], self.gb.debug.sound
        number, muted = channel.number, channel.number in sound.muted
        color, alone = theme.DIM if muted else _COLORS[number], sound.muted == set(NAMES) - {number}
        right = area.right - 2 * button_width("Mute") - PAD // 2
        x = canvas.button(right, area.y, "Mute", partial(sound.unmute if muted else sound.mute, number), active=muted)
        canvas.button(x, area.y, "Solo", sound.unmute if alone else partial(sound.solo, number), active=alone)
        spans = [(f"{channel.name:8}", color), ("off", theme.DIM)]
        if channel.playing:
            spans[1:] = [
                (f"{channel.note or '':4}", theme.TEXT),
                (f"{channel.frequency:9,.{int(channel.frequency < 10_000)}f} Hz", theme.NUMBER),
                ("  volume ", theme.MUTED),
                (f"{channel.volume:<2}  ", theme.NUMBER),
                ("L", theme.TEXT if channel.left else theme.BORDER),
                ("R", theme.TEXT if channel.right else theme.BORDER),
            ]
        canvas.spans(area.x, area.y + 2, spans, right - area.x - CHAR)
        settings = _settings(channel) or "wave RAM " + "".join(f"{sample:X}" for sample in channel.samples)
        canvas.text(area.x, area.y + BUTTON, settings, theme.MUTED if channel.playing else theme.DIM, area.width)
        top = area.y + BUTTON + LINE + 2
        scope = Rect(area.x, top, area.width * 2 // 5, max(0, area.bottom - top))
        roll = Rect(scope.right + PAD // 2, top, area.right - scope.right - PAD // 2, scope.height)
        if scope.height >= LINE:
            _draw_wave(canvas, scope, _steady(self._waves[1][number]), color)
            _draw_past(canvas, roll, past, color)


def _draw_wave(canvas: Canvas, area: Rect, wave: NDArray[np.uint8], color: Color) -> None:
    canvas.fill(area, theme.BACKDROP, radius=3)
    canvas.region(area, hint="The channel's own output, for 11 ms of the last frame")
    inner = area.inflate(-PAD, -PAD)
    if len(wave) > 1:
        edges = np.unique(np.concatenate([[0, len(wave)], np.flatnonzero(np.diff(wave)) + 1]))
        x = inner.x + np.repeat(edges, 2)[1:-1] * inner.width // _WAVE_SAMPLES
        y = inner.bottom - np.repeat(wave[edges[:-1]], 2).astype(int) * inner.height // _LOUDEST
        pygame.draw.lines(canvas.surface, color, False, np.stack([x, y], 1).tolist())


def _draw_past(canvas: Canvas, area: Rect, past: list[Channel], color: Color) -> None:
    """The volume as a shape, and the notes over it."""
    canvas.fill(area, theme.BACKDROP, radius=3)
    canvas.region(area, hint="The last two seconds: the volume as a shape, and the notes as lines over it")
    inner, shade, fill = area.inflate(-PAD, -PAD), theme.mix(theme.BACKDROP, color, 0.25), canvas.surface.fill
    heard = [(slot, each, each.pitch) for slot, each in enumerate(past, _HISTORY - len(past)) if each.volume]
    low, high = min((each[2] for each in heard), default=0), max((each[2] for each in heard), default=0)
    span = max(12, high - low)
    for slot, each, pitch in heard:
        x = inner.x + slot * inner.width // _HISTORY
        width, height = inner.x + (slot + 1) * inner.width // _HISTORY - x, each.volume * inner.height // _LOUDEST
        fill(shade, (x, inner.bottom - height, width, height))
        fill(color, (x, inner.centery - 1 - (pitch - (low + high) / 2) * (inner.height - 2) / span, width, 2))

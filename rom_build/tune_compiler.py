"""Tunes, compiled to the streams of register writes that sound/driver.asm plays."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from rom_build.score import VOICES, Note, Score, read_tune
from rom_build.tools import BuildError

MAX_FRAMES = 255

_FIRST_REGISTER = {"harmony": 0x10, "lead": 0x15, "bass": 0x1A, "drums": 0x1F}  # each channel's NRx0
_TRIGGER = 0x80
_SILENCE = (0, 0, 0x08, 0, _TRIGGER)  # volume 0 with the DAC left on, which does not click
_BASS_SILENCE = (0x80, 0, 0, 0, 0)
_BASS_HALF_VOLUME = 0x40
_DRUMS = ((0x81, 0x65), (0x71, 0x42), (0x31, 0x10), (0x51, 0x2C))  # NR42 and NR43
_SIDES = (0x10, 0x11, 0x01)  # channel 1's bits of NR51, by pan
_PLUCK_FRAMES = 3
_VIBRATO_DELAY, _VIBRATO_FRAMES, _VIBRATO_SHAPE = 10, 2, (0.6, 1, 0, -1, -0.6)  # six times a second


class Event(NamedTuple):
    """Values for the registers from `register` on, and the frames until the next event."""

    frames: int
    register: int | str
    values: tuple[int, ...]


def period(pitch: float, clock: int = 131072) -> int:
    """The value of the period registers that sounds so many semitones above c0."""
    return max(0, 2048 - round(clock / (440 * 2 ** ((pitch - 57) / 12))))


def _writes(voice: str, note: Note, frames: int) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """When, from which of its channel's registers, and what a note writes."""
    if note.pitch is None:
        yield 0, 0, _BASS_SILENCE if voice == "bass" else _SILENCE
    elif voice == "drums":
        yield 0, 2, (*_DRUMS[note.pitch], _TRIGGER)
    elif voice == "bass":
        high, low = divmod(period(note.pitch, 65536), 256)
        yield 0, 0, (0x80, 0, _BASS_HALF_VOLUME, low, _TRIGGER | high)
    else:
        high, low = divmod(period(note.pitch), 256)
        duty = note.duty if note.pluck is None else note.pluck
        yield 0, 0, (0, duty << 6, note.volume << 4 | note.fade, low, _TRIGGER | high)
        if duty != note.duty and frames > _PLUCK_FRAMES:
            yield _PLUCK_FRAMES, 1, (note.duty << 6,)
        for index, frame in enumerate(range(_VIBRATO_DELAY, frames if note.vibrato else 0, _VIBRATO_FRAMES)):
            bend = note.vibrato / 10 * _VIBRATO_SHAPE[index % len(_VIBRATO_SHAPE)]
            before, (high, low) = high, divmod(period(note.pitch + bend), 256)
            yield frame, 3, (low,) if high == before else (low, high)


def _voice(score: Score, voice: str) -> Iterator[Event]:
    first = _FIRST_REGISTER[voice]
    for note in score.voices[voice]:
        frames = note.steps * score.step
        writes = list(_writes(voice, note, frames))
        # A long wait is broken by a write that changes nothing: to the channel's length, which is not in use.
        for frame in range(writes[-1][0] + MAX_FRAMES, frames, MAX_FRAMES):
            writes.append((frame, 1, (note.duty << 6,)))
        for (start, offset, values), (end, _, _) in pairwise([*writes, (frames, 0, ())]):
            yield Event(end - start, first + offset, values)


def _panning(score: Score) -> Iterator[Event]:
    sides = [0] * max(1, score.frames // score.step)
    for channel, voice in enumerate(VOICES):
        pans = [note.pan for note in score.voices[voice] for _ in range(note.steps)] or [1]
        sides = [bits | _SIDES[pans[step % len(pans)]] << channel for step, bits in enumerate(sides)]
    for bits, run in groupby(sides):
        for left in range(score.step * len(list(run)), 0, -MAX_FRAMES):
            yield Event(min(left, MAX_FRAMES), "LOW(hPan)", (bits,))


def streams(score: Score) -> dict[str, list[Event]]:
    """The events of each voice, and of `pan`."""
    return {**{voice: list(_voice(score, voice)) for voice in VOICES}, "pan": list(_panning(score))}


def compile_tunes(folder: Path) -> str:
    """Assembly for every tune in `folder`: title.txt becomes `TitleTune`, with a local label for each stream."""
    lines: list[str] = []
    for path in sorted(folder.glob("[!.]*.txt")):
        if not path.stem.isidentifier():
            raise BuildError(f"{path}: a tune's name becomes a label, so use only letters, digits and underscores")
        score = read_tune(path)
        ending = streams(Score(1, voices={voice: [Note()] for voice in VOICES}))
        lines += [f'SECTION "Tune {path.stem}", ROMX', f"{path.stem.title()}Tune::"]
        for name, events in streams(score).items():
            repeats = score.loop and events
            lines.append(f".{name}")
            for frames, register, values in events if repeats else events + ending[name]:
                lines.append("\tdb " + ", ".join(map(str, [frames, register, len(values), *values])))
            lines += ["\tdb 0", f"\tdw .{name}" if repeats else "\tdw 0"]
    return "\n".join([*lines, ""])

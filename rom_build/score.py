"""Tunes as text, read into each voice's notes."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from rom_build.tools import BuildError, source_lines

VOICES = ("harmony", "lead", "bass", "drums")  # channels 1 to 4; effects borrow the first and the last
DRUMS = "ksht"
HOLD, REST = ".", "-"
LOWEST = {"harmony": 24, "lead": 24, "bass": 12}  # c2 and c1

_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_NOTE = re.compile(r"([a-g][#b]?)([0-9])")
_CHORD = re.compile(r"([a-g][#b]?)(m|dim|)")
_BARS = re.compile(r"(echo|[-.1358]+)\*([0-9]{1,3})")
_TUNE_SETTINGS = {"step": (1, 60), "loop": (0, 1), "bar": (1, 32)}
_VOICE_SETTINGS = {
    **{"duty": (0, 3), "pluck": (0, 3), "volume": (1, 15), "fade": (0, 7)},
    **{"vibrato": (0, 9), "pan": (0, 2), "octave": (1, 7), "delay": (1, 16)},
}


@dataclass(frozen=True)
class Note:
    """A note, a drum or a rest, with the settings that its voice had."""

    pitch: int | None = None
    """Semitones above c0, or a drum's place in `DRUMS`. None for a rest."""
    steps: int = 1
    duty: int = 2
    pluck: int | None = None
    volume: int = 7
    fade: int = 3
    vibrato: int = 0
    pan: int = 1
    octave: int = 3
    delay: int = 3


@dataclass
class Score:
    """One tune."""

    step: int = 8
    loop: int = 1
    bar: int = 8
    chords: list[dict[str, int]] = field(default_factory=list)
    voices: dict[str, list[Note]] = field(default_factory=lambda: {voice: [] for voice in VOICES})

    def steps(self, voice: str) -> int:
        return sum(note.steps for note in self.voices[voice])

    @property
    def frames(self) -> int:
        """How long it lasts before it repeats or ends."""
        return self.step * max(map(self.steps, VOICES))


def _semitone(name: str) -> int:
    return _SEMITONES[name[0]] + {"#": 1, "b": -1, "": 0}[name[1:]]


def _pitch(voice: str, word: str) -> int:
    if voice == "drums":
        if word not in list(DRUMS):
            raise ValueError(f"{word!r} is not a drum: use k (kick), s (snare), h (hat) or t (tick)")
        return DRUMS.index(word)
    if not (match := _NOTE.fullmatch(word)):
        raise ValueError(f"{word!r} is not a note such as c4, f#5 or bb3, a hold ({HOLD}) or a rest ({REST})")
    return _semitone(match[1]) + 12 * int(match[2])


def _chord(word: str) -> dict[str, int]:
    if not (match := _CHORD.fullmatch(word)):
        raise ValueError(f"{word!r} is not a chord such as c, f#m or bdim")
    root = _semitone(match[1]) % 12
    return {"1": root, "3": root + (3 if match[2] else 4), "5": root + 7 - (match[2] == "dim"), "8": root + 12}


def _setting(word: str, limits: dict[str, tuple[int, int]]) -> tuple[str, int]:
    name, _, value = word.partition("=")
    if name not in limits:
        raise ValueError(f"{name!r} is not a setting of this line: use {', '.join(limits)}")
    low, high = limits[name]
    if not value.isdecimal() or not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}")
    return name, int(value)


def _bars(score: Score, voice: str, figure: str, count: int, style: Note) -> list[int | str]:
    """The steps of so many bars of an echo of the lead, or of a figure on each bar's chord."""
    start = score.steps(voice)
    if figure == "echo":
        lead: list[int | str] = [REST] * style.delay
        for note in score.voices["lead"]:
            lead += [REST if note.pitch is None else note.pitch, *HOLD * (note.steps - 1)]
        if len(echo := lead[start : start + count * score.bar]) < count * score.bar:
            raise ValueError("the lead has not been written as far as this echo goes")
        return echo
    chords = score.chords[start // score.bar :][:count]
    if len(figure) != score.bar or start % score.bar:
        raise ValueError(f"a figure fills a whole bar of {score.bar} steps")
    if len(chords) < count:
        raise ValueError("the chords have not been written as far as this figure goes")
    return [chord[char] + 12 * style.octave if char in chord else char for chord in chords for char in figure]


def _play(score: Score, voice: str, word: str, style: Note) -> None:
    notes = score.voices[voice]
    if voice != "drums" and (match := _BARS.fullmatch(word)):
        steps = _bars(score, voice, match[1], int(match[2]), style)
    else:
        steps = [word if word in (HOLD, REST) else _pitch(voice, word)]
    for step in steps:
        if isinstance(step, int) and step < LOWEST.get(voice, 0):
            raise ValueError(f"{word} is too low for this voice")
        if step != HOLD:
            notes.append(replace(style, pitch=step if isinstance(step, int) else None))
        elif notes:
            notes[-1] = replace(notes[-1], steps=notes[-1].steps + 1)
        else:
            raise ValueError("a voice cannot begin with a hold")


def read_tune(path: Path) -> Score:
    """The tune in a text file. Raises `BuildError` with the line of a slip."""
    score, styles = Score(), dict.fromkeys(VOICES, Note())
    for number, line in source_lines(path):
        name, _, words = line.lower().partition(":")
        name = name.strip()
        try:
            if name not in ("tune", "chords", *VOICES):
                raise ValueError(f"a line starts with one of tune, chords, {', '.join(VOICES)}, then a colon")
            for word in words.replace("|", " ").split():
                if name == "tune":
                    setattr(score, *_setting(word, _TUNE_SETTINGS))
                elif name == "chords":
                    score.chords.append(_chord(word))
                elif "=" in word:
                    styles[name] = replace(styles[name], **dict([_setting(word, _VOICE_SETTINGS)]))
                else:
                    _play(score, name, word, styles[name])
        except ValueError as error:
            raise BuildError(f"{path}:{number}: {error}") from None
    for voice in VOICES:
        if score.loop and (frames := score.step * score.steps(voice)) and score.frames % frames:
            raise BuildError(
                f"{path}: the {voice} lasts {frames} frames, which does not divide the tune's "
                f"{score.frames}, so it would drift; look for a bar of the wrong length"
            )
    return score

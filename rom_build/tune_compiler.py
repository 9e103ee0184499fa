"""Tunes: notes as text, checked and compiled to the event streams that sound/driver.asm plays."""

import re
from collections.abc import Sequence
from pathlib import Path

from rom_build.tools import BuildError, source_lines

Registers = tuple[int, int, int, int, int]
"""A channel's NRx0 to NRx4."""

VOICES = ("harmony", "lead", "bass", "drums")  # channels 1 to 4; effects borrow the first and the last
HOLD, REST = ".", "-"
MAX_FRAMES = 255

_TRIGGER = 0x80
_SILENCE: Registers = (0, 0, 0x08, 0, _TRIGGER)  # volume 0 with the DAC left on, which does not click
_BASS_SILENCE: Registers = (0x80, 0, 0, 0, 0)
_BASS_HALF_VOLUME = 0x40
_DRUMS = {"k": (0x81, 0x65), "s": (0x71, 0x42), "h": (0x31, 0x10), "t": (0x51, 0x2C)}  # NR42 and NR43
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_NOTE = re.compile(r"([a-g])([#b]?)([0-9])")
_SETTINGS = {"step": (1, 60), "loop": (0, 1), "duty": (0, 3), "volume": (1, 15), "fade": (0, 7)}


def period(note: str, clock: int = 131072) -> int:
    """The value of the period registers that sounds a note such as "f#4"."""
    match = _NOTE.fullmatch(note)
    if not match:
        raise ValueError(f"{note!r} is not a note such as c4, f#5 or bb3, a hold ({HOLD}) or a rest ({REST})")
    semitone = _SEMITONES[match[1]] + {"#": 1, "b": -1, "": 0}[match[2]] + 12 * int(match[3])
    value: int = 2048 - round(clock / (440 * 2 ** ((semitone - 57) / 12)))
    if value < 0:
        raise ValueError(f"{note} is too low for this voice")
    return value


def _registers(voice: str, token: str, settings: dict[str, int]) -> Registers:
    if token == REST:
        return _BASS_SILENCE if voice == "bass" else _SILENCE
    if voice == "drums":
        if token not in _DRUMS:
            raise ValueError(f"{token!r} is not a drum: use k (kick), s (snare), h (hat) or t (tick)")
        return (0, 0, *_DRUMS[token], _TRIGGER)
    if voice == "bass":
        high, low = divmod(period(token, 65536), 256)
        return (0x80, 0, _BASS_HALF_VOLUME, low, _TRIGGER | high)
    high, low = divmod(period(token), 256)
    return (0, settings["duty"] << 6, settings["volume"] << 4 | settings["fade"], low, _TRIGGER | high)


def _apply(settings: dict[str, int], token: str) -> None:
    name, _, value = token.partition("=")
    if name not in _SETTINGS:
        raise ValueError(f"{name!r} is not a setting: use {', '.join(_SETTINGS)}")
    low, high = _SETTINGS[name]
    if not value.isdecimal() or not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}")
    settings[name] = int(value)


def _play(events: list[tuple[int, Registers]], voice: str, token: str, settings: dict[str, int], step: int) -> None:
    if token != HOLD:
        events.append((step, _registers(voice, token, settings)))
    elif not events:
        raise ValueError("a voice cannot begin with a hold")
    elif events[-1][0] + step > MAX_FRAMES:
        raise ValueError(f"a note or rest lasts {MAX_FRAMES} frames at most; repeat it")
    else:
        events[-1] = (events[-1][0] + step, events[-1][1])


def read_tune(path: Path) -> tuple[dict[str, list[tuple[int, Registers]]], bool]:
    """Each voice's events, as frames and registers, and whether the tune loops."""
    settings = {name: {"step": 8, "loop": 1, "duty": 2, "volume": 7, "fade": 3} for name in ("tune", *VOICES)}
    voices: dict[str, list[tuple[int, Registers]]] = {voice: [] for voice in VOICES}
    for number, line in source_lines(path):
        name, _, tokens = line.lower().partition(":")
        name = name.strip()
        try:
            if name not in settings:
                raise ValueError(f"a line starts with one of {', '.join(settings)}, then a colon")
            for token in tokens.replace("|", " ").split():
                if (name == "tune") != token.startswith(("step=", "loop=")):
                    raise ValueError(f"{token!r} is out of place: step and loop, and nothing else, follow 'tune:'")
                if "=" in token:
                    _apply(settings[name], token)
                else:
                    _play(voices[name], name, token, settings[name], settings["tune"]["step"])
        except ValueError as error:
            raise BuildError(f"{path}:{number}: {error}") from None
    loops = bool(settings["tune"]["loop"])
    lengths = {voice: sum(frames for frames, _ in events) for voice, events in voices.items() if events}
    for voice, length in lengths.items():
        if loops and max(lengths.values()) % length:
            raise BuildError(
                f"{path}: the {voice} lasts {length} frames, which does not divide the tune's "
                f"{max(lengths.values())}, so it would drift; look for a bar of the wrong length"
            )
    return voices, loops


def _bytes(values: Sequence[int]) -> str:
    return "\tdb " + ", ".join(map(str, values))


def compile_tunes(folder: Path) -> str:
    """Assembly for every tune in `folder`: title.txt becomes `TitleTune`, a pointer to each voice's stream."""
    lines: list[str] = []
    for path in sorted(folder.glob("[!.]*.txt")):
        if not path.stem.isidentifier():
            raise BuildError(f"{path}: a tune's name becomes a label, so use only letters, digits and underscores")
        voices, loops = read_tune(path)
        lines += [f"{path.stem.title()}Tune::", *(f"\tdw .{voice}" for voice in VOICES)]
        for voice, events in voices.items():
            repeats = loops and events
            ending = [] if repeats else [(1, _registers(voice, REST, {}))]
            lines += [f".{voice}", *(_bytes([frames, *registers]) for frames, registers in events + ending)]
            lines += ["\tdb 0", f"\tdw .{voice}" if repeats else "\tdw 0"]
    return "\n".join([*lines, ""])

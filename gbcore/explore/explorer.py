"""Finds bugs by playing seeded random buttons, and shrinks each to a short replay."""

import inspect
import itertools
import operator
import random
import re
import runpy
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from gbcore.core import BUTTONS
from gbcore.debug.hangs import find_lock_up
from gbcore.errors import Error, InvalidValueError, LockUpWarning
from gbcore.files.disk import StrPath
from gbcore.files.game_identity import GameIdentity
from gbcore.files.replay import BUTTON_BITS, MAX_FRAMES, Replay
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback
from gbcore.observers import private_copy
from gbcore.parallel import run_jobs

Invariant: TypeAlias = Callable[..., object]
"""Called after every frame with the machine and, if it needs two arguments, a dict that lasts for the run."""
Progress: TypeAlias = Callable[[Iterable[Any], int, str], Iterable[Any]]

LOCK_UP = "lock-up"
_HANG_INTERVAL = 16  # frames between looks for a hang
_SHRINK_FRAMES = 1_500_000  # the most that shrinking one failure plays; a count, so that results repeat


class _Fault(NamedTuple):
    check: str
    message: str
    buttons: bytes  # up to the frame in which it showed


@dataclass(frozen=True)
class Failure:
    """An invariant that broke, or a lock-up."""

    check: str
    """The invariant's name, or "lock-up"."""
    message: str
    seeds: tuple[int, ...]
    """The runs that met it."""
    replay: Replay
    """Ends on the frame in which it shows."""

    def __str__(self) -> str:
        runs = f"{len(self.seeds):,} run{'s' * (len(self.seeds) > 1)}"
        return f"{self.check} in frame {len(self.replay) - 1}: {self.message} ({runs}, first with seed {self.seeds[0]})"

    def save(self, folder: StrPath) -> Path:
        """Write the replay into a folder, under a name that no other replay there has."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        stem = re.sub(r"[^\w-]+", "", self.check) + f"-seed-{self.seeds[0]}"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        path = next(Path(folder, f"{name}.replay") for name in names if not any(Path(folder).glob(f"{name}.replay*")))
        self.replay.save(path)
        return path


class Explorer:
    """Random runs of `frames` frames, each on a copy of `gb`, after the replay `opening`.

    An invariant fails by an `assert`, or by returning False.
    """

    def __init__(
        self,
        gb: GameBoy,
        invariants: Iterable[Invariant] = (),
        *,
        frames: int = 3600,
        buttons: Iterable[str] | None = None,
        opening: Replay | StrPath | None = None,
        other_build: bool = False,
    ) -> None:
        names = {name.strip().lower() for name in buttons or BUTTONS}
        if unknown := sorted(names - BUTTON_BITS.keys()):
            raise InvalidValueError(f"{unknown[0]!r} is not a button; use {', '.join(BUTTONS)}.")
        if not 0 < frames <= MAX_FRAMES:
            raise InvalidValueError(f"A run cannot have {frames:,} frames; give from 1 to {MAX_FRAMES:,}.")
        self._frames, self._allowed = frames, sum(BUTTON_BITS[name] for name in names)
        self._invariants = [(each, _keeps_notes(each)) for each in invariants]
        if self._invariants and sys.flags.optimize:
            raise InvalidValueError("Python drops every assert under -O or PYTHONOPTIMIZE; explore without it.")
        self._start = private_copy(gb)
        opening = Replay(b"") if opening is None else Replay.of(opening)
        playback = Playback(self._start, opening, other_build)
        # The state is saved again, so that the replays need no other_build, and hold where a used machine began.
        used = gb.dump(output=False) != gb.blank_machine().dump(output=False)
        state = self._start.state_bytes() if opening.state or used else None
        pressed = bytes(self._start.buttons for _ in playback.frames(render=False, sound=False, release=False))
        self._opening = Replay(pressed, gb.model, state, opening.battery, game=GameIdentity.of(gb.rom))

    def explore(
        self,
        seeds: Iterable[int] = range(1, 101),
        *,
        ray: str | None = None,
        workers: int | None = None,
        progress: Progress = lambda items, total, label: items,
    ) -> list[Failure]:
        """Play a run for each seed, on all cores or on a Ray cluster, and shrink one failure of each kind."""
        seeds = [operator.index(seed) for seed in seeds]
        shortest: dict[str, _Fault] = {}
        met: dict[str, list[int]] = {}
        faults = progress(run_jobs(self._run, seeds, ray=ray, workers=workers), len(seeds), "Exploring")
        for seed, fault in zip(seeds, faults, strict=True):
            if fault:
                kind = _kind(fault)
                met.setdefault(kind, []).append(seed)
                shortest[kind] = min(shortest.get(kind, fault), fault, key=lambda each: len(each.buttons))
        if not shortest:
            return []
        shrunk = progress(run_jobs(self._shrink, shortest.values(), ray=ray, workers=workers), len(met), "Shrinking")
        opening = self._opening
        return [
            Failure(fault.check, fault.message, tuple(runs), replace(opening, buttons=opening.buttons + fault.buttons))
            for fault, runs in zip(shrunk, met.values(), strict=True)
        ]

    def _run(self, seed: int) -> _Fault | None:
        return self._play(random_buttons(seed, self._frames, self._allowed))

    def _play(self, buttons: bytes) -> _Fault | None:
        gb = private_copy(self._start)
        checks: list[tuple[Invariant, tuple[Any, ...]]] = [
            (each, (gb, {}) if keeps_notes else (gb,)) for each, keeps_notes in self._invariants
        ]
        with warnings.catch_warnings(action="ignore", category=LockUpWarning):
            for frame, gb.buttons in enumerate(buttons, 1):
                gb.tick(1, bool(checks), False)  # an invariant may look at the picture
                due = gb.illegal_opcode is not None or frame % _HANG_INTERVAL == 0 or frame == len(buttons)
                if due and (lock_up := find_lock_up(gb)):
                    return _Fault(LOCK_UP, str(lock_up), buttons[:frame])
                for check, arguments in checks:
                    if message := _breach(check, arguments):
                        return _Fault(_name(check), message, buttons[:frame])
        return None

    def _shrink(self, fault: _Fault) -> _Fault:
        """Simplify the buttons for as long as the same fault shows."""
        budget, before = _SHRINK_FRAMES, None
        while fault != before:
            before = fault
            for simplify, size in _simplifications(len(fault.buttons)):
                start = 0
                while start < len(fault.buttons):
                    old = fault.buttons
                    new = old[:start] + simplify(old[start : start + size]) + old[start + size :]
                    if new != old:
                        if (budget := budget - len(new) - 10) < 0:
                            return fault
                        if (found := self._play(new)) and _kind(found) == _kind(fault):
                            fault = found
                            continue
                    start += size
        return fault


def _simplifications(length: int) -> Iterator[tuple[Callable[[bytes], bytes], int]]:
    """Ways to simplify a stretch of frames, with its size, boldest first: cut it out, or let go of a button in it."""
    size = 1 << length.bit_length()
    while size:
        yield (lambda stretch: b""), size
        for keep in (0, *(0xFF ^ bit for bit in BUTTON_BITS.values())):
            table = bytes(mask & keep for mask in range(256))
            yield operator.methodcaller("translate", table), size
        size //= 2


def _kind(fault: _Fault) -> str:
    """What tells one failure from another: the invariant, or the place of a lock-up."""
    return fault.message if fault.check == LOCK_UP else fault.check


def _name(check: Invariant) -> str:
    return getattr(check, "__name__", type(check).__name__)


def _keeps_notes(check: Invariant) -> bool:
    """Whether it needs a second argument. One that has a default keeps it."""
    if inspect.isgeneratorfunction(check) or inspect.iscoroutinefunction(check):
        raise InvalidValueError(f"The invariant {_name(check)} would never run; write it with no yield or async.")
    others = list(inspect.signature(check).parameters.values())[1:]
    return bool(others) and others[0].default is inspect.Parameter.empty and others[0].kind < others[0].VAR_POSITIONAL


def _breach(check: Invariant, arguments: tuple[Any, ...]) -> str | None:
    try:
        result = check(*arguments)
        return None if result is None or result else f"it returned {result!r}"
    except AssertionError as error:
        return str(error) or f"an assert failed{_place(error)}"
    except (Exception, SystemExit) as error:
        raise _mistake(f"The invariant {_name(check)}", error) from error


def _mistake(subject: str, error: BaseException) -> Error:
    """A refusal for an exception in the user's code."""
    return Error(f"{subject} raised {type(error).__name__}{_place(error)}: {error}")


def _place(error: BaseException) -> str:
    """The line of the user's file. A worker does not know the file's name."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((f" in line {f.lineno}" for f in frames if f.filename != __file__ and "runpy" not in f.filename), "")


def random_buttons(seed: int, frames: int, allowed: int = 0xFF) -> bytes:
    """Buttons as a restless player would press them: a byte a frame, and never two opposite directions."""
    chance = random.Random(seed).random  # the one method whose numbers Python keeps from release to release
    buttons = bytearray()
    while len(buttons) < frames:
        held = (0, BUTTON_BITS["left"], BUTTON_BITS["right"])[int(chance() * 3)]
        held |= (0, BUTTON_BITS["up"], BUTTON_BITS["down"])[int(chance() * 3)]
        held |= BUTTON_BITS["a"] * (chance() < 0.4) | BUTTON_BITS["b"] * (chance() < 0.2)
        buttons += bytes([held & allowed]) * (1 + int(chance() ** 3 * 90))
        if chance() < 0.15:  # mostly two taps, so that a pause or a menu is left again
            tap = BUTTON_BITS["start" if chance() < 0.7 else "select"] & allowed
            buttons += (bytes([tap]) * 2 + bytes(2 + int(chance() * 14))) * (1 if chance() < 0.25 else 2)
    return bytes(buttons[:frames])


def load_invariants(path: StrPath) -> list[Invariant]:
    """Run a Python file, and give its functions whose names begin with `check_`."""
    Path(path).open("rb").close()  # a missing file is no mistake in its code
    sys.path.append(str(Path(path).resolve().parent))  # as for a script, so that it can import its neighbours
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise _mistake(str(path), error) from error
    checks = [value for name, value in names.items() if name.startswith("check_") and callable(value)]
    if not checks:
        raise Error(f"{path} has no invariant; write one as `def check_health(gb): assert ...`.")
    return checks

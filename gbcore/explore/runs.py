"""One run of a search, which needs nothing but its job, and so gives the same result in any process."""

from __future__ import annotations

import pickle
import random
import warnings
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from gbcore.core import FRAME_DOTS
from gbcore.debug.hangs import find_lock_up
from gbcore.errors import LockUpWarning
from gbcore.explore.buttons import random_buttons
from gbcore.explore.invariants import Invariants, Notes
from gbcore.explore.novelty import LOOK_EVERY, Known, Ram, Sightings, Watcher
from gbcore.files.symbols.places import Place
from gbcore.gameboy import GameBoy
from gbcore.hardware import Register
from gbcore.observers import private_copy

LOCK_UP = "lock-up"
MOST_STARTS = 64
"""How many states a job is given to go on from."""
BURST = 300
"""The mean number of frames that are played on from one."""

_HANG_INTERVAL = 16  # frames between looks for a hang
_OWN = 0.3
_MOST_FINDS = 128  # of one run
_BUSY_STEP = FRAME_DOTS // 128
_LONGEST_INSTRUCTION = 64  # CPU clocks, with an interrupt
_LCD_ON = 0x80

Cell: TypeAlias = bytes | int
"""What makes a state worth keeping, besides new code: the bytes of the chosen fields, or a level of busyness."""


class Breach(NamedTuple):
    """A check that a run failed, before it is shrunk and explained."""

    check: str
    message: str
    buttons: bytes
    """Up to the frame in which it showed."""
    straight: bool = True
    """Whether they were played in one go."""

    @property
    def kind(self) -> str:
        """What tells one failure from another: the invariant, or the place of a lock-up."""
        return self.message if self.check == LOCK_UP else self.check


class Moment(NamedTuple):
    """Where some buttons lead: the machine's state and the invariants' notes, packed."""

    buttons: bytes
    state: bytes
    notes: bytes


class Busiest(NamedTuple):
    """A frame in play outranks one of start-up or with the LCD off, which is busy by nature."""

    in_play: bool = False
    cycles: int = -1
    buttons: bytes = b""

    @property
    def rank(self) -> tuple[bool, int]:
        return self.in_play, self.cycles


class Job(NamedTuple):
    """With no `starts`, the run is played straight from the start. The rest is what earlier runs have found."""

    seed: int
    starts: tuple[Moment, ...] = ()
    code: frozenset[Place] | None = None
    """None if this run is not to look for new code."""
    cells: Mapping[Cell, int] = {}
    """In how many frames each has been reached."""
    record: tuple[bool, int] = Busiest().rank
    counters: Known | None = None
    """None if this run is not to look at counters."""


class Find(NamedTuple):
    """A moment at which a run had come to new code, to new cells, each with its fields' values, or to new sights."""

    moment: Moment
    code: list[Place]
    cells: dict[Cell, list[str]]
    sights: list[int]
    ram: Ram | None


@dataclass
class Result:
    breaches: dict[str, Breach] = field(default_factory=dict)
    finds: list[Find] = field(default_factory=list)
    sightings: Sightings | None = None
    visits: Counter[Cell] = field(default_factory=Counter)
    """How many of its bursts passed through each cell."""
    busiest: Busiest = field(default_factory=Busiest)


@dataclass(frozen=True)
class Runner:
    """What all the runs of a search share."""

    start: GameBoy
    invariants: Invariants
    frames: int
    allowed: int
    fields: tuple[str, ...]
    guided: bool
    slowest: bool = False

    def play(self, buttons: bytes) -> Breach | None:
        """Play straight from the start, to the first breach."""
        with warnings.catch_warnings(action="ignore", category=LockUpWarning):
            return next(filter(None, self.steps(private_copy(self.start), self.invariants.new_notes(), buttons)), None)

    def after(self, buttons: bytes) -> tuple[GameBoy, Notes]:
        """A new machine and its notes, once all these buttons have been played, whatever went wrong."""
        gb, notes = private_copy(self.start), self.invariants.new_notes()
        deque(self.steps(gb, notes, buttons), 0)
        return gb, notes

    def steps(self, gb: GameBoy, notes: Notes, buttons: bytes) -> Iterator[Breach | None]:
        """Play a frame at a time, yielding after each what is wrong, if anything."""
        invariants, checked = self.invariants, bool(self.invariants)
        for frame, gb.buttons in enumerate(buttons, 1):
            gb.tick(1, checked, False)  # an invariant may look at the picture
            due = gb.illegal_opcode is not None or frame % _HANG_INTERVAL == 0 or frame == len(buttons)
            if due and (lock_up := find_lock_up(gb)):
                yield Breach(LOCK_UP, str(lock_up), buttons[:frame])
            elif checked and (broken := invariants.first_broken(gb, notes)):
                yield Breach(*broken, buttons[:frame])
            else:
                yield None

    def run(self, job: Job) -> Result:
        if not (self.guided or self.slowest):
            breach = self.play(random_buttons(job.seed, self.frames, self.allowed))
            return Result({breach.kind: breach} if breach else {})
        with warnings.catch_warnings(action="ignore", category=LockUpWarning):
            return _Run(self, job).finish()


class _Run:
    """Plays bursts of buttons, each from a state that it was given or from one that it has just found."""

    def __init__(self, runner: Runner, job: Job) -> None:
        self._runner, self._job = runner, job
        self._gb = private_copy(runner.start)
        if job.code is not None or runner.slowest:
            self._gb.debug.start_profile()
        self._code, self._cells, self._record = set(job.code or ()), dict(job.cells), job.record
        self._watcher = job.counters and Watcher(self._gb, job.counters)
        self._result = Result()

    def finish(self) -> Result:
        self._play()
        self._result.sightings = self._watcher.sightings() if self._watcher else None
        return self._result

    def _play(self) -> None:
        runner, job = self._runner, self._job
        if not job.starts:
            self._burst(b"", runner.invariants.new_notes(), random_buttons(job.seed, runner.frames, runner.allowed))
            return
        chance, finds = random.Random(job.seed).random, self._result.finds
        left, given = runner.frames, 0
        while left:
            if finds and chance() < _OWN:
                start = finds[-1 - int(chance() ** 3 * len(finds))].moment
            else:
                start, given = job.starts[given % len(job.starts)], given + 1
            length = min(left, 4 + int(chance() ** 3 * 4 * BURST))
            self._gb.restore(zlib.decompress(start.state))
            buttons = random_buttons(int(chance() * 2**53), length, runner.allowed)
            self._burst(start.buttons, pickle.loads(start.notes), buttons)
            left -= length

    def _burst(self, before: bytes, notes: Notes, buttons: bytes) -> None:
        runner, gb, result, memory = self._runner, self._gb, self._result, self._gb.memory
        new_code: Callable[[], list[Place]] = list if self._job.code is None else gb.debug.new_code
        take_fields = gb.fields.selection(runner.fields, ()).capture.take if runner.fields else None
        visited: set[Cell] = set()
        last, watcher = None, self._watcher
        if watcher:
            watcher.begin()
        for frame, breach in enumerate(runner.steps(gb, notes, buttons), 1):
            if breach:
                breach = breach._replace(buttons=before + breach.buttons, straight=not self._job.starts)
                result.breaches.setdefault(breach.kind, breach)
                break
            cells: dict[Cell, list[str]] = {}
            if take_fields and (now := take_fields(memory)) != last:
                visited.add(last := now)
                if is_sooner(self._cells, now, len(before) + frame):
                    cells[now] = list(map(str, gb.snapshot(runner.fields).values()))
            if runner.slowest and (level := self._note_busyness(before, buttons, frame)) and level not in self._cells:
                cells[level] = []
            if code := new_code():
                code = [place for place in code if place not in self._code]
            sights = watcher.look(len(before) + frame) if watcher and frame % LOOK_EVERY == 0 else []
            if (cells or code or sights) and runner.guided and len(result.finds) < _MOST_FINDS:
                if moment := take_moment(gb, before + buttons[:frame], notes):
                    result.finds.append(Find(moment, code, cells, sights, watcher.ram if watcher and sights else None))
                self._code.update(code)
                self._cells |= dict.fromkeys(cells, len(before) + frame)
        result.visits.update(visited)

    def _note_busyness(self, before: bytes, buttons: bytes, frame: int) -> int | None:
        """Keep the frame that has just ended if it is the busiest. Gives its level if it comes near to that."""
        gb = self._gb
        time = gb.debug.frame_times(1)[0]
        is_regular = abs(time.cycles - round(time.cycles / FRAME_DOTS) * FRAME_DOTS) < _LONGEST_INSTRUCTION
        lcd_stayed_on = is_regular and bool(gb.memory[Register.LCDC] & _LCD_ON)
        in_play, cycles = lcd_stayed_on and gb.frame_count - gb.lag_frames > 1, time.busy
        if (in_play, cycles) > self._record:
            self._record = in_play, cycles
            self._result.busiest = Busiest(in_play, cycles, before + buttons[:frame])
        return cycles // _BUSY_STEP if in_play and 4 * cycles > 3 * self._record[1] else None


def is_sooner(known: Mapping[Cell, int], cell: Cell, frames: int) -> bool:
    """Whether a cell is new, or was reached much later before. Who comes sooner has mostly lost less on the way."""
    return cell not in known or 4 * frames < 3 * known[cell]


def take_moment(gb: GameBoy, buttons: bytes, notes: Notes) -> Moment | None:
    """None if the notes hold what cannot be copied."""
    with suppress(pickle.PicklingError, TypeError, AttributeError):
        return Moment(buttons, zlib.compress(gb.dump(output=False), 1), pickle.dumps(notes))
    return None

"""Finds the first frame in which `gb.snapshots` differs from its file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from gbcore.compare.frames_file import FramesFile, Values, body_of, changes_of, pointers_around, read_changes
from gbcore.errors import SnapshotError
from gbcore.gameboy.snapshots import LONGEST_GAP, Snapshots, Step
from gbcore.structs import Snapshot
from gbcore.structs.guesses import Targets, byte_of, is_guessed, movable_labels, without_moved_pointers

_Spelling = tuple[str, str | None, str | None]
"""A path, with its text in the file and in the run."""


class Departure(NamedTuple):
    """Where a run first differs from its file."""

    step: Step
    frame: int
    """The frame of the console, counted from the start of the replay, at whose end it shows."""
    since: int
    """The frame after the last that still agreed."""
    expected: Snapshot
    fields: list[str]


def first_departure(stored: FramesFile, actual: Snapshots) -> Departure | None:
    """None if they agree. A file that cannot be a record of the same replay is refused."""
    body = body_of(actual)
    if stored.text.startswith(body) and not read_changes(stored.text[len(body) :], stored.source):
        return None
    sides, entries = _Sides(stored, actual), stored.entries()
    entry, known = next(entries, None), False
    compared = since = missed = lap = 0
    held = Step(0, 0)
    for step, lines in changes_of(actual):
        sides.change(sides.new, changes := read_changes(lines))
        while entry and entry.step <= step:
            missed += known * _count_between(held, entry.step)
            held, lap = entry.step, entry.step.lap
            if known := entry.lines is not None:
                same = entry.lines.strip() == lines.strip()
                sides.change(sides.old, changes if same else read_changes(entry.lines, stored.source))
            entry = next(entries, None)
        missed += _count_between(held, step) if known else 1
        held = Step(step.lap, step.number + 1)
        if known:
            frame = actual.steps[step]
            if fields := sides.differences(frame):
                return Departure(step, frame, since, sides.expected(), fields)
        if missed > LONGEST_GAP and stored.length == actual.length:
            raise SnapshotError(
                f"After frame {since}, {actual.take.replay.counter} takes other values than in {stored.source}."
            )
        if known:
            compared, since, missed = compared + 1, frame + 1, 0
    if stored.length != actual.length:
        raise SnapshotError(f"{stored.source} holds {stored.length:,} frames, but {actual.length:,} were played.")
    if (restarts := max((each.step.lap for each in (entry, *entries) if each), default=lap)) != actual.restarts:
        raise SnapshotError(
            f"{actual.take.replay.counter or 'The count'} goes back {restarts} times in {stored.source}, "
            f"but {actual.restarts} in this run."
        )
    if 2 * compared < len(actual.steps):
        raise SnapshotError(f"{stored.source} holds only {compared:,} of the {len(actual.steps):,} frames played.")
    return None


def _count_between(first: Step, end: Step) -> int:
    return max(0, end.number - first.number) if first.lap == end.lap else 0


class _Sides:
    """The stored and the played fields, as both move on. Fields are spelt alike far more often than not."""

    def __init__(self, stored: FramesFile, actual: Snapshots) -> None:
        self.old, self.new = Values(), Values()
        self._stored, self._actual = stored, actual
        self._labels = stored.labels(), movable_labels(actual.fields.symbols, actual.rom)
        self._touched: set[str] = set()
        self._unlike: set[str] = set()
        self._harmless: set[frozenset[_Spelling]] = set()
        """Each is all that was spelt unlike in one variable, at a step at which that made no difference."""
        self._name = cache(lambda path: byte_of(path)[0])

    def change(self, side: Values, changes: dict[str, str]) -> None:
        side.apply(changes)
        self._touched.update(changes)

    def expected(self) -> Snapshot:
        lines = "".join(f"{path} = {text}\n" for path, text in self.old.items())
        return Snapshot.parse(lines + self._stored.comments, self._stored.source)

    def differences(self, frame: int) -> list[str]:
        """The fields that differ now, where one is new since the last call."""
        old, new, touched = self.old, self.new, self._touched
        self._touched = set()
        self._unlike = (self._unlike - touched) | {path for path in touched if old.get(path) != new.get(path)}
        if not self._unlike:
            return []
        names = set(map(self._name, touched))  # a pointer changes with either of its bytes
        suspects: dict[str, list[_Spelling]] = defaultdict(list)
        for path in self._unmoved([path for path in self._unlike if self._name(path) in names]):
            suspects[self._name(path)].append((path, old.get(path), new.get(path)))
        spellings = set(map(frozenset, suspects.values()))
        if spellings <= self._harmless:
            return []
        self._harmless |= spellings
        return self._unmoved(self.expected().diff(self._actual[frame]).fields)

    def _unmoved(self, paths: list[str]) -> list[str]:
        """The paths, less those of untyped pointers that name the same label on both sides."""
        table = self._actual.fields
        guessed = (path for path in paths if (field := table.get(self._name(path))) and is_guessed(field))
        starts = [byte for path in guessed for byte in pointers_around(path)]

        def targets(values: Values, labels: Mapping[bytes, frozenset[str]]) -> Targets:
            return {byte: labels.get(values.word(byte), frozenset()) for byte in starts}

        return without_moved_pointers(paths, targets(self.old, self._labels[0]), targets(self.new, self._labels[1]))

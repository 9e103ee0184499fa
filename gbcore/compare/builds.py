"""Compares two builds of a game under one replay."""

import itertools
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from gbcore.compare.aliases import without_aliases
from gbcore.compare.spellings import with_spellings_joined
from gbcore.debug.hangs import find_lock_up
from gbcore.debug.places import at_line
from gbcore.errors import Error, LockUpWarning
from gbcore.files.disk import StrPath
from gbcore.files.replay import Replay
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback
from gbcore.observers import private_copy
from gbcore.structs.field import Field, byte_after
from gbcore.structs.guesses import byte_of
from gbcore.structs.selection import as_patterns, matches_any

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Parting:
    """A field on which two builds disagree. Each pair is for the old build, then the new."""

    field: str
    values: tuple[str, ...]
    writers: tuple[str | None, ...]
    """The routine that wrote it last, and when; for the first twenty fields."""


@dataclass(frozen=True)
class Comparison:
    """How two builds ran."""

    played: int
    """How many frames they ran."""
    frame: int
    """The last of those, in which they part if they do. Power-on is in frame 0."""
    partings: tuple[Parting, ...]
    added: tuple[str, ...]
    """Fields that only the new build has. Like `removed`, they are not compared."""
    removed: tuple[str, ...]
    lock_up: str | None = None
    """Which build locked up and where, if the other did not do the same."""

    @property
    def parted(self) -> bool:
        """Whether they differ."""
        return bool(self.partings or self.lock_up)

    def __str__(self) -> str:
        if self.partings:
            count = len(self.partings)
            lines = [f"The builds part in frame {self.frame}, in {count} field{'s' * (count > 1)}:"]
        elif self.lock_up:
            lines = [f"The builds part in frame {self.frame}:"]
        else:
            lines = [f"No difference in {self.played:,} frames."]
        for parting in self.partings[:_MOST_SHOWN]:
            lines.append(parting.field)
            for side, value, writer in zip(("old", "new"), parting.values, parting.writers, strict=True):
                lines.append(f"  {side}: {value}, {f'written by {writer}' if writer else 'not written'}")
        if rest := [parting.field for parting in self.partings[_MOST_SHOWN:]]:
            lines.append(f"Also: {_listed(rest)}")
        if self.lock_up:
            lines.append(self.lock_up)
        for side, names in (("old", self.removed), ("new", self.added)):
            if names:
                lines.append(f"Only in the {side} build, and not compared: {_listed(names)}")
        return "\n".join(lines)


def compare_builds(
    old: GameBoy,
    new: GameBoy,
    replay: Replay | StrPath,
    frames: int | None = None,
    only: Sequence[str] = (),
    ignore: Sequence[str] = (),
    other_build: bool = False,
) -> Comparison:
    """Play copies of two machines side by side, to the first frame in which a shared field differs or one locks up.

    `other_build` allows a replay that starts from the state of only one of them, or of neither.
    """
    replay = Replay.of(replay)
    machines = [private_copy(old), private_copy(new)]
    runs = [Playback(gb, replay, other_build, frames).frames(render=False, sound=False) for gb in machines]
    ignored = _ignored(old, new, ignore), _ignored(new, old, ignore)
    before, after = (gb.snapshot(only, ignore=each) for gb, each in zip(machines, ignored, strict=True))
    changes = with_spellings_joined(before.diff(after))
    added, removed = [c.field for c in changes if c.old is None], [c.field for c in changes if c.new is None]
    if len(removed) == len(before):
        raise Error(f"{old.rom.name} and {new.rom.name} have no field in common; put each one's symbols beside it.")
    unshared = {*added, *removed}
    played, partings, lock_up = 0, [], None
    with warnings.catch_warnings(action="ignore", category=LockUpWarning):
        for played, _ in enumerate(itertools.zip_longest(*runs), 1):
            before, after = (gb.snapshot(only, ignore=each) for gb, each in zip(machines, ignored, strict=True))
            if before != after and (shared := [each for each in before.diff(after) if each.field not in unshared]):
                traced = [_traced(gb, replay, frames, played) for gb in (old, new)]
                listed = enumerate(without_aliases(with_spellings_joined(shared), machines[1]))
                partings = [_parting(change.field, traced, number < _MOST_SHOWN) for number, change in listed]
            if (lock_up := unlike_lock_ups(machines[0], machines[1])) or partings:
                break
    frame = max(gb.frame_count for gb in machines) - 1
    return Comparison(played, frame, tuple(partings), tuple(added), tuple(removed), lock_up)


def unlike_lock_ups(old: GameBoy, new: GameBoy, noun: str = "build") -> str | None:
    """How two machines differ in having locked up, if they do. Code that has only moved is no difference."""
    was, now = find_lock_up(old), find_lock_up(new)
    if was and now:
        alike = was.cause == now.cause and (was.label == now.label or not (was.label and now.label))
        return None if alike else f"Both lock up.\n  old: {was.with_line(old)}\n  new: {now.with_line(new)}"
    if not (lock_up := was or now):
        return None
    how = ":" if lock_up.address is None else ", on the"
    return f"Only the {'old' if was else 'new'} {noun} locks up{how} {lock_up.with_line(old if was else new)}."


def _ignored(gb: GameBoy, other: GameBoy, patterns: Sequence[str]) -> list[str]:
    """The patterns, less those that are for fields which only the other build has."""
    return [
        each for each in as_patterns(patterns) if matches_any(gb.fields, each) or not matches_any(other.fields, each)
    ]


def _traced(start: GameBoy, replay: Replay, length: int | None, frames: int) -> GameBoy:
    """A copy that has played to the same frame with its writers recorded, which would have slowed the search."""
    gb = private_copy(start)
    playback = Playback(gb, replay, True, length)
    _ = gb.debug
    for _ in itertools.islice(playback.frames(render=False, sound=False), frames):
        pass
    return gb


def _field_at(gb: GameBoy, path: str) -> Field | None:
    """Padding can make a byte or a word of one build an array in the other."""
    name, offset = byte_of(path)
    if not (field := gb.fields.get(path)) and (whole := gb.fields.get(name)) and whole.guessed:
        return byte_after(whole, offset)
    return field


def _parting(path: str, machines: list[GameBoy], with_writers: bool) -> Parting:
    fields = [(gb, _field_at(gb, path)) for gb in machines]
    writes = [gb.debug.last_write(field) if field and with_writers else None for gb, field in fields]
    return Parting(
        path,
        tuple(field.format(field.read(gb.memory)) if field else "no such field" for gb, field in fields),
        tuple(
            f"{write.label} in frame {write.frame}{at_line(gb, write.bank, write.pc)}" if write else None
            for gb, write in zip(machines, writes, strict=True)
        ),
    )


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_SHOWN
    return ", ".join(names[:_MOST_SHOWN]) + (f" and {more:,} more" if more > 0 else "")

"""Compares two builds of a game under one replay."""

import copy
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from gbcore.errors import Error
from gbcore.files.disk import StrPath
from gbcore.files.replay import Replay
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback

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
    """Which build locked up and where, if the other did not."""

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
) -> Comparison:
    """Play copies of two machines side by side, to the first frame in which a shared field differs or one locks up."""
    replay = Replay.of(replay)
    machines = [copy.copy(old), copy.copy(new)]
    runs = [Playback(gb, replay, True, frames).frames(render=False, sound=False) for gb in machines]
    before, after = (gb.snapshot(only, ignore=ignore) for gb in machines)
    changes = before.diff(after)
    added, removed = [c.field for c in changes if c.old is None], [c.field for c in changes if c.new is None]
    if len(removed) == len(before):
        raise Error(f"{old.rom.name} and {new.rom.name} have no field in common; put each one's symbols beside it.")
    unshared = {*added, *removed}
    played, partings, lock_up = 0, [], None
    for played, _ in enumerate(itertools.zip_longest(*runs), 1):
        before, after = (gb.snapshot(only, ignore=ignore) for gb in machines)
        if before != after and (paths := [path for path in before.diff(after).fields if path not in unshared]):
            traced = [_traced(gb, replay, frames, played) for gb in (old, new)]
            partings = [_parting(path, traced, number < _MOST_SHOWN) for number, path in enumerate(paths)]
        if (lock_up := _lone_lock_up(*machines)) or partings:
            break
    frame = max(gb.frame_count for gb in machines) - 1
    return Comparison(played, frame, tuple(partings), tuple(added), tuple(removed), lock_up)


def _lone_lock_up(old: GameBoy, new: GameBoy) -> str | None:
    if (old.illegal_opcode is None) == (new.illegal_opcode is None):
        return None
    return f"Only the {'old' if old.lock_up else 'new'} build locks up, on the {old.lock_up or new.lock_up}."


def _traced(start: GameBoy, replay: Replay, length: int | None, frames: int) -> GameBoy:
    """A copy that has played to the same frame with its writers recorded, which would have slowed the search."""
    gb = copy.copy(start)
    playback = Playback(gb, replay, True, length)
    _ = gb.debug
    for _ in itertools.islice(playback.frames(render=False, sound=False), frames):
        pass
    return gb


def _parting(path: str, machines: list[GameBoy], with_writers: bool) -> Parting:
    fields = [(gb, gb.fields.get(path)) for gb in machines]  # padding can make a byte of one build an array in another
    writes = [gb.debug.last_write(field) if field and with_writers else None for gb, field in fields]
    return Parting(
        path,
        tuple(field.format(field.read(gb.memory)) if field else "no such field" for gb, field in fields),
        tuple(f"{write.label} in frame {write.frame}" if write else None for write in writes),
    )


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_SHOWN
    return ", ".join(names[:_MOST_SHOWN]) + (f" and {more:,} more" if more > 0 else "")

"""What a search reports."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gbcore.files.disk import StrPath
from gbcore.files.replay import Replay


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
    causes: tuple[str, ...] = ()
    """The writes of that frame that broke the invariant, each with its line."""

    def __str__(self) -> str:
        runs = f"{len(self.seeds):,} run{'s' * (len(self.seeds) > 1)}"
        return f"{self.check} in frame {len(self.replay) - 1}: {self.message} ({runs}, first with seed {self.seeds[0]})"

    def save(self, folder: StrPath) -> Path:
        """Write the replay into a folder, under a name that no other replay there has."""
        return _save(self.replay, Path(folder), re.sub(r"[^\w-]+", "", self.check) + f"-seed-{self.seeds[0]}")


@dataclass(frozen=True)
class Slowest:
    """The busiest frame that was reached: the CPU clocks for which it was not halted, and its costliest routines."""

    cycles: int
    routines: tuple[str, ...]
    seed: int
    replay: Replay
    """Ends on that frame."""

    def __str__(self) -> str:
        return f"The busiest frame is frame {len(self.replay) - 1}, with {self.cycles:,} cycles (seed {self.seed})"

    def save(self, folder: StrPath) -> Path:
        """Write the replay into a folder, under a name that no other replay there has."""
        return _save(self.replay, Path(folder), f"slowest-seed-{self.seed}")


class Findings(NamedTuple):
    failures: list[Failure]
    slowest: Slowest | None


def _save(replay: Replay, folder: Path, stem: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    replay.save(path := next(folder / f"{name}.replay" for name in names if not any(folder.glob(f"{name}.replay*"))))
    return path

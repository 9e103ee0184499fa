"""The way in: checks the arguments, runs the search, and reports one failure of each kind."""

import operator
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from gbcore.core import BUTTONS
from gbcore.errors import InvalidValueError
from gbcore.explore.causes import explain
from gbcore.explore.findings import Failure, Findings, Slowest
from gbcore.explore.invariants import Invariant, Invariants
from gbcore.explore.runs import Breach, Runner
from gbcore.explore.search import Search
from gbcore.explore.shrinking import shrink
from gbcore.files.disk import StrPath
from gbcore.files.game_identity import GameIdentity
from gbcore.files.replay import BUTTON_BITS, MAX_FRAMES, Replay
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback
from gbcore.gameboy.timing import costliest_routines
from gbcore.observers import private_copy
from gbcore.parallel import run_jobs
from gbcore.structs.selection import as_patterns

Progress: TypeAlias = Callable[[Iterable[Any], int, str], Iterable[Any]]

_MOST_CANDIDATES = 8


class Explorer:
    """Random runs of `frames` frames, each on a copy of `gb`, after the replay `opening`.

    An invariant fails by an `assert`, or by returning False. Unless the search is `blind`, most runs go on from states
    in which earlier ones came to new code, or to new values of the fields that match the patterns `fields`. With no
    `fields`, it follows the bytes of RAM that behave like counters.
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
        fields: str | Iterable[str] = (),
        blind: bool = False,
    ) -> None:
        names = {name.strip().lower() for name in buttons or BUTTONS}
        if unknown := sorted(names - BUTTON_BITS.keys()):
            raise InvalidValueError(f"{unknown[0]!r} is not a button; use {', '.join(BUTTONS)}.")
        if not 0 < frames <= MAX_FRAMES:
            raise InvalidValueError(f"A run cannot have {frames:,} frames; give from 1 to {MAX_FRAMES:,}.")
        if patterns := as_patterns(fields):
            if blind:
                raise InvalidValueError("A blind search follows no fields; leave out one or the other.")
            gb.snapshot(patterns)  # a misspelt pattern is refused here
        start, allowed = private_copy(gb), sum(BUTTON_BITS[name] for name in names)
        self._runner = Runner(start, Invariants(invariants), frames, allowed, patterns, not blind)
        opening = Replay(b"") if opening is None else Replay.of(opening)
        playback = Playback(start, opening, other_build)
        # The state is saved again, so that the replays need no other_build, and hold where a used machine began.
        used = gb.dump(output=False) != gb.blank_machine().dump(output=False)
        state = start.state_bytes() if opening.state or used else None
        pressed = bytes(start.buttons for _ in playback.frames(render=False, sound=False, release=False))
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
        return self.search(seeds, ray=ray, workers=workers, progress=progress).failures

    def search(
        self,
        seeds: Iterable[int] = range(1, 101),
        *,
        slowest: bool = False,
        ray: str | None = None,
        workers: int | None = None,
        progress: Progress = lambda items, total, label: items,
    ) -> Findings:
        """As `explore`. With `slowest` it also makes for the busiest frame that it can reach."""
        seeds, runner = [operator.index(seed) for seed in seeds], replace(self._runner, slowest=slowest)
        search = Search(runner, seeds)
        candidates: dict[str, list[Breach]] = {}
        met: dict[str, list[int]] = {}
        results = progress(run_jobs(runner.run, search, ray=ray, workers=workers), len(seeds), "Exploring")
        for seed, result in zip(seeds, results, strict=True):
            search.take(seed, result)
            for kind, breach in result.breaches.items():
                met.setdefault(kind, []).append(seed)
                candidates[kind] = _most_promising([*candidates.get(kind, ()), breach])
        failures = []
        if met:
            jobs = run_jobs(partial(shrink, runner), candidates.values(), ray=ray, workers=workers)
            for shrunk, (kind, runs) in zip(progress(jobs, len(met), "Shrinking"), met.items(), strict=True):
                if shrunk:
                    message, causes = explain(runner, shrunk)
                    failures.append(Failure(shrunk.check, message, tuple(runs), self._replay(shrunk.buttons), causes))
                else:
                    warnings.warn(
                        f"{kind} failed with seed {runs[0]}, but not when those buttons were played from the start; "
                        "keep all that it remembers in its second argument.",
                        RuntimeWarning,
                        stacklevel=2,
                    )
        return Findings(failures, self._slowest(search) if search.busiest.buttons else None)

    def _slowest(self, search: Search) -> Slowest:
        cycles, buttons = search.busiest.cycles, search.busiest.buttons
        gb, _ = self._runner.after(buttons[:-1])
        gb.debug.start_profile()
        gb.buttons = buttons[-1]
        gb.tick()
        return Slowest(cycles, tuple(costliest_routines(gb)), search.busiest_seed, self._replay(buttons))

    def _replay(self, buttons: bytes) -> Replay:
        return replace(self._opening, buttons=self._opening.buttons + buttons)


def _most_promising(breaches: list[Breach]) -> list[Breach]:
    """The shortest few, and the shortest that is sure to show again."""
    breaches = sorted(breaches, key=lambda breach: len(breach.buttons))
    return breaches[:_MOST_CANDIDATES] + [breach for breach in breaches[_MOST_CANDIDATES:] if breach.straight][:1]

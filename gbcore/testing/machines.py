"""Follows the machines that tests make, for their faults, their lock-ups and their coverage."""

from __future__ import annotations

import gc
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from gbcore.debug.hangs import find_lock_up
from gbcore.errors import Error
from gbcore.gameboy import GameBoy
from gbcore.testing.coverage import CoverageLog
from gbcore.testing.settings import Settings

_KEPT_MACHINES = 128  # before those that the test has let go of are looked at and freed
_SHOWN_FAULTS = 20


@dataclass
class Findings:
    """What is wrong with the machines of one test. Each dict is a set of lines, in order."""

    faults: dict[str, None] = field(default_factory=dict)
    unwritten: dict[str, None] = field(default_factory=dict)
    """The variables that were read too soon."""
    locked_up: bool = False
    unchecked: dict[str, None] = field(default_factory=dict)
    """Why a check could not be made."""
    culprit: GameBoy | None = None
    """The first machine with a fault."""

    def add(self, gb: GameBoy, fault: str) -> None:
        self.faults[fault] = None
        self.culprit = self.culprit or gb

    def lines(self) -> list[str]:
        faults = list(self.faults)
        more = [f"... and {len(faults) - _SHOWN_FAULTS} more"] if len(faults) > _SHOWN_FAULTS else []
        lines = faults[:_SHOWN_FAULTS] + more
        if names := " ".join(list(self.unwritten)[:_SHOWN_FAULTS]):
            lines.append(f"If that is meant, as for a random seed, add to pytest.ini: gbcore_allow_unwritten = {names}")
            lines.append("For a routine that reads much of RAM on purpose, give its label there instead.")
        if self.locked_up:
            lines.append("If it is meant to end so, add @pytest.mark.gameboy(allow_lock_up=True).")
        return lines


class Machines:
    """Every machine that is alive. A test answers for those that it makes or runs, and for its module's."""

    def __init__(self, settings: Settings, coverage: CoverageLog | None) -> None:
        self._settings, self._coverage = settings, coverage
        self.findings = Findings()
        self.recent: list[GameBoy] = []
        """Those made since the last test ended, which are kept alive until they have been looked at."""
        self._limit = _KEPT_MACHINES
        self._seen_at: WeakKeyDictionary[GameBoy, int | None] = WeakKeyDictionary()
        """The dots of each when a test last answered for it, or None if none has."""
        self._makers: WeakKeyDictionary[GameBoy, Path | str] = WeakKeyDictionary()
        """The module, the folder or the shared fixture that made one, until a test of that has answered for it."""
        self._unanswered: list[GameBoy] = []
        """Those of them that are kept alive, since the test that was to answer for them was skipped."""

    def follow(self, gb: GameBoy, module: Path | None, shared_fixture: str | None) -> None:
        if len(self.recent) >= self._limit:
            self._free_dropped()
        self._seen_at[gb] = None
        self._configure(gb)
        if self._coverage:
            gb.debug.start_profile()
        if maker := module or shared_fixture:
            self._makers[gb] = maker
        if not module:
            self.recent.append(gb)

    def _configure(self, gb: GameBoy) -> None:
        debug, settings = gb.debug, self._settings  # from here on, it knows who wrote what
        if not debug.checks.issuperset(settings.checks):
            debug.enable_checks(*settings.checks)
        try:
            debug.allow_unwritten(*settings.allow_unwritten)
        except Error:  # the tests of one project may run several programs
            debug.allow_unwritten(*[name for name in settings.allow_unwritten if _can_allow(gb, name)])

    def _free_dropped(self) -> None:
        alive = WeakKeyDictionary(dict.fromkeys(self.recent))
        while self.recent:
            with suppress(Error):  # another thread is running it
                self._inspect(self.recent.pop())
        gc.collect()
        self.recent = list(alive)
        self._limit = max(_KEPT_MACHINES, 2 * len(self.recent))

    def begin(self, settings: Settings, module: Path, fixtures: Collection[str]) -> None:
        """A test begins."""
        self._settings = settings
        for gb in list(self._seen_at):
            self._configure(gb)
            if not (maker := self._makers.get(gb)):
                continue
            if maker in fixtures if isinstance(maker, str) else module.is_relative_to(maker):
                self.recent.append(gb)
            else:
                self._seen_at[gb] = gb.dots

    def in_use(self) -> list[GameBoy]:
        """The machines that the running test answers for, the latest last."""
        unseen = [gb for gb, dots in self._seen_at.items() if dots != gb.dots]
        return list(dict.fromkeys([*unseen, *self.recent]))

    def inspect(self) -> None:
        """Add to `findings` what the running test's machines show now."""
        for gb in self.in_use():
            self._inspect(gb)

    def leaving(self, gb: GameBoy) -> None:
        """A machine is about to lose its state, and with it the trace of a lock-up."""
        if gb in self._seen_at:
            if self._seen_at[gb] != gb.dots:
                self._find_lock_up(gb)
            self._seen_at[gb] = None

    def _inspect(self, gb: GameBoy) -> None:
        debug, settings, findings = gb.debug, self._settings, self.findings
        if self._coverage:
            self._coverage.add(gb)
        for fault in debug.faults:
            if fault.kind in settings.checks:
                findings.add(gb, str(fault))
                if fault.kind == "unwritten":
                    findings.unwritten[fault.variable] = None
        findings.unchecked |= {reason: None for kind, reason in debug.unchecked.items() if kind in settings.checks}
        self._find_lock_up(gb)

    def _find_lock_up(self, gb: GameBoy) -> None:
        if not self._settings.allow_lock_up and (lock_up := find_lock_up(gb)):
            self.findings.add(gb, f"The program locked up: {lock_up.with_line(gb)}")
            self.findings.locked_up = True

    def end(self, settings: Settings, skipped: bool) -> None:
        """A test has ended, and `settings` hold until the next."""
        for gb in (used := self.in_use()):
            self._seen_at[gb] = gb.dots
            if skipped and gb in self._makers:
                continue
            self._makers.pop(gb, None)
            gb.debug.clear_faults()  # so that the next test to make the same mistake fails too
            gb.debug.log.clear()
        self._unanswered = [gb for gb in {*self._unanswered, *used} if gb in self._makers]
        self._settings, self.findings, self.recent, self._limit = settings, Findings(), [], _KEPT_MACHINES


def _can_allow(gb: GameBoy, name: str) -> bool:
    try:
        gb.debug.allow_unwritten(name)
    except Error:
        return False
    return True

"""Follows the machines that tests make, to explain their failures, apply checks and gather coverage."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import pytest

from gbcore import gameboy
from gbcore.debug.checks import KINDS
from gbcore.errors import REFUSALS
from gbcore.gameboy import GameBoy
from gbcore.testing.coverage import CoverageLog
from gbcore.testing.failures import Mismatch, save_failure

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

_KEPT_MACHINES = 8
_SHOWN_FAULTS = 20


class Session:
    """A plugin of its own, registered once a test needs it."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.coverage = CoverageLog() if config.option.gbcore_coverage else None
        self.mismatch: Mismatch | None = None
        """The running test's last comparison, if it failed."""
        self._item: pytest.Item | None = None
        self._options: dict[str, Any] = {}
        self._checks: tuple[str, ...] | None = None
        self._fixture: GameBoy | None = None
        self._recent: deque[GameBoy] = deque()
        """The running test's machines, kept alive until it has been reported."""
        self._followed: WeakKeyDictionary[GameBoy, int] = WeakKeyDictionary()
        """Every machine that is still alive, and how many of its faults have been reported."""
        self._faults: list[str] = []

    def begin(self, item: pytest.Item) -> None:
        """Follow every machine that is made from now until the test is torn down."""
        if self._item is item:
            return
        self._item, self._options = item, {}
        for marker in reversed(list(item.iter_markers("gameboy"))):
            self._options |= dict(zip(("rom",), marker.args, strict=False)) | dict(marker.kwargs)
        self._checks = None
        gameboy.observers.append(self._follow)

    @property
    def checks(self) -> tuple[str, ...]:
        if self._checks is None:
            configured = self.config.option.gbcore_checks or self.config.getini("gbcore_checks")
            wanted = self._options.get("checks", configured) or ()
            names = "all" if wanted is True else wanted if isinstance(wanted, str) else " ".join(wanted)
            kinds = names.lower().replace(",", " ").split()
            if unknown := [kind for kind in kinds if kind not in (*KINDS, "all", "none")]:
                pytest.fail(f"There is no check {unknown[0]!r}; use all, none, or {', '.join(KINDS)}.", pytrace=False)
            self._checks = tuple(kind for kind in KINDS if kind in kinds or "all" in kinds)
        return self._checks

    def _follow(self, gb: GameBoy) -> None:
        debug = gb.debug  # from here on, it knows who wrote what
        if self.checks:
            debug.enable_checks(*self.checks)
        if self.coverage:
            debug.start_profile()
        self._recent.append(gb)
        if len(self._recent) > _KEPT_MACHINES and not (self.checks or self.coverage):
            self._recent.popleft()
        self._followed[gb] = 0

    def _collect(self, gb: GameBoy) -> None:
        if self.coverage:
            self.coverage.add(gb)
        faults = gb.debug.faults[self._followed[gb] :]
        self._followed[gb] += len(faults)
        self._faults += [str(fault) for fault in faults if fault.kind in self.checks]

    def path(self, setting: str) -> Path | None:
        """A path of pytest's configuration, or of the test's marker. Both are relative to the configuration file."""
        base = self.config.inipath.parent if self.config.inipath else self.config.rootpath
        value = self._options.get(setting) or self.config.getini(f"gbcore_{setting}")
        return base / str(value).strip("\"'") if value else None

    def make_machine(self) -> GameBoy:
        """The machine of the `gameboy` fixture."""
        rom, given = self._options.get("rom"), self.config.option.gbcore_rom
        if not isinstance(rom, bytes):
            rom = self.config.invocation_params.dir / given if given and not rom else self.path("rom")
        if rom is None:
            pytest.fail("The gameboy fixture needs a ROM: add `gbcore_rom = game.gb` to pytest.ini.", pytrace=False)
        options: dict[str, Any] = {"model": self.config.getini("gbcore_model") or None} | self._options
        options |= {"rom": rom, "symbols": self.path("symbols"), "layout": self.path("layout")}
        options.pop("checks", None)
        try:
            self._fixture = GameBoy(**options)
        except REFUSALS as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        return self._fixture

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        if item is not self._item:
            return (yield)
        for gb in list(self._followed) if self.checks else ():  # those of wider fixtures too
            gb.debug.enable_checks(*self.checks)
        try:
            yield
        finally:
            for gb in list(self._followed) if self.checks or self.coverage else ():
                self._collect(gb)
        if faults := self._faults:
            more = [f"... and {len(faults) - _SHOWN_FAULTS} more"] if len(faults) > _SHOWN_FAULTS else []
            pytest.fail("\n".join(faults[:_SHOWN_FAULTS] + more), pytrace=False)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if item is self._item and report.failed and report.when == "call":
            with self.mismatch.revisited() if self.mismatch else nullcontext():
                lines = self.mismatch.details() if self.mismatch else []
                gb = self.mismatch.machine if self.mismatch else None
                if gb := gb or self._fixture or (self._recent[-1] if self._recent else None):
                    folder = self.path("failures") or self.config.rootpath / "gbcore-failures"
                    lines += save_failure(gb, folder, item.nodeid)
            if lines and (add_section := getattr(report.longrepr, "addsection", None)):
                add_section("gbcore", "\n".join(lines))
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            return (yield)
        finally:
            self.pytest_unconfigure()

    def pytest_unconfigure(self) -> None:
        if self._item:
            gameboy.observers.remove(self._follow)
        self._item = self._fixture = self.mismatch = None
        self._recent.clear()
        self._faults.clear()

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> list[str] | None:
        if op == "==" and self.mismatch and any(side is self.mismatch.recorded for side in (left, right)):
            return self.mismatch.summary()
        return None

    def pytest_sessionfinish(self) -> None:
        if self.coverage and hasattr(self.config, "workeroutput"):
            self.config.workeroutput["gbcore_coverage"] = self.coverage.dump()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if self.coverage:
            self.coverage.merge(getattr(node, "workeroutput", {}).get("gbcore_coverage", []))

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        if self.coverage:
            terminalreporter.section("gbcore coverage")
            terminalreporter.line(self.coverage.report())

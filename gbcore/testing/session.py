"""Follows the running test, to apply the checks, explain a failure and gather coverage."""

from __future__ import annotations

import sys
from collections.abc import Generator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from gbcore.errors import REFUSALS, explain
from gbcore.observers import Purpose
from gbcore.testing.ledger import Ledger
from gbcore.testing.settings import Settings

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy
    from gbcore.testing.coverage import CoverageLog
    from gbcore.testing.failures import Mismatch
    from gbcore.testing.machines import Machines

_SHOWN_TESTS = 3


class Session:
    """A plugin of its own. It imports the emulator only once a test has."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.ledger = Ledger(config)
        self.mismatch: Mismatch | None = None
        """The running test's last comparison, if it failed."""
        self.replacements: dict[str, bytes] = {}
        """The snapshot files that `--snapshot-update` writes anew if the running test passes."""
        self._settings = self._between_tests = Settings(config)
        self._module: Path | None = config.rootpath
        """What is being imported, or None while a test runs."""
        self._shared_fixture: str | None = None
        """The fixture that is being set up, if it outlasts the test."""
        self._skipped = False
        self._machines: Machines | None = None
        self._fixture: GameBoy | None = None
        self._coverage: CoverageLog | None = None
        self._lcov_note = ""
        self._unchecked: dict[str, list[str]] = {}

    def _coverage_log(self) -> CoverageLog | None:
        wanted = any(self._config.getoption(name, None) for name in ("gbcore_coverage", "gbcore_lcov"))
        if wanted and not self._coverage:
            from gbcore.testing.coverage import CoverageLog

            self._coverage = CoverageLog()
        return self._coverage

    # As an observer of machines

    def made(self, gb: GameBoy, purpose: Purpose) -> None:
        settings = self._settings
        asked = settings.uses_plugin or settings.asks_for_checks or self._coverage_log()
        by_default = purpose == "user" and (settings.checks or not settings.allow_lock_up)
        if purpose != "tool" and (asked or by_default):
            if not self._machines:
                from gbcore.testing.machines import Machines

                self._machines = Machines(settings, self._coverage_log())
            self._machines.follow(gb, self._module, self._shared_fixture)

    def leaving(self, gb: GameBoy) -> None:
        if self._machines and not self._module:
            self._machines.leaving(gb)

    def make_machine(self) -> GameBoy:
        """The machine of the `gameboy` fixture."""
        from gbcore.gameboy import GameBoy

        try:
            self._fixture = GameBoy(**self._settings.machine_arguments())
        except REFUSALS as error:
            raise pytest.fail.Exception(explain(error), pytrace=False) from None
        return self._fixture

    # A test's course

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self._module = collector.path

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._settings, self._module = Settings(self._config, item), None
        if self._machines:
            self._machines.begin(self._settings, item.path, getattr(item, "fixturenames", ()))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        outer = self._shared_fixture
        self._shared_fixture = None if fixturedef.scope == "function" else fixturedef.argname
        yield
        self._shared_fixture = outer

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self) -> None:
        """This comes after the test's body, and only if that raised nothing."""
        if self._machines:
            self._machines.inspect()
            if lines := self._machines.findings.lines():
                self.mismatch = None
                pytest.fail("\n".join(lines), pytrace=False)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo:
            return
        report = outcome.get_result()
        self._skipped |= report.skipped and not hasattr(report, "wasxfail")
        if call.excinfo and not call.excinfo.errisinstance(AssertionError):
            self.mismatch = None
        if self._machines and report.when != "teardown":
            if call.excinfo:
                self._machines.inspect()
            if report.when == "call":
                report.gbcore_unchecked = list(self._machines.findings.unchecked)
        add_section = getattr(report.longrepr, "addsection", None) if report.failed else None
        if add_section and report.when != "teardown" and (lines := self._explain(item.nodeid, call)):
            add_section("gbcore", "\n".join(lines))

    def _explain(self, nodeid: str, call: pytest.CallInfo[None]) -> list[str]:
        """The lines that follow a failure."""
        mismatch, machines = self.mismatch, self._machines
        if not (mismatch or machines):
            return []
        from gbcore.testing.failure_files import save_failure
        from gbcore.testing.failures import logged

        gb = mismatch.machine if mismatch else None
        lines = []
        if machines:
            gb = gb or machines.findings.culprit or self._fixture or next(reversed(machines.in_use()), None)
            told = str(call.excinfo.value) if call.excinfo and call.excinfo.errisinstance(pytest.fail.Exception) else ""
            lines = [line for line in machines.findings.lines() if line not in told]
        with mismatch.revisited() if mismatch else nullcontext():
            lines += mismatch.details() if mismatch else []
            if gb:
                folder = self._settings.path("failures") or self._config.rootpath / "gbcore-failures"
                lines += logged(gb) + save_failure(gb, folder, nodeid, mismatch)
        return lines

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for reason in getattr(report, "gbcore_unchecked", ()):
            self._unchecked.setdefault(reason, []).append(report.nodeid)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        replacements, self.replacements = self.replacements, {}
        self._settings, self._module = self._between_tests, self._config.rootpath
        self._fixture = self.mismatch = None
        if self._machines:
            self._machines.end(self._settings, self._skipped)
        self._skipped = False
        if replacements and self.ledger.passed(nodeid):
            from gbcore.files.disk import write_atomic

            for location, data in replacements.items():
                write_atomic(location, data)
            self.ledger.counts["updated"] += len(replacements)

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> list[str] | None:
        image = getattr(sys.modules.get("PIL.Image"), "Image", ())
        if op == "==" and (self.mismatch or isinstance(left, image)):
            from gbcore.testing.recorded import Recorded

            if isinstance(left, image) and isinstance(right, Recorded):
                return ["a Pillow image is equal to nothing but another; write picture == image"]
            if self.mismatch and (isinstance(left, Recorded) or isinstance(right, Recorded)):
                return self.mismatch.summary()
        measure = getattr(sys.modules.get("gbcore.gameboy.timing"), "Measure", None)
        sides: tuple[Any, Any] = left, right
        if worst := next((side.worst for side in sides if type(side) is measure), None):
            from gbcore.testing.failures import Mismatch

            self.mismatch = Mismatch("", worst.before, before=worst.before)
            return [f"{left} {op} {right}", f"{worst.summary}; the costliest routines:", *worst.routines]
        return None

    # The start and the end of the run

    @property
    def _lcov_path(self) -> Path | None:
        given = self._config.option.gbcore_lcov
        return self._config.invocation_params.dir / str(given) if given else None

    def pytest_sessionstart(self) -> None:
        if path := self._lcov_path:
            from gbcore.files.outputs import LCOV, check_outputs

            try:
                check_outputs([(path, LCOV)], ())
            except REFUSALS as error:
                raise pytest.UsageError(explain(error)) from None

    def pytest_sessionfinish(self) -> None:
        if self._coverage and hasattr(self._config, "workeroutput"):
            self._config.workeroutput["gbcore_coverage"] = self._coverage.dump()
        elif (path := self._lcov_path) and (coverage := self._coverage_log()):
            from gbcore.files.disk import write_atomic

            if tracefile := coverage.lcov():
                write_atomic(path, tracefile)
            self._lcov_note = f"Wrote {path}" if tracefile else f"No source line is known, so {path} was not written."

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if coverage := self._coverage_log():
            coverage.merge(getattr(node, "workeroutput", {}).get("gbcore_coverage", []))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._unchecked:
            terminalreporter.section("gbcore: checks that could not be made", yellow=True)
        for reason, tests in self._unchecked.items():
            more = f" and {len(tests) - _SHOWN_TESTS} more" if len(tests) > _SHOWN_TESTS else ""
            terminalreporter.line(f"{', '.join(tests[:_SHOWN_TESTS])}{more}: {reason}")
        if coverage := self._coverage_log():
            terminalreporter.section("gbcore coverage")
            terminalreporter.line(f"{coverage.report()}\n{self._lcov_note}".strip("\n"))

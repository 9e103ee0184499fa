"""Keeps account of a run's snapshots, and finds those that no test uses any more.

A snapshot is unused only if its test passed without it, or if that test is gone from a run which was whole. What is
collected and what ran is kept as plain data, which passes from pytest-xdist's workers to the run that started them.
"""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from gbcore.testing import names


class Ledger:
    """A plugin of its own. It reads syrupy's options, and uses nothing else of syrupy."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.counts: Counter[str] = Counter()
        """How many snapshots failed, passed, and were generated and updated."""
        self._used: set[str] = set()
        self._tests: dict[str, tuple[str, str, bool]] = {}
        """By node id: the module, the stem, and whether it takes syrupy's own fixture."""
        self._modules: set[str] = set()
        """The modules that were collected from top to bottom."""
        self._finished: set[str] = set()
        self._passed: set[str] = set()
        self._not_passed: set[str] = set()
        self._uses_pictures = self._partial = False
        self._spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._folders: dict[Path, names.Folder] = {}
        self._unused: list[Path] = []
        self._deleted = False
        self._ignored: list[str] = []

    def option(self, name: str) -> bool:
        """Whether one of syrupy's switches, such as "update", is on."""
        return bool(self._config.getoption(f"--snapshot-{name}", False))

    @property
    def can_record(self) -> bool:
        return self._config.getoption("--snapshot-update", None) is not None

    def folder(self, item: pytest.Item) -> names.Folder:
        if item.path not in self._folders:
            self._folders[item.path] = names.Folder(names.folder_of(item.path, self._config))
        return self._folders[item.path]

    def has_twin(self, item: pytest.Item) -> bool:
        """Whether another test of its module has the same name but for case."""
        return len(self._spellings[str(item.path), names.folded(names.stem_of(item))]) > 1

    def use(self, location: str) -> None:
        self._used.add(location)

    def passed(self, nodeid: str) -> bool:
        return nodeid in self._passed and nodeid not in self._not_passed

    # What was collected, and what ran

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        outcome = yield
        report = None if outcome.excinfo else outcome.get_result()
        if not (report and report.passed):
            self._partial |= not (report and report.skipped)
            self._modules.discard(str(collector.path))
        elif isinstance(collector, pytest.File):
            self._modules.add(str(collector.path))

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        module, stem, fixtures = str(item.path), names.stem_of(item), getattr(item, "fixturenames", ())
        self._tests[item.nodeid] = module, stem, "snapshot" in fixtures
        self._spellings[module, names.folded(stem)].add(stem)
        self._uses_pictures |= "_gbcore" in fixtures and "picture" in fixtures

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._partial |= report.failed
        if not report.passed:
            self._not_passed.add(report.nodeid)
        elif report.when == "call":
            self._passed.add(report.nodeid)
        if report.when == "teardown" and not hasattr(report, "node"):  # a worker sends these with the files it used
            self._finished.add(report.nodeid)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if error or not (account := getattr(node, "workeroutput", {}).get("gbcore_snapshots")):
            self._partial = True
            return
        tests, modules, used, finished, counts, partial = account
        self._tests |= tests
        self._modules.update(modules)
        self._used.update(used)
        self._finished.update(finished)
        self.counts.update(counts)
        self._partial |= partial

    # Living beside syrupy, which takes each file in its folders that it does not know for an unused one of its own

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        if hasattr(options := self._config.option, "ignore_file_extensions"):
            own = (suffix[1:] for suffix in names.SUFFIXES if suffix not in names.SHARED_SUFFIXES)
            options.ignore_file_extensions = self._ignored = [*(options.ignore_file_extensions or ()), *own]

    def pytest_collection_finish(self) -> None:
        if self._config.pluginmanager.hasplugin("syrupy") and not self._ignored:
            modules = {module for module, _, with_syrupy in self._tests.values() if with_syrupy}
            is_ours = names.is_ours if self._uses_pictures else names.is_signed
            if ours := next(filter(is_ours, self._files(modules)), None):
                raise pytest.UsageError(
                    f"This syrupy would take {ours} for an unused snapshot of its own, and delete it; "
                    "run pip install 'syrupy>=4.9'."
                )

    def _shield_from_syrupy(self) -> None:
        modules = {module for module, _, _ in self._tests.values()}
        shared = (path for path in self._files(modules) if path.suffix in names.SHARED_SUFFIXES)
        if self._ignored:
            self._ignored += {path.suffix[1:] for path in shared if names.is_ours(path)}
            self._ignored += ["png"] * self._uses_pictures  # a cropped picture of 0.1.0's is known by nothing else

    # The end of the run

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> Generator[None, Any, None]:
        self._shield_from_syrupy()
        if hasattr(self._config, "workeroutput"):
            lists = map(list, (self._modules, self._used, self._finished))
            self._config.workeroutput["gbcore_snapshots"] = self._tests, *lists, dict(self.counts), self._partial
        elif not self.option("disable-unused"):
            self._unused = sorted(self._find_unused(exitstatus))
            if not self.option("update"):
                if self._unused and not self.option("warn-unused"):
                    session.exitstatus = exitstatus or pytest.ExitCode.TESTS_FAILED
            elif not self.option("no-cleanup"):
                self._delete_unused()
        yield

    def _files(self, modules: Iterable[str]) -> Iterator[Path]:
        """The files with our suffixes that are stored for these modules, and for their neighbours."""
        for root in {names.folder_of(Path(module), self._config).parent for module in modules}:
            yield from (path for path in root.glob("*/*") if path.suffix in names.SUFFIXES and path.name[0] != ".")

    def _find_unused(self, exitstatus: int) -> Iterator[Path]:
        config = self._config
        whole = not (
            self._partial
            or exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
            or self._tests.keys() - self._finished
            or any(config.getoption(name, False) for name in ("lf", "collectonly", "setuponly"))
            or any("::" in argument for argument in config.args)
        )
        modules = {names.folder_of(Path(module), config): module for module in self._modules}
        beside = {folder.parent: Path(module).parent for folder, module in modules.items()}
        named = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
        by_module: dict[str, dict[str, str]] = defaultdict(dict)
        for nodeid, (module, stem, _) in self._tests.items():
            by_module[module][stem] = nodeid
        used = set(map(names.folded, self._used))  # the file system may spell a name otherwise than it was given
        for path in self._files(self._modules):
            if names.folded(str(path)) in used or not names.is_ours(path):
                continue
            if owner := modules.get(path.parent):
                if self._is_unused(path, Path(owner), by_module[owner], whole):
                    yield path
            elif whole and _is_gone(path.parent.name, beside[path.parent.parent], named):
                yield path

    def _is_unused(self, path: Path, module: Path, tests: dict[str, str], whole: bool) -> bool:
        """Whether a file that this run did not use belongs to no test. `tests` has the module's node ids by stem."""
        owners = [tests[stem] for stem in names.possible_owners(path.stem) if stem in tests]
        if not owners or names.may_be_cut(path.stem):
            # A test that seems gone may only lack its parameters, or be defined only when there is a ROM.
            functions = {_function(stem) for stem in names.possible_owners(path.stem)}
            owners = [nodeid for stem, nodeid in tests.items() if _function(stem) in functions]
            uncollected = {name for name in _parts(functions) - _parts(tests) if name.isidentifier()}
            if not whole or (uncollected and uncollected & _defined_in(module)):
                return False
        if any(self._tests[nodeid][2] for nodeid in owners or tests.values()) and not names.is_signed(path):
            return False  # it may be syrupy's
        return all(nodeid in self._finished and self.passed(nodeid) for nodeid in owners)

    def _delete_unused(self) -> None:
        self._deleted = True
        for path in self._unused:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        counts = [(self.counts[what], f"snapshot{{}} {what}") for what in ("failed", "passed", "generated", "updated")]
        counts.append((len(self._unused), "unused snapshot{} deleted" if self._deleted else "snapshot{} unused"))
        if not (totals := [f"{count} {text.format('s' * (count > 1))}." for count, text in counts if count]):
            return
        terminalreporter.write_sep("-", "gbcore snapshots")
        terminalreporter.write_line(" ".join(totals))
        root = self._config.rootpath
        for path in self._unused:
            shown = path.relative_to(root) if path.is_relative_to(root) else path
            terminalreporter.write_line(f"{'Deleted' if self._deleted else 'Unused'} {shown}")
        if self._unused and not self.option("update"):
            terminalreporter.write_line("Run pytest with --snapshot-update to delete unused snapshots.")


def _function(stem: str) -> str:
    return stem.partition("[")[0]


def _parts(stems: Iterable[str]) -> set[str]:
    """The names of some tests' classes and functions."""
    return {name for stem in stems for name in _function(stem).split(".")}


def _defined_in(module: Path) -> set[str]:
    """The names that a module's source defines, assigns or imports, whether or not those lines have run."""
    try:
        nodes = list(ast.walk(ast.parse(module.read_bytes())))
    except (OSError, SyntaxError, ValueError):  # another plugin's kind of test file
        return set()
    found = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)}
    found |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    return found | {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _is_gone(module: str, folder: Path, named: list[Path]) -> bool:
    """Whether a folder that was collected as a whole has no such module any more."""
    stems = {names.folded(path.stem) for path in folder.iterdir()}
    return any(map(folder.resolve().is_relative_to, named)) and names.folded(module) not in stems

import sys

# pytester forgets what a run has imported, and these must not be imported twice.
import numpy  # noqa: F401
import PIL.PngImagePlugin  # noqa: F401
import pytest

import gbcore.gameboy.timing
import gbcore.testing.failure_files
import gbcore.testing.formats
import gbcore.testing.machines
import gbcore.testing.pictures
import gbcore.testing.recorded  # noqa: F401
from tests.walker import walker


class Project:
    """A user's folder, with the walker's ROM, in which pytest is run in this process."""

    def __init__(self, pytester):
        self.path, self._pytester = pytester.path, pytester

    def write(self, text, name="test_game.py"):
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_text(f"import copy, os, pytest\nfrom gbcore import GameBoy\n{text}", encoding="utf-8")

    def build(self, **options):
        return walker(self.path, **options)

    def stored(self):
        return sorted(path.name for path in self.path.rglob("__snapshots__/*/*"))

    def run(self, *arguments, plugins=("syrupy",)):
        """The exit status and the output."""
        options = [f"-p{name}" for name in ("gbcore.testing.plugin", *plugins)]
        result = self._pytester.runpytest_inprocess(*options, *arguments, no_reraise_ctrlc=True)
        return int(result.ret), f"{result.stdout}\n{result.stderr}"


@pytest.fixture
def project(pytester, monkeypatch, request):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)  # or syrupy takes that run for a worker of this one
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # a file may be written twice within a second
    pytester.makefile(".ini", pytest="[pytest]\ngbcore_rom = walker.gb\n")
    project = Project(pytester)
    project.build()
    return project

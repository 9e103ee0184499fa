"""What `help()` and an editor show of the compiled classes."""

import inspect
import re
from pathlib import Path

from gbcore import GameBoy
from gbcore.core import Machine, Memory

MANUAL = "".join(path.read_text("utf-8") for path in (Path(__file__).parents[2] / "docs").glob("*.md"))


def public(kind):
    return [name for name in dir(kind) if not name.startswith("_")]


def test_the_manual_shows_every_public_name():
    assert [name for name in public(GameBoy) if not re.search(rf"\bgb\.{name}\b", MANUAL)] == []


def test_compiled_members_have_docstrings():
    assert [name for kind in (Machine, Memory) for name in public(kind) if not getattr(kind, name).__doc__] == []
    assert Machine.tick.__doc__.startswith("Run `count` frames")
    assert Memory.__doc__.startswith("The address space")


def test_compiled_methods_have_signatures(walker_rom):
    assert str(inspect.signature(GameBoy(walker_rom).tick)) == "(count=1, render=True, sound=True)"
    assert "sample_rate=48000" in str(inspect.signature(Machine))

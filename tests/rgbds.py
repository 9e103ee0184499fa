"""Assembles the tests' own programs with RGBDS."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HEADER = """
SECTION "Header", ROM0[$100]
    nop
    jp Main
    ds $150 - @, 0
SECTION "Main", ROM0[$150]
"""


def leave_out(reason):
    """Skip a test for want of the right RGBDS, or fail it where GBCORE_REQUIRE_RGBDS is set, as in CI."""
    (pytest.fail if os.environ.get("GBCORE_REQUIRE_RGBDS") else pytest.skip)(reason)


def require_rgbds():
    if not shutil.which("rgbasm"):
        leave_out("needs RGBDS")


def assemble(source, folder, name="test", *, cgb=False, mapper=0, ram=0, title="TEST", fix=True, link=(), include=()):
    """Build `folder/name.gb` and its .sym, and return the ROM's path.

    A source with no section at $100 gets a header that jumps to its label `Main`, and starts in a section at $150.
    `mapper` and `ram` are as for rgbfix -m and -r. With `fix=False` the ROM is left as rgblink wrote it.
    """
    require_rgbds()
    rom = Path(folder, name + ".gb")
    rom.parent.mkdir(parents=True, exist_ok=True)
    asm, obj = rom.with_suffix(".asm"), rom.with_suffix(".o")
    has_header = re.search(r"ROM0\s*\[\s*\$0?100\s*\]", source, re.IGNORECASE)
    asm.write_text(("" if has_header else HEADER) + source + "\n", encoding="utf-8")
    _run("rgbasm", *(f"-I{path}" for path in (folder, *include)), "-o", obj, asm)
    _run("rgblink", *link, "-n", rom.with_suffix(".sym"), "-o", rom, obj)
    if fix:
        _run("rgbfix", "-v", "-p", "0xFF", "-m", mapper, "-r", ram, "-t", title, *(["-c"] if cgb else []), rom)
    return rom


def _run(*command):
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, f"{command[0]} failed:\n{result.stderr}"

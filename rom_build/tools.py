"""Running the RGBDS programs."""

import subprocess
from pathlib import Path

from gbcore.errors import Error
from gbcore.files.text import read_text


class BuildError(Error):
    """A source of the game that cannot be built."""


def run(program: str, *arguments: str | Path, folder: Path | None = None) -> str:
    """Run one RGBDS program in `folder` and return what it printed."""
    try:
        done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise BuildError(f"{program} is not on the PATH: install RGBDS 1.x from https://rgbds.gbdev.io") from None
    if done.returncode:
        raise BuildError(done.stderr.strip() or f"{program} failed with status {done.returncode}")
    return done.stdout


def rgbds_version() -> str:
    """The version of the installed RGBDS, such as "1.0.4"."""
    return run("rgbasm", "--version").split()[-1].removeprefix("v")


def source_lines(path: Path) -> list[tuple[int, str]]:
    """The numbered lines of a text source, stripped, less blank lines and `;` comments."""
    lines = read_text(path, "source", BuildError, 1 << 20).split("\n")
    stripped = (line.partition(";")[0].strip() for line in lines)
    return [(number, line) for number, line in enumerate(stripped, 1) if line]

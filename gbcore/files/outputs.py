"""Keeps every command from replacing one of its inputs, or a file of another kind than the one that it writes."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gbcore.errors import InvalidValueError
from gbcore.files.disk import real_path
from gbcore.files.states.container import MAGIC
from gbcore.files.text import decode_text

PRINT = Path("-")
FRAMES_HEADER = re.compile(r"\s*#\s*gbcore frames (\d{1,9})\b")
"""Begins the snapshots of every frame, whose file is named as a single snapshot's is."""
_START = 4096  # the bytes by which a file's kind is told


class Kind(NamedTuple):
    """A kind of file: one that starts with `signature`, or text that has a line like `line` or a name like `name`."""

    noun: str
    signature: bytes | None = None
    line: str | None = None
    name: str | None = None

    def holds(self, path: Path) -> bool:
        with path.open("rb") as file:
            start = file.read(_START)
        if not start or self.signature:
            return not start or bool(re.match(self.signature or b"", start, re.DOTALL))
        text = decode_text(start)
        named = self.name and real_path(path).name.lower().endswith(self.name) and not FRAMES_HEADER.match(text)
        return "\0" not in text and bool(named or (self.line and re.search(self.line, text, re.MULTILINE)))


SNAPSHOT = Kind("a snapshot", line=r"\A\s*#\s*gbcore snapshot \d", name=".wram")
PICTURE = Kind("a PNG picture", b"\x89PNG")
STATE = Kind("a state of gbcore's", re.escape(MAGIC))
SOUND = Kind("a WAV file", b"RIFF....WAVE")
VIDEO = Kind("an MP4 video", b"....ftyp")
LCOV = Kind("an lcov file", line=r"\A(TN|SF):")
TRACE = Kind("a trace log", line=r"\A(# gbcore trace|A:[0-9A-Fa-f]{2} F:)")
LAYOUT = Kind("a layout file", line=r"^\[(variables|structs|enums)\b", name=".layout.toml")
INCLUDE = Kind("an include file", line=r"\A; Generated from a layout file", name=".inc")


def check_outputs(outputs: Iterable[tuple[Path | None, Kind]], inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that would destroy something or could not be written."""
    kept, written = [path for path in inputs if path and path.exists()], set()
    for output, kind in outputs:
        if output is None:
            continue
        if output == PRINT:
            raise InvalidValueError("Only a snapshot can be printed with -; name a file to write.")
        if output.is_dir():
            raise InvalidValueError(f"{output} is a folder; name a file to write.")
        if output.exists() and not output.is_file():
            continue  # a pipe or a device
        if output.exists() and any(map(output.samefile, kept)):
            raise InvalidValueError(f"{output} is an input, and would be overwritten; name another file to write.")
        if output.exists() and not kind.holds(output):
            raise InvalidValueError(f"{output} is not {kind.noun}, and would be overwritten; name another file.")
        if (place := os.path.normcase(real_path(output))) in written:
            raise InvalidValueError(f"{output} is named for two outputs; give each a file of its own.")
        written.add(place)
        check_folder(real_path(output).parent, output)


def check_folder(folder: Path, output: Path) -> None:
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InvalidValueError(f"{output} cannot be written, for {folder} is not a writable folder; name another.")

"""Says why a snapshot did not match, and saves what is needed to look into it."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from gbcore.debug.hangs import find_lock_up
from gbcore.debug.places import at_line
from gbcore.editor.launch import save_launch
from gbcore.errors import REFUSALS
from gbcore.files.disk import write_atomic
from gbcore.gameboy import GameBoy
from gbcore.structs.diff import Change
from gbcore.structs.values import format_value

_NAMED_IN_SUMMARY = 5
_MOST_WRITERS = 200
_MOST_MESSAGES = 50


@dataclass(frozen=True)
class Mismatch:
    """A comparison that failed. `changes` go from the expected values to the actual ones."""

    headline: str
    machine: GameBoy | None = None
    changes: Sequence[Change] = ()
    moment: tuple[int, int] | None = None
    """The machine's frame count and dots when the snapshot was taken."""
    before: GameBoy | None = None
    """A machine just before things went wrong, to open in place of `machine`."""
    files: Sequence[tuple[str, str, Callable[[], bytes]]] = ()
    """Further files to save: what each is, the end of its name, and what makes it."""

    @staticmethod
    def about(actual: object, headline: str, changes: Sequence[Change] = ()) -> Mismatch:
        """A mismatch with the machine and the moment that `actual` was taken from, if it knows them."""
        return Mismatch(headline, getattr(actual, "machine", None), changes, getattr(actual, "moment", None))

    @contextmanager
    def revisited(self) -> Iterator[None]:
        """Put a machine that has run on since the snapshot back to that moment, for as long as this lasts."""
        if not (self.machine and self.moment):
            yield
            return
        gb, (frame, dots) = self.machine, self.moment
        timeline, now = gb.debug.timeline, (gb.frame_count, gb.dots)
        if moved := timeline.first_frame <= frame and dots < gb.dots and timeline.intervals()[0].dots <= dots:
            timeline.go(frame, dots)
        try:
            yield
        finally:
            if moved:
                timeline.go(*now)

    def summary(self) -> list[str]:
        """The few lines that stand under the failed `assert`."""
        changes = self.changes
        lines = [f"{c.field}: expected {_cells(c)[1]}, actual {_cells(c)[2]}" for c in changes[:_NAMED_IN_SUMMARY]]
        if len(changes) > _NAMED_IN_SUMMARY:
            lines.append(f"... and {len(changes) - _NAMED_IN_SUMMARY} more, listed below")
        return [self.headline, *lines]

    def details(self) -> list[str]:
        """A table of every field that differs, with its last writer."""
        if not self.changes:
            return [self.headline, ""] if self.headline else []
        rows = [("field", "expected", "actual", "last written")]
        rows += [(*_cells(c), self._writer(c) if n < _MOST_WRITERS else "") for n, c in enumerate(self.changes)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [self.headline, *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), ""]

    def _writer(self, change: Change) -> str:
        if not (gb := self.machine) or change.new is None:
            return ""
        if (gb.frame_count, gb.dots) != self.moment or _value(gb, change.field) != change.new:
            return "unknown: the machine has changed since"
        if write := gb.debug.last_write(change.field):
            return f"by {write.where} in frame {write.frame}{at_line(gb, write.bank, write.pc)}"
        first = gb.debug.timeline.first_frame
        return f"not since frame {first}" if first else "never"


def _value(gb: GameBoy, path: str) -> object:
    field = gb.fields.get(path)
    return field.read(gb.memory) if field else None


def _cells(change: Change) -> tuple[str, str, str]:
    expected = "(added)" if change.old is None else format_value(change.old)
    return change.field, expected, "(removed)" if change.new is None else format_value(change.new)


def shown(path: str | os.PathLike[str]) -> str:
    """A path as it is best typed from the current folder."""
    full = Path(path).absolute()
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)


def logged(gb: GameBoy) -> list[str]:
    """The last messages that the program has logged with `ld d,d`."""
    if not (log := list(gb.debug.log)):
        return []
    title = f"The program's last {_MOST_MESSAGES} messages:" if len(log) > _MOST_MESSAGES else "The program's messages:"
    return [title, *(f"  {message}" for message in log[-_MOST_MESSAGES:]), ""]


def save_failure(gb: GameBoy, folder: Path, test: str, mismatch: Mismatch | None) -> list[str]:
    """Save a machine's picture and state under a test's name, and give the lines that say how to open them."""
    name = re.sub(r"[^\w.-]+", "_", test.rpartition("::")[2]).strip("_")[:100]
    stem = f"{name}-{zlib.crc32(test.encode()):08x}"
    picture, state = folder / f"{stem}.png", folder / f"{stem}.state"
    opened = (mismatch and mismatch.before) or gb
    lines = []
    try:
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            write_atomic(folder / ".gitignore", "*\n")
        gb.screen.save(picture)
        opened.save_state(state)
        for title, ending, make in mismatch.files if mismatch else ():
            write_atomic(path := folder / f"{stem}{ending}", make())
            lines.append(f"{title}: {shown(path)}")
        if (rom := gb.rom.path) is None:
            write_atomic(rom := folder / f"{stem}.gb", gb.rom.cartridge.data)
        with nullcontext() if mismatch else _at_first_trouble(gb):
            launch = save_launch(gb, rom, folder / stem, test)
    except REFUSALS as error:
        return [f"The screenshot and the state could not be saved: {error}"]
    command = ["gbcore", "play", shown(rom), "--state", shown(state), "--paused", *_options(gb)]
    line = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    moment = f"the start of frame {opened.frame_count}" if mismatch and mismatch.before else "this moment"
    lines += [f"Screenshot at frame {gb.frame_count}: {shown(picture)}", f"To inspect {moment}: {line}"]
    return [*lines, f"To debug it in an editor: {shown(launch)}"]


@contextmanager
def _at_first_trouble(gb: GameBoy) -> Iterator[None]:
    """Put a machine at the cause of its first fault or of its lock-up, if it has either, for as long as this lasts."""
    debug, now = gb.debug, (gb.frame_count, gb.dots)
    reached = range(debug.timeline.first_frame, gb.frame_count + 1)
    trouble = next((fault for fault in debug.faults if fault.frame in reached), None) or find_lock_up(gb)
    try:
        if trouble:
            debug.seek_cause(trouble)
        yield
    finally:
        if gb.dots != now[1]:
            debug.timeline.go(*now)


def _options(gb: GameBoy) -> list[str]:
    """The options that make `gbcore play` see the ROM as this machine does."""
    options = [] if gb.cgb == gb.rom.cartridge.cgb else ["--model", gb.model]
    layout = gb.fields.layout
    for option, source in (
        ("--symbols", next(iter(gb.symbols.sources), "")),
        ("--layout", layout.text and layout.source),
    ):
        if source and gb.rom.beside(".layout.toml" if option == "--layout" else Path(source).suffix) != Path(source):
            options += [option, shown(source)]
    return options + [word for folder in gb.files.sources or () for word in ("--sources", shown(folder))]

"""Saves what is needed to look into a failed test: its picture, its state and a launch file for an editor."""

import os
import re
import shlex
import subprocess
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from gbcore.debug.hangs import find_lock_up
from gbcore.editor.launch import save_launch
from gbcore.errors import REFUSALS
from gbcore.files.disk import write_atomic
from gbcore.gameboy import GameBoy
from gbcore.testing.failures import Mismatch, shown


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
    symbols, layout = next(iter(gb.symbols.sources), ""), gb.fields.layout
    if symbols and Path(symbols) != gb.rom.beside(Path(symbols).suffix):
        options += ["--symbols", shown(symbols)]
    if layout.text and layout.source and Path(layout.source) != gb.rom.beside(".layout.toml"):
        options += ["--layout", shown(layout.source)]
    return options + [word for folder in gb.files.sources or () for word in ("--sources", shown(folder))]

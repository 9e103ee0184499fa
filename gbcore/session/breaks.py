"""A ROM's breaks, kept between runs in the user's data folder."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from gbcore.debug import Break, Debugger
from gbcore.errors import InvalidValueError
from gbcore.files.disk import MIB, write_atomic
from gbcore.files.folders import spare_folder
from gbcore.files.text import read_text
from gbcore.session.messages import Messages

VERSION = 1


def breaks_path(rom: Path) -> Path:
    """The file is found by the ROM's path, and not by its bytes, so that it outlasts a rebuild."""
    return spare_folder("breaks", os.fsencode(rom.resolve())) / f"{rom.name}.json"


def read_breaks(path: Path) -> list[Break]:
    text = read_text(path, "breaks", InvalidValueError, 4 * MIB)
    try:
        document = json.loads(text)
        if not (newer := document["version"] > VERSION):
            breaks = [Break(**entry | {"anchor": tuple(entry["anchor"])}) for entry in document["breaks"]]
            texts = (part for b in breaks for part in (b.kind, b.where, b.condition, b.hit_condition, b.log, *b.anchor))
            if all(isinstance(part, str) for part in texts):
                return breaks
    except (ValueError, TypeError, KeyError, RecursionError):
        newer = False
    cause = "is from a newer release of gbcore; upgrade" if newer else "is damaged; delete it"
    raise InvalidValueError(f"{path} {cause} to have this ROM's breaks kept.")


class KeptBreaks:
    """Gives a debugger the breaks of the last run. Those that it had already are a script's, and are not kept."""

    def __init__(self, rom: Path, debug: Debugger, messages: Messages) -> None:
        self._path, self._messages = breaks_path(rom), messages
        self._foreign = debug.stored_breaks
        self._saved: list[Break] = []
        self._usable = not self._path.exists() or messages.attempt(lambda: self._restore(debug))

    def _restore(self, debug: Debugger) -> None:
        self._saved = read_breaks(self._path)
        self._foreign = [each for each in self._foreign if each not in self._saved]
        debug.restore_breaks(self._saved)
        if lost := debug.unplaced_breaks:
            self._messages.tell(f"This build has no place for the break at {', '.join(each.where for each in lost)}.")

    def poll(self, debug: Debugger) -> None:
        """Write the breaks if they have changed. A file that could not be read is left as it is."""
        breaks = [each for each in debug.stored_breaks if each not in self._foreign]
        if self._usable and breaks != self._saved:
            self._saved = breaks
            self._messages.attempt(self._write)

    def _write(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(self._path, json.dumps({"version": VERSION, "breaks": list(map(asdict, self._saved))}, indent=1))

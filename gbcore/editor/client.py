"""The editor at the other end: what it is told, and how it counts lines and writes paths."""

import os
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from gbcore.debug import SourceLine
from gbcore.editor.arguments import Arguments
from gbcore.editor.wire import Json, Wire
from gbcore.errors import InvalidValueError

THREAD = 1
"""The id of the only thread."""


class Client:
    """Events wait until `flush`, so that those that a request causes come after its response."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._events: list[Json] = []
        self._spellings: dict[Path, Path] = {}  # the editor's path for each folder that it reaches through a link
        self.introduce(Arguments(None))

    def introduce(self, arguments: Arguments) -> None:
        """Take the arguments of `initialize`."""
        self._line_shift = int(arguments.get("linesStartAt1", True)) - 1
        self.first_column = int(arguments.get("columnsStartAt1", True))
        self._uses_uris = arguments.get("pathFormat", "path") == "uri"
        self._can_refresh = arguments.get("supportsInvalidatedEvent", False)

    def event(self, name: str, **body: object) -> None:
        self._events.append({"type": "event", "event": name, "body": body})

    def say(self, text: str, category: str = "console", source: SourceLine | None = None) -> None:
        """Put a line in the editor's debug console."""
        self.event("output", category=category, output=f"{text}\n", **self.location(source))

    def invalidate(self, *areas: str) -> None:
        """Have the editor ask again for what it shows."""
        if self._can_refresh:
            self.event("invalidated", areas=areas)

    def flush(self) -> None:
        events, self._events = self._events, []
        for event in events:
            self._wire.send(event)

    def our_line(self, line: int) -> int:
        return line - self._line_shift

    def its_line(self, line: int) -> int:
        return line + self._line_shift

    def our_path(self, text: str) -> Path:
        """The file that a path or a `file:` URI names."""
        if text.startswith("file:"):
            parts = urlsplit(text)
            text = url2pathname(parts.path if parts.netloc in ("", "localhost") else f"//{parts.netloc}{parts.path}")
        if "\0" in text or not text:
            raise InvalidValueError(f"{text!r} is not a path.")
        path = Path(os.path.abspath(os.path.expanduser(text)))
        for each in (path, *path.parents):
            if (real := Path(os.path.realpath(each))) != each:
                self._spellings[real] = each
        return path

    def source(self, path: Path) -> Json:
        """A file under the name that the editor knows it by, so that it is not opened twice."""
        known = next((each for each in (path, *path.parents) if each in self._spellings), None)
        path = self._spellings[known] / path.relative_to(known) if known else path
        return {"name": path.name, "path": path.as_uri() if self._uses_uris else str(path)}

    def location(self, line: SourceLine | None) -> Json:
        """The members `source` and `line`, if there is a line."""
        return {"source": self.source(line.path), "line": self.its_line(line.line)} if line else {}

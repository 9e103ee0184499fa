"""The protocol's messages on a pair of streams: a header with a length, and then JSON."""

import _thread
import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException, parse_headers
from io import BufferedIOBase, BufferedReader
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, Self

from gbcore.errors import Error

Json = dict[str, Any]

MAX_BYTES = 16 << 20
_GRACE = 2.0  # seconds for which work may go on after the client has gone


class Wire:
    """Reads on a thread of its own, since Windows cannot wait for a pipe with a time limit."""

    def __init__(self, reader: BufferedReader, writer: BufferedIOBase) -> None:
        self._reader, self._writer = reader, writer
        self._inbox: SimpleQueue[Json | Error | None] = SimpleQueue()
        self._numbers = count(1)
        self._done = False
        self.gone = False
        """Whether the client has gone, and all that it sent has been taken."""
        self.problem: Error | None = None
        """Why the stream could not be read to its end."""

    @classmethod
    def standard(cls) -> Self:
        """Take standard input and output away from the rest of the process, whose prints go to standard error."""
        sys.stdout.flush()
        reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        return cls(reader, writer)

    def start(self) -> None:
        """Begin to read. Once the stream has ended, there is only a short time left in which to `close`."""
        threading.Thread(target=self._read, name="wire", daemon=True).start()

    def receive(self, timeout: float | None) -> Json | Error | None:
        """The next message, or what was wrong with it. None if none comes in time, or the client has gone."""
        if self.gone:
            return None
        try:
            message = self._inbox.get(timeout=timeout)
        except Empty:
            return None
        self.gone = message is None
        return message

    def send(self, message: Json) -> None:
        body = json.dumps({"seq": next(self._numbers), **message}).encode()
        try:
            self._writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self._writer.flush()
        except OSError:
            self.gone = True

    def close(self) -> None:
        self._done = True
        with suppress(OSError):
            self._writer.close()

    def _read(self) -> None:
        try:
            for body in self._bodies():
                self._inbox.put(_decode(body))
        except (HTTPException, ValueError):
            self.problem = Error(f"Each message must begin with a Content-Length header, of at most {MAX_BYTES:,}.")
        except OSError:
            pass
        self._inbox.put(None)
        time.sleep(_GRACE)
        if not self._done:  # a long replay is still being played
            _thread.interrupt_main()

    def _bodies(self) -> Iterator[bytes]:
        while self._reader.peek(1):
            size = int(parse_headers(self._reader).get("Content-Length", ""))
            if not 0 <= size <= MAX_BYTES:
                raise ValueError(size)
            if len(body := self._reader.read(size)) == size:
                yield body


def _decode(body: bytes) -> Json | Error:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError) as error:
        return Error(f"A message from the editor is not JSON: {error}.")
    return message if isinstance(message, dict) else Error("A message from the editor is not a JSON object.")

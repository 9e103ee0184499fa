"""Talks to the adapter as an editor would."""

import json
import os
import queue
import subprocess
import sys
import threading

from gbcore.editor.adapter import Adapter
from gbcore.editor.wire import Wire

PATIENCE = 60


class Refused(Exception):
    """A response with `success` false."""


class Editor:
    """`editor.stackTrace(levels=1)` sends that request, and gives the body of its response."""

    def __init__(self, reader, writer):
        self._reader, self._writer = reader, writer
        self._inbox, self._count = queue.SimpleQueue(), 0
        self.events = []
        """Those that have come, and that no call has taken."""
        threading.Thread(target=self._read, daemon=True).start()

    @classmethod
    def with_thread(cls):
        """With the adapter in this process, which starts sooner."""
        (its_in, our_out), (our_in, its_out) = os.pipe(), os.pipe()
        editor = cls(os.fdopen(our_in, "rb"), os.fdopen(our_out, "wb"))
        adapter = Adapter(Wire(os.fdopen(its_in, "rb"), os.fdopen(its_out, "wb")))
        editor.thread = threading.Thread(target=adapter.run, daemon=True)
        editor.thread.start()
        return editor

    @classmethod
    def with_process(cls, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([sys.executable, "-m", "gbcore", "dap"], **pipes, **options)
        editor = cls(process.stdout, process.stdin)
        editor.process = process
        return editor

    def _read(self):
        with self._reader:
            while header := self._reader.readline():
                well_formed = header.startswith(b"Content-Length: ") and self._reader.readline() == b"\r\n"
                self._inbox.put(json.loads(self._reader.read(int(header[16:]))) if well_formed else {"stray": header})
        self._inbox.put({"stray": "the end of the stream"})

    def take(self):
        message = self._inbox.get(timeout=PATIENCE)
        assert "stray" not in message, message
        if message["type"] == "event":
            self.events.append(message)
        return message

    def write(self, data):
        self._writer.write(data)
        self._writer.flush()

    def send(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def hang_up(self):
        self._writer.close()

    def request(self, command, arguments=None, /, **members):
        self._count += 1
        message = {"seq": self._count, "type": "request", "command": command, "arguments": arguments or members}
        self.send(json.dumps(message, default=str).encode())
        while (response := self.take())["type"] != "response":
            pass
        assert (response["request_seq"], response["command"]) == (self._count, command)
        if not response["success"]:
            assert "gbcore failed" not in response["message"], response["message"]
            raise Refused(response["body"]["error"]["format"])
        return response["body"]

    def __getattr__(self, command):
        return lambda **members: self.request(command, **members)

    def event(self, name):
        """The body of the earliest such event that has not been taken."""
        while not (found := next((each for each in self.events if each["event"] == name), None)):
            self.take()
        self.events.remove(found)
        return found["body"]

    def output(self, category="stdout"):
        bodies = [each["body"] for each in self.events if each["event"] == "output"]
        return [body["output"].removesuffix("\n") for body in bodies if body["category"] == category]

    # What a person does

    def open(self, program, client=None, **options):
        """Launch with no window, stopped on entry."""
        self.initialize(adapterID="gbcore", **client or {})
        self.event("initialized")
        self.launch(program=program, **{"window": False, "stopOnEntry": True, **options})
        self.configurationDone()
        if options.get("stopOnEntry", True):
            assert self.event("stopped")["reason"] == "entry"
        return self

    def go(self, command="continue", **members):
        """Move, and give the stop."""
        self.request(command, threadId=1, **members)
        return self.event("stopped")

    def break_at(self, path, *points):
        asked = [each if isinstance(each, dict) else {"line": each} for each in points]
        return self.setBreakpoints(source={"path": str(path)}, breakpoints=asked)["breakpoints"]

    def break_on_data(self, name, access="write", **options):
        data_id = self.dataBreakpointInfo(name=name)["dataId"]
        return self.setDataBreakpoints(breakpoints=[{"dataId": data_id, "accessType": access, **options}])

    def stack(self):
        return self.stackTrace(threadId=1)["stackFrames"]

    def text(self, depth=0):
        """The line of source that a frame is at."""
        frame = self.stack()[depth]
        with open(frame["source"]["path"], encoding="utf-8") as file:
            return " ".join(file.read().split("\n")[frame["line"] - 1].split())

    def value(self, expression):
        """The number that a result begins with."""
        return int(self.evaluate(expression=expression)["result"].split()[0])

    def scope(self, name, depth=0):
        scopes = self.scopes(frameId=self.stack()[depth]["id"])["scopes"]
        return next(each for each in scopes if each["name"] == name)

    def children(self, parent, **members):
        rows = self.variables(variablesReference=parent["variablesReference"], **members)["variables"]
        return {row["name"]: row for row in rows}

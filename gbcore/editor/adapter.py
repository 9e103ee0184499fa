"""The adapter: takes each request to what answers it, from `initialize` to `disconnect`."""

import time
import traceback
import warnings
from collections.abc import Callable
from functools import partial

from gbcore.editor import memory
from gbcore.editor.arguments import Arguments
from gbcore.editor.breakpoints import Breakpoints
from gbcore.editor.client import THREAD, Client
from gbcore.editor.exceptions import FILTERS, Exceptions
from gbcore.editor.fronts import Front, InWindow, Unseen
from gbcore.editor.inspection import Inspection
from gbcore.editor.launch import Launch
from gbcore.editor.listings import Listings
from gbcore.editor.progress import NotStoppedError, Progress, Step
from gbcore.editor.wire import Json, Wire
from gbcore.errors import REFUSALS, Error, InvalidValueError, LockUpWarning, explain
from gbcore.gameboy import GameBoy

_SUPPORTED = (
    *("ConfigurationDoneRequest", "RestartRequest", "TerminateRequest", "BreakpointLocationsRequest"),
    *("FunctionBreakpoints", "ConditionalBreakpoints", "HitConditionalBreakpoints", "LogPoints"),
    *("DataBreakpoints", "DataBreakpointBytes", "InstructionBreakpoints"),
    *("ExceptionFilterOptions", "ExceptionInfoRequest", "StepBack", "SteppingGranularity"),
    *("DelayedStackTraceLoading", "EvaluateForHovers", "SetVariable", "SetExpression", "ValueFormattingOptions"),
    *("ReadMemoryRequest", "WriteMemoryRequest", "DisassembleRequest"),
)
_STEPS: dict[str, Step] = {"next": "over", "stepIn": "into", "stepOut": "out", "stepBack": "back"}
_SHOWN_IF_REFUSED = {*_STEPS, "reverseContinue", "restart"}  # editors show the others' errors by themselves
_EDITS = {"setVariable", "setExpression", "writeMemory"}
_WAKE = 0.25  # seconds; Windows takes Ctrl+C only between waits

_Handler = Callable[[Arguments], Json | None]


class Adapter:
    """Serves one editor, on one thread, which is also the window's."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._client = client = Client(wire)
        listings = Listings()
        self._inspection = inspection = Inspection(client, listings)
        self._breakpoints = breakpoints = Breakpoints(client, listings, inspection)
        self._exceptions = Exceptions(breakpoints)
        self._progress: Progress | None = None
        self._arguments = Arguments(None)
        self._stop_on_entry = self._configured = self._ending = self._disconnected = False
        on_machine: dict[str, Callable[[GameBoy, Arguments], Json]] = {
            "breakpointLocations": breakpoints.locations,
            "dataBreakpointInfo": breakpoints.data_info,
            "stackTrace": self._stack_trace,
            "scopes": inspection.scopes,
            "variables": inspection.variables,
            "evaluate": inspection.evaluate,
            "setVariable": inspection.set_variable,
            "setExpression": inspection.set_expression,
            "locations": inspection.locations,
            "readMemory": memory.read_memory,
            "writeMemory": memory.write_memory,
            "disassemble": lambda gb, arguments: memory.disassemble(gb, client, arguments),
        }
        self._handlers: dict[str, _Handler] = {
            "initialize": self._initialize,
            "launch": self._launch,
            "configurationDone": self._configuration_done,
            "restart": self._restart,
            "terminate": self._terminate,
            "disconnect": self._disconnect,
            "threads": lambda _: {"threads": [{"id": THREAD, "name": "CPU"}]},
            "source": listings.source,
            "setBreakpoints": breakpoints.set_lines,
            "setFunctionBreakpoints": breakpoints.set_functions,
            "setInstructionBreakpoints": breakpoints.set_instructions,
            "setDataBreakpoints": breakpoints.set_data,
            "setExceptionBreakpoints": self._exceptions.choose,
            "continue": lambda arguments: self._game.resume(arguments),
            "pause": lambda arguments: self._game.pause(arguments),
            "reverseContinue": lambda arguments: self._game.reverse(arguments),
            "exceptionInfo": lambda arguments: self._game.exception_info(arguments),
            **{command: partial(self._step, how) for command, how in _STEPS.items()},
            **{command: partial(self._on_machine, handler) for command, handler in on_machine.items()},
        }

    def run(self) -> None:
        """Serve until the editor disconnects or goes. Raises if what it sent could not be told apart as messages."""
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: self._client.say(f"warning: {message}")
            warnings.simplefilter("ignore", LockUpWarning)
            self._wire.start()
            try:
                while not self._over:
                    if self._progress:
                        self._play(self._progress.front)
                    else:
                        self._answer_next(_WAKE)
            finally:
                self._wire.close()
        if self._wire.problem:
            raise self._wire.problem

    @property
    def _over(self) -> bool:
        return self._disconnected or self._wire.gone

    def _play(self, front: Front) -> None:
        status = 1
        try:
            try:
                front.run(self._serve)
            finally:
                front.close()
            status = 0
        except REFUSALS as error:
            self._client.say(explain(error), "important")
        finally:
            self._progress, self._ending = None, False
            self._client.event("exited", exitCode=status)
            self._client.event("terminated")
            self._client.flush()

    def _serve(self, seconds: float) -> None:
        """Spend the time between two passes of the game on the editor."""
        end = time.perf_counter() + seconds
        self._game.poll()
        self._client.flush()
        was_paused = self._game.front.session.paused
        # A sleep keeps better time than a wait for a request does, so a game that runs has that.
        while self._answer_next(max(0, end - time.perf_counter()) if was_paused else 0):
            if self._over or self._ending or time.perf_counter() > end + _WAKE:
                break
            if was_paused and not self._game.front.session.paused:
                return
        if self._over or self._ending:
            self._game.front.stop()
        elif not was_paused:
            time.sleep(max(0, end - time.perf_counter()))

    def _answer_next(self, timeout: float) -> bool:
        """Returns whether there was a message."""
        if (message := self._wire.receive(timeout)) is None:
            return False
        if isinstance(message, Error):
            self._client.say(str(message), "important")
        elif message.get("type") not in ("response", "event"):
            self._wire.send(self._response(message))
        self._client.flush()
        return True

    def _response(self, request: Json) -> Json:
        command, number = str(request.get("command", "")), request.get("seq")
        response = {"type": "response", "request_seq": number if type(number) is int else 0, "command": command}
        try:
            if command not in self._handlers:
                raise InvalidValueError(f"gbcore does not take the request {command!r}.")
            body = self._handlers[command](Arguments(request.get("arguments")))
        except Exception as error:  # even a fault of ours must not leave the editor waiting
            if not isinstance(error, REFUSALS):
                traceback.print_exc()
            text = explain(error) if isinstance(error, REFUSALS) else f"gbcore failed: {error!r}"
            details = {"id": 1, "format": text, "showUser": command in _SHOWN_IF_REFUSED}
            message = "notStopped" if isinstance(error, NotStoppedError) else text
            return response | {"success": False, "message": message, "body": {"error": details}}
        if self._progress:
            self._progress.front.refresh()
            if command in _EDITS:
                self._progress.note_edits()
        return response | {"success": True, "body": body or {}}

    # Requests

    @property
    def _game(self) -> Progress:
        if not self._progress:
            raise InvalidValueError("No game is running; launch one first.")
        return self._progress

    def _on_machine(self, handler: Callable[[GameBoy, Arguments], Json], arguments: Arguments) -> Json:
        return handler(self._game.gb, arguments)

    def _step(self, how: Step, arguments: Arguments) -> None:
        self._game.step(how, arguments)

    def _stack_trace(self, gb: GameBoy, arguments: Arguments) -> Json:
        self._game.require_stopped()
        return self._inspection.stack_trace(gb, arguments)

    def _initialize(self, arguments: Arguments) -> Json:
        self._client.introduce(arguments)
        self._client.event("initialized")
        return {f"supports{name}": True for name in _SUPPORTED} | {"exceptionBreakpointFilters": FILTERS}

    def _launch(self, arguments: Arguments) -> None:
        if self._progress:
            raise InvalidValueError("A game is running already; restart it instead.")
        launch = Launch.read(arguments, self._client.our_path)
        front: Front = InWindow() if launch.window else Unseen()
        try:
            self._begin(front, launch, arguments)
        except BaseException:
            front.close()
            raise

    def _restart(self, arguments: Arguments) -> None:
        """Read the files again. If they are refused, the game goes on as it was. The window stays as it is."""
        front = self._game.front
        arguments = arguments.part("arguments") if "arguments" in arguments else self._arguments
        arguments = Arguments(arguments.members | {"window": isinstance(front, InWindow)})
        launch = Launch.read(arguments, self._client.our_path)
        if not front.session.flush():
            raise Error(" ".join(front.session.problems))
        if launch.keeps_battery:  # the new game takes the save over, so from here on the old one cannot go on
            front.session.close()
            self._ending = True
        self._begin(front, launch, arguments)
        self._ending = False

    def _begin(self, front: Front, launch: Launch, arguments: Arguments) -> None:
        front.begin(launch.open(front.messages))
        if self._progress:
            self._progress.tell_continued()
        self._arguments, self._stop_on_entry = arguments, launch.stop_on_entry
        self._progress = Progress(front, self._client, self._inspection, self._breakpoints, self._exceptions)
        if self._configured:
            self._progress.start(self._stop_on_entry)

    def _configuration_done(self, arguments: Arguments) -> None:
        self._configured = True
        if self._progress and not self._progress.started:
            self._progress.start(self._stop_on_entry)

    def _terminate(self, arguments: Arguments) -> None:
        self._ending = self._progress is not None
        if not self._ending:
            self._client.event("terminated")

    def _disconnect(self, arguments: Arguments) -> None:
        self._disconnected = True
        if self._progress:  # an editor may kill the adapter as soon as it has the response
            self._progress.front.session.flush()

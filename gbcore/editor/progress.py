"""Moves the game as the editor asks, and tells the editor of every move, whoever made it."""

from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Literal

from gbcore.debug import Breakpoint, Fault, Message
from gbcore.debug.hangs import find_lock_up
from gbcore.editor.arguments import Arguments
from gbcore.editor.breakpoints import Breakpoints
from gbcore.editor.client import THREAD, Client
from gbcore.editor.exceptions import Exceptions
from gbcore.editor.fronts import Front
from gbcore.editor.inspection import Inspection
from gbcore.editor.wire import Json
from gbcore.errors import Error, InvalidValueError
from gbcore.gameboy import GameBoy

Step = Literal["into", "over", "out", "back"]

_MOST_MESSAGES = 1000  # that are passed on at a time; an editor cannot show more


class NotStoppedError(Error):
    """A request that needs the game to be stopped."""


class Progress:
    """One launched game. It stays paused, and the editor hears of no stop, until `start`."""

    def __init__(
        self, front: Front, client: Client, inspection: Inspection, breakpoints: Breakpoints, exceptions: Exceptions
    ) -> None:
        self.front, self._client = front, client
        self._inspection, self._breakpoints, self._exceptions = inspection, breakpoints, exceptions
        self.started = False
        self._stopped_at: int | None = None  # the time at which the editor takes the game to be stopped
        self._polled_at = -1
        self._shown = b""  # the machine as the editor last saw it
        self._exception: Json | None = None
        self._messages: deque[Message] = deque(maxlen=_MOST_MESSAGES)
        self._dropped = 0
        self._told: list[object] = []
        self._adopt(front.session.gb)

    def _adopt(self, gb: GameBoy) -> None:
        self.gb = gb
        self._messages.extend(gb.debug.log)
        gb.debug.message_callbacks.append(self._hear)
        self._inspection.forget()
        self._breakpoints.move_to(gb)
        self._exceptions.move_to(gb)

    def _hear(self, message: Message) -> None:
        self._dropped += len(self._messages) == _MOST_MESSAGES
        self._messages.append(message)

    # Requests

    def start(self, stopped: bool) -> None:
        self.started = True
        if stopped:
            self._stop("entry")
        else:
            self.front.session.paused = False

    def require_stopped(self) -> None:
        if not self.front.session.paused:
            raise NotStoppedError("The game is running; pause it first.")

    def resume(self, arguments: Arguments) -> Json:
        self.started = True
        self.front.session.resume()
        self._forget_stop()
        return {"allThreadsContinued": True}

    def pause(self, arguments: Arguments) -> None:
        self.started = self.front.session.paused = True
        self._stop("pause")

    def step(self, how: Step, arguments: Arguments) -> None:
        debug, session = self.gb.debug, self.front.session
        by_instruction = {"into": debug.step_into, "over": debug.step_over, "out": debug.step_out}
        step: Callable[[], None] = partial(debug.step_line, "over" if how == "back" else how, back=how == "back")
        if arguments.get("granularity", "statement") == "instruction":
            step = by_instruction.get(how, debug.step_back)
        if how != "back" and self.front.has_player:
            self._move(partial(session.step_code, step, how == "out"))
        else:
            self._move(partial(session.move, step))

    def reverse(self, arguments: Arguments) -> None:
        self._move(partial(self.front.session.move, self.gb.debug.reverse_continue))

    def exception_info(self, arguments: Arguments) -> Json:
        if not self._exception:
            raise InvalidValueError("The game has not stopped at an exception.")
        return self._exception | {"breakMode": "always"}

    def _move(self, move: Callable[[], bool | None]) -> None:
        """A refusal is the request's answer only if the machine is still where it was."""
        self.require_stopped()
        self.started, before = True, self.gb.dots
        try:
            found = move()
        except Error as error:
            if self._stop_at_lock_up():
                return
            if self.gb.dots == before:
                raise
            self._client.say(str(error), "important")
            found = None
        if not self.front.session.paused:
            self._forget_stop()
        elif found is False:
            self._stop("entry", "Paused at the start of the timeline")
        else:
            self._report("step")

    # Events

    def poll(self) -> None:
        """Catch up with the game and its window. Call it after each pass."""
        session = self.front.session
        if session.gb is not self.gb:
            self._client.say(f"Loaded {session.title} again.")
            self._adopt(session.gb)
            self.tell_continued()
        self._breakpoints.poll()
        now, before, self._polled_at = self.gb.dots, self._polled_at, self.gb.dots
        self.started |= not session.paused
        if not session.paused:
            self.tell_continued()
            self._stop_at_lock_up()
        elif self.started and self._stopped_at is None:
            self._report("pause")
        elif self.started and now != self._stopped_at:
            if now == before:  # the user has let go of the timeline
                self.tell_continued()
                self._report("step")
        elif self.started and self._shown != (shown := self.gb.dump(False)):
            self._shown = shown
            self._client.invalidate("stacks", "variables")
        self.pass_on_messages()

    def note_edits(self) -> None:
        """The editor knows of all changes so far."""
        if self._stopped_at == self.gb.dots:
            self._shown = self.gb.dump(False)

    def pass_on_messages(self) -> None:
        client, line_at = self._client, cache(self.gb.source_lines.at) if self._messages else None
        if self._dropped:
            client.say(f"{self._dropped:,} messages came too fast to show.")
        for message in self._messages:
            client.say(message.text, "stdout", line_at and line_at(message.bank, message.pc))
        self._messages.clear()
        self._dropped, shown = 0, self.front.messages.shown
        for news in shown:
            if news not in self._told:
                client.say(news.text, "important" if news.bad else "console")
        self._told = list(shown)

    def tell_continued(self) -> None:
        if self._stopped_at is not None:
            self._forget_stop()
            self._client.event("continued", threadId=THREAD, allThreadsContinued=True)

    def _forget_stop(self) -> None:
        self._stopped_at = self._exception = None
        self._inspection.forget()

    def _stop_at_lock_up(self) -> bool:
        if not (self._exceptions.stops_at_lock_ups and (lock_up := find_lock_up(self.gb))):
            return False
        self.front.session.move(partial(self.gb.debug.seek_cause, lock_up))
        self.front.messages.tell(text := f"The program locked up: {lock_up}", bad=True)
        self._told.append(self.front.messages.shown[-1])
        self._stop("exception", text, {"exceptionId": "lock-up"})
        return True

    def _report(self, otherwise: str) -> None:
        """Say why the machine has stopped."""
        debug = self.gb.debug
        cause, text = debug.stopped_by, debug.stop_reason or ""
        if cause and cause is self.front.session.awaited:
            self._stop("step")
        elif isinstance(cause, Fault):
            self.front.session.move(partial(debug.seek_cause, cause))
            self._stop("exception", cause.message, {"exceptionId": cause.kind})
        elif isinstance(cause, Breakpoint):
            members = self._breakpoints.explain(cause)
            if not cause.places:
                self.pass_on_messages()
                self._client.say(text)
            exception = {"exceptionId": cause.spec.kind} if members["reason"] == "exception" else None
            self._stop(members.pop("reason"), text, exception, members)
        else:
            self._stop("breakpoint" if text else otherwise, text)

    def _stop(self, reason: str, text: str = "", exception: Json | None = None, members: Json | None = None) -> None:
        self.pass_on_messages()
        self._forget_stop()
        self._stopped_at, self._exception = self.gb.dots, exception and exception | {"description": text}
        self.note_edits()
        self.front.refresh()
        said = {"description": text, "text": text} if text else {}
        self._client.event("stopped", reason=reason, threadId=THREAD, allThreadsStopped=True, **said, **members or {})

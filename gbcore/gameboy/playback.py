"""Plays a replay on a machine."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol, cast

from gbcore.core import Machine, Memory
from gbcore.errors import NotReachedError, ReplayError, UnknownNameError
from gbcore.files.battery import apply_battery
from gbcore.files.disk import StrPath
from gbcore.files.replay import Replay
from gbcore.files.rom import Rom
from gbcore.files.states.container import StateSource
from gbcore.gameboy.progress import STRIDE, report

if TYPE_CHECKING:
    from gbcore.structs import FieldTable

_LONGEST_STALL = 3600  # frames in which a game's counter may come no further
LONGEST_STEP = 16  # a counter that leaps further was set, not counted up


class Playable(Protocol):
    """What a replay needs of a `GameBoy`."""

    buttons: int
    frame_count: int

    @property
    def rom(self) -> Rom: ...
    @property
    def model(self) -> str: ...
    @property
    def memory(self) -> Memory: ...
    @property
    def fields(self) -> FieldTable: ...
    def tick(self, count: int = 1, render: bool = True, sound: bool = True) -> bool: ...
    def load_state(self, file: StateSource, *, other_build: bool = False) -> None: ...


def cut_short(what: str, frame: int) -> NotReachedError:
    """The refusal to let a part of a run pass for all of it."""
    return NotReachedError(f"A break or a hook stopped {what} in frame {frame}, before the end; remove it first.")


def ticks(gb: Playable, frames: int) -> Iterator[int]:
    """Run frames with the buttons as they are, yielding `frame_count` after each."""
    for _ in range(frames):
        if not gb.tick():
            raise cut_short("the run", gb.frame_count)
        yield gb.frame_count


class Playback:
    """A replay under way. Making one loads the replay's state or battery save into the machine.

    With `length`, exactly that many frames are played: the replay is cut short, or followed by no buttons.
    """

    def __init__(
        self, gb: Playable, replay: Replay | StrPath, other_build: bool = False, length: int | None = None
    ) -> None:
        self._gb, self._length = gb, length
        self._replay = replay = Replay.of(replay)
        if replay.game and not replay.game.matches(gb.rom):
            raise ReplayError(
                f"{replay.name} was recorded on another game ({replay.game.name or 'with no title'}), not on "
                f"{gb.rom.name}; open that game, or delete the replay's `game` line to play it on any."
            )
        if replay.model not in (None, gb.model):
            raise ReplayError(f"{replay.name} is for model {replay.model}; open the ROM with that model.")
        self._counter = _Counter(gb, replay.counter, replay.name) if replay.counter else None
        if replay.state is not None:
            gb.load_state(replay.state_stream(), other_build=other_build)
        if replay.battery is not None:
            apply_battery(cast(Machine, gb), gb.rom.cartridge, replay.battery)
        self._start = gb.frame_count
        self.length = len(replay) if length is None else length
        self.position = 0
        """The replay's number for the coming frame, as of the last `next_buttons`."""

    def next_buttons(self) -> int | None:
        """The buttons to hold in the coming frame, or None when it is over. Call it once a frame."""
        index = played = self._gb.frame_count - self._start
        if self._length is not None and played >= self._length:
            return None
        if self._counter:
            index = self._counter.read()
        self.position = index
        if not played % STRIDE:
            report(index if self._length is None else played, self.length)
        if 0 <= index < len(self._replay):
            if self._counter and self._length is None:
                self._counter.require_progress()
            return self._replay.buttons[index]
        if self._length is not None:
            return 0
        if self._counter and not self._counter.counted:  # it holds what RAM powered on with
            self._counter.require_progress()
            return 0
        if self._counter and self._replay.buttons:
            self._counter.require_arrival(len(self._replay))
        return None

    def frames(self, render: bool = True, sound: bool = True, *, release: bool = True) -> Iterator[int]:
        """Play on, yielding `frame_count` after each frame. Without `release`, the last frame's buttons stay held."""
        gb = self._gb
        while (buttons := self.next_buttons()) is not None:
            gb.buttons = buttons
            if not gb.tick(1, render, sound):
                raise cut_short(self._replay.name, gb.frame_count)
            yield gb.frame_count
        if release:
            gb.buttons = 0

    def finish(self) -> bool:
        """Play to the end, where the picture and sound are those of the last frame. False if a break cut that short."""
        if finished := self._finish_by_frames() if self._counter else self._finish_by_stretches():
            self._gb.buttons = 0
        return finished

    def _finish_by_frames(self) -> bool:
        """Which frame is the last shows only afterwards, so each is drawn."""
        gb = self._gb
        while (buttons := self.next_buttons()) is not None:
            gb.buttons = buttons
            if not gb.tick():
                return False
        return True

    def _finish_by_stretches(self) -> bool:
        gb, end = self._gb, self.length
        for stop, buttons in self._replay.stretches(end):
            while (played := gb.frame_count - self._start) < stop:
                reached = min(stop, played - played % STRIDE + STRIDE)
                if end - reached < STRIDE:  # the last picture takes more than one frame to draw
                    reached = stop
                if not played % STRIDE:
                    report(played, end)
                gb.buttons = buttons
                if not gb.tick(reached - played, reached == end, reached == end):
                    return False
        return True


class _Counter:
    """A game's own frame counter, read as a number that goes on where the counter wraps."""

    def __init__(self, gb: Playable, path: str, name: str) -> None:
        try:
            self._field = gb.fields[path]
        except UnknownNameError as error:
            raise ReplayError(f"{name} counts by a field that {gb.rom.name} lacks: {error}") from None
        if not self._field.is_leaf:
            raise ReplayError(f"{name} counts by {path}, which is not one number; name a field of one or two bytes.")
        self._gb, self._name = gb, name
        self._index: int | None = None
        self._furthest, self._stalled = -1, 0
        self.counted = False
        """Whether it has been seen to count."""

    def read(self) -> int:
        value: int = self._field.raw(self._gb.memory)
        last = value if self._index is None else self._index
        step = (value - last) % (1 << self._field.width)
        # Before it has counted, a fall to 0 is the game clearing RAM, and no wrap.
        counts = step <= LONGEST_STEP and (self.counted or value >= last)
        self.counted |= counts and step > 0
        self._index = last + step if counts else value
        return self._index

    def require_progress(self) -> None:
        assert self._index is not None
        self._stalled = 0 if self._index > self._furthest else self._stalled + 1
        self._furthest = max(self._furthest, self._index) if self.counted else self._index
        if self._stalled > _LONGEST_STALL:
            raise ReplayError(
                f"{self._name} cannot end, for {self._field.path} has not passed {self._furthest} in a minute; "
                "check that it counts frames, and that the program has not hung."
            )

    def require_arrival(self, end: int) -> None:
        """Refuse to have come past the end in another way than by counting, for the rest was then never played."""
        began_past = self._furthest >= end
        if began_past or self._furthest < end - LONGEST_STEP:
            how = f"is at {self._furthest} already" if began_past else f"leapt from {self._furthest} to {self._index}"
            fix = "play it from an earlier moment" if began_past else "check what else writes to it"
            raise ReplayError(f"{self._name} ends at {end}, but {self._field.path} {how}; {fix}.")

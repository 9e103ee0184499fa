"""A replay as one machine played it, which copies of that machine can go through again."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Protocol

from gbcore.debug.host import Host
from gbcore.errors import LockUpWarning
from gbcore.files.disk import StrPath
from gbcore.files.replay import Replay
from gbcore.gameboy.playback import LONGEST_STEP, Playable, Playback, cut_short

if TYPE_CHECKING:
    from gbcore.debug import Debugger
    from gbcore.structs import Snapshot


class Player(Playable, Host, Protocol):
    """What a take needs of a `GameBoy`."""

    @property
    def debug(self) -> Debugger: ...
    @property
    def lag_frames(self) -> int: ...
    def scratch_copy(self) -> Player: ...
    def snapshot(self, only: Iterable[str] = (), *, ignore: Iterable[str] = ()) -> Snapshot: ...
    def symbol_lookup(self, name: str) -> tuple[int, int]: ...


class Take:
    """Making one loads the replay's state. Its frames are the console's, counted from 0."""

    def __init__(self, gb: Player, replay: Replay | StrPath, other_build: bool = False) -> None:
        self.replay = Replay.of(replay)
        self._gb, self._playback = gb, Playback(gb, self.replay, other_build)
        self._start = gb.scratch_copy()
        self.buttons = bytearray()
        """What was held in each frame so far."""

    def play(self, sound: bool = False) -> Iterator[int]:
        """Play it on the machine, as `gb.play` does. After each frame, yield how far the replay's own count is."""
        gb, playback, note = self._gb, self._playback, self.buttons.append
        near_end = len(self.replay) - LONGEST_STEP - 1
        held, buttons = None, playback.next_buttons()
        while buttons is not None:
            if buttons != held:
                gb.buttons = held = buttons
            shown = playback.position >= near_end
            if not gb.tick(1, shown, shown or sound):
                raise cut_short(self.replay.name, gb.frame_count)
            note(buttons)
            buttons = playback.next_buttons()
            yield playback.position
        gb.buttons = 0

    def machine_before(self, frame: int, *, recorded: bool = False) -> Player:
        """A new machine that is about to run that frame. If `recorded`, its debugger has seen all that came before."""
        gb = self._start.scratch_copy()
        if recorded:
            _ = gb.debug
        self.advance(gb, max(0, frame - 2))
        self.advance(gb, frame, render=True)
        return gb

    def advance(self, gb: Player, frame: int, *, render: bool = False) -> None:
        """Run a machine that `machine_before` gave, until it is about to run that frame."""
        with warnings.catch_warnings(action="ignore", category=LockUpWarning):  # the first machine has told of it
            for buttons, frames in groupby(self.buttons[gb.frame_count - self._start.frame_count : frame]):
                gb.buttons = buttons
                gb.tick(len(list(frames)), render, False)

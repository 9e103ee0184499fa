"""A replay on each machine of a linked pair."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from gbcore.errors import LockUpWarning
from gbcore.files.replay import Replay
from gbcore.gameboy.link_pair import Pair
from gbcore.gameboy.playback import Playable, Playback, cut_short
from gbcore.gameboy.take import Player, Take


class PairPlayback:
    """Making one loads the replays' states and battery saves. The frames of both replays are the pair's."""

    def __init__(self, pair: Pair, replays: Sequence[Replay], other_build: bool) -> None:
        self._pair, self.replays = pair, replays
        second = cast(Playable, _InPairFrames(pair))
        self.playbacks = Playback(pair.first, replays[0], other_build), Playback(second, replays[1], other_build)

    def buttons(self) -> Iterator[tuple[int, int]]:
        """Press each frame's buttons and yield them, for the caller to run that frame. At the end, let go."""
        first, second, _ = self._pair
        while (both := [playback.next_buttons() for playback in self.playbacks]) != [None, None]:
            first.buttons, second.buttons = both[0] or 0, both[1] or 0
            yield first.buttons, second.buttons
        first.buttons = second.buttons = 0

    def frames(self) -> Iterator[tuple[int, int]]:
        """Run each frame and yield its buttons, once the replays have moved on to the next."""
        buttons = self.buttons()
        held = next(buttons, None)
        while held is not None:
            if not self._pair.cable.tick(1, True, False):
                raise cut_short("the replays", self._pair.first.frame_count)
            played, held = held, next(buttons, None)
            yield played


class PairTake(Take):
    """The take of one machine, 0 or 1, whose copies go through it again with a partner. `playback` plays it."""

    def __init__(self, pair: Pair, side: int, playback: PairPlayback) -> None:
        self._side, self._playback, replays = side, playback.playbacks[side], playback.replays
        self.replay = replace(replays[side], buttons=replays[side].buttons.ljust(max(map(len, replays)), b"\0"))
        self._beginning = pair.linked_copy()
        self._held: list[tuple[int, int]] = []
        self._copies: dict[int, Pair] = {}
        self.buttons = bytearray()

    def note(self, held: tuple[int, int]) -> int:
        """The pair has run a frame with these buttons. Returns how far this side's replay is, by its own count."""
        self._held.append(held)
        self.buttons.append(held[self._side])
        return self._playback.position

    def machine_before(self, frame: int, *, recorded: bool = False) -> Player:
        pair = self._beginning.linked_copy()
        gb = pair.second if self._side else pair.first
        self._copies[id(gb)] = pair
        if recorded:
            _ = gb.debug
        self.advance(gb, frame, render=True)
        return gb

    def advance(self, gb: Player, frame: int, *, render: bool = False) -> None:
        first, second, cable = self._copies[id(gb)]
        with warnings.catch_warnings(action="ignore", category=LockUpWarning):  # the first pair has told of it
            for held in self._held[first.frame_count - self._beginning.first.frame_count : frame]:
                first.buttons, second.buttons = held
                cable.tick(1, render, False)


class _InPairFrames:
    """The second machine, with the first's count of frames."""

    def __init__(self, pair: Pair) -> None:
        self._pair = pair

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pair.first if name == "frame_count" else self._pair.second, name)

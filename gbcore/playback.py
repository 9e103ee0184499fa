"""Plays a replay on a machine."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gbcore.errors import ReplayError, StateError
from gbcore.files.battery import apply_battery
from gbcore.files.disk import StrPath
from gbcore.files.replay import Replay

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy


class Playback:
    """A replay under way. Making one loads the replay's state or battery save into the machine."""

    def __init__(self, gb: GameBoy, replay: Replay | StrPath, other_build: bool = False) -> None:
        self._gb = gb
        self._replay = replay = replay if isinstance(replay, Replay) else Replay.load(replay)
        if replay.model not in (None, gb.model):
            raise ReplayError(f"{replay.name} is for model {replay.model}; open the ROM with that model.")
        if replay.state is not None:
            try:
                gb.load_state(replay.state, other_build=other_build)
            except StateError as error:
                raise StateError(f"In {replay.name}, {error}") from None
        if replay.battery is not None:
            apply_battery(gb, gb.rom.cartridge, replay.battery)
        self._start = gb.frame_count

    def next_buttons(self) -> int | None:
        """The buttons to hold in the coming frame, or None when the replay is over."""
        index = self._gb.frame_count - self._start
        return self._replay.buttons[index] if 0 <= index < len(self._replay) else None

    def frames(self, render: bool = True, sound: bool = True) -> Iterator[int]:
        """Play on, yielding `frame_count` after each frame. The last frame's buttons stay held."""
        gb = self._gb
        while (buttons := self.next_buttons()) is not None:
            gb.buttons = buttons
            if not gb.tick(1, render, sound):
                return
            yield gb.frame_count

    def finish(self) -> None:
        """Play to the end, making the picture and sound of the last frame only."""
        for _ in self.frames():
            pass

"""How many frames a pass of the loop runs, and with which buttons."""

from collections.abc import Iterator

from gbcore.ui.devices.input import Debouncer
from gbcore.ui.settings import Settings

REWIND = 2
"""Frames in each pass."""


class Pace:
    def __init__(self, settings: Settings, debouncer: Debouncer) -> None:
        self._settings, self._debouncer = settings, debouncer
        self._slow = False
        self._waited = 0
        self._taps: dict[str, int] = {}  # by player: what was pressed in the passes that ran no frame

    def toggle_slow_motion(self) -> None:
        self._slow = not self._slow

    @property
    def motion(self) -> str:
        """The action that sets the speed, if that is not the Game Boy's own."""
        held = (action for action in self._debouncer.held() if action in ("fast_forward", "rewind"))
        return next(held, "slow_motion" if self._slow else "")

    def frames(self, first: int, *players: str) -> Iterator[list[int]]:
        """Each player's buttons for each frame of this pass. `first` is the number of the coming frame."""
        motion, debouncer = self.motion, self._debouncer
        self._waited += 1
        if motion == "slow_motion" and self._waited < self._settings.slow_motion:
            self._taps = {player: self._taps.get(player, 0) | debouncer.taps(player) for player in players}
            return
        self._waited = 0
        for frame in range(first, first + (self._settings.fast_forward if motion == "fast_forward" else 1)):
            yield [debouncer.buttons(player, frame, self._taps.pop(player, 0)) for player in players]

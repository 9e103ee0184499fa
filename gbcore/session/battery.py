"""The battery save of a game that can be rewound, reset and reloaded."""

from pathlib import Path

from gbcore.errors import BatteryError
from gbcore.files.battery_keeper import BatteryKeeper
from gbcore.gameboy import GameBoy
from gbcore.session.messages import Messages
from gbcore.session.patching import back_up_for_patch


class Battery:
    """Keeps the save of one machine at a time, from `attach` to `detach`. In between it is `attached`."""

    def __init__(self, messages: Messages, folder: Path | None) -> None:
        self._messages, self._folder = messages, folder
        self._kept: tuple[GameBoy, BatteryKeeper] | None = None

    @property
    def attached(self) -> bool:
        return self._kept is not None

    @property
    def problem(self) -> str:
        """Why the save is not up to date in its usual place, if it is not."""
        return self._kept[1].problem if self._kept else ""

    def attach(self, gb: GameBoy) -> None:
        """Load the save into a machine at power-on."""
        self._kept = gb, BatteryKeeper(gb, gb.rom, folder=self._folder)
        back_up_for_patch(self._kept[1], gb.rom)

    def back_up(self, risk: str) -> None:
        """Keep the save as it is now, before a `risk` ("the cheat") that may spoil it."""
        if self._kept:
            self.poll()
            self._kept[1].back_up(risk)

    def move_to(self, gb: GameBoy) -> None:
        """Go on with another machine, at power-on. If the save is refused, nothing changes."""
        if self._kept:
            self.poll()
            self._kept = gb, self._kept[1].hand_over(gb, gb.rom)

    def poll(self, jumped: bool = False) -> None:
        """Follow the cartridge's RAM. Looking at the past leaves the save alone; playing on from there changes it."""
        if self._kept:
            gb, keeper = self._kept
            jumped |= not keeper.following
            keeper.following = gb.frame_count >= gb.debug.timeline.last_frame
            self._report(keeper.poll(jumped))

    def flush(self) -> bool:
        """Write the save now. Returns whether all progress is on a disk."""
        self.poll()
        saved = self._kept is None or self._kept[1].flush()
        self.poll()
        return saved

    def detach(self) -> None:
        """Write the save and let go of the machine, or raise `BatteryError` and go on as before."""
        if not self.flush():
            raise BatteryError(self.problem)
        self.close()

    def close(self) -> None:
        """Let go of the machine, and raise `BatteryError` if its progress could not be written."""
        self.poll()
        if self._kept:
            keeper, self._kept = self._kept[1], None
            self._report(keeper.close())

    def _report(self, messages: list[str]) -> None:
        for message in messages:
            self._messages.tell(message, bad=True)

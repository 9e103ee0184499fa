"""One game being played: its machine, its battery save, and every way in which the window moves it."""

import os
from collections.abc import Callable
from pathlib import Path

from gbcore.errors import REFUSALS, Error, explain
from gbcore.files.battery import apply_battery, encode_battery
from gbcore.files.battery_keeper import BatteryKeeper
from gbcore.files.disk import spare_folder
from gbcore.files.replay import Replay
from gbcore.files.states import container
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback
from gbcore.recording import replay_of
from gbcore.session.reloading import Reloader
from gbcore.ui.messages import Messages

Preparation = Callable[[GameBoy], object]


class Session:
    """The arguments are those of `gbcore.ui.play`."""

    def __init__(
        self,
        gb: GameBoy,
        messages: Messages,
        *,
        start: Preparation | None = None,
        driver: Callable[[GameBoy], bool] | None = None,
        battery: bool = True,
        title: str | None = None,
    ) -> None:
        self.gb, self._messages, self._start, self._driver = gb, messages, start, driver
        self.name = (gb.rom.beside("") or Path("gbcore")).name
        """What the files made of this game are named after."""
        self.title = title or (gb.rom.path.name if gb.rom.path else gb.rom.cartridge.title)
        self.paused = False
        self.ended = False
        """Whether the driver has finished."""
        self.offering = False
        """Whether the player should be asked to `come_back`."""
        self._moment: Preparation | None = None
        self._pressed = False
        self._playback: Playback | None = None
        self._started: tuple[int, bytes] | None = None  # the frame at which `start` ended, and the save before it
        self._wants_battery = battery
        self._keeper = BatteryKeeper(gb, gb.rom) if battery and gb.dots == 0 else None
        if gb.dots == 0:
            self._power_on(gb)
            self.keep_battery(jumped=True)
        else:
            self._warn_of_no_battery()
        _ = gb.debug  # recording begins here
        self.reloader = Reloader(gb)

    def close(self) -> None:
        """Write the battery save, or raise `BatteryError`."""
        try:
            self._close_keeper()
        finally:
            self.reloader.close()

    # The battery save

    @property
    def unsaved(self) -> bool:
        """Whether the game has a battery save that this run does not write."""
        return self.gb.rom.cartridge.battery and self._keeper is None and self._driver is None

    def keep_battery(self, jumped: bool = False) -> None:
        """Follow the cartridge's RAM. Looking at the past leaves the save alone; playing on from there changes it."""
        if keeper := self._keeper:
            jumped |= not keeper.following
            keeper.following = self.gb.frame_count >= self.gb.debug.timeline.last_frame
            self._report(keeper.poll(jumped))

    def _close_keeper(self) -> None:
        if self._keeper:
            self.keep_battery()
            keeper, self._keeper = self._keeper, None
            self._report(keeper.close())

    def _report(self, messages: list[str]) -> None:
        for message in messages:
            self._messages.tell(message, bad=True)

    def _warn_of_no_battery(self) -> None:
        if self.unsaved and self._wants_battery:
            self._messages.tell("This run leaves the battery save alone. Reset, in the menu, goes back to that save.")

    def _power_on(self, gb: GameBoy) -> None:
        battery = encode_battery(gb, gb.rom.cartridge)
        _ = gb.debug
        if self._start:
            self._start(gb)
        self._started, self._playback = (gb.frame_count, battery), None

    # Time

    def run(self, buttons: int, frames: int = 1) -> None:
        """Run frames with the player's buttons. A break pauses."""
        gb = self.gb
        if buttons:
            self._pressed, self.offering = True, False
        for _ in range(frames):
            if self._playback and (played := self._playback.next_buttons()) is not None:
                gb.buttons = played
            elif self._playback:
                self._playback = None
                self._messages.tell("The replay is over; the buttons are yours.")
                return
            elif not self._driver:
                gb.buttons = buttons
            elif not self._driver(gb):
                self.ended = True
                return
            if not gb.tick():
                self.paused = True
                return

    def step(self, buttons: int) -> None:
        """Pause, or else go one frame on: to the recorded one, if the player has gone back and holds nothing."""
        if not self.paused:
            self.paused = True
        elif not buttons and self.gb.frame_count < self.gb.debug.timeline.last_frame:
            self.seek(self.gb.frame_count + 1)
        else:
            self.run(buttons)

    def seek(self, frame: int) -> None:
        """Pause at a frame of the timeline, or at its nearer end."""
        self.paused = True
        self.rewind(self.gb.frame_count - frame)

    def rewind(self, frames: int) -> None:
        debug, now = self.gb.debug, self.gb.frame_count
        frame = max(debug.timeline.first_frame, min(now - frames, debug.timeline.last_frame))
        if frame != now:
            self.keep_battery()
            debug.seek(frame)

    def reset(self) -> None:
        if self._keeper and not self._keeper.following:  # switch off with the latest progress, not that of the past
            self.gb.debug.seek(self.gb.debug.timeline.last_frame)
        self.keep_battery()
        if self._wants_battery and self._keeper is None:
            self.gb.copy_from(self.gb.blank_machine())
            self._keeper = BatteryKeeper(self.gb, self.gb.rom)
        else:
            self.gb.reset()
        self._power_on(self.gb)
        self.keep_battery(jumped=True)
        self.paused = False

    # States and replays

    def slot_path(self, slot: int) -> Path:
        """Beside the ROM, or in the user's data folder if nothing can be written there."""
        rom, name = self.gb.rom, f"{self.name}.slot{slot}.state"
        if rom.path and os.access(rom.path.parent, os.W_OK):
            return rom.path.with_name(name)
        identity = os.fsencode(rom.path.parent) if rom.path else rom.cartridge.digest
        return spare_folder("states", identity) / name

    def is_other_build(self, path: Path) -> bool:
        data, name = container.read_state(path)
        if not data.startswith(container.MAGIC):
            return False
        saved, cartridge = container.decode_state(data, name), self.gb.rom.cartridge
        return saved.title == cartridge.title and saved.digest != cartridge.digest

    def load_state(self, path: Path, other_build: bool = False) -> None:
        self.keep_battery()
        self.gb.load_state(path, other_build=other_build)
        self._started = self._playback = None
        self.keep_battery(jumped=True)
        self._messages.tell(f"Loaded {path.name}")

    def play_replay(self, path: Path) -> None:
        """Watch a replay, on a machine without the battery save, which would change what it does."""
        gb = self.gb.reopened()
        playback = Playback(gb, path)
        self._messages.attempt(self._close_keeper)
        self._switch(gb, lambda gb: None)
        self._playback = playback
        self._warn_of_no_battery()

    # Reloading

    def follow_files(self) -> None:
        """Reload if the ROM, its symbols or its layout have changed."""
        if self.reloader.has_news():
            try:
                with self._messages.showing_warnings():
                    self.reload()
                self.reloader.problem = ""
            except REFUSALS as error:
                self.reloader.problem = explain(error)

    def reload(self) -> None:
        """Read the files again. A new ROM starts afresh; with the same ROM, the game stays where it is."""
        old, gb = self.gb, self.gb.reopened()
        if gb.rom.cartridge.digest == old.rom.cartridge.digest:
            redo, paused = self._way_back(), self.paused

            def stay(gb: GameBoy) -> None:
                redo(gb)  # which keeps the timeline, if the buttons alone lead here
                if gb.dump(False) != old.dump(False):
                    gb.load_state(old.state_bytes())
                    self._started = None

            self._switch(gb, stay)
            self.paused = paused
            self._messages.tell("Reloaded the symbols and the layout")
        else:
            # After two builds in a row with no play between, the moment to come back to is still the first.
            moment = self._moment if self._moment and not self._pressed else self._way_back()
            started = self._switch(gb, self._power_on)
            self._moment, self._pressed, self.offering = moment, False, started and self._driver is None

    def come_back(self) -> None:
        """Play the buttons from before the reload again, on the new build, and pause there."""
        if self._moment is None:
            raise Error("There is nothing to replay until the ROM changes on disk.")
        arrived = self._switch(self.gb.reopened(), self._moment)
        self._moment, self.offering, self.paused = None, False, arrived
        if arrived:
            self._messages.tell(f"Back at frame {self.gb.frame_count}, paused")

    def _way_back(self) -> Preparation:
        """What brings a machine at power-on, of any build, to the present moment."""
        replay, started, now = replay_of(self.gb, exact=False), self._started, self.gb.frame_count

        def redo(gb: GameBoy) -> None:
            rest = replay
            if started:  # `start` may do more than press buttons, so it is run again
                frame, battery = started
                apply_battery(gb, gb.rom.cartridge, battery)
                self._power_on(gb)
                rest = Replay(replay.buttons[len(replay) - max(0, now - frame) :])
            playback = Playback(gb, rest, other_build=True)
            _ = gb.debug
            playback.finish()

        return redo

    def _switch(self, gb: GameBoy, prepare: Preparation) -> bool:
        """Put `gb`, at power-on, in the machine's place, with its save and breaks. False if `prepare` refused."""
        old = self.gb
        if keeper := self._keeper:
            BatteryKeeper(gb.scratch_copy(), gb.rom, keeper.path)  # refuses a bad save before anything has changed
            written = self._messages.attempt(self._close_keeper)
            self._keeper = BatteryKeeper(gb, gb.rom, keeper.path)
            if not written:
                apply_battery(gb, gb.rom.cartridge, encode_battery(old, old.rom.cartridge))
                self._report(self._keeper.poll())
        self.gb, self._playback, self.paused = gb, None, False
        self._started = None
        prepared = self._messages.attempt(lambda: prepare(gb))
        self.keep_battery(jumped=True)
        gb.debug.copy_breaks(old.debug)
        return prepared

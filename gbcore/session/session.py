"""One game being played: its machine, and every way in which a front end moves it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from gbcore.debug import Breakpoint
from gbcore.errors import Error
from gbcore.files.battery import apply_battery, encode_battery
from gbcore.files.replay import Replay
from gbcore.files.states import container
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback
from gbcore.recording import replay_of
from gbcore.session.battery import Battery
from gbcore.session.breaks import KeptBreaks
from gbcore.session.builds import EarlierBuilds, is_other_build
from gbcore.session.long_steps import step_or_await
from gbcore.session.messages import Messages
from gbcore.session.outbox import Outbox
from gbcore.session.patching import announce_patch
from gbcore.session.retracing import Retrace
from gbcore.session.save_folder import prepare_save_folder
from gbcore.session.saved_state import SavedState
from gbcore.session.undo import Capture, History, together

Preparation = Callable[[GameBoy], object]
"""What is done to a machine at power-on."""
_Result = TypeVar("_Result")


class Session:
    """The arguments are those of `gbcore.ui.play`. Call `poll` on every pass, paused or not, and `close` at the end."""

    def __init__(
        self,
        gb: GameBoy,
        messages: Messages,
        *,
        start: Preparation | None = None,
        driver: Callable[[GameBoy], bool] | None = None,
        battery: bool = True,
        title: str | None = None,
        save_folder: Path | None = None,
        earlier_builds: Mapping[str, Path] | None = None,
        keep_breaks: bool = True,
    ) -> None:
        self.gb, self.messages, self._start, self._driver = gb, messages, start, driver
        self.rom = gb.rom
        """The ROM that was opened, which the game's files belong to."""
        self._earlier_builds = EarlierBuilds(earlier_builds or {}, gb.rom)
        self._set_aside: GameBoy | None = None  # the present build's machine, while an earlier one is played
        self.name = (gb.rom.beside("") or Path("gbcore")).name
        """What the files made of this game are named after."""
        self.title = title or (gb.rom.path.name if gb.rom.path else gb.rom.cartridge.title)
        self.folder = prepare_save_folder(gb.rom, messages, save_folder)
        """Where the battery save and the slots are, if not beside the ROM."""
        self.paused = False
        self.ended = False
        """Whether the driver has finished."""
        self.presses = 0
        """How many calls of `run` have had a button held."""
        self.outbox = Outbox(messages)
        self.history = History()
        """The loads, resets and saves over a slot that can be undone."""
        self.playback: Playback | None = None
        """The replay that sets the buttons, until it ends."""
        self._retrace = Retrace()
        self.awaited: Breakpoint | None = None
        """The break that ends the last long step. It is removed at the next pause."""
        self._started: tuple[int, bytes] | None = None  # the frame at which `start` ended, and the save before it
        self._battery, self._wants_battery = Battery(messages, self.folder), battery
        if gb.dots == 0:
            if battery:
                self._battery.attach(gb)
            self.power_on(gb)
            self._battery.poll(jumped=True)
        else:
            self._warn_of_no_battery()
        announce_patch(gb.rom, messages)
        debug = gb.debug  # recording begins here
        self._breaks = KeptBreaks(gb.rom.path, debug, messages) if keep_breaks and gb.rom.path else None

    @property
    def driven(self) -> bool:
        """Whether a driver sets the buttons."""
        return self._driver is not None

    # Saving

    @property
    def ignores_battery(self) -> bool:
        """Whether the game has a battery save that this run does not write."""
        return self.gb.rom.cartridge.battery and not self._battery.attached and not self.driven

    @property
    def problems(self) -> list[str]:
        """What could not be written, for as long as that lasts."""
        return [problem for problem in (self._battery.problem, self.outbox.problem) if problem]

    def poll(self) -> None:
        """Keep the files up to date."""
        if self.awaited and self.paused:
            self.awaited.remove()
        self._battery.poll()
        self.outbox.poll()
        self._keep_breaks()

    def flush(self) -> bool:
        """Write everything now. Returns false if closing would lose something."""
        return all([self._battery.flush(), self.outbox.flush()])

    def close(self) -> None:
        """Write everything, and raise `BatteryError` if the battery save could not be written."""
        self._keep_breaks()
        self.outbox.close()
        self._battery.close()

    def back_up_battery(self, risk: str) -> None:
        """Keep the battery save as it is now, before a `risk` ("the cheat") that may spoil it."""
        self.messages.attempt(lambda: self._battery.back_up(risk))

    def _keep_breaks(self) -> None:
        if self._breaks:
            self._breaks.poll(self.gb.debug)

    def _warn_of_no_battery(self) -> None:
        if self.ignores_battery and self._wants_battery:
            self.messages.tell("This run leaves the battery save alone. Reset, in the menu, goes back to that save.")

    # Time

    def run(self, buttons: int, frames: int = 1) -> None:
        """Run frames with the player's buttons. A break pauses."""
        gb = self.gb
        self.presses += bool(buttons)
        for _ in range(frames):
            if (played := self._recorded_buttons(buttons)) is not None:
                gb.buttons = played
            elif self.playback:
                self.playback = None
                self.messages.tell("The replay is over; the buttons are yours.")
                return
            elif not self._driver:
                gb.buttons = buttons
            elif not self._driver(gb):
                self.ended = True
                return
            if not gb.tick():
                self.paused = True
                return

    def _recorded_buttons(self, held: int = 0) -> int | None:
        return self.playback.next_buttons() if self.playback else self._retrace.buttons(self.gb, held)

    def move(self, action: Callable[[], _Result]) -> _Result:
        """Pause, and make one of the debugger's moves. Frames that it goes through again have their old buttons."""
        gb, self.paused = self.gb, True

        def press() -> None:
            if (played := self._recorded_buttons()) is not None and played != gb.buttons:
                gb.buttons = played

        self._battery.poll()
        self._retrace.note(gb)
        press()
        gb.frame_callbacks.append(press)
        try:
            return action()
        finally:
            gb.frame_callbacks.remove(press)
            self._retrace.note(gb)

    def step_code(self, step: Callable[[], object], out: bool = False) -> None:
        """`move` a step on. If a routine does not return by itself, the game plays until it does."""
        if self.awaited:
            self.awaited.remove()
        self.awaited = self.move(lambda: step_or_await(self.gb, step, out))
        self.paused = self.awaited is None

    def resume(self) -> None:
        """Run on. From the past, the recorded buttons are pressed again until the player presses one."""
        self._retrace.note(self.gb)
        self.paused = False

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
            self._retrace.forget()
            self._battery.poll()
            debug.seek(frame)

    def reset(self) -> None:
        """Switch off and on, with the battery save."""
        with self.history.step("the reset", self._moment):
            self._reset()

    def change_model(self, model: str, *also: Capture) -> None:
        """Start again on another model. `also` is what an undo is to put back besides."""
        with self.history.step("the change of model", together(self._moment, *also)):
            self.replace_machine(self._present.reopened(model))
            self._reset()

    def _moment(self) -> Callable[[], None]:
        """What comes back to now, on the same model, and with or without the battery save as now."""
        state, model = SavedState("the earlier moment", self.gb.state_bytes()), self._present.model
        saving, paused = self._battery.attached, self.paused

        def come_back() -> None:
            if self.is_other_build(state):
                raise Error("The ROM has been rebuilt since then, so that moment is gone.")
            if model != self._present.model:
                self.replace_machine(self._present.reopened(model))
            if saving and not self._battery.attached:
                self._reset()
            self._load_state(state, apart=self._battery.attached and not saving)
            self.paused = paused

        return come_back

    def _reset(self) -> None:
        if self._set_aside:
            self.replace_machine(self.reopen())
        gb, battery = self.gb, self._battery
        if battery.attached and gb.frame_count < gb.debug.timeline.last_frame:
            gb.debug.seek(gb.debug.timeline.last_frame)  # switch off with the latest progress, not that of the past
        battery.poll()
        if self._wants_battery and not battery.attached:
            gb.copy_from(gb.blank_machine())
            battery.attach(gb)
        else:
            gb.reset()
        self.power_on(gb)
        battery.poll(jumped=True)
        self.paused = False

    def power_on(self, gb: GameBoy) -> None:
        """Begin recording, and run `start`."""
        battery = encode_battery(gb, gb.rom.cartridge)
        _ = gb.debug
        if self._start:
            self._start(gb)
        self._started, self.playback = (gb.frame_count, battery), None
        self._retrace.forget()

    # States and replays

    def is_other_build(self, state: SavedState) -> bool:
        """Whether a state is of this game, as it was built at another time, and that build is not at hand."""
        return is_other_build(state, self._present) and not self._earlier_builds.version_of(state, self._present)

    def load_state(self, state: SavedState, other_build: bool = False) -> None:
        """Load a state. Progress in the battery save that it displaces is kept in a backup."""
        with self.history.step(f"the load of {Path(state.name).name}", self._moment):
            self._load_state(state, other_build)

    def _load_state(self, state: SavedState, other_build: bool = False, apart: bool = False) -> None:
        if apart or self._set_aside or self._earlier_builds.version_of(state, self._present):
            self._open_apart(state, lambda gb: gb.load_state(state.stream(), other_build=other_build))
            return
        self._battery.poll()
        self.restore(state.stream(), other_build)
        self._battery.poll(jumped=True)

    def restore(self, state: container.StateSource, other_build: bool = False) -> None:
        """Load a state as part of a `Preparation`."""
        self.gb.load_state(state, other_build=other_build)
        self._started = self.playback = None
        self._retrace.forget()

    def play_replay(self, path: Path) -> None:
        """Watch a replay, on a machine without the battery save, which would change what it does."""
        replay = Replay.load(path)
        start = SavedState(path.name, replay.state or b"")
        with self.history.step(f"the opening of {path.name}", self._moment):
            self.playback = self._open_apart(start, lambda gb: Playback(gb, replay))

    def end_replay(self, skip: bool = False) -> None:
        """Give the player the buttons: here, or with `skip` at the replay's end. A break on the way pauses."""
        if self.playback and skip and not self.playback.finish():
            self.paused = True
        else:
            self.playback = None

    def follow(self, playback: Playback) -> None:
        """Take the buttons from a replay that has been begun on this machine."""
        self.playback, self._started = playback, None

    def _open_apart(self, state: SavedState, load: Callable[[GameBoy], _Result]) -> _Result:
        """Go to a new machine, of the build that made `state`, unless `load` refuses. It has no battery save."""
        present = self._present
        version = self._earlier_builds.version_of(state, present)
        gb = self._earlier_builds.open(version, state, present) if version else self.reopen()
        result = load(gb)
        self._battery.detach()
        self.replace_machine(gb)
        self._warn_of_no_battery()
        if version:
            self._set_aside = present
            self.messages.tell(f"Opened {Path(state.name).name} on {version}, which made it.", bad=True)
        return result

    # Other machines

    @property
    def _present(self) -> GameBoy:
        return self._set_aside or self.gb

    def reopen(self) -> GameBoy:
        """A machine at power-on, from the game's files as they are now."""
        return self._present.reopened()

    def route_to_now(self) -> Preparation:
        """What brings a machine at power-on, of any build, to the present moment."""
        replay, started, now = replay_of(self.gb, exact=False), self._started, self.gb.frame_count

        def redo(gb: GameBoy) -> None:
            rest = replace(replay, game=None)  # it is the same game, even if its title has changed
            if started:  # `start` may do more than press buttons, so it is run again
                frame, battery = started
                apply_battery(gb, gb.rom.cartridge, battery)
                self.power_on(gb)
                rest = Replay(replay.buttons[len(replay) - max(0, now - frame) :])
            playback = Playback(gb, rest, other_build=True)
            _ = gb.debug
            playback.finish()

        return redo

    def replace_machine(self, gb: GameBoy, prepare: Preparation | None = None) -> bool:
        """Put `gb`, at power-on, in the machine's place, with its save and breaks. False if `prepare` refused."""
        old = self.gb
        self._battery.move_to(gb)
        self.gb, self.paused, self._set_aside = gb, False, None
        self._started = self.playback = None
        self._retrace.forget()
        prepared = prepare is None or self.messages.attempt(lambda: prepare(gb))
        self._battery.poll(jumped=True)
        gb.debug.copy_breaks(old.debug)
        return prepared

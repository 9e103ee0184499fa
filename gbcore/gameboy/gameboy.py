"""`GameBoy`, the Python face of the core."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar

from gbcore import observers
from gbcore.core import Machine, Mapper, _core
from gbcore.errors import InvalidValueError, LockUpWarning
from gbcore.files import battery
from gbcore.files.disk import StrPath
from gbcore.files.rom import Rom, RomSource, load_rom
from gbcore.files.states import container
from gbcore.files.symbols.table import Symbols
from gbcore.gameboy import copies, saving
from gbcore.gameboy.options import choose_shades
from gbcore.gameboy.program_files import ProgramFiles
from gbcore.gameboy.setup import Setup

if TYPE_CHECKING:
    from gbcore.debug import Debugger
    from gbcore.debug.running import CallResult
    from gbcore.files.camera_picture import PictureSource
    from gbcore.files.replay import Replay
    from gbcore.gameboy.cheats import Cheats
    from gbcore.gameboy.snapshots import Snapshots
    from gbcore.gameboy.timing import Timing
    from gbcore.output import Clip, Screen, Sound
    from gbcore.output.video import Video
    from gbcore.program.lines.table import SourceLines
    from gbcore.structs import FieldTable, Snapshot
    from gbcore.structs.taking import Taker

_Kind = TypeVar("_Kind", bound="GameBoy")


class GameBoy(Machine):
    """A Game Boy or Game Boy Color with a cartridge in it. It has no window, and writes no file unless asked.

    - `rom`: a path or bytes, plain or packed as .zip or .gz.
    - `model`: "dmg", "cgb" or "sgb". By default, what the boot ROM or else the ROM's header asks for.
    - `symbols`, `layout`: paths. By default `game.sym` and `game.layout.toml` beside `game.gb`, if they are there.
    - `boot_rom`: a path or bytes to run first. By default it starts at $0100, as the real boot ROM leaves it.
    - `palette`: a DMG's colours: a name in `PALETTES`, or four 0xRRGGBB numbers, lightest first.
    - `color_correction`: show a CGB's picture in the paler colours of its LCD.
    - `random_ram`: a seed. RAM then powers on with random bytes, as on hardware.
    - `sources`: the folders that hold the program's source. By default the ROM's folder, and the project around it.
    - `patch`: an IPS or BPS file to apply. The ROM's file is not changed.
    """

    _known_save = b""  # the battery save that this machine has played on from

    def __init__(
        self,
        rom: RomSource,
        model: str | None = None,
        symbols: StrPath | None = None,
        layout: StrPath | None = None,
        *,
        boot_rom: StrPath | bytes | None = None,
        palette: str | Sequence[int] = "grey",
        color_correction: bool = False,
        random_ram: int | None = None,
        sample_rate: int = 48000,
        sources: StrPath | Iterable[StrPath] | None = None,
        patch: StrPath | None = None,
    ) -> None:
        rom, files = load_rom(rom, patch), ProgramFiles.of(symbols, layout, sources)
        self._start(Setup.read(rom, model, files, boot_rom, palette, color_correction, random_ram, sample_rate))

    def _start(self, setup: Setup) -> None:
        """Power on with files that have just been read."""
        setup.power_on(self)
        self._setup = setup
        if setup.layout:
            _ = self.fields  # a layout that does not fit the symbols is refused at once
        observers.made(self)

    def __repr__(self) -> str:
        return f"<GameBoy {self.model} {self.rom.cartridge.title!r} at frame {self.frame_count}>"

    @property
    def rom(self) -> Rom:
        """The ROM's `path` and its `cartridge`."""
        return self._setup.rom

    @cached_property
    def screen(self) -> Screen:
        """The last picture."""
        from gbcore.output import CorrectedScreen, Screen

        return CorrectedScreen(self) if self._setup.color_correction and self.cgb else Screen(self)

    @cached_property
    def sound(self) -> Sound:
        """The last frame's sound."""
        from gbcore.output import Sound

        return Sound(self)

    def record_video(self, path: StrPath, scale: int = 4) -> Video:
        """Write every frame from now on to an MP4 file, with its sound, until the result is closed."""
        from gbcore.output.video import Video

        return Video(self, self.screen, path, scale)

    def set_palette(self, palette: str | Sequence[int]) -> None:
        """Change a DMG's colours to a name in `PALETTES`, or four 0xRRGGBB numbers, lightest first."""
        self._setup = self._setup._replace(shades=choose_shades(palette))
        self._set_shades(self._setup.shades)

    def blank_machine(self) -> Machine:
        """A bare machine with the same model and cartridge, at power-on, for `copy_from`."""
        return self._setup.blank_machine()

    @property
    def files(self) -> ProgramFiles:
        """The `symbols`, `layout` and `sources` arguments, as absolute paths or None."""
        return self._setup.files

    def reopened(self, model: str | None = None) -> GameBoy:
        """A new machine at power-on with the same arguments, or another `model`, for which the files are read again."""
        gb = GameBoy.__new__(GameBoy)
        gb._start(self._setup.read_again(model))
        return gb

    def reset(self) -> None:
        """Switch off and on. A cartridge with a battery keeps its RAM and clock."""
        machine, cartridge = self.blank_machine(), self.rom.cartridge
        if cartridge.battery:
            battery.put_battery(machine, cartridge, battery.encode_battery(self, cartridge))
        if cartridge.mapper == Mapper.CAMERA:  # what is before the lens stays there
            machine.set_fields({"cartridge.memory": self.get_fields()["cartridge.memory"]})
        self.copy_from(machine)

    # Inputs beside the buttons

    @property
    def other_buttons(self) -> tuple[int, int, int]:
        """As `buttons`, for a Super Game Boy's second, third and fourth controllers. Those left out hold nothing."""
        return _core.get_other_buttons(self)

    @other_buttons.setter
    def other_buttons(self, players: Iterable[int]) -> None:
        if not isinstance(players, Iterable):
            raise InvalidValueError(f"Give the buttons of each further controller, as in [0x10], not {players!r}.")
        _core.set_other_buttons(self, players)

    @property
    def tilt(self) -> tuple[float, float]:
        """How an MBC7 cartridge is tilted, in units of gravity: to the right, and toward the bottom of the screen."""
        return _core.get_tilt(self)

    @tilt.setter
    def tilt(self, tilt: tuple[float, float]) -> None:
        try:
            x, y = map(float, tilt)
        except (TypeError, ValueError, OverflowError):
            raise InvalidValueError(f"A tilt is two numbers, as in (0.5, 0), not {tilt!r}.") from None
        _core.set_tilt(self, x, y)

    def show_camera(self, picture: PictureSource) -> None:
        """Put a picture before a Game Boy Camera's lens: a file, a Pillow image or an array."""
        from gbcore.files.camera_picture import sensor_levels

        _core.set_camera_picture(self, sensor_levels(picture))

    @cached_property
    def cheats(self) -> Cheats:
        """The Game Genie and GameShark codes that are on: `gb.cheats.add("010238CD")`."""
        from gbcore.gameboy.cheats import Cheats

        callbacks = self.frame_callbacks

        def each_frame(action: Callable[[], object], on: bool) -> None:
            callbacks[:] = [action] * on + [other for other in callbacks if other != action]

        return Cheats(self.memory, each_frame)

    # Names and fields

    @property
    def symbols(self) -> Symbols:
        """The labels and constants of the symbol files."""
        return self._setup.symbols

    @cached_property
    def fields(self) -> FieldTable:
        """Where each field is, and its type."""
        from gbcore.structs import field_table

        return field_table(self.symbols, self._setup.layout, cgb=self.cgb)

    @cached_property
    def source_lines(self) -> SourceLines:
        """Which line of source each byte of the program came from."""
        from gbcore.program.lines.table import source_lines

        return source_lines(self.rom, self.symbols, self.files.sources)

    @cached_property
    def structs(self) -> Any:
        """The program's variables, live, typed and writable: `gb.structs.player.hp = 2`."""
        return self.fields.view(self.memory)

    def symbol_lookup(self, name: str) -> tuple[int, int]:
        """The bank and address of a label or a field."""
        if not isinstance(name, str):
            raise InvalidValueError(f"Give the name of a label or a field, not {name!r}.")
        return self.symbols.labels.get(name) or self.fields.lookup(name)

    def snapshot(self, only: str | Iterable[str] = (), *, ignore: str | Iterable[str] = ()) -> Snapshot:
        """The value of every field, or of those that match the patterns `only` and not `ignore`."""
        return self._taker.take(self, only, ignore)

    @cached_property
    def _taker(self) -> Taker:
        noise = None if self._setup.random_ram is None else self.blank_machine().memory
        return self.fields.taker(noise, self.rom.cartridge.data)

    # Debugging

    @cached_property
    def debug(self) -> Debugger:
        """Watchpoints, last writers, rewinding and more. Recording begins with its first use."""
        from gbcore.debug import Debugger

        return Debugger(self)

    def run_until(self, target: Any, frames: int = 600) -> None:
        """Run to a label or an address, or until a predicate holds. Raises if that takes over `frames`."""
        from gbcore.debug.running import run_until

        run_until(self, target, frames)

    def call(self, routine: str | int | tuple[int, int], frames: int = 60, **registers: int | str) -> CallResult:
        """Run one routine with those registers, and give the registers and cycles at its return."""
        from gbcore.debug.running import call

        return call(self, routine, frames=frames, **registers)

    @property
    def lock_up(self) -> str | None:
        """Why and where the CPU has stopped for good, if it has."""
        if self.illegal_opcode is None:
            return None
        return f"illegal opcode ${self.illegal_opcode:02X} at {self.describe(self.register_file.PC)}"

    def describe(self, address: int) -> str:
        """An address in what is mapped, with its nearest label: "$0153 (Main+3)"."""
        bank = self.memory.bank_at(address)
        if self.symbols.nearest(bank, address):
            return f"${address:04X} ({self.symbols.describe(bank, address)})"
        return f"${address:04X}" + (f" in bank {bank}" if bank else "")

    def _on_lock_up(self) -> None:
        name = self.rom.name if self.rom.path else "The ROM"
        warnings.warn(f"{name} ran the {self.lock_up}, which locks the CPU.", LockUpWarning, stacklevel=2)

    # States and battery saves

    def state_bytes(self) -> bytes:
        """What `save_state` writes. `load_state` takes these bytes too."""
        return saving.encode_state(self, self._setup)

    def save_state(self, file: StrPath | IO[bytes], *, bess: bool = False) -> None:
        """Save everything, the picture included, to a path or a binary stream. With `bess`, SameBoy and BGB open it."""
        container.write_state(file, saving.encode_state(self, self._setup, bess))

    def load_state(self, file: container.StateSource, *, other_build: bool = False) -> None:
        """Load a state of ours, of PyBoy's or in BESS; or raise `StateError` and change nothing.

        `other_build` allows an earlier build's.
        """
        saving.load_state(self, self._setup, *container.read_state(file), other_build)
        if self._known_save and not self._known_save.startswith(self.cartridge_ram()):
            self._known_save = b""  # the file may hold newer progress than the state does

    def restore(self, data: bytes) -> None:
        """Load what `dump` gave, or raise `StateError` and change nothing."""
        if observers.active:
            observers.leaving(self)
        Machine.restore(self, data)

    def copy_from(self, other: Machine) -> None:
        """Take the state and output of a machine with the same model and cartridge."""
        if observers.active:
            observers.leaving(self)
        Machine.copy_from(self, other)

    def load_battery(self, path: StrPath | None = None) -> None:
        """Load cartridge RAM and the clock: by default from `game.sav`, or PyBoy's `game.gb.ram`, beside the ROM."""
        path = saving.battery_path(self.rom, path or battery.find_battery(self.rom))
        data = battery.read_battery(path)
        battery.apply_battery(self, self.rom.cartridge, data)
        self._known_save = data

    def save_battery(self, path: StrPath | None = None) -> Path | None:
        """Write cartridge RAM and the clock, by default to `game.sav`.

        A save there that this machine has not played on from is first kept as a backup, whose path is returned.
        """
        data = battery.encode_battery(self, self.rom.cartridge)
        backup = battery.write_battery(saving.battery_path(self.rom, path), data, self._known_save)
        self._known_save = data
        return backup

    # Replays

    def play(self, replay: Replay | StrPath, *, other_build: bool = False) -> bool:
        """Play a replay, from its state if it has one and else from where this machine is, then let go of the pad.

        False if a break cut that short. The methods that give something for each frame raise `NotReachedError` then.
        """
        from gbcore.gameboy.playback import Playback

        return Playback(self, replay, other_build).finish()

    def play_frames(self, replay: Replay | StrPath, *, other_build: bool = False) -> Iterator[int]:
        """As `play`, yielding `frame_count` after each frame."""
        from gbcore.gameboy.playback import Playback

        return Playback(self, replay, other_build).frames()

    def snapshots(
        self,
        replay: Replay | StrPath,
        only: str | Iterable[str] = (),
        *,
        ignore: str | Iterable[str] = (),
        other_build: bool = False,
    ) -> Snapshots:
        """As `play`, giving the `snapshot` after every frame."""
        from gbcore.gameboy.snapshots import Snapshots
        from gbcore.gameboy.take import Take

        take = Take(self, replay, other_build)
        return Snapshots(self, take, only, ignore).record(take.play())

    def sounds(self, replay: Replay | StrPath | int, *, other_build: bool = False) -> Clip:
        """As `play`, giving the sound. A number runs that many frames, as `tick` does."""
        from gbcore.gameboy.playback import Playback, ticks
        from gbcore.output import Clip

        if isinstance(replay, int):
            return Clip.record(self, ticks(self, replay))
        return Clip.record(self, Playback(self, replay, other_build).frames())

    def timing(
        self, replay: Replay | StrPath, *, when: Callable[[], object] | None = None, other_build: bool = False
    ) -> Timing:
        """As `play`, giving its lag and its cycles. Only the frames around which `when()` holds count."""
        from gbcore.gameboy.take import Take
        from gbcore.gameboy.timing import Timing

        return Timing(self, Take(self, replay, other_build), when)

    # Copies. They share the ROM and what describes it; hooks, callbacks and the debugger stay with the original.

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def scratch_copy(self) -> Self:
        """A copy for a tool's own use: without added attributes, and unknown to `observers`."""
        twin: Self = _make(type(self), self._setup)
        twin._pyboy_frames, twin.fast_paths = self._pyboy_frames, self.fast_paths
        twin.copy_from(self)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self.scratch_copy()
        if extras := copies.added_attributes(self):
            vars(twin).update(copy.deepcopy(extras, memo))
        observers.made(twin)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return _make, (type(self), self._setup), self.__getstate__()

    def __getstate__(self) -> tuple[Any, ...]:
        patched = copies.patched_banks(self, self.rom.cartridge.data)
        return self.state_bytes(), patched, self._pyboy_frames, self.fast_paths, copies.added_attributes(self)

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        data, patched, self._pyboy_frames, self.fast_paths, extras = pickled
        self.load_state(data)
        copies.patch_banks(self, patched)
        vars(self).update(extras)
        observers.made(self)


def _make(cls: type[_Kind], setup: Setup) -> _Kind:
    """A machine at power-on, made with no file read."""
    gb = cls.__new__(cls)
    setup.power_on(gb)
    gb._setup = setup
    return gb

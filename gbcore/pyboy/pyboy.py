"""The `PyBoy` class."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NoReturn, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from gbcore.core import Mapper
from gbcore.core._core import QuickPyBoy
from gbcore.errors import Error, InvalidValueError
from gbcore.files.cartridge import MAX_ROM_SIZE
from gbcore.files.disk import StrPath
from gbcore.files.rom import load_boot_rom, load_rom
from gbcore.gameboy import GameBoy
from gbcore.observers import making_for
from gbcore.pyboy.api.gameshark import GameShark
from gbcore.pyboy.api.memory_scanner import MemoryScanner
from gbcore.pyboy.api.rumble import Rumble
from gbcore.pyboy.api.screen import Screen
from gbcore.pyboy.api.sgb import SGB
from gbcore.pyboy.api.sound import Sound
from gbcore.pyboy.api.sprite import Sprite, sprites
from gbcore.pyboy.api.tile import Tile
from gbcore.pyboy.api.tilemap import TileMap
from gbcore.pyboy.boot import Boot
from gbcore.pyboy.colors import CGB_PALETTES, DMG_PALETTES, Colors, Palette
from gbcore.pyboy.logging import get_logger
from gbcore.pyboy.logging import log_level as set_log_level
from gbcore.pyboy.memory import PyBoyMemoryView, PyBoyRegisterFile
from gbcore.pyboy.plugins.base_plugin import PyBoyGameWrapper
from gbcore.pyboy.plugins.finding import wrapper_for
from gbcore.pyboy.runner import Runner
from gbcore.pyboy.saves import Saves
from gbcore.pyboy.symbols import Symbols
from gbcore.pyboy.utils import (
    PyBoyException,
    PyBoyInvalidInputException,
    PyBoyInvalidOperationException,
    WindowEvent,
)
from gbcore.pyboy.window import Window

if TYPE_CHECKING:
    from PIL.Image import Image

    from gbcore.output.printer import Printer
    from gbcore.pyboy.link import LinkBuffer

__all__ = ["DMG_PALETTES", "PyBoy", "PyBoyMemoryView", "PyBoyRegisterFile", "defaults"]

defaults: dict[str, Any] = {
    "color_palette": DMG_PALETTES["Grey"],
    "cgb_color_palette": CGB_PALETTES,
    "scale": 3,
    "window": "SDL2",
    "log_level": "WARNING",
}
WINDOWS = ("SDL2", "OpenGL", "GLFW", "null")
_PLUGIN_OPTIONS = ("debug", "autopause", "rewind", "record_input", "breakpoints", "printer", "printer_output")
_OTHER_OPTIONS = ("randomize", "window_type", "bootrom_file", "sound", "no_renderer", "loadstate")

_logger = get_logger(__name__)
_Context = TypeVar("_Context")


class PyBoy(QuickPyBoy):
    """A Game Boy with the interface of PyBoy 2.8.1. Private names are mangled, since scripts subclass it."""

    __slots__ = (
        "__gamerom",
        "__gameshark",
        "__maps",
        "__printer",
        "__scanner",
        "__sgb_border",
        "__sound",
        "__symbols",
        "__title_status",
        "__wrapper",
        "memory",
        "register_file",
    )

    _frame_loop: Runner
    gameboy: GameBoy
    """The machine under this layer, with its structs, snapshots and debugger. PyBoy has no such member."""
    screen: Screen

    def __init__(
        self,
        gamerom: StrPath | IO[bytes],
        *,
        ram_file: IO[bytes] | None = None,
        rtc_file: IO[bytes] | None = None,
        window: str = defaults["window"],
        scale: int = defaults["scale"],
        symbols: StrPath | None = None,
        bootrom: StrPath | None = None,
        sound_volume: int = 100,
        sound_emulated: bool = True,
        sound_sample_rate: int | None = None,
        cgb: bool | None = None,
        gameshark: str | None = None,
        no_input: bool = False,
        log_level: str = defaults["log_level"],
        color_palette: Palette = defaults["color_palette"],
        cgb_color_palette: Sequence[Palette] = defaults["cgb_color_palette"],
        title_status: bool = False,
        sgb_border: bool = False,
        serial_shared_memory: LinkBuffer | None = None,
        serial_interrupt_based: bool = False,
        **kwargs: Any,
    ) -> None:
        set_log_level(log_level)
        _check_options(kwargs, serial_shared_memory)
        windowed = _opens_window(kwargs.get("window_type", window))
        if not 0 <= sound_volume <= 100:
            raise PyBoyInvalidInputException(f"sound_volume goes from 0 to 100, not {sound_volume}.")
        bootrom = kwargs.get("bootrom_file", bootrom)
        try:
            gb = _make_machine(
                gamerom, symbols, bootrom, cgb, sgb_border, sound_sample_rate or 48000, kwargs.get("randomize", False)
            )
            self.__symbols = Symbols(gb)
            boot = Boot(gb, simulated=bootrom is None)
            saves = Saves(gb, ram_file, rtc_file)
        except PyBoyException:
            raise
        except InvalidValueError as error:
            raise PyBoyInvalidInputException(error) from None
        except Error as error:
            raise PyBoyException(error) from None
        colors = Colors(gb, color_palette, cgb_color_palette)
        runner = Runner(gb, boot, colors, saves, kwargs.get("autopause", False), kwargs.get("rewind", False))
        super().__init__(runner)
        self.memory, self.register_file = PyBoyMemoryView(gb), PyBoyRegisterFile(gb)
        self.__gamerom = os.fspath(gamerom) if isinstance(gamerom, str | os.PathLike) else None
        self.__title_status, self.__sgb_border = title_status, sgb_border
        self.__printer: Printer | None = None
        if kwargs.get("printer"):
            from gbcore.output import printer

            self.__printer = printer.Printer(gb, kwargs.get("printer_output") or os.getcwd())
        self.__sound = Sound(gb, sound_emulated, runner.each_tick)
        self.__maps = TileMap(colors, "BACKGROUND"), TileMap(colors, "WINDOW")
        self.__scanner = MemoryScanner(gb.memory)
        self.__gameshark = GameShark(gb.memory, runner.each_frame)
        self.__wrapper: PyBoyGameWrapper | None = None
        for code in gameshark.split(",") if gameshark else ():
            self.__gameshark.add(code.strip())
        if windowed:
            try:
                runner.window = Window(gb, scale, sound_volume if sound_emulated else 0, no_input)
            except Error:  # as on PyBoy, a script still runs on a machine with no display
                _logger.warning('No window could be opened, so none is shown; window="null" runs at full speed.')
            runner.set_speed(1)
        if serial_shared_memory is not None:
            from gbcore.pyboy.link import SharedLink

            runner.plug_in(SharedLink(gb, serial_shared_memory))

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("memory", "register_file") and hasattr(self, name):  # slots, which read faster than properties
            raise AttributeError(f"{name} cannot be replaced.")
        super().__setattr__(name, value)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __reduce__(self) -> NoReturn:
        raise TypeError("A PyBoy cannot be pickled or copied; use save_state, or copy its `gameboy`.")

    def stop(self, save: bool = True, ram_file: IO[bytes] | None = None, rtc_file: IO[bytes] | None = None) -> None:
        """Write the battery's files, or to the streams, and close the window. If the write fails, call it again."""
        self._frame_loop.stop(save, ram_file, rtc_file)

    def set_emulation_speed(self, target_speed: float) -> None:
        """Make each call of `tick` last a frame's time divided by `target_speed`. 0 is no limit."""
        self._frame_loop.set_speed(target_speed)

    def save_state(self, file_like_object: IO[bytes]) -> int:
        """Write a state, in gbcore's format."""
        self._frame_loop.save_state(file_like_object)
        return 0

    def load_state(self, file_like_object: IO[bytes], *, other_build: bool = False) -> int:
        """Load a state of gbcore's, of PyBoy's or in BESS. One that is refused changes nothing."""
        self._frame_loop.load_state(file_like_object, other_build)
        return 0

    @property
    def paused(self) -> bool:
        return self._frame_loop.paused

    @property
    def events(self) -> list[WindowEvent]:
        """The events that the next frame begins with. A script may add to the list, or clear it."""
        due = self._frame_loop.due
        due[:] = map(WindowEvent, due)
        return due

    @property
    def window_title(self) -> str:
        return "PyBoy [PAUSED]" if self.paused else ""

    @property
    def gamerom(self) -> str | None:
        return self.__gamerom

    @property
    def cartridge_title(self) -> str:
        cartridge = self.gameboy.rom.cartridge
        return cartridge.data[0x134 : 0x142 if cartridge.cgb else 0x143].partition(b"\0")[0].decode("latin-1")

    @property
    def title_status(self) -> bool:
        return self.__title_status

    @property
    def sgb_border(self) -> bool:
        return self.__sgb_border

    @property
    def sound(self) -> Sound:
        return self.__sound

    @property
    def tilemap_background(self) -> TileMap:
        return self.__maps[0]

    @property
    def tilemap_window(self) -> TileMap:
        return self.__maps[1]

    @property
    def memory_scanner(self) -> MemoryScanner:
        return self.__scanner

    @property
    def gameshark(self) -> GameShark:
        return self.__gameshark

    @property
    def rumble(self) -> Rumble:
        return Rumble(self.gameboy, self.gameboy.rom.cartridge.rumble)

    @property
    def sgb(self) -> SGB:
        return SGB(self.gameboy)

    @property
    def game_wrapper(self) -> PyBoyGameWrapper:
        if self.__wrapper is None:
            self.__wrapper = wrapper_for(self)
        return self.__wrapper

    @property
    def rom_symbols(self) -> dict[int, dict[int, list[str]]]:
        """Names by bank and address."""
        return self.__symbols.by_place

    @property
    def rom_symbols_inverse(self) -> dict[str, tuple[int, int]]:
        """Bank and address by name. What is added here is found by `symbol_lookup`."""
        return self.__symbols.by_name

    def symbol_lookup(self, symbol: str) -> tuple[int, int]:
        """The bank and address of a symbol."""
        return self.__symbols.lookup(symbol)

    _lookup_symbol = symbol_lookup

    def __hook_place(self, bank: int | None, addr: int | str) -> tuple[int, int]:
        if bank is None and isinstance(addr, str):
            bank, addr = self.symbol_lookup(addr)
        return self.memory._code_place(bank, addr)

    def hook_register(
        self, bank: int | None, addr: int | str, callback: Callable[[_Context], object], context: _Context
    ) -> int:
        """Call `callback(context)` before each instruction at a bank and address, or at `None` and a symbol."""
        self._frame_loop.add_hook(self.__hook_place(bank, addr), partial(callback, context))
        return 0

    def hook_deregister(self, bank: int | None, addr: int | str) -> int:
        self._frame_loop.remove_hook(self.__hook_place(bank, addr))
        return 0

    def rtc_lock_experimental(self, enable: bool) -> None:
        """Stop the cartridge's clock, and have it read 0 whatever the game sets it to."""
        cartridge = self.gameboy.rom.cartridge
        if not cartridge.clock or cartridge.mapper == Mapper.HUC3:
            raise PyBoyException("This cartridge has no MBC3 clock to lock.")
        self._frame_loop.hold_clock(enable)

    def set_color_palette(self, palette: Palette) -> None:
        """Set the four colours of a DMG."""
        self._frame_loop.colors.set_shades(palette)

    def _cycle_palette(self) -> None:
        self._frame_loop.colors.cycle()

    def get_sprite(self, sprite_index: int) -> Sprite:
        return Sprite(self._frame_loop.colors, sprite_index)

    def get_sprite_by_tile_identifier(self, tile_identifiers: Iterable[int], on_screen: bool = True) -> list[list[int]]:
        """For each identifier, the indices of the sprites that show that tile."""
        found = sprites(self._frame_loop.colors, on_screen)
        return [[sprite.sprite_index for sprite in found if tile in sprite._identifiers] for tile in tile_identifiers]

    def get_tile(self, identifier: int) -> Tile:
        return Tile(self._frame_loop.colors, identifier)

    def printer_image(self) -> Image | None:
        """The last page, with `printer=True`, once there is one."""
        return self.__printer.pages[-1] if self.__printer and self.__printer.pages else None

    def game_area(self) -> NDArray[np.uint32]:
        return self.game_wrapper.game_area()

    def game_area_collision(self) -> Any:
        """Which cells can be walked on, where the game's wrapper knows."""
        return self.game_wrapper.game_area_collision()  # type: ignore[attr-defined]

    def game_area_mapping(self, mapping: list[int] | NDArray[Any] | None, sprite_offset: int = 0) -> None:
        self.game_wrapper.game_area_mapping(mapping, sprite_offset)

    def game_area_dimensions(self, x: int, y: int, width: int, height: int, follow_scrolling: bool = True) -> None:
        self.game_wrapper._set_dimensions(x, y, width, height, follow_scrolling)

    def _cycles(self) -> int:
        """CPU clocks since power-on."""
        return self._frame_loop.boot.cycles()

    def _serial(self) -> str:
        """The text sent over the link port since the last call."""
        return (self._frame_loop.link or self.gameboy).take_serial().decode("latin-1")


def _check_options(options: dict[str, Any], link: object) -> None:
    for name in options:
        if name not in _PLUGIN_OPTIONS + _OTHER_OPTIONS:
            raise KeyError(f"Unknown keyword argument: {name}")
    if link is not None and options.get("printer"):
        raise PyBoyInvalidInputException("A Game Boy has one link port; give printer or serial_shared_memory.")
    if options.get("sound"):
        _logger.error("The argument sound is deprecated; use sound_volume.")
    for name in ("debug", "breakpoints", "record_input"):
        if options.get(name):
            _logger.warning("%s does nothing in a script; `gbcore play` has the debugger and records replays.", name)


def _opens_window(name: str) -> bool:
    if name in ("headless", "dummy"):
        get_logger("pyboy.plugins.window_null").error('The window "%s" is deprecated; use "null".', name)
        return False
    if name not in WINDOWS:
        raise KeyError(f"Unknown window {name!r}; use one of {', '.join(WINDOWS)}.")
    return name != "null"


def _make_machine(
    gamerom: object,
    symbols: StrPath | None,
    bootrom: StrPath | None,
    cgb: bool | None,
    sgb_border: bool,
    sample_rate: int,
    randomize: bool,
) -> GameBoy:
    if gamerom is None:
        raise FileNotFoundError("No ROM was given.")
    if isinstance(gamerom, str | os.PathLike):
        source = gamerom
    elif hasattr(gamerom, "read"):
        source = gamerom.read(MAX_ROM_SIZE + 1)
    else:
        raise PyBoyInvalidInputException(f"A ROM is a path or a binary stream, not {type(gamerom).__name__}.")
    model = None if cgb is None else "cgb" if cgb else "dmg"
    if bootrom is not None and model not in (None, made_for := load_boot_rom(bootrom)[1]):
        raise PyBoyInvalidOperationException(
            f"{bootrom} is a boot ROM for the {made_for.upper()}; leave out cgb={cgb}."
        )
    rom = load_rom(source)
    if sgb_border:
        header, color = rom.cartridge.header, rom.cartridge.cgb if cgb is None else cgb
        if (header[0x146], header[0x14B]) == (0x03, 0x33) and not color and bootrom is None:
            model = "sgb"
        else:
            _logger.warning("There is no border: it needs a Super Game Boy cartridge, cgb=False and no bootrom.")
    seed = int.from_bytes(os.urandom(8)) if randomize else None
    with making_for("pyboy"):
        gb = GameBoy(rom, model, symbols, boot_rom=bootrom, random_ram=seed, sample_rate=sample_rate)
    gb._pyboy_frames = True
    if not randomize and (ram := gb.cartridge_ram()):
        ram[:] = bytes(len(ram))
    return gb

"""What a `GameBoy` is made from: its ROM, model and options, checked once and shared by its copies."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gbcore.core import Machine, Mapper
from gbcore.errors import InvalidValueError
from gbcore.files.cartridge import MODELS, Cartridge
from gbcore.files.disk import StrPath, as_path
from gbcore.files.rom import Rom
from gbcore.files.symbols.table import Symbols, find_symbols, load_symbols
from gbcore.structs import load_layout
from gbcore.structs.model import Layout

SOURCE_SUFFIXES = (".sym", ".noi", ".map", ".cdb", ".layout.toml")
"""The files beside a ROM that describe it."""
PALETTES = {
    "grey": (0xFFFFFF, 0xAAAAAA, 0x555555, 0x000000),
    "green": (0xD7E894, 0x9BB851, 0x4C7A3C, 0x1B3A26),
    "pocket": (0xD2D6BC, 0x9AA083, 0x5B614D, 0x22251C),
    "sepia": (0xF8ECD0, 0xCDA873, 0x85573A, 0x2B1A14),
}
"""Colours for a DMG, lightest first."""


class Sources(NamedTuple):
    """The symbol and layout files that were named, or None where they are looked for beside the ROM."""

    symbols: Path | None
    layout: Path | None

    @staticmethod
    def of(symbols: StrPath | None, layout: StrPath | None) -> "Sources":
        """From the arguments of `GameBoy`."""
        named = (symbols, "a symbol file"), (layout, "a layout file")
        return Sources(*(as_path(path, kind).absolute() if path else None for path, kind in named))

    def find(self, rom: Rom) -> tuple[list[Path], Path | None]:
        """The symbol files and the layout file that a ROM has."""
        symbols = [self.symbols] if self.symbols else find_symbols(rom.path) if rom.path else []
        beside = rom.beside(".layout.toml")
        return symbols, self.layout or (beside if beside and beside.is_file() else None)

    def load(self, rom: Rom) -> tuple[Symbols, Layout | None]:
        """Read the symbols and the layout."""
        symbols, layout = self.find(rom)
        return load_symbols(*symbols), load_layout(layout) if layout else None


class Setup(NamedTuple):
    """The arguments of `GameBoy`, with every file read."""

    rom: Rom
    model: str
    boot_rom: bytes | None
    shades: tuple[int, ...]
    color_correction: bool
    random_ram: int | None
    sample_rate: int
    sources: Sources
    symbols: Symbols
    layout: Layout | None

    def power_on(self, machine: Machine) -> None:
        """Initialise a machine that has only been allocated."""
        cartridge = self.rom.cartridge
        Machine.__init__(
            machine,
            cartridge.data,
            cartridge.mapper,
            cartridge.ram_size,
            cgb=self.model == "cgb",
            clock=cartridge.clock,
            rumble=cartridge.rumble,
            boot_rom=self.boot_rom,
            sample_rate=self.sample_rate,
        )
        if self.shades != PALETTES["grey"]:
            machine.set_shades(self.shades)
        if self.random_ram is not None:
            _scramble(machine, cartridge, self.random_ram)


def choose_model(model: str | None, boot_model: str | None, cartridge: Cartridge) -> str:
    """The model that was asked for, or else the boot ROM's, or else the header's."""
    if model is None:
        return boot_model or ("cgb" if cartridge.cgb else "dmg")
    chosen = str(model).lower()
    if chosen not in MODELS:
        raise InvalidValueError(f"{model!r} is not a model; use 'dmg' or 'cgb'.")
    if boot_model not in (None, chosen):
        raise InvalidValueError(f"The boot ROM is for model {boot_model}, not {chosen}; change one of the two.")
    return chosen


def choose_shades(palette: str | Sequence[int]) -> tuple[int, ...]:
    """The four colours of a palette."""
    colors = PALETTES.get(palette) if isinstance(palette, str) else palette
    shades = tuple(colors) if isinstance(colors, Iterable) else ()
    if len(shades) != 4 or not all(hasattr(color, "__index__") and 0 <= color <= 0xFFFFFF for color in shades):
        raise InvalidValueError(f"{palette!r} is not a palette; use {', '.join(PALETTES)} or four 0xRRGGBB numbers.")
    return shades


def choose_seed(random_ram: int | None) -> int | None:
    """The seed of random RAM, if there is to be any. False is not taken for the seed 0."""
    return None if random_ram is False else random_ram


def _scramble(machine: Machine, cartridge: Cartridge, seed: int) -> None:
    """Fill the RAM that no boot ROM clears."""
    import hashlib

    def noise(place: str, size: int) -> bytes:
        return hashlib.shake_128(f"{seed} {place}".encode()).digest(size)  # the same on every Python

    fields = machine.get_fields()
    places = ("wram", "hram") if machine.cgb else ("wram", "hram", "oam")
    machine.set_fields({place: noise(place, len(fields[place])) for place in places})
    if cartridge.ram_size:
        ram = noise("cartridge", cartridge.ram_size)
        machine.cartridge_ram()[:] = bytes(byte | 0xF0 for byte in ram) if cartridge.mapper == Mapper.MBC2 else ram

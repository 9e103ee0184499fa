"""What a `GameBoy` is made from, read and checked once and shared by its copies."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from gbcore.core import Machine, Mapper
from gbcore.files.cartridge import Cartridge
from gbcore.files.disk import StrPath
from gbcore.files.rom import Rom, RomSource, load_boot_rom, load_rom
from gbcore.files.symbols.table import Symbols
from gbcore.gameboy.options import PALETTES, choose_model, choose_seed, choose_shades
from gbcore.gameboy.program_files import ProgramFiles
from gbcore.hardware import Model

if TYPE_CHECKING:
    from gbcore.structs.layout.model import Layout


class Setup(NamedTuple):
    """The arguments of `GameBoy`, with every file read."""

    rom: Rom
    model: Model
    boot_rom: bytes | None
    shades: tuple[int, ...]
    color_correction: bool
    random_ram: int | None
    sample_rate: int
    files: ProgramFiles
    symbols: Symbols
    layout: "Layout | None"

    @classmethod
    def read(
        cls,
        source: RomSource,
        model: str | None,
        files: ProgramFiles,
        boot_rom: StrPath | bytes | None,
        palette: str | Sequence[int],
        color_correction: bool,
        random_ram: int | None,
        sample_rate: int,
    ) -> Self:
        """Read the ROM and all that goes with it, and check the options."""
        rom = load_rom(source)
        boot, boot_model = (None, None) if boot_rom is None else load_boot_rom(boot_rom)
        model = choose_model(model, boot_model, rom.cartridge)
        options = model, boot, choose_shades(palette), color_correction, choose_seed(random_ram), sample_rate
        return cls(rom, *options, files, *files.load(rom))

    def read_again(self, model: str | None = None) -> Self:
        """The same arguments, or another model, with the files as they are now."""
        rom = load_rom(self.rom.path, self.rom.patch) if self.rom.path else self.rom
        model = choose_model(model or self.model, self.model if self.boot_rom else None, rom.cartridge)
        symbols, layout = self.files.load(rom)
        return self._replace(rom=rom, model=model, symbols=symbols, layout=layout)

    def blank_machine(self) -> Machine:
        """A bare machine at power-on."""
        machine = Machine.__new__(Machine)
        self.power_on(machine)
        return machine

    def power_on(self, machine: Machine) -> None:
        """Initialise a machine that has only been allocated."""
        cartridge = self.rom.cartridge
        Machine.__init__(
            machine,
            cartridge.data,
            cartridge.mapper,
            cartridge.ram_size,
            model=self.model,
            clock=cartridge.clock,
            rumble=cartridge.rumble,
            boot_rom=self.boot_rom,
            sample_rate=self.sample_rate,
        )
        if self.shades != PALETTES["grey"]:
            machine._set_shades(self.shades)
        if self.random_ram is not None:
            _scramble(machine, cartridge, self.random_ram)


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

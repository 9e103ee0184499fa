"""A machine's states and battery saves, to and from their files."""

from gbcore.core import Machine
from gbcore.errors import BatteryError, InvalidValueError
from gbcore.files.disk import StrPath
from gbcore.files.rom import Rom
from gbcore.files.states import container
from gbcore.gameboy.setup import Setup


def encode_state(machine: Machine, setup: Setup, bess: bool = False) -> bytes:
    """A state file of ours, which with `bess` other emulators open too."""
    data = container.encode_state(machine, setup.rom.cartridge)
    if bess:
        from gbcore.files.states.foreign import with_bess

        return with_bess(data, machine, setup.rom.cartridge)
    return data


def load_state(machine: Machine, setup: Setup, data: bytes, name: str, other_build: bool) -> None:
    """Load the bytes of a state file, ours or another emulator's."""
    cartridge = setup.rom.cartridge
    if not data.startswith(container.MAGIC):
        from gbcore.files.states.foreign import convert_state, is_foreign

        if is_foreign(data):
            options = setup.model, setup.boot_rom, setup.random_ram, setup.sample_rate
            machine.restore(convert_state(data, name, cartridge, setup.blank_machine, options, other_build))
            return
    container.decode_state(data, name).load_into(machine, cartridge, other_build)


def battery_path(rom: Rom, path: StrPath | None) -> StrPath:
    """The battery save that was named, or else the one beside the ROM."""
    if not (rom.cartridge.ram_size or rom.cartridge.clock):
        raise BatteryError(f"There is no cartridge RAM or clock in {rom.name}, so it has no battery save.")
    if not (path := path or rom.beside(".sav")):
        raise InvalidValueError("A ROM given as bytes has no save beside it; give the battery save's path.")
    return path

"""Which build of a game a state was made with."""

from collections.abc import Mapping
from pathlib import Path

from gbcore.files.rom import Rom, load_rom
from gbcore.files.states.container import MAGIC, decode_state
from gbcore.gameboy import GameBoy
from gbcore.session.saved_state import SavedState


def is_other_build(state: SavedState, gb: GameBoy) -> bool:
    """Whether a state is of a machine's game, as it was built at another time."""
    if not state.data.startswith(MAGIC):
        return False
    saved, cartridge = decode_state(state.data, state.name), gb.rom.cartridge
    return saved.title == cartridge.title and saved.digest != cartridge.digest


class EarlierBuilds:
    """The ROM files of a game's earlier releases, and of a patched game without its patch, by what they are called."""

    def __init__(self, releases: Mapping[str, Path], rom: Rom) -> None:
        self._roms = {f"version {version}": path for version, path in releases.items()}
        if rom.patch and rom.path:
            self._roms["the ROM without its patch"] = rom.path

    def version_of(self, state: SavedState, present: GameBoy) -> str | None:
        """The one that a state was made with, unless the present build can load it."""
        if not (self._roms and state.data.startswith(MAGIC)):
            return None
        if (digest := decode_state(state.data, state.name).digest) == present.rom.cartridge.digest:
            return None
        return next((version for version, rom in self._roms.items() if load_rom(rom).cartridge.digest == digest), None)

    def open(self, version: str, state: SavedState, present: GameBoy) -> GameBoy:
        """A machine at power-on that can load `state`, to take the place of `present`."""
        return GameBoy(self._roms[version], decode_state(state.data, state.name).model, sample_rate=present.sample_rate)

"""States that remember when their held buttons are to be let go."""

import contextlib
from typing import IO

from gbcore.core import BUTTONS
from gbcore.core._core import decode_sections, encode_section
from gbcore.errors import StateError, TruncatedStateError
from gbcore.files.disk import StrPath
from gbcore.files.states import container
from gbcore.gameboy import GameBoy
from gbcore.pyboy.utils import STATE_VERSION

_SECTION = "pyboy.releases"
_NAME_OFFSET = encode_section(_SECTION, 1, {}).index(_SECTION.encode())
_LONGEST_SECTION = 512
_CHECKSUM_SIZE = 4
_SHORTEST_STATE = 0x4000  # any of PyBoy's holds video RAM and work RAM


def save_state(gb: GameBoy, target: StrPath | IO[bytes], releases: dict[str, int]) -> None:
    """Write a state, with the frames for which each button of `releases` stays held."""
    section = encode_section(_SECTION, 1, releases) if releases else b""
    container.write_state(target, container.encode_state(gb, gb.rom.cartridge, section))


def load_state(gb: GameBoy, source: IO[bytes], other_build: bool) -> dict[str, int]:
    """Load a state of any emulator, and return its releases."""
    data, name = container.read_state(source)
    if 0 < len(data) < _SHORTEST_STATE and data[0] <= STATE_VERSION and not data.endswith(b"BESS"):
        raise TruncatedStateError(f"{name} cannot be loaded, for it is cut short; use a whole state.")
    gb.load_state(container.named_stream(data, name), other_build=other_build)
    return _releases(data)


def _releases(state: bytes) -> dict[str, int]:
    """Their section is the last, and is read alone: decoding them all takes longer than loading the state."""
    if state.startswith(container.MAGIC) and (found := state.rfind(_SECTION.encode(), -_LONGEST_SECTION)) > 0:
        with contextlib.suppress(StateError, KeyError):
            _, stored = decode_sections(state[found - _NAME_OFFSET : -_CHECKSUM_SIZE])[_SECTION]
            return {name: max(0, delay) for name, delay in stored.items() if name in BUTTONS and type(delay) is int}
    return {}

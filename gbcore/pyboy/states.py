"""States that remember when their held buttons are to be let go."""

import io
from typing import IO

from gbcore.core import BUTTONS
from gbcore.core._core import encode_section
from gbcore.files.disk import StrPath
from gbcore.files.states import container
from gbcore.gameboy import GameBoy

_SECTION = "pyboy.releases"
_LONGEST_SECTION = 512


def save_state(gb: GameBoy, target: StrPath | IO[bytes], releases: dict[str, int]) -> None:
    """Write a state, with the frames for which each button of `releases` stays held."""
    section = encode_section(_SECTION, 1, releases) if releases else b""
    container.write_state(target, container.encode_state(gb, gb.rom.cartridge, section))


def load_state(gb: GameBoy, source: IO[bytes], other_build: bool) -> dict[str, int]:
    """Load a state of any emulator, and return its releases."""
    data, name = container.read_state(source)
    stored = {}
    if data.startswith(container.MAGIC) and _SECTION.encode() in data[-_LONGEST_SECTION:]:  # else decoded just once
        stored = container.decode_state(data, name).section(_SECTION)
    stream = io.BytesIO(data)
    stream.name = name
    gb.load_state(stream, other_build=other_build)
    return {button: max(0, delay) for button, delay in stored.items() if button in BUTTONS and isinstance(delay, int)}

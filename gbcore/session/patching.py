"""The patch that lies beside a ROM, which a player gets without asking."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from gbcore.errors import REFUSALS, explain
from gbcore.files.battery import find_battery, read_battery
from gbcore.files.disk import write_atomic
from gbcore.files.patches import PATCH_SUFFIXES
from gbcore.files.rom import Rom, find_companions, load_rom
from gbcore.files.states.container import MAGIC, decode_state
from gbcore.session.messages import Messages


def rom_to_play(path: Path, tell: Callable[[str], object], state: bytes | None = None) -> Rom:
    """A ROM with its patch, unless that is refused or `state` was not made with it. The player is then told why."""
    plain, found = load_rom(path), find_companions(path, *PATCH_SUFFIXES)
    patch = next((found[suffix] for suffix in PATCH_SUFFIXES if suffix in found), None)
    if patch is None:
        return plain
    try:
        patched = load_rom(path, patch)
    except REFUSALS as error:
        tell(f"{explain(error)} The game is played without the patch.")
        return plain
    if state is None or (state.startswith(MAGIC) and decode_state(state, "").digest == patched.cartridge.digest):
        return patched
    tell(f"The game is played without {patch.name}, to suit the state or replay; --patch applies it.")
    return plain


def announce_patch(rom: Rom, messages: Messages, saving: bool) -> None:
    """Tell of a ROM's patch. Copy its battery save once, since the patched game may find it foreign and erase it."""
    if not (rom.patch and (copy := rom.beside(".before-patch.sav"))):
        return
    messages.tell(f"Patched with {rom.patch.name}. The ROM's file is not changed.")
    if saving and rom.cartridge.battery and not copy.exists() and (save := find_battery(rom)):
        with contextlib.suppress(OSError):  # where nothing can be written, the old save is safe
            write_atomic(copy, read_battery(save))

"""The patch that lies beside a ROM, which a player gets without asking."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from gbcore.errors import REFUSALS, explain
from gbcore.files.battery_keeper import BatteryKeeper
from gbcore.files.disk import real_path, write_atomic
from gbcore.files.folders import spare_folder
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


def announce_patch(rom: Rom, messages: Messages) -> None:
    if rom.patch:
        messages.tell(f"Patched with {rom.patch.name}. The ROM's file is not changed.")


def back_up_for_patch(keeper: BatteryKeeper, rom: Rom) -> None:
    """Back up a save that was last played with another patch, or none: the game may find it foreign and erase it.

    A note in the user's data folder has the digest of the patched ROM that last had the save.
    """
    if not keeper.path:
        return
    note = spare_folder("patched", os.fsencode(real_path(keeper.path))) / f"{keeper.path.stem}.digest"
    digest = rom.cartridge.digest if rom.patch else b""
    with contextlib.suppress(OSError):  # what cannot be written now is tried again the next time
        if digest != (note.read_bytes() if note.exists() else b""):
            keeper.back_up("the patch" if rom.patch else "the patch was left out")
            note.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(note, digest)

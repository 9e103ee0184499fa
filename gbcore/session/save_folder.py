"""Where a game's progress is kept, if not beside its ROM."""

from pathlib import Path

from gbcore.files.folders import carry_over, installed_game_folder
from gbcore.files.rom import Rom, companion
from gbcore.session.messages import Messages


def prepare_save_folder(rom: Rom, messages: Messages, chosen: Path | None = None) -> Path | None:
    """The `chosen` folder, or else that of a game that pip has installed. What lies beside the ROM is copied there."""
    path = rom.path
    folder = chosen or (path and installed_game_folder(path))
    if folder and path:
        messages.attempt(lambda: carry_over(companion(path, "").name, path.parent, folder))
    return folder

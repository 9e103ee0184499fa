"""A fast, exact Game Boy emulator for playing, inspecting and testing games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gbcore.errors import Error, LockUpWarning

if TYPE_CHECKING:
    from gbcore.files.replay import Replay
    from gbcore.gameboy import GameBoy
    from gbcore.gameboy.link import Link
    from gbcore.output.printer import Printer
    from gbcore.parallel.threads import tick_all
    from gbcore.pyboy import PyBoy

__all__ = ["Error", "GameBoy", "Link", "LockUpWarning", "Printer", "PyBoy", "Replay", "tick_all"]

# Imported on first use: pytest loads this package for its plugin in every run, used or not.
_MODULES = {
    "GameBoy": "gbcore.gameboy",
    "Link": "gbcore.gameboy.link",
    "Printer": "gbcore.output.printer",
    "PyBoy": "gbcore.pyboy",
    "Replay": "gbcore.files.replay",
    "tick_all": "gbcore.parallel.threads",
}


def __getattr__(name: str) -> Any:
    if name == "pyboy":
        return import_module("gbcore.pyboy")
    if name not in _MODULES:
        raise AttributeError(f"module 'gbcore' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_MODULES[name]), name)
    return value

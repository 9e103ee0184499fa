"""The window: the game, the panel beside it, and the menus. Only this package imports pygame."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gbcore.errors import Error

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
try:
    from pygame import IS_CE  # noqa: F401
except ImportError as error:  # the two share a folder, so installing or removing one spoils the other
    raise Error(
        "The window needs pygame-ce, which plain pygame may have replaced; "
        "run `pip uninstall pygame pygame-ce`, then `pip install pygame-ce`."
    ) from error

if TYPE_CHECKING:
    from gbcore.ui.app import play, play_linked
    from gbcore.ui.viewer import Viewer

__all__ = ["Viewer", "play", "play_linked"]

_MODULES = {"Viewer": "gbcore.ui.viewer", "play": "gbcore.ui.app", "play_linked": "gbcore.ui.app"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'gbcore.ui' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)

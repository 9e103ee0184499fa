"""How large the window opens, and where."""

from collections.abc import Sequence

from gbcore.ui.drawing.canvas import Point
from gbcore.ui.settings import Settings

_PLAIN_HEIGHT = 1000  # a display gets one step of enlargement for each time that it has this many lines
_GRIP = 100  # how much of the window has to be on a display for it to be dragged


def display_names(displays: Sequence[Point]) -> list[str]:
    return [f"{width}x{height}" for width, height in displays]


def opening_size(settings: Settings, displays: Sequence[Point]) -> Point:
    """The size that it was left at, or on displays that it has not been on, one that suits the first."""
    width, height = settings.width, settings.height
    if settings.displays != display_names(displays) and (width, height) == (Settings.width, Settings.height):
        scale = max(1, displays[0][1] // _PLAIN_HEIGHT)
        width, height = width * scale, height * scale
    widths, heights = zip(*(displays if opening_place(settings, displays) else displays[:1]), strict=True)
    return min(width, max(widths)), min(height, max(heights))


def opening_place(settings: Settings, displays: Sequence[Point]) -> Point | None:
    """Where it was left, unless the displays have changed or that is on none of them.

    pygame gives the displays' sizes and not their places, so the others may lie on any side of the first.
    """
    if settings.displays != display_names(displays):
        return None
    (width, height), *others = displays
    across, down = sum(size[0] for size in others), sum(size[1] for size in others)
    x, y = settings.x, settings.y
    reachable = _GRIP - settings.width - across <= x <= width + across - _GRIP and -down <= y <= height + down - _GRIP
    return (x, y) if reachable else None

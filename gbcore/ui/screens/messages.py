"""Draws what the player is told, over whichever screen is shown."""

import math
from functools import partial

from pygame import Rect

from gbcore.session.messages import Messages
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import PAD, Color
from gbcore.ui.drawing.widgets import note


def draw_messages(canvas: Canvas, area: Rect, messages: Messages, problems: list[str]) -> None:
    """Stack the lasting problems, and then the messages, up from the bottom left of `area`."""
    bottom = area.bottom - PAD

    def add(text: str, color: Color) -> Rect:
        nonlocal bottom
        card = note(canvas, text, color, area.width - 2 * PAD, bottomleft=(area.x + PAD, bottom))
        bottom = card.y - 4
        return card

    for problem in problems:
        add(problem, theme.BAD)
    for message in reversed(messages.shown):
        color = theme.BAD if message.bad else theme.ACCENT
        if message.until == math.inf:
            canvas.region(add(f"{message.text} Click to dismiss.", color), partial(messages.dismiss, message))
        else:
            add(message.text, color)

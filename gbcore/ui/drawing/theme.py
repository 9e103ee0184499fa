"""The window's colours and measures."""

Color = tuple[int, int, int]

BACKDROP: Color = (14, 15, 20)
PANEL: Color = (24, 26, 34)
RAISED: Color = (36, 39, 51)
HOVER: Color = (48, 53, 69)
SELECTED: Color = (40, 62, 100)
HIGHLIGHT: Color = (63, 96, 146)
BORDER: Color = (58, 63, 82)

TEXT: Color = (222, 226, 235)
MUTED: Color = (156, 163, 184)
DIM: Color = (108, 116, 138)

ACCENT: Color = (116, 176, 255)
NUMBER: Color = (140, 220, 214)
LABEL: Color = (203, 166, 255)
CHANGED: Color = (255, 208, 96)
GOOD: Color = (140, 218, 130)
BAD: Color = (255, 120, 120)


CHAR = 7
"""The width of a character, in pixels."""
LINE = 16
"""The height of a line of text."""
BUTTON = 20
"""The height of a button."""
PAD = 8


def mix(first: Color, second: Color, amount: float) -> Color:
    """The colour that lies `amount` of the way from `first` to `second`."""
    red, green, blue = (round(a + (b - a) * amount) for a, b in zip(first, second, strict=True))
    return red, green, blue

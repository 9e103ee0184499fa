"""The window's fixed-width pixel font, whose glyphs are in font.txt."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

import pygame

from gbcore.ui.drawing.theme import CHAR, LINE, Color

_TOP = 3
_INK = bytes.maketrans(b".#", b"\0\1")
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`´ˆ˜¨˚ˇ¸", strict=True))  # noqa: RUF001


@cache
def _glyphs() -> dict[str, bytes]:
    """Each character's cell, column by column, so that a line of text is its cells joined."""
    glyphs = {" ": bytes(CHAR * LINE)}
    for block in files(__package__).joinpath("font.txt").read_text("utf-8").split("\n\n"):
        names, *rows = (line.split() for line in block.splitlines())
        for name, *art in zip(names, *rows, strict=True):
            columns = (("." * _TOP + "".join(column)).ljust(LINE, ".") for column in zip(*art, strict=True))
            glyphs[name] = "".join(columns).encode().translate(_INK)
    return glyphs


@lru_cache(maxsize=1024)
def _other_glyph(character: str) -> bytes:
    """A character that font.txt lacks: a letter with its accent, or else the glyph of pygame's own font."""
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter in _glyphs() and len(marks) == 1 and marks[0] in _ACCENTS:
        lift = _TOP if letter.isupper() and marks[0] != "\u0327" else 0
        accent = _glyphs()[_ACCENTS[marks[0]]][lift:] + bytes(lift)
        return bytes(map(max, _glyphs()["\u0131" if letter == "i" else letter], accent))
    pygame.font.init()
    font = pygame.Font(None, LINE)
    known = character.isprintable() and font.size(character)[0] > 0
    ink = pygame.mask.from_surface(font.render(character if known else "?", False, "white"))
    cell = pygame.Mask((CHAR, LINE))
    cell.draw(ink.scale((min(CHAR, ink.get_size()[0]), ink.get_size()[1])), (0, _TOP + 9 - font.get_ascent()))
    return bytes(cell.get_at((x, y)) for x in range(CHAR) for y in range(LINE))


@lru_cache(maxsize=4096)
def render(text: str, color: Color) -> pygame.Surface:
    """One line of text on a transparent ground, `CHAR` pixels a character and `LINE` high."""
    glyphs = _glyphs()
    columns = b"".join([glyphs.get(character) or _other_glyph(character) for character in text or " "])
    sideways = pygame.image.frombuffer(columns, (LINE, len(columns) // LINE), "P")
    sideways.set_palette([(0, 0, 0), color])
    surface = pygame.transform.flip(pygame.transform.rotate(sideways, 90), False, True)
    surface.set_colorkey(0)
    return surface


def shorten(text: str, width: int) -> str:
    """`text`, cut with an ellipsis if it is wider than `width` pixels."""
    room = width // CHAR
    if len(text) <= room:
        return text
    return text[: room - 1] + "…" if room > 0 else ""

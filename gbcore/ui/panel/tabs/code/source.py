"""The code as its author wrote it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from pygame import Rect

from gbcore.debug import SourceLine
from gbcore.debug.places import here
from gbcore.files.symbols.places import Place
from gbcore.program.lines.table import SourceLines
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, PAD, Color
from gbcore.ui.drawing.widgets import Scroll, below
from gbcore.ui.panel.tab import Host
from gbcore.ui.panel.tabs.code.rows import Cursor, draw_margin

_TITLE = LINE + 4
_WIDEST = 300  # characters of a line that are looked at
_TOKENS = r"""(?P<number>"[^"]*"|[$%][0-9A-Fa-f_]+\b|\b\d\w*)|(?P<label>^\s*[\w.@]+::?|^\.\w+)"""
_ASSEMBLY, _C = (re.compile(rf"{_TOKENS}|(?P<comment>{each})") for each in (";.*", r"//.*|/\*.*?(?:\*/|$)"))
_COLORS = {"number": theme.NUMBER, "label": theme.LABEL, "comment": theme.DIM}


@lru_cache(maxsize=512)
def _spans(text: str, in_c: bool) -> list[tuple[str, Color]]:
    def split() -> Iterator[tuple[str, Color]]:
        start = 0
        for match in (_C if in_c else _ASSEMBLY).finditer(line):
            yield line[start : match.start()], theme.TEXT
            yield match[0], _COLORS[str(match.lastgroup)]
            start = match.end()
        yield line[start:], theme.TEXT

    line = text[:_WIDEST].expandtabs(4).rstrip()
    return list(split())


class SourceView:
    def __init__(self, host: Host, cursor: Cursor) -> None:
        self._host, self._cursor = host, cursor
        self._scroll = Scroll()
        self._path: Path | None = None
        self._drawn_top = 0
        self._known: tuple[object, dict[int, list[Place]]] = None, {}

    def reveal(self, line: SourceLine, area: Rect) -> None:
        scroll, visible = self._scroll, (area.height - _TITLE) // LINE
        if line.path != self._path or not scroll.top + 1 < line.line < scroll.top + visible:
            self._path, scroll.top = line.path, line.line - 1 - visible // 3
        self._drawn_top = scroll.top

    def turn_page(self, pages: int) -> None:
        self._scroll.move(pages * self._scroll.visible)

    def _code_lines(self, lines: SourceLines, path: Path, text: list[str]) -> dict[int, list[Place]]:
        wanted = range(self._scroll.top + 1, self._scroll.top + self._scroll.visible + 1)
        if self._known[0] != (key := (lines, path, wanted, text)):
            self._known = key, lines.code_lines(path, wanted)
        return self._known[1]

    def draw(self, canvas: Canvas, area: Rect, shown: SourceLine) -> None:
        gb, cursor, lines, path = self._host.gb, self._cursor, self._host.gb.source_lines, shown.path
        if self._scroll.top != self._drawn_top:
            cursor.hold()
        text, title = lines.text(path), Rect(area.x, area.y, area.width, _TITLE - 2)
        canvas.fill(title, theme.RAISED)
        canvas.region(title, hint=str(path))
        canvas.text(title.x + PAD, title.y + 1, f"{path.name}:{shown.line}", theme.MUTED, title.width - PAD)
        rows = list(self._scroll.rows(canvas, below(area, area.y + _TITLE), len(text)))
        self._drawn_top, code, current = self._scroll.top, self._code_lines(lines, path, text), lines.at(*here(gb))
        broken = {point.source or lines.at(*point.places[0]) for point in gb.debug.breakpoints}
        digits = len(str(len(text)))
        for index, row in rows:
            line, places = SourceLine(path, index + 1), code.get(index + 1)
            marks = line == current, line == shown and cursor.selected is not None, line in broken
            left = draw_margin(canvas, row, cursor, places[0] if places else None, *marks)
            canvas.text(left, row.y, f"{line.line:{digits}}", theme.MUTED if places else theme.DIM, row.right - left)
            left += (digits + 1) * CHAR
            canvas.spans(left, row.y, _spans(text[index], path.suffix.lower() in (".c", ".h")), row.right - left)

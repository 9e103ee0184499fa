"""Hit boxes, speeds and grids over the game, as the layout file declares them. Clicking one selects its struct."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

import pygame
from pygame import Rect, Surface, Vector2

from gbcore.gameboy import GameBoy
from gbcore.output import WIDTH
from gbcore.structs.field import Field
from gbcore.structs.overlays import Box, Grid
from gbcore.ui.drawing import font, theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, Color

_ARROW = 3  # screen pixels for each unit of speed
_LONGEST_ARROW = 24
_FARTHEST = 1 << 15
# Stronger than the panel's colours, to stand out on white as well as on black.
_COLORS: tuple[Color, ...] = ((0, 200, 80), (255, 50, 70), (30, 140, 255), (255, 140, 0), (200, 70, 255))
_SELECTED: Color = (255, 200, 0)
_GRID: Color = (30, 140, 255)


def draw_overlays(
    canvas: Canvas, screen: Rect, gb: GameBoy, mode: str, selected: Field | None, select: Callable[[Field], object]
) -> None:
    """Draw over the picture in `screen`. With the mode "off", things are still clickable and show under the mouse."""
    scale, table = screen.width // WIDTH, gb.fields
    with canvas.clip(screen):
        if "grids" in mode:
            for grid in table.grids(gb.memory):
                _draw_grid(canvas, screen, scale, grid, selected, select)
        if mode == "off" and selected is None and not canvas.hovered(screen):
            return
        kinds = list(table.layout.boxes)
        # The smallest come last, so that they can be clicked where they overlap others.
        for box in sorted(table.boxes(gb.memory), key=lambda box: -box.width * box.height):
            area = _on_screen(screen, scale, box.x, box.y, box.width, box.height)
            hovered = canvas.region(area, partial(select, box.field), hint=box.field.path)
            chosen = _is_within(selected, box.field)
            if mode != "off" or hovered or chosen:
                color = _SELECTED if chosen else _COLORS[kinds.index(box.field.type_name) % len(_COLORS)]
                canvas.outline(area, color, width=1 + (scale > 2) + (hovered or chosen))
                _draw_speed(canvas, area, scale, box, color)


def _on_screen(screen: Rect, scale: int, *place: int) -> Rect:
    """Where in the window an x, y, width and height are. RAM may hold anything, and a `Rect` only 32 bits."""
    return Rect([max(-_FARTHEST, min(number, _FARTHEST)) * scale for number in place]).move(screen.topleft)


def _is_within(field: Field | None, owner: Field) -> bool:
    return field is not None and (field is owner or _is_within(field.parent, owner))


def _draw_speed(canvas: Canvas, area: Rect, scale: int, box: Box, color: Color) -> None:
    if box.speed_x or box.speed_y:
        arrow = (Vector2(box.speed_x, box.speed_y) * _ARROW).clamp_magnitude(_LONGEST_ARROW) * scale
        tip, barb = area.center + arrow, arrow.normalize() * -(4 + scale)
        pygame.draw.line(canvas.surface, color, area.center, tip, 2)
        pygame.draw.polygon(canvas.surface, color, [tip, tip + barb.rotate(30), tip + barb.rotate(-30)])


def _draw_grid(
    canvas: Canvas, screen: Rect, scale: int, grid: Grid, selected: Field | None, select: Callable[[Field], object]
) -> None:
    width, height = grid.cell_width * scale, grid.cell_height * scale
    if not (0 < width <= screen.width and 0 < height <= screen.height):
        return
    area = _on_screen(
        screen, scale, grid.x, grid.y, len(grid.rows[0]) * grid.cell_width, len(grid.rows) * grid.cell_height
    )
    seen = area.clip(screen)
    if not seen:
        return
    left, top = (seen.x - area.x) // width, (seen.y - area.y) // height
    rows = tuple(
        bytes(row[left : left + seen.width // width + 2]) for row in grid.rows[top : top + seen.height // height + 2]
    )
    canvas.surface.blit(_grid_picture(rows, width, height), (area.x + left * width, area.y + top * height))

    def cell_area(column: int, row: int) -> Rect:
        return Rect(area.x + column * width, area.y + row * height, width + 1, height + 1)

    if canvas.hovered(seen):
        column, row = (canvas.mouse[0] - area.x) // width, (canvas.mouse[1] - area.y) // height
        cell = grid.field.children[row].children[column]
        canvas.region(
            cell_area(column, row),
            partial(select, cell),
            hint=f"{cell.path} = {cell.format(cell.decode(grid.rows[row][column]))}",
        )
        canvas.outline(cell_area(column, row), _GRID, width=2)
    if selected and selected.parent and selected.parent.parent is grid.field:
        row, column = divmod(selected.address - grid.field.address, len(grid.rows[0]))
        canvas.outline(cell_area(column, row), _SELECTED, width=2)


@lru_cache(maxsize=4)
def _grid_picture(rows: tuple[bytes, ...], width: int, height: int) -> Surface:
    """The cells' edges, and their values if that leaves some of the game to be seen."""
    picture = Surface((len(rows[0]) * width, len(rows) * height))
    for x in range(0, picture.get_width(), width):
        picture.fill(_GRID, (x, 0, 1, picture.get_height()))
    for y in range(0, picture.get_height(), height):
        picture.fill(_GRID, (0, y, picture.get_width(), 1))
    if width > 3 * CHAR and height > LINE:
        cells = ((value, column, row) for row, values in enumerate(rows) for column, value in enumerate(values))
        picture.fblits([(_tag(value), (column * width + 1, row * height + 1)) for value, column, row in cells])
    picture.set_colorkey("black", pygame.RLEACCEL)
    return picture


@cache
def _tag(value: int) -> Surface:
    tag = Surface((2 * CHAR + 1, LINE - 3))
    tag.fill(theme.PANEL)
    tag.blit(font.render(f"{value:02X}", theme.TEXT), (0, -1))
    return tag

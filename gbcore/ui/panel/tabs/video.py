"""The tabs that show video memory: tiles, maps, sprites and palettes."""

from functools import partial

import numpy as np
from pygame import Rect

from gbcore.debug.video import BANK_TILES, MAPS, TILE_AREAS, Sprite, Video
from gbcore.files.symbols.places import Place, format_place
from gbcore.hardware import OAM, VRAM, Register
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, toolbar
from gbcore.ui.panel.shared import link
from gbcore.ui.panel.tab import Host, Tab

_BLOCK = (128, 64)
"""The size in pixels of a block of 128 tiles."""
_CARD_TEXT = 14 * CHAR + 4


def _tile_place(tile: int) -> Place:
    return tile // BANK_TILES, VRAM.start + tile % BANK_TILES * 16


def _flags(attributes: int) -> str:
    names = {0x20: "mirrored", 0x40: "upside down", 0x80: "background in front"}
    return "".join(f", {name}" for bit, name in names.items() if attributes & bit)


def _cell_under_mouse(canvas: Canvas, picture: Rect, scale: int) -> tuple[int, int] | None:
    """Outline the tile of a picture that the mouse is over, and give its column and row."""
    if not canvas.hovered(picture):
        return None
    size = 8 * scale
    column, row = (canvas.mouse[0] - picture.x) // size, (canvas.mouse[1] - picture.y) // size
    canvas.outline(Rect(picture.x + column * size, picture.y + row * size, size, size).inflate(2, 2), theme.BAD)
    return column, row


class TilesTab(Tab):
    title = "Tiles"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._palette = -1

    def draw(self, canvas: Canvas, area: Rect) -> None:
        video = self.gb.debug.video()
        names = ["Grey", *video.palette_names]
        palette = (self._palette + 1) % len(names) - 1
        turn = partial(setattr, self, "_palette")
        buttons = [
            Button("◀", partial(turn, palette - 1), hint="The palette before"),
            Button(f"{names[palette + 1]:^4}", partial(turn, -1), True, "The palette; click for plain grey"),
            Button("▶", partial(turn, palette + 1), hint="The next palette"),
        ]
        status = area.x + 16 * CHAR + PAD, area.y + 2
        area = toolbar(canvas, area, buttons)
        sheets = [video.tile_sheet(bank, None if palette < 0 else palette) for bank in range(1 + video.color)]
        blocks = np.concatenate(sheets).reshape(-1, _BLOCK[1], _BLOCK[0], 3)

        def fitting(columns: int) -> int:
            across, down = (area.width + PAD) // columns - PAD, area.height // (len(blocks) // columns) - LINE - 2
            return min(across // _BLOCK[0], down // _BLOCK[1])

        columns = max((len(sheets), 3), key=fitting)
        scale = max(1, fitting(columns))
        for index, block in enumerate(blocks):
            row, column = divmod(index, 3) if columns == 3 else divmod(index, 3)[::-1]
            x, y = area.x + column * (_BLOCK[0] * scale + PAD), area.y + row * (_BLOCK[1] * scale + LINE + 2)
            bank, address = _tile_place(128 * index)
            canvas.text(x, y, f"${address:04X}" + (f" in bank {bank}" if video.color else ""), theme.MUTED)
            picture = canvas.image(x, y + LINE, block, scale)
            if cell := _cell_under_mouse(canvas, picture, scale):
                tile = 128 * index + 16 * cell[1] + cell[0]
                canvas.region(picture, partial(self.host.show, "Memory", *_tile_place(tile)))
                canvas.text(*status, f"Tile ${tile % BANK_TILES & 0xFF:02X} at {format_place(*_tile_place(tile))}")


class MapsTab(Tab):
    title = "Maps"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._choice = "Background"

    def draw(self, canvas: Canvas, area: Rect) -> None:
        video = self.gb.debug.video()
        maps = {"Background": video.map_address(), "Window": video.map_address(True)} | {f"${at:X}": at for at in MAPS}
        buttons = [Button(name, partial(setattr, self, "_choice", name), name == self._choice) for name in maps]
        area, address = toolbar(canvas, area, buttons), maps[self._choice]
        scale = max(1, min(area.width, area.height - LINE) // 256)
        picture = canvas.image(area.x, area.y, video.map_picture(address), scale)
        with canvas.clip(picture):
            self._outline_screen(canvas, picture, scale, video, address)
        status = f"${address:04X}, with the tiles at ${TILE_AREAS[bool(video.lcdc & 0x10)]:04X}"
        if cell := _cell_under_mouse(canvas, picture, scale):
            tile, attributes = (int(each[cell[::-1]]) for each in video.map_cells(address))
            address += 32 * cell[1] + cell[0]
            canvas.region(picture, partial(self.host.show, "Memory", 0, address))
            status = f"{cell[0]},{cell[1]} at ${address:04X}: tile ${tile % BANK_TILES & 0xFF:02X}"
            status += f" in bank {tile // BANK_TILES}, BG{attributes & 7}{_flags(attributes)}" if video.color else ""
        canvas.text(area.x, picture.bottom, status, theme.MUTED, area.width)

    def _outline_screen(self, canvas: Canvas, picture: Rect, scale: int, video: Video, address: int) -> None:
        """Mark the parts of a map that the background and the window show."""
        memory = self.gb.memory
        scroll_y, scroll_x, window_y, window_x = (
            memory[at] for at in (Register.SCY, Register.SCX, Register.WY, Register.WX)
        )
        parts = []
        if address == video.map_address():
            parts += [(Rect(scroll_x - x, scroll_y - y, 160, 144), theme.BAD) for x in (0, 256) for y in (0, 256)]
        if address == video.map_address(True) and video.lcdc & 0x20 and window_x < 167 and window_y < 144:
            parts.append((Rect(0, 0, 167 - window_x, 144 - window_y), theme.ACCENT))
        for part, color in parts:
            canvas.outline(Rect([scale * each for each in part]).move(picture.topleft), color, width=scale)


class SpritesTab(Tab):
    title = "Sprites"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._scroll = Scroll()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        video = self.gb.debug.video()
        sprites = video.sprites
        shown = sum(sprite.on_screen for sprite in sprites)
        state = f"{shown} of 40 on screen, 8x{sprites[0].height}" + ("" if video.lcdc & 2 else ", switched off in LCDC")
        canvas.text(area.x, area.y, state, theme.MUTED, area.width)
        area = Rect(area.x, area.y + LINE + PAD // 2, area.width, area.height - LINE - PAD // 2)
        for scale in (6, 5, 4, 3, 2):
            columns = max(1, (area.width - PAD) // (8 * scale + _CARD_TEXT))
            lines, height = -(-len(sprites) // columns), max(2 * LINE, scale * sprites[0].height) + 6
            if lines * height <= area.height:
                break
        for line, row in self._scroll.rows(canvas, area, lines, height):
            width = row.width // columns
            for column, sprite in enumerate(sprites[line * columns : (line + 1) * columns]):
                card = Rect(row.x + column * width, row.y, width - 4, row.height - 4)
                self._draw_card(canvas, card, video, sprite, scale)

    def _draw_card(self, canvas: Canvas, card: Rect, video: Video, sprite: Sprite, scale: int) -> None:
        palette, address = video.palette_names[sprite.palette], OAM.start + 4 * sprite.index
        hint = (
            f"Sprite {sprite.index} at ${address:04X}: x {sprite.x}, y {sprite.y}\n"
            f"Tile at {format_place(*_tile_place(sprite.tile))}, {palette}{_flags(sprite.attributes)}"
        )
        canvas.fill(card, theme.RAISED)
        link(canvas, card, partial(self.host.show, "Memory", 0, address), hint)
        back = Rect(card.x + 1, card.centery - scale * sprite.height // 2, 8 * scale, scale * sprite.height)
        ground = theme.HIGHLIGHT if sprite.on_screen else theme.BORDER
        canvas.image(*back.topleft, video.sprite_picture(sprite), scale, ground)
        x, color = back.right + 5, theme.NUMBER if sprite.on_screen else theme.DIM
        flips = "".join(name for bit, name in ((0x20, "X"), (0x40, "Y"), (0x80, "P")) if sprite.attributes & bit)
        canvas.spans(x, card.centery - LINE, ((f"{sprite.index:<4}", theme.MUTED), (f"{sprite.x},{sprite.y}", color)))
        details = f"${sprite.tile % BANK_TILES:02X} {palette} {flips}"
        canvas.text(x, card.centery, details, theme.TEXT if sprite.on_screen else theme.DIM, card.right - x)


class PalettesTab(Tab):
    title = "Palettes"

    def draw(self, canvas: Canvas, area: Rect) -> None:
        video = self.gb.debug.video()
        columns = 2 if video.color and area.width >= 68 * CHAR else 1
        rows = len(video.palettes) // columns
        height, width = min(3 * LINE, area.height // rows), area.width // columns
        swatch = min(14 * CHAR, (width - 7 * CHAR) // 4)
        for index, name in enumerate(video.palette_names):
            x, y = area.x + index // rows * width, area.y + index % rows * height
            canvas.text(x, y + (height - 2 - LINE) // 2, name, theme.MUTED)
            for entry, (red, green, blue) in enumerate(video.palettes[index].tolist()):
                cell = Rect(x + 5 * CHAR + entry * swatch, y, swatch - 2, height - 2)
                code = int(video.codes[index, entry])
                unused = entry == 0 and index >= video.first_object_palette
                canvas.fill(cell, (red, green, blue), radius=3)
                canvas.outline(cell, radius=3)
                ink = theme.BACKDROP if 3 * red + 6 * green + blue > 1200 else theme.TEXT
                canvas.text_centered(cell, f"${code:04X}" if video.color else f"shade {code}", ink)
                hint = f"Colour {entry}: red {red >> 3}, green {green >> 3}, blue {blue >> 3} of 31"
                canvas.region(cell, hint=hint + ("\nTransparent in sprites" if unused else ""))

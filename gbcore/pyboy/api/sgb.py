"""The Super Game Boy's border."""

from array import array

from gbcore.gameboy import GameBoy
from gbcore.hardware import Model
from gbcore.output.screen import BORDER_CORNER, BORDER_SIZE

_MAP_SIZE = 0x800


class SGB:
    """A `PyBoy` is a Super Game Boy if it was made with `sgb_border=True`, and its cartridge is made for one."""

    def __init__(self, gb: GameBoy) -> None:
        self._gb = gb

    @property
    def enabled(self) -> bool:
        return self._gb.model == Model.SGB

    detected = border_enabled = enabled

    @property
    def border_data(self) -> "tuple[array[int], array[int], array[int]] | tuple[None, None, None]":
        """The tiles, the map and the palettes, as the game sent them."""
        if not self.enabled:
            return None, None, None
        fields = self._gb.get_fields()
        border = fields["sgb.border"]
        return array("B", fields["sgb.tiles"]), array("B", border[:_MAP_SIZE]), array("B", border[_MAP_SIZE:])

    def get_border_buffer(self) -> "array[int]":
        """256 by 224 pixels of RGBA: see-through where the picture shows, and everywhere until a border is sent."""
        border = self._gb.screen.border
        return array("B", bytes(4 * BORDER_SIZE[0] * BORDER_SIZE[1]) if border is None else border.tobytes())

    def get_composited_frame(self) -> "array[int]":
        """256 by 224 pixels of RGBA: the picture inside the border, or on white while there is none."""
        from PIL import Image

        picture, whole = self._gb.screen.bordered, Image.new("RGBA", BORDER_SIZE, "white")
        whole.alpha_composite(picture, (0, 0) if picture.size == BORDER_SIZE else BORDER_CORNER)
        return array("B", whole.tobytes())

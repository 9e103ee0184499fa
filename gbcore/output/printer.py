"""The Game Boy Printer's paper."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gbcore.core import Machine
from gbcore.core._core import plug_printer
from gbcore.errors import InvalidValueError
from gbcore.files.disk import StrPath, as_path
from gbcore.output.screen import WIDTH, write_png

_ROW_BYTES = 20 * 16  # a row of tiles
_USUAL_PALETTE = 0xE4


class Printer:
    """A Game Boy Printer, plugged into a machine's link port until `unplug`, or the end of a `with` block.

    Prints with no margin between them make one page. With a `folder`, each page is written there as it grows, under
    the first free name from `print-1.png` on.
    """

    def __init__(self, gb: Machine, folder: StrPath | None = None) -> None:
        self.pages: list[Image.Image] = []
        """What has been printed, as greyscale images 160 pixels wide."""
        self.paths: list[Path] = []
        """The file of each page, if there is a folder."""
        self._folder = None if folder is None else as_path(folder, "a folder for prints")
        self._page_open = False
        self._gb = gb
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
        self.plug_in(gb)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.unplug()

    def plug_in(self, gb: Machine) -> None:
        """Move the printer to this machine."""
        if not isinstance(gb, Machine):
            raise InvalidValueError(f"A printer plugs into a GameBoy, not {gb!r}.")
        if gb is not self._gb:
            self.unplug()
        plug_printer(gb, self._print)
        self._gb = gb

    def unplug(self) -> None:
        """Leave the machine's link port empty."""
        plug_printer(self._gb, None)

    def _print(self, tiles: bytes, sheets: int, margins: int, palette: int) -> None:
        before, after = divmod(margins, 16)
        self._page_open &= not before
        if (strip := np.tile(_greys(tiles, palette or _USUAL_PALETTE), (sheets, 1))).size:
            joins, self._page_open = self._page_open, True
            self.pages.append(Image.fromarray(np.vstack([np.asarray(self.pages.pop()), strip]) if joins else strip))
            if self._folder:
                if not joins:
                    self.paths.append(_free_path(self._folder))
                write_png(self.paths[-1], self.pages[-1])
        self._page_open &= not after


def _greys(tiles: bytes, palette: int) -> NDArray[np.uint8]:
    """The whole rows of tiles, from white to black."""
    planes = np.unpackbits(np.frombuffer(tiles, np.uint8, len(tiles) // _ROW_BYTES * _ROW_BYTES))
    planes = planes.reshape(-1, 20, 8, 2, 8).swapaxes(1, 2)
    greys = np.array([255 - 85 * (palette >> 2 * color & 3) for color in range(4)], np.uint8)
    pixels: NDArray[np.uint8] = greys[planes[..., 0, :] | planes[..., 1, :] << 1].reshape(-1, WIDTH)
    return pixels


def _free_path(folder: Path) -> Path:
    number = 1
    while (path := folder / f"print-{number}.png").exists():
        number += 1
    return path

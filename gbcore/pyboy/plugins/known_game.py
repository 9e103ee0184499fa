"""What the wrappers of particular games share: memory through a layout file, and getting through menus."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gbcore.files.symbols.table import Symbols
from gbcore.pyboy.api.constants import TILES
from gbcore.pyboy.plugins.base_plugin import Emulator, PyBoyGameWrapper
from gbcore.pyboy.utils import PyBoyException
from gbcore.structs import FieldTable, field_table
from gbcore.structs.games import game_layout

_PATIENCE = 3600  # frames


def decimal(digits: Iterable[int], blank: int | None = None) -> int:
    """The number with these digits, highest first. A blank counts as 0."""
    number = 0
    for digit in digits:
        number = 10 * number + (digit != blank) * digit
    return number


def tile_kinds(*kinds: str) -> NDArray[np.uint8]:
    """A mapping that gives 1 to the tiles in the first text, such as "3 8-10", 2 to the next, and 0 to the rest."""
    mapping = np.zeros(TILES, np.uint8)
    for kind, tiles in enumerate(kinds, 1):
        for run in tiles.split():
            first, _, last = run.partition("-")
            mapping[int(first) : int(last or first) + 1] = kind
    return mapping


class KnownGame(PyBoyGameWrapper):
    """A game that has a layout file in `gbcore.structs.games`."""

    _layout: ClassVar[str]
    _section: ClassVar[tuple[int, int, int, int]]
    _scrolls: ClassVar[bool] = False

    def __init__(self, pyboy: Emulator, *_: object, **options: Any) -> None:
        usual: dict[str, Any] = {"game_area_section": self._section, "game_area_follow_scxy": self._scrolls}
        super().__init__(pyboy, **usual | options)

    @cached_property
    def _game(self) -> Any:
        """The variables, live. Where the ROM's symbols have a variable's label, they say where it is."""
        layout = game_layout(self._layout)
        labelled = (each for each in layout.variables if each.label != each.name)
        moved = {each.name: found for each in labelled if (found := self._find(each.label)) is not None}
        if not moved:
            return field_table(Symbols(), layout).view(self.pyboy.gameboy.memory)
        variables = tuple(each._replace(address=moved.get(each.name, each.address)) for each in layout.variables)
        table = FieldTable(Symbols(), layout._replace(variables=variables, text=""), cgb=False)
        return table.view(self.pyboy.gameboy.memory)

    def _find(self, label: str) -> int | None:
        try:
            return self.pyboy.symbol_lookup(label)[1]
        except ValueError:
            return None

    def _check_not_started(self) -> None:
        if self.game_has_started:
            raise PyBoyException("The game has already been started; call reset_game to go back to its start.")

    def _run(self, frames: int) -> None:
        self.pyboy.tick(frames, False)

    def _press(self, button: str, frames: int) -> None:
        """Press a button for a frame, and run this many."""
        self.pyboy.button(button)
        self._run(frames)

    def _run_until(
        self, reached: Callable[[], bool], what: str, step: int = 1, button: str = "", every: int = 1
    ) -> None:
        """Run `step` frames at a time. A button is pressed again after `every` steps, since a game can miss it."""
        for turn in range(_PATIENCE // step):
            if reached():
                return
            if button and turn % every == 0:
                self.pyboy.button(button)
            self._run(step)
        raise PyBoyException(
            f"{self.pyboy.cartridge_title} did not come to {what} in {_PATIENCE} frames; call start_game right after "
            "power-on, with the release of the game that the wrapper is for."
        )

    def _run_to_tiles(self, column: int, row: int, tiles: list[int], what: str) -> None:
        """Run at least a frame, until the background has these tiles in a row."""
        self._run(1)
        self._run_until(lambda: self.pyboy.tilemap_background[column : column + len(tiles), row] == tiles, what)

    def _heading(self) -> list[str]:
        """The lines that `repr` begins with."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join([*self._heading(), super().__repr__()])

"""Pandora's Blocks."""

from gbcore.pyboy.plugins.known_game import KnownGame, decimal, tile_kinds

_WALLS = "145 147 167 187"
mapping_compressed = tile_kinds("48-104 106-107", _WALLS)
mapping_minimal = tile_kinds("0 2-107 109-383", _WALLS)

_SHAPES = {shape: number for number, shape in enumerate("IZSJLOT")}
_LOGO = [171, 177, 179, 185, 187, 193, 195, 201, 203, 209, 211, 217, 219, 225]
_PLAYING = 3
_ENDINGS = (21, 24)


class GameWrapperPandorasBlocks(KnownGame):
    """The well, 10 by 18 tiles, and the figures beside it."""

    cartridge_title = "DMGTRIS"
    mapping_compressed, mapping_minimal = mapping_compressed, mapping_minimal
    _layout, _section = "pandoras_blocks", (2, 0, 10, 18)

    @property
    def score(self) -> int:
        return decimal(bytes(self._game.score))

    @property
    def level(self) -> int:
        return decimal(bytes(self._game.level))

    @property
    def lines(self) -> int:
        """The same as `level`, for the game keeps no count of lines."""
        return self.level

    def next_block(self) -> str:
        return list(_SHAPES)[int(self._game.next_piece)]

    def set_block(self, shape: str) -> None:
        """Choose the next block: I, Z, S, J, L, O or T."""
        self._game.next_piece = _SHAPES[shape]

    def game_over(self) -> bool:
        return self._game.mode in _ENDINGS

    def start_game(self, timer_div: int | None = None) -> None:
        """Go from power-on into a game. `reset_game` comes back by way of the title, so DIV chooses the blocks."""
        self._check_not_started()
        self._run_until(lambda: self.pyboy.tilemap_background[3:17, 2] == _LOGO, "its title")
        super().start_game(timer_div)
        self._leave_title()

    def reset_game(self, timer_div: int | None = None) -> None:
        super().reset_game(timer_div)
        self._leave_title()

    def _leave_title(self) -> None:
        """The title is still being drawn, so the first press is missed. One that is seen takes seven frames to act."""
        self._run_until(lambda: self._game.state == _PLAYING, "a game", button="start", every=8)

    def _heading(self) -> list[str]:
        return ["Pandora's Blocks:", f"Score: {self.score}", f"Level: {self.level}", f"Lines: {self.lines}"]

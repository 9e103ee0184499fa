"""Wyatt Ferguson's 2048."""

from gbcore.pyboy.plugins.known_game import KnownGame
from gbcore.structs.games import layout_for

STATE_TITLE, STATE_PLAYING, STATE_WINNER, STATE_GAMEOVER = range(4)
TITLE_PRESS_START_TILES = [294, 309, 296, 292, 311, 296, 295, 291, 293]
VALID_TILE_VALUES = frozenset({0, *(2 << power for power in range(11))})


class GameWrapper2048(KnownGame):
    """The board and the score. A build other than the one in the game's repository needs its symbols."""

    cartridge_title = "2048"
    _layout, _section = "2048", (0, 0, 20, 18)

    def _find(self, label: str) -> int | None:
        if layout_for(self.pyboy.gameboy.rom.cartridge):
            return super()._find(label)
        if (address := super()._find(label)) is None:
            raise ValueError(f"Symbol not found: {label}; this build of 2048 needs its .map or .sym beside the ROM.")
        return address

    @property
    def board(self) -> list[list[int]]:
        return [[tile if tile in VALID_TILE_VALUES else 0 for tile in row] for row in self._game.board]

    @property
    def score(self) -> int:
        return int(self._game.score)

    @property
    def winner(self) -> bool:
        return bool(self._game.winner == 1)

    def game_over(self) -> bool:
        return bool(self._game.state == STATE_GAMEOVER)

    def start_game(self, timer_div: int | None = None) -> None:
        """Go from power-on to a board with its first two tiles."""
        self._check_not_started()
        game = self._game
        self._run_until(lambda: self.pyboy.tilemap_window[5:14, 5] == TITLE_PRESS_START_TILES, "its title")
        self.pyboy.button("start")
        self._run_until(lambda: game.state == STATE_PLAYING, "its board")
        self._run_until(lambda: sum(tile > 0 for row in self.board for tile in row) >= 2, "its first tiles")
        self._run(30)
        super().start_game(timer_div)

    def _heading(self) -> list[str]:
        figures = f"Score: {self.score}", f"Winner: {self.winner}", f"Game Over: {self.game_over()}"
        return ["2048:", *figures, "Board:", *(f"\t{row}" for row in self.board)]

"""Tetris."""

from gbcore.pyboy.plugins.known_game import KnownGame, decimal, tile_kinds

tetromino_table = {shape: 4 * number for number, shape in enumerate("LJIOZST")}
inverse_tetromino_table = {number: shape for shape, number in tetromino_table.items()}
mapping_compressed = tile_kinds("129", "130", "131", "132", "133", "134", "128 136-139 143", "135")
mapping_minimal = tile_kinds("0-46 48-383", "135")

_BLANK, _GAME_OVER_TILE = 47, 135
_ONE_PLAYER = [89, 25, 21, 10, 34, 14, 27]
_LD_A, _NOP = 0x3E, 0x00


class GameWrapperTetris(KnownGame):
    """The well, 10 by 18 tiles, and the figures beside it."""

    cartridge_title = "TETRIS"
    mapping_compressed, mapping_minimal = mapping_compressed, mapping_minimal
    _layout, _section = "tetris", (2, 0, 10, 18)

    @property
    def score(self) -> int:
        return decimal(bytes(self._game.score), _BLANK)

    @property
    def level(self) -> int:
        return decimal(bytes(self._game.level), _BLANK)

    @property
    def lines(self) -> int:
        return decimal(bytes(self._game.lines), _BLANK)

    def next_tetromino(self) -> str:
        return inverse_tetromino_table[4 * self._game.next_piece.shape]

    def set_tetromino(self, shape: str) -> None:
        """Patch the loaded ROM, so that every piece from now on is this one: L, J, I, O, Z, S or T."""
        number = tetromino_table[shape]
        self.pyboy.memory[0, 0x206E:0x2071] = [_LD_A, number, _NOP]
        self.pyboy.memory[0, 0x20B0:0x20B2] = [_LD_A, number]

    def game_over(self) -> bool:
        return self.pyboy.tilemap_background.tile_identifier(2, 0) == _GAME_OVER_TILE

    def start_game(self, timer_div: int | None = None) -> None:
        """Go from power-on into a game. `reset_game` comes back by way of the last menu, so DIV chooses the pieces."""
        self._check_not_started()
        self._run_to_tiles(2, 14, _ONE_PLAYER, "its title")
        self._run(5)
        self._press("start", 7)
        self._press("start", 7)
        super().start_game(timer_div)
        self._press("start", 7)

    def reset_game(self, timer_div: int | None = None) -> None:
        super().reset_game(timer_div)
        self._press("start", 7)

    def _heading(self) -> list[str]:
        return ["Tetris:", f"Score: {self.score}", f"Level: {self.level}", f"Lines: {self.lines}"]

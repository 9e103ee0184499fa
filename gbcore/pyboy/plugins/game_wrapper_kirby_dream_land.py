"""Kirby's Dream Land."""

from typing import Any

from gbcore.pyboy.plugins.base_plugin import Emulator
from gbcore.pyboy.plugins.known_game import KnownGame, decimal


class GameWrapperKirbyDreamLand(KnownGame):
    """The 20 by 16 tiles above the status bar, and the figures in it."""

    cartridge_title = "KIRBY DREAM LAN"
    _layout, _section, _scrolls = "kirby_dream_land", (0, 0, 20, 16), True

    def __init__(self, pyboy: Emulator, *_: object, **options: Any) -> None:
        super().__init__(pyboy, **options)
        self._game_over = self._on_last_life = False
        self.post_tick()
        pyboy._frame_loop.each_tick(self.post_tick)

    @property
    def score(self) -> int:
        return 10 * decimal(bytes(self._game.score))

    @property
    def health(self) -> int:
        return int(self._game.health)

    @property
    def lives_left(self) -> int:
        return int(self._game.lives) - 1

    def post_tick(self) -> None:
        """Watch for the last life to end. Memory alone looks the same just after the one before it has."""
        game = self._game
        self._game_over |= self._on_last_life and not game.health
        self._on_last_life = game.health > 0 and game.lives == 1

    def game_over(self) -> bool:
        return self._game_over

    def start_game(self, timer_div: int | None = None) -> None:
        """Go from power-on to the first stage."""
        self._check_not_started()
        self._run_to_tiles(0, 16, [231, 224, 235], "its title")
        self._run(25)
        self._press("start", 61)
        self._press("start", 61)
        super().start_game(timer_div)

    def reset_game(self, timer_div: int | None = None) -> None:
        super().reset_game(timer_div)
        self._game_over = self._on_last_life = False
        self.post_tick()

    def _heading(self) -> list[str]:
        return ["Kirby Dream Land:", f"Score: {self.score}", f"Health: {self.health}", f"Lives left: {self.lives_left}"]

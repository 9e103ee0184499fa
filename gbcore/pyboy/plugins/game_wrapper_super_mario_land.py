"""Super Mario Land."""

from gbcore.pyboy.api.screen import scrolling
from gbcore.pyboy.plugins.known_game import KnownGame, decimal, tile_kinds
from gbcore.pyboy.utils import PyBoyInvalidInputException, bcd_to_dec, dec_to_bcd
from gbcore.structs.games import game_layout

# The tiles of each kind of thing, in the groups of the minimal mapping.
_MARIO = "0-80", "99-109", "112-121"  # on foot, in the plane, in the submarine
_SHOTS = ("96 110 122",)
_PRIZES = "244", "131", "132", "134", "255"  # coin, mushroom, heart, star, lever
_BLOCKS = (
    "142-143 221-222 231-236 301-304 319 340 352-353 355-362 381-383",  # fixed
    *("230 238-239", "128 130 354", "129", "368-380"),  # moving, to be pushed, with a question mark, pipes
)
_DANGERS = (
    *("144", "150-153", "146-149", "160-163 176-179", "192-195 208-211"),  # goomba, koopa, plant, two moths
    *("164-167 180-183", "198-199 201-205 214-215 217-219", "240-243", "249"),  # two sphinxes, fist, bullet
    *("172 188 196-197 212-213 226-227", "154-155", "157-158", "237"),  # missiles, shell, blast, spike
)
mapping_compressed = tile_kinds(*_MARIO, *_SHOTS, *_PRIZES, *_BLOCKS, *_DANGERS)
mapping_minimal = tile_kinds(*(" ".join(group) for group in (_MARIO, _PRIZES, _BLOCKS, _DANGERS)))

_ADDRESSES = {variable.name: variable.address for variable in game_layout("super_mario_land").variables}
ADDR_TIME_LEFT, ADDR_LIVES_LEFT, ADDR_LIVES_LEFT_DISPLAY, ADDR_WORLD_LEVEL, ADDR_WIN_COUNT = (
    _ADDRESSES[name] for name in ("time_left", "lives", "lives_shown", "stage", "wins")
)

_BLANK, _GAME_OVER = 44, 0x39
_START, _MARIO_WORD = [284, 285, 266, 283, 285], [278, 266, 283, 274, 280]
_LD_A = 0x3E


class GameWrapperSuperMarioLand(KnownGame):
    """The 20 by 16 tiles below the status bar, and the figures in it."""

    cartridge_title = "SUPER MARIOLAND"
    mapping_compressed, mapping_minimal = mapping_compressed, mapping_minimal
    _layout, _section, _scrolls = "super_mario_land", (0, 2, 20, 16), True

    @property
    def world(self) -> tuple[int, int]:
        """The world, and the level in it."""
        stage = self._game.stage
        return stage.world, stage.level

    @property
    def coins(self) -> int:
        return decimal(bytes(self._game.coins), _BLANK)

    @property
    def score(self) -> int:
        return decimal(bytes(self._game.score), _BLANK)

    @property
    def lives_left(self) -> int:
        return bcd_to_dec(self._game.lives)

    @property
    def time_left(self) -> int:
        return bcd_to_dec(self._game.time_left, 2)

    @property
    def level_progress(self) -> int:
        """How far to the right Mario is, in pixels."""
        scx = scrolling(self.pyboy.gameboy).item(16, 0)
        return int(16 * self._game.level_block + (scx - 7) % 16 + self._game.mario_x)

    def set_lives_left(self, amount: int) -> None:
        if not 0 <= amount <= 99:
            raise PyBoyInvalidInputException(f"The lives go from 0 to 99, not {amount}.")
        self._game.lives, self._game.lives_shown = dec_to_bcd(amount), divmod(amount, 10)

    def set_time_left(self, time: int) -> None:
        if not 0 <= time <= 999:
            raise PyBoyInvalidInputException(f"The time goes from 0 to 999, not {time}.")
        self._game.time_left = dec_to_bcd(time, 2)

    def set_world_level(self, world: int, level: int) -> None:
        """Patch the loaded ROM, so that a game begins there. Call it before `start_game`."""
        self.pyboy.memory[0, 0x450:0x461] = [0, _LD_A, world << 4 | level, *bytes(14)]

    def game_over(self) -> bool:
        return bool(self._game.game_over == _GAME_OVER)

    def start_game(
        self,
        timer_div: int | None = None,
        world_level: tuple[int, int] | None = None,
        unlock_level_select: bool = False,
    ) -> None:
        """Go from power-on to the first frame of play, or with `unlock_level_select` to a title that has that menu."""
        self._check_not_started()
        if world_level is not None:
            self.set_world_level(*world_level)
        self._run_to_tiles(6, 13, _START, "its title")
        self._run(3)
        if unlock_level_select:
            self._game.wins = 2
        else:
            tiles = self.pyboy.tilemap_background
            self._press("start", 2)
            self._run_until(lambda: tiles[0:5, 0] == _MARIO_WORD and tiles[5, 1] == 256, "a level")
        super().start_game(timer_div)

    def _heading(self) -> list[str]:
        return [
            "Super Mario Land: World {}-{}".format(*self.world),
            *(f"Coins: {self.coins}", f"lives_left: {self.lives_left}", f"Score: {self.score}"),
            *(f"Time left: {self.time_left}", f"Level progress: {self.level_progress}"),
        ]

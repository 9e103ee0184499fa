"""Isaac's wrapper for the PyBoy interface, which finds it by the entry point in pyproject.toml."""

from typing import Any

import isaac
from gbcore import GameBoy
from gbcore.files.states.pyboy_state import BOOT_FRAMES
from gbcore.pyboy import PyBoy
from gbcore.pyboy.plugins.base_plugin import PyBoyGameWrapper


def _field(path: str) -> Any:
    def read(wrapper: PyBoyGameWrapper) -> int:
        gb = wrapper.pyboy.gameboy
        return int(gb.fields[path].read(gb.memory))

    return property(read, doc=f"`{path}`")


class GameWrapperIsaac(PyBoyGameWrapper):
    """The run's figures, and the 20 by 18 tiles of the screen."""

    cartridge_title = "ISAAC"

    hp = _field("global_.isaac.hp")
    bombs = _field("global_.isaac.bombs")
    keys = _field("run.keys")
    coins = _field("run.coins")
    kills = _field("run.kills")
    rooms = _field("run.rooms")
    floor = _field("game.floor")
    seed = _field("game.seed")

    def __init__(self, pyboy: PyBoy) -> None:
        super().__init__(pyboy, game_area_section=(0, 0, 20, 18), game_area_follow_scxy=True)
        if "game.scene" not in pyboy.gameboy.fields:  # the ROM came without the files beside it
            pyboy.gameboy.fields = GameBoy(isaac.ROM).fields

    def start_game(self, timer_div: int | None = None, seed: int = 0) -> None:
        """Go from power-on or the title to the first room of the run with this seed. A run under way is kept."""
        if self._scene() in ("title", "opening", "found"):
            self.pyboy.tick(BOOT_FRAMES, render=False, sound=False)
            isaac.start_run(self.pyboy.gameboy, seed)
        super().start_game(timer_div)

    def game_over(self) -> bool:
        return self._scene() in ("death", "victory")

    def _scene(self) -> str:
        return str(self.pyboy.gameboy.structs.game.scene.name)

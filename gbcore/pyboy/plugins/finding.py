"""Finds a game's wrapper by the title of its cartridge."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from gbcore.pyboy.plugins.base_plugin import Emulator, PyBoyGameWrapper
from gbcore.pyboy.utils import PyBoyNotImplementedException

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_WRAPPERS = {
    "2048": ("game_wrapper2048", "GameWrapper2048"),
    "DMGTRIS": ("game_wrapper_pandoras_blocks", "GameWrapperPandorasBlocks"),
    "KIRBY DREAM LAN": ("game_wrapper_kirby_dream_land", "GameWrapperKirbyDreamLand"),
    "POKEMON BLUE": ("game_wrapper_pokemon_gen1", "GameWrapperPokemonGen1"),
    "POKEMON RED": ("game_wrapper_pokemon_gen1", "GameWrapperPokemonGen1"),
    "SUPER MARIOLAND": ("game_wrapper_super_mario_land", "GameWrapperSuperMarioLand"),
    "TETRIS": ("game_wrapper_tetris", "GameWrapperTetris"),
}
_LACKING = {"MARIO DELUXAHY": "Super Mario Bros. Deluxe", "POKEPINBALLVPH": "Pokémon Pinball"}


class _MissingMemberError(PyBoyNotImplementedException, AttributeError):
    """A member of a wrapper that is left out. `hasattr` is false for it."""


class _Lacking(PyBoyGameWrapper):
    """Stands in for a wrapper of PyBoy's that gbcore lacks. A script may hold it, but not use it."""

    def __init__(self, pyboy: Emulator) -> None:
        self.pyboy = pyboy

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__") or name == "pyboy":
            raise AttributeError(name)
        self._refuse()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        title = self.pyboy.cartridge_title
        raise _MissingMemberError(
            f"gbcore leaves out PyBoy's wrapper for {_LACKING[title]} ({title}); read the game from memory, "
            "or make a PyBoyGameWrapper(pyboy) for its plain tiles."
        )

    start_game = reset_game = game_over = game_area = game_area_mapping = game_area_annotations = _refuse
    use_background = _set_dimensions = _refuse

    def __repr__(self) -> str:
        return f"<no wrapper for {self.pyboy.cartridge_title}>"


@cache
def _registered() -> EntryPoints:
    from importlib.metadata import entry_points

    return entry_points(group="gbcore.game_wrappers")


def wrapper_for(pyboy: Emulator) -> PyBoyGameWrapper:
    """The wrapper that a package has registered under the cartridge's title, or ours, or else the generic one."""
    title = pyboy.cartridge_title
    kind: type[PyBoyGameWrapper] = _Lacking if title in _LACKING else PyBoyGameWrapper
    if entries := tuple(_registered().select(name=title)):
        kind = entries[0].load()
    elif title in _WRAPPERS:
        module, name = _WRAPPERS[title]
        kind = getattr(import_module(f"{__package__}.{module}"), name)
    return kind(pyboy)

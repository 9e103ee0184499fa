"""Isaac, the game: its built ROM, and a machine that is ready to play it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gbcore import GameBoy

__all__ = ["ROM", "new_game", "start_run"]

ROM = Path(__file__).with_name("isaac.gb")
"""The built ROM. Its symbols and layout file lie beside it."""

_BOOT_FRAMES = 8
"""Frames after which the game has set its variables."""
_PATIENCE = 600
"""Frames within which the first room must appear."""


def new_game(seed: int = 0, model: str = "dmg") -> GameBoy:
    """A `GameBoy` on `ROM`, at the first playable frame of the run with this seed, from 0 to 65,535."""
    from gbcore import GameBoy

    gb = GameBoy(ROM, model=model)
    start_run(gb, seed)
    return gb


def start_run(gb: GameBoy, seed: int) -> None:
    """Take a machine from power-on to the first playable frame of a new run with this seed."""
    from gbcore import Error

    game = gb.structs.game
    gb.tick(_BOOT_FRAMES, render=False, sound=False)
    game.seed = seed
    game.seed_chosen = True
    for _ in range(_PATIENCE):
        scene = game.scene.name
        if scene == "play":
            return
        if scene == "title" and game.frame % 2:
            gb.button("start")
        gb.tick()
    raise Error(f"{ROM}: the first room did not appear in {_PATIENCE} frames; if you changed the game, look there.")

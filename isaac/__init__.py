"""Isaac, the game: its built ROM, and a machine that is ready to play it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, SupportsIndex

if TYPE_CHECKING:
    from gbcore import GameBoy

__all__ = ["MAX_SEED", "RELEASES", "ROM", "check_seed", "new_game", "start_run"]

ROM = Path(__file__).with_name("isaac.gb")
"""The built ROM. Its symbols and layout file lie beside it."""
RELEASES = {rom.parent.name: rom for rom in sorted(ROM.parent.glob("releases/*/isaac.gb"))}
"""The ROM of each earlier release, by version, for the states and replays that were made with it."""
MAX_SEED = 0xFFFF

_BOOT_FRAMES = 8
"""Frames after which the game has set its variables."""
_REDRAW_FRAMES = 20
"""Frames in which the title comes back from another screen."""
_TITLE_PASSES = 4
"""Passes of the main loop after which the title takes buttons."""
_OPEN_SEED_ENTRY = ("b", "down", "down", "a", "b", "down", "a")
"""From anywhere on the title to the first digit of seed 00000. Leaving once with B drops a seed entered earlier."""
_PATIENCE = 600
"""Frames within which the first room must appear."""


def new_game(seed: int = 0, model: str = "dmg") -> GameBoy:
    """A `GameBoy` on `ROM`, at the first playable frame of the run with this seed, from 0 to 65,535."""
    from gbcore import GameBoy

    gb = GameBoy(ROM, model=model)
    start_run(gb, seed)
    return gb


def start_run(gb: GameBoy, seed: int) -> None:
    """Take a machine from power-on to the first playable frame of a new run with this seed, by buttons alone."""
    from gbcore import Error
    from gbcore.core import BUTTONS

    digits = f"{check_seed(seed):05}"
    presses = [*_OPEN_SEED_ENTRY, *(name for digit in digits for name in ["up"] * int(digit) + ["right"]), "start"]
    passes = iter([0] * _TITLE_PASSES + [held for name in presses for held in (0, 1 << BUTTONS.index(name))])

    game, counted = gb.structs.game, None
    gb.tick(_BOOT_FRAMES, render=False, sound=False)
    if game.scene.name in ("opening", "found"):
        gb.button("b")
        gb.tick(_REDRAW_FRAMES, render=False, sound=False)
    for _ in range(_PATIENCE):
        scene = game.scene.name
        if scene == "play":
            return
        if game.frame != counted:  # a pass of the main loop has read the last buttons
            gb.buttons, counted = next(passes, 0), game.frame
        gb.tick(render=scene != "title", sound=scene != "title")
    raise Error(f"{ROM}: the first room did not appear in {_PATIENCE} frames; if you changed the game, look there.")


def check_seed(seed: int) -> int:
    """The seed as an `int`. Raises `gbcore.Error` if the game has no such seed."""
    from gbcore.errors import InvalidValueError

    if not (isinstance(seed, SupportsIndex) and 0 <= seed <= MAX_SEED):
        raise InvalidValueError(f"There is no seed {seed!r}; choose a whole number from 0 to {MAX_SEED}.")
    return int(seed)

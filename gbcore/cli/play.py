"""`gbcore play`."""

import copy
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gbcore.cli.arguments import (
    BootRom,
    LayoutFile,
    Model,
    OtherBuild,
    RandomRam,
    StateFile,
    SymbolFile,
    opening_of,
)
from gbcore.errors import InvalidValueError
from gbcore.gameboy import GameBoy


def play(
    rom: Annotated[Path | None, Argument(help="The ROM. Without one, the window asks.")] = None,
    state: StateFile = None,
    replay: Annotated[Path | None, Option(help="A replay to run first; you play on from its end.")] = None,
    model: Model = None,
    symbols: SymbolFile = None,
    layout: LayoutFile = None,
    boot_rom: BootRom = None,
    random_ram: RandomRam = None,
    other_build: OtherBuild = False,
    paused: Annotated[bool, Option("--paused", help="Open paused, with the panel and no battery save.")] = False,
) -> None:
    """Play a ROM in the window, with the inspector beside it."""
    opening, gb = opening_of(replay, state), None
    if rom:
        gb = GameBoy(rom, model or opening.model, symbols, layout, boot_rom=boot_rom, random_ram=random_ram)
        if replay:
            _ = gb.debug  # so that the timeline and the last writers cover it
            gb.play(opening, other_build=other_build)  # with no battery save, which would change what it does
        elif state:
            copy.copy(gb).load_state(state, other_build=other_build)  # refuse before the window opens
    elif state or replay:
        raise InvalidValueError(f"{state or replay} needs its ROM; give that too.")

    from gbcore import ui

    start = (lambda gb: gb.load_state(state, other_build=other_build)) if state and not replay else None
    ui.play(gb, start=start, paused=paused, battery=not paused)

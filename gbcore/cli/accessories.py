"""What `play` and `run` can plug into a machine, or hold before it."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from gbcore.gameboy import GameBoy

PrinterFolder = Annotated[Path | None, Option(help="Plug in a Game Boy Printer, whose pages go to this folder.")]
CameraPicture = Annotated[Path | None, Option(help="The picture that a Game Boy Camera sees.")]


def equipping(folder: Path | None, picture: Path | None) -> Callable[[GameBoy], None]:
    """What gives them to a machine, and later to one that takes its place."""
    printer = None

    def equip(gb: GameBoy) -> None:
        nonlocal printer
        if picture:
            gb.show_camera(picture)
        if printer:
            printer.plug_in(gb)
        elif folder:
            from gbcore.output.printer import Printer

            printer = Printer(gb, folder)

    return equip

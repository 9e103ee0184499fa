"""The arguments that several commands take, and their checks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gbcore.errors import InvalidValueError
from gbcore.files.replay import Replay

DEFAULT_FRAMES = 600
_MOST_FRAMES = 10**11

RomFile = Annotated[Path, Argument(help="A .gb or .gbc file, plain or packed as .zip or .gz.")]
Model = Annotated[str | None, Option(help="dmg, cgb or sgb. By default, what the replay, state or header asks for.")]
SymbolFile = Annotated[Path | None, Option(help="The symbol file. By default game.sym, beside the ROM.")]
LayoutFile = Annotated[Path | None, Option(help="The layout file. By default game.layout.toml, beside the ROM.")]
Sources = Annotated[
    list[Path] | None, Option(help="A folder of source. May be repeated. By default the ROM's project.")
]
BootRom = Annotated[Path | None, Option(help="A boot ROM of your own to run first.")]
StateFile = Annotated[Path | None, Option(help="A state to start from.")]
OtherBuild = Annotated[bool, Option("--other-build", help="Accept a state from an earlier build of the game.")]
ReplayFile = Annotated[Path | None, Option(help="A replay: the buttons to press.")]
Frames = Annotated[int | None, Option(help=f"Frames to run. By default the replay's, or {DEFAULT_FRAMES}.")]
Only = Annotated[list[str] | None, Option(help="Keep only the fields that match this pattern. May be repeated.")]
Ignore = Annotated[list[str] | None, Option(help="Leave out the fields that match this pattern. May be repeated.")]
RandomRam = Annotated[int | None, Option(metavar="SEED", help="Power on with random RAM, as hardware does.")]


def opening_of(replay: Path | None, state: Path | None) -> Replay:
    """How a run begins, as a replay, which has no frames if none is given."""
    opening = Replay.load(replay) if replay else Replay(b"")
    return opening.starting_from(state) if state else opening


def length_of(frames: int | None, replay: Path | None) -> int | None:
    if not 0 <= (frames or 0) <= _MOST_FRAMES:
        raise InvalidValueError(f"--frames cannot be {frames}; give from 0 to {_MOST_FRAMES:,}.")
    return DEFAULT_FRAMES if frames is None and not replay else frames

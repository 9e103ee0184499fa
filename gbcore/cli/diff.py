"""`gbcore diff`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gbcore.cli.arguments import Frames, Ignore, Model, Only, OtherBuild, ReplayFile, length_of, opening_of
from gbcore.errors import InvalidValueError
from gbcore.gameboy import GameBoy


def diff(
    old: Annotated[Path, Argument(help="A snapshot, a state or a ROM.")],
    new: Annotated[Path, Argument(help="Another snapshot or state, or another build of the ROM.")],
    replay: ReplayFile = None,
    frames: Frames = None,
    only: Only = None,
    ignore: Ignore = None,
    rom: Annotated[Path | None, Option(help="The ROM of the states. By default, the one beside them.")] = None,
    model: Model = None,
    other_build: OtherBuild = False,
) -> None:
    """Compare two snapshots or states, or two ROMs under one replay. Exit status 1 if they differ."""
    from gbcore.compare import compare_builds
    from gbcore.compare.stored import compare_stored, kind_of

    only, ignore = only or [], ignore or []
    if rom or {kind_of(old), kind_of(new)} != {"ROM"}:
        if replay or frames is not None:
            raise InvalidValueError("--replay and --frames are for two ROMs; leave them out for snapshots or states.")
        changes = compare_stored(old, new, rom, model, only, ignore)
        print(changes or "No difference.")
        raise Exit(bool(changes))
    opening = opening_of(replay, None)
    first, second = (GameBoy(path, model or opening.model) for path in (old, new))
    comparison = compare_builds(first, second, opening, length_of(frames, replay), only, ignore, other_build)
    print(comparison)
    raise Exit(comparison.parted)

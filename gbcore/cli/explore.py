"""`gbcore explore`."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from gbcore.cli.arguments import LayoutFile, Model, OtherBuild, RomFile, StateFile, SymbolFile, opening_of
from gbcore.cli.console import parse_seeds, progress
from gbcore.files.outputs import check_folder
from gbcore.gameboy import GameBoy


def explore(
    rom: RomFile,
    invariants: Annotated[Path | None, Option(help="A Python file whose check_* functions must always hold.")] = None,
    seeds: Annotated[str, Option(help="The runs to play: 7, 1-100 or 1-10,42.")] = "1-100",
    frames: Annotated[int, Option(min=1, help="Frames in each run.")] = 3600,
    buttons: Annotated[str | None, Option(help="The buttons to use, such as left,right,a. By default all.")] = None,
    field: Annotated[list[str] | None, Option(help="Make for new values of these fields. May be repeated.")] = None,
    slowest: Annotated[bool, Option("--slowest", help="Also make for the busiest frame, and save it.")] = False,
    blind: Annotated[bool, Option("--blind", help="Play every run straight from the start.")] = False,
    replay: Annotated[Path | None, Option(help="A replay that opens each run, to get past the menus.")] = None,
    state: StateFile = None,
    out: Annotated[Path, Option(help="The folder for the replays of failures.")] = Path("failures"),
    workers: Annotated[int | None, Option(min=1, help="Processes to use. By default one a core.")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
    model: Model = None,
    symbols: SymbolFile = None,
    layout: LayoutFile = None,
    other_build: OtherBuild = False,
) -> None:
    """Find bugs with random buttons, going on from wherever they reach something new.

    Each broken invariant or lock-up is shrunk to a short replay. Exit status 1 if there is one.
    """
    if invariants and sys.flags.optimize:  # which drops every assert, in what the file imports too
        command = [sys.executable, "-m", "gbcore", *sys.argv[1:]]
        raise Exit(subprocess.call(command, env=os.environ | {"PYTHONOPTIMIZE": ""}))

    from gbcore.explore import Explorer, load_invariants

    opening, runs = opening_of(replay, state), parse_seeds(seeds)
    check_folder(next(folder for folder in (out, *out.parents) if folder.exists()), out)
    explorer = Explorer(
        GameBoy(rom, model or opening.model, symbols, layout),
        load_invariants(invariants) if invariants else (),
        frames=frames,
        buttons=buttons.split(",") if buttons else None,
        opening=opening,
        other_build=other_build,
        fields=field or (),
        blind=blind,
    )
    failures, busiest = explorer.search(runs, slowest=slowest, ray=ray, workers=workers, progress=progress)
    for failure in failures:
        print(failure, failure.save(out), *failure.causes, sep="\n  ")
    if busiest:
        print(busiest, busiest.save(out), *busiest.routines, sep="\n  ")
    if not failures:
        print(f"No failure in {len(runs):,} runs of {frames:,} frames.")
    raise Exit(bool(failures))

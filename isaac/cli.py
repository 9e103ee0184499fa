"""The `isaac` command: play the game, rebuild it, or let the bot play."""

import json
import subprocess
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

import isaac
from gbcore import Error, GameBoy
from gbcore.cli.console import make_app, parse_seeds, progress
from gbcore.errors import InvalidValueError
from gbcore.files.folders import package_folder

if TYPE_CHECKING:
    from isaac.bot import Result

SOURCES = isaac.ROM.parent.parent / "rom_build"

app = make_app()


@app.callback(invoke_without_command=True)
def play(
    context: Context,
    seed: Annotated[int | None, Option(help=f"Skip the title and start this run, from 0 to {isaac.MAX_SEED}.")] = None,
    model: Annotated[str | None, Option(help="dmg, or cgb for colour, which is the default.")] = None,
    watch: Annotated[bool, Option("--watch", help="Rebuild and reload the game when a source is saved.")] = False,
) -> None:
    """Play the game in a window, with its structs live beside it."""
    if context.invoked_subcommand:
        if seed is not None or model or watch:
            raise InvalidValueError(f"Options of `isaac {context.invoked_subcommand}` go after that word.")
        return
    isaac.check_seed(seed or 0)
    watched = [_sources(), isaac.ROM.with_suffix(".layout.toml")] if watch else []

    from gbcore import ui
    from gbcore.ui.settings import Settings

    model = model or Settings.stored().models.get(str(isaac.ROM))
    start = None if seed is None else partial(isaac.start_run, seed=seed)
    gb, rebuild = GameBoy(isaac.ROM, model), _build if watch else None
    ui.play(
        gb,
        start=start,
        rebuild=rebuild,
        watch=watched,
        save_folder=package_folder("isaac"),
        earlier_builds=isaac.RELEASES,
        remember=seed is None and not watch,
    )


@app.command()
def build() -> None:
    """Rebuild the ROM and its symbols from rom_build, with RGBDS."""
    print(_build())


@app.command()
def bot(
    seeds: Annotated[str, Option(help="The runs to play: 7, 1-100 or 1-10,42.")] = "1",
    as_json: Annotated[bool, Option("--json", help="Print each run as JSON, with its rooms and bosses.")] = False,
    watch: Annotated[bool, Option("--watch", help="Show the runs in the window; closing it stops them.")] = False,
    workers: Annotated[int | None, Option(min=1, help="Processes to use. By default one a core.")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
) -> None:
    """Let the bot play, and say how each run ended."""
    from gbcore.parallel import run_jobs
    from isaac.bot import play

    runs = parse_seeds(seeds)
    isaac.check_seed(max(runs))
    if watch and ray:
        raise InvalidValueError("--watch plays on this machine; leave out --ray.")
    if watch:
        results = _watch(runs)
    else:
        jobs = run_jobs(play, runs, ray=ray, workers=1 if len(runs) == 1 else workers)
        results = list(progress(jobs, len(runs), "Playing"))
    if as_json:
        print(json.dumps([asdict(result) for result in results], indent=2))
        return
    for result in results:
        print(f"Seed {result.seed}: {result.outcome} on floor {result.floor} after {result.frames:,} frames")
    outcomes = [result.outcome for result in results]
    print(f"Won {outcomes.count('won')} of {len(results)}; stuck in {outcomes.count('stuck')}.")


def _watch(seeds: list[int]) -> list["Result"]:
    """Play the runs one after another in one window, and return those that ended before it closed."""
    from gbcore import ui
    from isaac.bot import Run

    results: list[Result] = []
    run: Run

    def start(gb: GameBoy) -> None:
        nonlocal run
        isaac.start_run(gb, seeds[len(results)])
        run = Run(gb)

    def drive(gb: GameBoy) -> bool:
        if run.drive() or not run.result:
            return True
        results.append(run.result)
        if len(results) == len(seeds):
            return False
        gb.reset()
        start(gb)
        return drive(gb)

    ui.play(GameBoy(isaac.ROM, "dmg"), start=start, driver=drive, battery=False, save_folder=package_folder("isaac"))
    return results


def _sources() -> Path:
    if not (SOURCES / "build.py").exists():
        raise Error(f"The game's sources are not at {SOURCES}; to rebuild it, clone the project and run `make play`.")
    return SOURCES


def _build() -> Path:
    """Build in a process of its own, since rom_build is not installed, and may be edited while a window is open."""
    command = [sys.executable, "-m", "rom_build"]
    done = subprocess.run(command, cwd=_sources().parent, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Error(done.stderr.strip())
    return isaac.ROM


def main() -> None:
    """Run the command line."""
    app(prog_name="isaac")

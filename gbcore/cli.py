"""The `gbcore` command."""

import copy
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gbcore.console import make_app, parse_seeds, progress
from gbcore.errors import InvalidValueError
from gbcore.files.disk import real_path, write_atomic
from gbcore.files.replay import Replay
from gbcore.files.rom import companion, load_rom
from gbcore.files.symbols import find_symbols, load_symbols
from gbcore.gameboy import GameBoy
from gbcore.playback import Playback

DEFAULT_FRAMES = 600
_MOST_FRAMES = 10**11
_PRINT = Path("-")

app = make_app(help="Play, inspect and test Game Boy and Game Boy Color programs.", no_args_is_help=True)

RomFile = Annotated[Path, Argument(help="A .gb or .gbc file, plain or packed as .zip or .gz.")]
Model = Annotated[str | None, Option(help="dmg or cgb. By default, what the replay, state or header asks for.")]
SymbolFile = Annotated[Path | None, Option(help="The symbol file. By default game.sym, beside the ROM.")]
LayoutFile = Annotated[Path | None, Option(help="The layout file. By default game.layout.toml, beside the ROM.")]
BootRom = Annotated[Path | None, Option(help="A boot ROM of your own to run first.")]
StateFile = Annotated[Path | None, Option(help="A state to start from.")]
OtherBuild = Annotated[bool, Option("--other-build", help="Accept a state from an earlier build of the game.")]
ReplayFile = Annotated[Path | None, Option(help="A replay: the buttons to press.")]
Frames = Annotated[int | None, Option(help=f"Frames to run. By default the replay's, or {DEFAULT_FRAMES}.")]
Only = Annotated[list[str] | None, Option(help="Keep only the fields that match this pattern. May be repeated.")]
Ignore = Annotated[list[str] | None, Option(help="Leave out the fields that match this pattern. May be repeated.")]
RandomRam = Annotated[int | None, Option(metavar="SEED", help="Power on with random RAM, as hardware does.")]


@app.command()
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
    opening, gb = _opening(replay, state), None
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


@app.command()
def run(
    rom: RomFile,
    frames: Frames = None,
    replay: ReplayFile = None,
    snapshot: Annotated[Path | None, Option(help="Write the last frame's snapshot here; - prints it.")] = None,
    screenshot: Annotated[Path | None, Option(help="Write the last frame's picture here, as PNG.")] = None,
    save_state: Annotated[Path | None, Option(help="Write the last frame's state here.")] = None,
    state: StateFile = None,
    battery: Annotated[Path | None, Option(help="A battery save to load. It is not written back.")] = None,
    only: Only = None,
    ignore: Ignore = None,
    model: Model = None,
    symbols: SymbolFile = None,
    layout: LayoutFile = None,
    boot_rom: BootRom = None,
    random_ram: RandomRam = None,
    other_build: OtherBuild = False,
) -> None:
    """Run a ROM with no window."""
    opening = _opening(replay, state)
    gb = GameBoy(rom, model or opening.model, symbols, layout, boot_rom=boot_rom, random_ram=random_ram)
    symbol_files, layout = gb.sources.find(gb.rom)
    origin = Path(opening.state_name) if opening.state else None
    inputs = [rom, replay, battery, boot_rom, layout, gb.rom.beside(".sav"), *symbol_files]
    if state and save_state and real_path(state) == real_path(save_state):
        origin = None  # going on from a state in place is the one overwriting that is meant
    _check_outputs((None if snapshot == _PRINT else snapshot, screenshot, save_state), (*inputs, origin))
    playback = Playback(gb, opening, other_build, _length(frames, replay))
    if battery:
        gb.load_battery(battery)  # after the state, which has cartridge RAM of its own
    if only or ignore:
        gb.snapshot(only or (), ignore=ignore or ())  # a misspelt pattern is refused before a long run
    playback.finish()
    if snapshot:
        fields = gb.snapshot(only or (), ignore=ignore or ())
        if snapshot == _PRINT:
            print(fields.dumps(), end="")
        else:
            fields.save(snapshot)
    if screenshot:
        gb.screen.save(screenshot)
    if save_state:
        gb.save_state(save_state)


@app.command()
def diff(
    old: Annotated[Path, Argument(help="A snapshot, a state or a ROM.")],
    new: Annotated[Path, Argument(help="Another snapshot or state, or another build of the ROM.")],
    replay: ReplayFile = None,
    frames: Frames = None,
    only: Only = None,
    ignore: Ignore = None,
    rom: Annotated[Path | None, Option(help="The ROM of the states. By default, the one beside them.")] = None,
    model: Model = None,
) -> None:
    """Compare two snapshots or states, or two ROMs under one replay. Exit status 1 if they differ."""
    from gbcore.compare import compare_builds
    from gbcore.compare_stored import compare_stored, kind_of

    only, ignore = only or [], ignore or []
    if rom or {kind_of(old), kind_of(new)} != {"ROM"}:
        if replay or frames is not None:
            raise InvalidValueError("--replay and --frames are for two ROMs; leave them out for snapshots or states.")
        changes = compare_stored(old, new, rom, model, only, ignore)
        print(changes or "No difference.")
        raise Exit(bool(changes))
    opening = _opening(replay, None)
    first, second = (GameBoy(path, model or opening.model) for path in (old, new))
    comparison = compare_builds(first, second, opening, _length(frames, replay), only, ignore)
    print(comparison)
    raise Exit(comparison.parted)


@app.command()
def explore(
    rom: RomFile,
    invariants: Annotated[Path | None, Option(help="A Python file whose check_* functions must always hold.")] = None,
    seeds: Annotated[str, Option(help="The runs to play: 7, 1-100 or 1-10,42.")] = "1-100",
    frames: Annotated[int, Option(min=1, help="Frames in each run.")] = 3600,
    buttons: Annotated[str | None, Option(help="The buttons to use, such as left,right,a. By default all.")] = None,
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
    """Find bugs with random buttons.

    Each broken invariant or lock-up is shrunk to a short replay. Exit status 1 if there is one.
    """
    from gbcore.explore import Explorer, load_invariants

    opening, runs = _opening(replay, state), parse_seeds(seeds)
    _check_folder(next(folder for folder in (out, *out.parents) if folder.exists()), out)
    explorer = Explorer(
        GameBoy(rom, model or opening.model, symbols, layout),
        load_invariants(invariants) if invariants else (),
        frames=frames,
        buttons=buttons.split(",") if buttons else None,
        opening=opening,
        other_build=other_build,
    )
    failures = explorer.explore(runs, ray=ray, workers=workers, progress=progress)
    for failure in failures:
        print(f"{failure}\n  {failure.save(out)}")
    if not failures:
        print(f"No failure in {len(runs):,} runs of {frames:,} frames.")
    raise Exit(bool(failures))


@app.command()
def layout(
    file: Annotated[Path, Argument(metavar="ROM", help="The ROM, or with --include the layout file.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Where to write it, or - to print it.", show_default=False)
    ] = None,
    symbols: Annotated[Path | None, Option(help="The symbol file, if it is not beside the ROM.")] = None,
    include: Annotated[bool, Option("--include", help="Make the RGBDS include of a layout file.")] = False,
    force: Annotated[bool, Option("--force", help="Replace a file that is already there.")] = False,
) -> None:
    """Write a starting layout file beside a ROM, from its symbols."""
    from gbcore.structs.include import BANNER, rgbds_include
    from gbcore.structs.layout import load_layout
    from gbcore.structs.starter import starter_layout

    if include:
        text, output = rgbds_include(load_layout(file)), output or _PRINT
    else:
        load_rom(file)
        text = starter_layout(load_symbols(*([symbols] if symbols else find_symbols(file))))
        output = output or companion(file, ".layout.toml")
    if output == _PRINT:
        print(text, end="")
        return
    if output.exists() and not force and not (include and output.read_bytes().startswith(BANNER.encode())):
        raise InvalidValueError(f"{output} is already there; pass --force to replace it, or --output for another name.")
    write_atomic(output, text.encode())
    print(f"Wrote {output}")


def _opening(replay: Path | None, state: Path | None) -> Replay:
    """How a run begins, as a replay, which has no frames if none is given."""
    opening = Replay.load(replay) if replay else Replay(b"")
    return opening.starting_from(state) if state else opening


def _check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse, before a run, to write what would destroy a file of the game's or could not be written."""
    kept, written = [path for path in inputs if path and path.exists()], set()
    for output in filter(None, outputs):
        if output == _PRINT:
            raise InvalidValueError("Only a snapshot can be printed with -; name a file to write.")
        if output.exists() and not (output.is_file() or output.is_dir()):
            continue  # a pipe or a device
        if output.exists() and any(map(output.samefile, kept)):
            raise InvalidValueError(f"{output} is an input, and would be overwritten; name another file to write.")
        if real_path(output) in written:
            raise InvalidValueError(f"{output} is named for two outputs; give each a file of its own.")
        written.add(real_path(output))
        _check_folder(real_path(output).parent, output)


def _check_folder(folder: Path, output: Path) -> None:
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InvalidValueError(f"{output} cannot be written, for {folder} is not a writable folder; name another.")


def _length(frames: int | None, replay: Path | None) -> int | None:
    if not 0 <= (frames or 0) <= _MOST_FRAMES:
        raise InvalidValueError(f"--frames cannot be {frames}; give from 0 to {_MOST_FRAMES:,}.")
    return DEFAULT_FRAMES if frames is None and not replay else frames


def main() -> None:
    """Run the command line."""
    app(prog_name="gbcore")

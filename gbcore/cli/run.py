"""`gbcore run`."""

import warnings
from collections.abc import Iterable
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from gbcore.cli.accessories import CameraPicture, PrinterFolder, equipping
from gbcore.cli.arguments import (
    BootRom,
    Frames,
    Ignore,
    LayoutFile,
    Model,
    Only,
    OtherBuild,
    RandomRam,
    ReplayFile,
    RomFile,
    Sources,
    StateFile,
    SymbolFile,
    length_of,
    opening_of,
)
from gbcore.cli.console import progress, tell
from gbcore.cli.messages import showing_messages
from gbcore.errors import InvalidValueError, LockUpWarning, ReplayError
from gbcore.files.disk import real_path
from gbcore.files.outputs import PICTURE, PRINT, SNAPSHOT, SOUND, STATE, TRACE, VIDEO, check_outputs
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback

_LONG_VIDEO = 600  # frames, beyond which a video takes long enough for a progress bar


class TraceFormat(StrEnum):
    LABELS = "labels"
    REGISTERS = "registers"
    DOCTOR = "doctor"


def run(
    rom: RomFile,
    frames: Frames = None,
    replay: ReplayFile = None,
    snapshot: Annotated[Path | None, Option(help="Write the last frame's snapshot here; - prints it.")] = None,
    screenshot: Annotated[Path | None, Option(help="Write the last frame's picture here, as PNG.")] = None,
    save_state: Annotated[Path | None, Option(help="Write the last frame's state here.")] = None,
    wav: Annotated[Path | None, Option(help="Write the whole run's sound here, as WAV.")] = None,
    trace: Annotated[Path | None, Option(help="Write a line for each instruction here.")] = None,
    trace_format: Annotated[
        TraceFormat | None, Option(help="By default, labels. doctor is for Gameboy Doctor: a DMG whose LY reads $90.")
    ] = None,
    video: Annotated[Path | None, Option(help="Write the whole run's pictures and sound here, as MP4.")] = None,
    state: StateFile = None,
    battery: Annotated[Path | None, Option(help="A battery save to load. It is not written back.")] = None,
    printer: PrinterFolder = None,
    camera: CameraPicture = None,
    only: Only = None,
    ignore: Ignore = None,
    model: Model = None,
    symbols: SymbolFile = None,
    layout: LayoutFile = None,
    sources: Sources = None,
    boot_rom: BootRom = None,
    random_ram: RandomRam = None,
    other_build: OtherBuild = False,
) -> None:
    """Run a ROM with no window, and print its messages. Exit status 1 if it runs an illegal opcode."""
    opening = opening_of(replay, state)
    if trace_format and not trace:
        raise InvalidValueError("--trace-format needs a file to write; name one with --trace.")
    usual_model = opening.model or ("dmg" if trace_format == TraceFormat.DOCTOR else None)
    gb = GameBoy(
        rom, model or usual_model, symbols, layout, boot_rom=boot_rom, random_ram=random_ram, sources=sources or None
    )
    symbol_files, layout = gb.files.find(gb.rom)
    origin = Path(opening.state_name) if opening.state else None
    inputs = [rom, replay, battery, camera, boot_rom, layout, gb.rom.beside(".sav"), *symbol_files]
    if state and save_state and real_path(state) == real_path(save_state):
        origin = None  # going on from a state in place is the one overwriting that is meant
    outputs = (None if snapshot == PRINT else snapshot, SNAPSHOT), (screenshot, PICTURE), (save_state, STATE)
    check_outputs((*outputs, (wav, SOUND), (trace, TRACE), (video, VIDEO)), (*inputs, origin))
    playback = Playback(gb, opening, other_build, length_of(frames, replay))
    length = len(opening) if frames is None else frames
    if wav:
        from gbcore.output.clip import MAX_FRAMES, Clip

        if length > MAX_FRAMES:
            raise InvalidValueError(f"--wav holds an hour at most; give --frames {MAX_FRAMES} or fewer.")
    if battery:
        gb.load_battery(battery)  # after the state, which has cartridge RAM of its own
    equipping(printer, camera)(gb)
    if only or ignore:
        gb.snapshot(only or (), ignore=ignore or ())  # a misspelt pattern is refused before a long run
    show = tell if snapshot == PRINT else print
    if trace:
        gb.debug.message_callbacks.append(lambda message: show(str(message)))
    watching = gb.debug.trace(trace, trace_format or TraceFormat.LABELS) if trace else showing_messages(gb, show)
    filming = gb.record_video(video) if video else nullcontext()
    with watching, filming, warnings.catch_warnings(action="ignore", category=LockUpWarning):
        played = _frames(gb, playback)
        played = progress(played, length, "Frames") if video and length > _LONG_VIDEO else played
        if wav:
            clip = Clip.record(gb, played)
        elif video or opening.counter:
            for _ in played:
                pass
        else:
            playback.finish()
    if snapshot:
        fields = gb.snapshot(only or (), ignore=ignore or ())
        if snapshot == PRINT:
            print(fields.dumps(), end="")
        else:
            fields.save(snapshot)
    if screenshot:
        gb.screen.save(screenshot)
    if save_state:
        gb.save_state(save_state)
    if wav:
        clip.save(wav)
    if gb.lock_up:
        from gbcore.debug.places import at_line

        line = at_line(gb, gb.memory.bank_at(gb.register_file.PC), gb.register_file.PC)
        tell(f"{rom} ran the {gb.lock_up}{line}, which locks the CPU.")
        raise Exit(1)


def _frames(gb: GameBoy, playback: Playback) -> Iterable[int]:
    """The replay's frames. They end too if an illegal opcode has stopped the counter that it goes by."""
    try:
        yield from playback.frames()
    except ReplayError:
        if not gb.lock_up:
            raise

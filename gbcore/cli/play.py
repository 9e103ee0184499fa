"""`gbcore play`."""

import copy
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gbcore.cli.accessories import CameraPicture, PrinterFolder, equipping
from gbcore.cli.arguments import (
    BootRom,
    LayoutFile,
    Model,
    OtherBuild,
    RandomRam,
    Sources,
    StateFile,
    SymbolFile,
    opening_of,
)
from gbcore.cli.console import tell
from gbcore.errors import InvalidValueError
from gbcore.files.rom import Rom, load_rom
from gbcore.files.states import container
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback


def play(
    rom: Annotated[Path | None, Argument(help="The ROM. Without one, the window asks.")] = None,
    state: StateFile = None,
    replay: Annotated[Path | None, Option(help="A replay to run first; you play on from its end.")] = None,
    model: Model = None,
    symbols: SymbolFile = None,
    layout: LayoutFile = None,
    sources: Sources = None,
    boot_rom: BootRom = None,
    random_ram: RandomRam = None,
    other_build: OtherBuild = False,
    paused: Annotated[bool, Option("--paused", help="Open paused, with the panel and no battery save.")] = False,
    link: Annotated[Path | None, Option(help="A second ROM, or the same, to play beside it over a cable.")] = None,
    printer: PrinterFolder = None,
    camera: CameraPicture = None,
    patch: Annotated[Path | None, Option(help="An IPS or BPS patch. By default game.bps or game.ips.")] = None,
    no_patch: Annotated[bool, Option("--no-patch", help="Leave out the patch that is beside the ROM.")] = False,
) -> None:
    """Play a ROM in the window, with the inspector beside it."""
    opening, gb, playback, notices = opening_of(replay, state), None, None, list[str]()
    equip = equipping(printer, camera)
    if link and printer:
        raise InvalidValueError("A Game Boy has one link port; give --link or --printer.")
    if link and (replay or paused):
        raise InvalidValueError("--link opens no panel and plays no replay; leave out --paused and --replay.")

    from gbcore import ui
    from gbcore.session.patching import rom_to_play
    from gbcore.ui.settings import Settings

    def read(path: Path, patch: Path | None = None) -> Rom:
        if patch or no_patch:
            return load_rom(path, patch)
        return rom_to_play(path, notices.append, opening.state or b"" if replay or state else None)

    if rom:
        loaded = read(rom, patch)
        chosen = None if replay or boot_rom else Settings.stored().models.get(loaded.name)
        gb = GameBoy(
            loaded,
            model or opening.model or chosen,
            symbols,
            layout,
            boot_rom=boot_rom,
            random_ram=random_ram,
            sources=sources or None,
        )
        equip(gb)
        if link:
            other = read(link, patch if link == rom else None)
            model = model or _second_model(state) or Settings.stored().models.get(other.name)
            for notice in dict.fromkeys(notices):
                tell(f"warning: {notice}")
            _play_linked(gb, GameBoy(other, model, random_ram=random_ram), state, other_build)
            return
        if replay:
            _ = gb.debug  # so that the timeline and the last writers cover it
            playback = Playback(gb, opening, other_build)  # with no battery save, which would change what it does
        elif state:
            copy.copy(gb).load_state(state, other_build=other_build)  # refuse before the window opens
    elif given := state or replay or link or printer or camera or patch:
        raise InvalidValueError(f"{given} needs its ROM; give that too.")

    def start(gb: GameBoy) -> None:
        if state and not replay:
            gb.load_state(state, other_build=other_build)
        equip(gb)

    ui.play(
        gb,
        start=start if (state and not replay) or printer or camera else None,
        paused=paused,
        battery=not paused,
        remember=not (state or replay or paused),
        catch_up=playback.finish if playback else None,
        notices=notices,
    )


def _play_linked(first: GameBoy, second: GameBoy, state: Path | None, other_build: bool) -> None:
    from gbcore import ui
    from gbcore.gameboy.link import Link

    def start(link: Link) -> None:
        if state:
            link.load_state(state, other_build=other_build)

    start(Link(copy.copy(first), copy.copy(second)))  # refuse before the window opens
    ui.play_linked(first, second, start=start)


def _second_model(state: Path | None) -> str | None:
    """That of the second machine in a pair's state."""
    data, name = container.read_state(state) if state else (b"", "")
    if not container.is_of_pair(data, name):
        return None
    return container.decode_state(data[container.state_size(data) :], name).model

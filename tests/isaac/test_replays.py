"""Recorded play, from power-on and by buttons alone: its snapshots, and the same play on other machines."""

import functools
import random
import shutil

import numpy
import pytest

import isaac
from gbcore import GameBoy, Replay
from gbcore.core import BUTTONS
from gbcore.gameboy.playback import Playback
from tests.isaac.record import FIRST_FIGHT, WINNING_RUN

REPLAYS = pytest.mark.parametrize("path", [FIRST_FIGHT, WINNING_RUN], ids=lambda path: path.stem)
GLOBAL = slice(0xC000, 0xC09F)


def frames(gb, path):
    return Playback(gb, path).frames(render=False, sound=False)


def end_of(gb, path):
    for _ in frames(gb, path):
        pass
    return gb


@functools.cache
def reference(path):
    return end_of(GameBoy(isaac.ROM, model="dmg"), path)


@pytest.mark.gameboy(rom=isaac.ROM, model="dmg", checks="all", allow_lock_up=False)
def test_the_first_fight(gameboy, wram, picture):
    assert gameboy.snapshots(FIRST_FIGHT) == wram
    assert (gameboy.structs.game.seed, gameboy.structs.game.scene.name) == (7, "play")
    assert gameboy.screen == picture


@pytest.mark.gameboy(rom=isaac.ROM, model="dmg", checks="unwritten", allow_lock_up=False)
def test_the_winning_run(gameboy, wram):
    """The fields that change in most frames are left to the first fight, to keep the file small."""
    busy = ["*.x", "*.y", "global_.*_tears", "global_.states", "*.rng"]
    assert gameboy.snapshots(WINNING_RUN, ["global_", "run"], ignore=busy) == wram(compact=True)
    assert (gameboy.structs.game.floor, gameboy.structs.game.scene.name) == (6, "victory")


@pytest.mark.gameboy(rom=isaac.ROM, model="dmg")
def test_the_winning_run_keeps_to_its_budgets(gameboy):
    game = gameboy.structs.game
    timing = gameboy.timing(WINNING_RUN, when=lambda: game.scene.name in ("play", "slide"))
    assert timing.lag_frames == 0
    assert timing.busiest_frame <= 66_000
    assert timing.longest_call("UpdateElements") <= 30_000


@pytest.mark.gameboy(rom=isaac.ROM, model="dmg", sample_rate=8000)
def test_the_title_tune(gameboy, sound):
    assert gameboy.sounds(120) == sound


@REPLAYS
@pytest.mark.parametrize(("model", "ram"), [("dmg", 1), ("cgb", 2)])
def test_it_plays_the_same_from_random_ram_and_touches_nothing_locked_or_unwritten(path, model, ram):
    gb = GameBoy(isaac.ROM, model=model, random_ram=ram)
    gb.debug.enable_checks()
    end_of(gb, path)
    assert [str(fault) for fault in gb.debug.faults] == []
    assert not gb.snapshot().diff(reference(path).snapshot())


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_mashing_every_button_breaks_nothing(model):
    gb, dice = GameBoy(isaac.ROM, model=model, random_ram=3), random.Random(model)
    gb.debug.enable_checks()
    gb.tick(10)
    scenes = set()
    for _ in range(700):
        gb.buttons = dice.getrandbits(8 if dice.random() < 0.1 or gb.structs.game.scene.name != "play" else 6)
        gb.tick(dice.randrange(1, 30), False, False)
        scenes.add(gb.structs.game.scene.name)
    assert [str(fault) for fault in gb.debug.faults] == []
    assert scenes >= {"title", "play", "slide", "map", "pause"}


@REPLAYS
def test_it_ends_with_the_same_global_on_pyboy(path, tmp_path):
    pyboy = pytest.importorskip("pyboy", reason="needs pyboy")
    peer = pyboy.PyBoy(shutil.copy(isaac.ROM, tmp_path), window="null", cgb=False, sound_emulated=False)
    buttons, counter = Replay.load(path).buttons, reference(path).symbol_lookup("wGame.frame")[1]
    peer.tick(70, False)  # its boot ROM
    held = 0
    for _ in range(2 * len(buttons)):
        frame = peer.memory[counter] | peer.memory[counter + 1] << 8
        if frame == len(buttons):
            break
        for bit, name in enumerate(BUTTONS):
            if (held ^ buttons[frame]) >> bit & 1:
                (peer.button_press if buttons[frame] >> bit & 1 else peer.button_release)(name)
        held = buttons[frame]
        peer.tick(1, False)
    # PyBoy's frames end part of the way through a pass, so let this one finish.
    ended = []
    peer.hook_register(*reference(path).symbol_lookup("NextFrame"), lambda _: ended.append(peer.memory[GLOBAL]), None)
    waiting = peer.memory[reference(path).symbol_lookup("hWaiting")[1]]
    now = peer.memory[GLOBAL]
    while not (waiting or ended):
        peer.tick(1, False)
    peer.stop(save=False)
    assert (now if waiting else ended[0]) == reference(path).memory[GLOBAL]


@REPLAYS
def test_it_ends_with_the_same_global_on_gambaterm(path, tmp_path):
    """Its memory shows only in a saved state, which is slow, so the counter is read only where a pass may be late."""
    console = pytest.importorskip("gambaterm.console", reason="needs gambaterm")
    peer = console.GameboyColor(isaac.ROM, tmp_path)
    video, audio = numpy.zeros((144, 160), "u4"), numpy.zeros((2 * peer.TICKS_IN_FRAME, 2), "i2")
    buttons, gb = Replay.load(path).buttons, GameBoy(isaac.ROM)
    game, counter = gb.structs.game, gb.symbol_lookup("wGame.frame")[1] - 0xC000
    loading = {game.frame for _ in frames(gb, path) if game.scene.name not in ("play", "slide")}

    def advance(bits):
        peer.gb.set_input((bits << 4 | bits >> 4) & 0xFF)
        while peer.advance_one_frame(video, audio)[0] < 0:
            pass

    def wram():
        peer.save_state()
        state = next(tmp_path.glob("*.gqs")).read_bytes()
        return state[state.index(b"wram\0") + 8 :]

    for _ in range(8):
        advance(0)
    frame = 0
    for _ in range(2 * len(buttons)):
        frame = int.from_bytes(wram()[counter : counter + 2], "little") if frame in loading else frame + 1
        if frame == len(buttons):
            break
        advance(buttons[frame])
    assert list(wram()[:159]) == gb.memory[GLOBAL]

"""Interrupting a machine, sharing it between threads, re-entering it and outliving it are safe, or raise."""

import _thread
import copy
import gc
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gbcore import Error, GameBoy
from gbcore.core import Machine
from tests.rgbds import assemble

# It never halts, makes a noise, scrolls, and sends bytes over the link port.
BUSY = """
Main:
    ld a, $F0
    ldh [$FF21], a
    ldh [$FF23], a
.loop
    ld hl, $C000
    inc [hl]
    ld a, [hl]
    ldh [$FF43], a
    ld a, $81
    ldh [$FF02], a
    jr .loop
"""
# It works for a moment, and then sleeps until the next frame.
SLEEPY = """
Main:
    ld a, 1
    ldh [$FFFF], a
.loop
    ld a, $F1
    ldh [$FF21], a
    ldh [$FF23], a
    ldh [$FF02], a
    xor a
    ldh [$FF0F], a
    halt
    jr .loop
"""


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return assemble(BUSY, tmp_path_factory.mktemp("busy"), mapper=3, ram=2)


@pytest.fixture
def gb(rom):
    return GameBoy(rom)


@pytest.mark.parametrize(("method", "amount"), [("tick", 10**9), ("run_dots", 10**14)])
def test_ctrl_c_stops_a_long_run_and_loses_nothing(gb, method, amount):
    twin, pressed = copy.deepcopy(gb), []

    def press():
        pressed.append(time.process_time())
        _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.02, press).start()
        getattr(gb, method)(amount)
    assert time.process_time() - pressed[0] < 0.1
    gb.tick()
    twin.tick(gb.frame_count)
    assert gb.dump(output=False) == twin.dump(output=False)


def test_other_threads_take_turns_with_a_running_machine(gb):
    other, twin = copy.deepcopy(gb), copy.deepcopy(gb)
    uses = [
        gb.dump,
        gb.snapshot,
        lambda: gb.memory[0xC000:0xC100],
        lambda: gb.register_file.PC,
        lambda: gb.screen.image,
    ]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(gb.tick, 10**9)
        try:
            while gb.frame_count < twin.frame_count + 500:
                for use in uses:
                    use()
                other.copy_from(gb)
                time.sleep(0.001)
            for run in (gb.tick, gb.step):
                with pytest.raises(Error, match="thread"):
                    run()
            gb.button_press("a")
        finally:
            gb.request_stop()
    assert running.result() is False and gb.buttons == 0x10
    twin.tick(other.frame_count - twin.frame_count)
    assert other.dump(output=False) == twin.dump(output=False)


def test_threads_that_fight_over_a_machine_leave_it_whole(gb):
    twin = copy.deepcopy(gb)

    def fight(seed):
        rng, frames = random.Random(seed), 0
        for _ in range(300):
            try:
                rng.choice([gb.dump, gb.get_fields, lambda: gb.memory[0xFF00:0xFF80], lambda: copy.deepcopy(gb)])()
                frames += gb.tick()
            except Error:
                time.sleep(0)
        return frames

    with ThreadPoolExecutor(3) as pool:
        frames = sum(pool.map(fight, range(3)))
    twin.tick(frames)
    assert frames and gb.dump(output=False) == twin.dump(output=False)


@pytest.mark.parametrize("where", ["hook", "frame"])
@pytest.mark.parametrize("run", [Machine.tick, Machine.step, lambda gb: gb.run_dots(4)])
def test_a_callback_cannot_run_its_own_machine(gb, where, run):
    if where == "hook":
        gb.add_hook(*gb.symbol_lookup("Main.loop"), lambda: run(gb))
    else:
        gb.frame_callbacks.append(lambda: run(gb))
    with pytest.raises(Error, match="cannot run its own machine"):
        gb.tick()


def test_a_hook_may_load_a_state_patch_rom_and_run_another_machine(gb):
    other, state, place = copy.deepcopy(gb), gb.dump(), gb.symbol_lookup("Main.loop")

    def hook():
        gb.remove_hook(*place, hook)
        other.tick(2)
        gb.restore(state)
        gb.memory[0, place[1] + 3] = 0  # no more `inc [hl]`

    gb.add_hook(*place, hook)
    before = gb.memory[0xC000]
    assert gb.tick(3)
    assert (gb.frame_count, other.frame_count, gb.memory[0xC000]) == (3, 2, before)


def test_views_outlive_their_machine(rom):
    gb = GameBoy(rom)
    gb.tick(3)
    views = [gb.screen.ndarray, gb.screen.indices, gb.sound.ndarray, gb.cartridge_ram(), gb._scroll_buffer()]
    expected, memory, registers = [np.array(view) for view in views], gb.memory, gb.register_file
    place = memory[0xC000], registers.PC
    del gb
    assert (memory[0xC000], registers.PC) == place
    del memory, registers
    gc.collect()
    others = [GameBoy(rom, palette=[1, 2, 3, 4]) for _ in range(8)]  # these would take over freed memory
    assert all(other.tick(4) for other in others)
    assert all(np.array_equal(view, kept) for view, kept in zip(views, expected, strict=True))


def test_a_machine_that_was_never_set_up_raises():
    with pytest.raises(Error):
        Machine.__new__(Machine).tick()


GROWTH = """
import copy, gc, resource, sys
from gbcore import GameBoy

def peak_after(gb, frames):
    for _ in range(frames // 1000):
        gb.tick(900, render=False)
        for _ in range(100):
            gb.button("a")
            gb.tick()
            gb.memory[0xC000:0xC100], gb.sound.ndarray, gb.screen.ndarray
        gb.load_state(copy.deepcopy(gb).state_bytes())
        gc.collect(1)  # a machine and its `memory` refer to each other, so the copy waits for the collector
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

gb = GameBoy(sys.argv[1])
warm = peak_after(gb, 20_000)
print(peak_after(gb, int(sys.argv[2])) - warm)
"""


def test_memory_stays_flat(tmp_path, pytestconfig):
    pytest.importorskip("resource")
    frames = 10_000_000 if pytestconfig.getoption("hypothesis_profile") == "long" else 300_000
    assert int(subprocess.check_output([sys.executable, "-c", GROWTH, assemble(SLEEPY, tmp_path), str(frames)])) < 2**20

"""Where the layer does better than PyBoy, or leaves something out."""

import io
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from gbcore import Error, GameBoy, LockUpWarning
from gbcore.pyboy import PyBoy, logging, utils
from gbcore.pyboy.__main__ import main
from gbcore.pyboy.utils import WindowEvent
from tests.pyboy.scripts import BUTTONS, FRAMES, LOG, PASSES, Side
from tests.rgbds import assemble
from tests.walker import walker


def test_install_gives_the_same_modules(ours):
    script = """if True:
        import sys, gbcore
        gbcore.pyboy.install()
        gbcore.pyboy.install()
        import pyboy.api.memory_scanner, pyboy.plugins.base_plugin, pyboy.core.serial, pyboy.__main__
        from pyboy import PyBoy
        from pyboy.utils import WindowEvent
        assert PyBoy is gbcore.PyBoy and WindowEvent is gbcore.pyboy.utils.WindowEvent
        assert pyboy.api.memory_scanner.__spec__.name == "gbcore.pyboy.api.memory_scanner"
        assert PyBoy(sys.argv[1], window="null").tick(70) and "pygame" not in sys.modules
        from pyboy.plugins.game_wrapper_tetris import GameWrapperTetris
        import pyboy.plugins.game_wrapper_pokemon_pinball
    """
    run = subprocess.run([sys.executable, "-c", script, ours.rom()], capture_output=True, text=True, timeout=60)
    assert "leaves out the wrapper for that game" in run.stderr.splitlines()[-1]


def test_registers_start_as_on_hardware(ours):
    pyboy, seen = ours.open(ours.rom()), []
    registers = pyboy.register_file
    pyboy.hook_register(0, 0x100, lambda _: seen.append((registers.F, registers.E, registers.HL)), None)
    pyboy.tick(65)
    assert seen == [(0xB0, 0xD8, 0x014D)]


def test_an_exception_in_a_hook_reaches_the_caller(ours):
    pyboy, plain = ours.start(), ours.start()
    pyboy.hook_register(None, "Report", sys.exit, 3)
    with pytest.raises(SystemExit):
        pyboy.tick(5)
    assert pyboy.frame_count == 83
    pyboy.hook_deregister(None, "Report")
    assert pyboy.tick(5) and plain.tick(5)
    assert pyboy.gameboy.dump(False) == plain.gameboy.dump(False)


def test_hooks_are_invisible_and_can_remove_themselves(ours):
    pyboy, seen = ours.start(), []
    bank, address = pyboy.symbol_lookup("Report")
    opcode = pyboy.memory[address]
    pyboy.hook_register(bank, address, lambda _: seen.append(pyboy.hook_deregister(bank, address)), None)
    assert pyboy.memory[address] == opcode
    pyboy.tick(3)
    assert seen == [0]


def test_a_hook_can_press_buttons_but_not_tick(ours):
    pyboy = ours.start()
    pyboy.hook_register(None, "Report", lambda _: pyboy.frame_count == 84 and pyboy.button("a", 2), None)
    first = LOG + pyboy.memory[FRAMES] + 1
    pyboy.tick(6)
    assert pyboy.memory[first : first + 6] == [0, 0, 1, 1, 0, 0]
    pyboy.hook_register(None, "VBlank", pyboy.tick, 1)
    with pytest.raises(utils.PyBoyInvalidOperationException):
        pyboy.tick()


def test_a_hook_can_load_a_state(ours):
    pyboy, state = ours.start(), io.BytesIO()
    pyboy.save_state(state)
    frames = pyboy.memory[FRAMES]
    pyboy.hook_register(None, "Report", lambda _: pyboy.memory[FRAMES] == frames + 4 and load(), None)

    def load():
        pyboy.load_state(io.BytesIO(state.getvalue()))

    pyboy.tick(5)
    assert pyboy.frame_count == 88
    assert frames < pyboy.memory[FRAMES] < frames + 4


def test_a_fractional_delay_is_rounded_up(ours):
    pyboy = ours.start()
    pyboy.button("a", 1.5)
    assert [pyboy.tick() and pyboy.memory[BUTTONS] for _ in range(4)] == [1, 1, 0, 0]


def test_an_illegal_opcode_does_not_hang(tmp_path):
    pyboy = PyBoy(assemble("Main: db $DB", tmp_path), window="null")
    with pytest.warns(LockUpWarning):
        assert pyboy.tick(70)


def test_memory_forms_that_fail_on_pyboy(ours):
    pyboy = ours.start()
    memory = pyboy.memory
    assert memory[pyboy.symbol_lookup("hFrames")] == memory[np.uint16(FRAMES)] == memory[FRAMES] > 0
    assert memory[pyboy.symbol_lookup("wHigh")] == memory[0, 0xD000] == 0x77
    assert memory[1, 0xA000:0xC000] == memory[0xA000:0xC000]
    assert memory[2, 0x4000:0x8000] == memory[0x4000:0x8000]
    assert memory[0xC000:0xC003:2] == [memory[FRAMES], memory[PASSES]]
    for key in ((4, 0x4000), (-2, 0), (4, 0xA000), (-1, 0)):
        with pytest.raises(utils.PyBoyOutOfBoundsException):
            memory[key]
    with pytest.raises(OverflowError):
        memory[0xC200:0xC202] = [1, 256]
    assert memory[0xC200] == 0
    memory[0, 0x8000:0x9800] = 0
    pyboy.tick()
    assert (pyboy.screen.ndarray == 255).all()


def test_sprites_and_the_game_area(ours):
    pyboy = ours.start()
    assert pyboy.get_sprite(3).sprite_index == 3
    assert np.array_equal(pyboy.get_tile(4).image(), pyboy.get_tile(4).ndarray())
    assert pyboy.game_wrapper.mapping_one_to_one[300] == 300
    pyboy.game_area_dimensions(0, 0, 32, 32, True)
    assert pyboy.game_area().shape == (32, 32)


def test_files_that_pyboy_refuses(ours):
    rom = Path(ours.rom())
    rom.write_bytes(rom.read_bytes()[:0x14D] + b"\0" + rom.read_bytes()[0x14E:-5])
    symbols = ours.folder / "odd.sym"
    symbols.write_text("\ufeff00:0150\tFirst ; comment\n00:0151  Second\n", encoding="utf-8")
    pyboy = ours.open(rom, symbols=symbols)
    assert (pyboy.symbol_lookup("First"), pyboy.symbol_lookup("Second")) == ((0, 0x150), (0, 0x151))
    assert pyboy.tick(80) and pyboy.memory[FRAMES]


def test_a_refused_state_changes_nothing(ours, tmp_path):
    pyboy, state = ours.start(), io.BytesIO()
    PyBoy(assemble("Main: jr Main", tmp_path), window="null").save_state(state)
    before = pyboy.gameboy.dump()
    with pytest.raises(utils.PyBoyException, match="another game"):
        pyboy.load_state(io.BytesIO(state.getvalue()))
    assert pyboy.gameboy.dump() == before


def saves(folder):
    return {path.name: path.read_bytes()[0] for path in folder.glob("*.ram")}


@pytest.mark.parametrize("size", [100, 0x9000])
def test_a_save_of_another_size_is_loaded_and_kept(ours, size):
    (ours.folder / "game.gb.ram").write_bytes(b"\7" * size)
    with ours.start() as pyboy:
        assert pyboy.memory[0, 0xA000] == 7
    assert sorted(path.stat().st_size for path in ours.folder.glob("*.ram")) == sorted([size, 0x8000])


def test_a_sav_is_read_and_left_alone(ours):
    (ours.folder / "game.sav").write_bytes(b"\7" * 0x8000)
    ours.start().stop()
    assert saves(ours.folder) == {"game.gb.ram": 7}
    assert (ours.folder / "game.sav").read_bytes() == b"\7" * 0x8000


def test_no_progress_is_overwritten(ours):
    one, two, state = ours.start(), ours.start(), io.BytesIO()
    one.memory[0, 0xA000] = 3
    one.save_state(state)
    one.memory[0, 0xA000], two.memory[0, 0xA000] = 1, 2
    one.stop()
    two.stop()
    assert saves(ours.folder) == {"game.gb.ram": 2, "game.gb.backup-1.ram": 1}
    with ours.start() as three:
        three.load_state(io.BytesIO(state.getvalue()))
    assert saves(ours.folder) == {"game.gb.ram": 3, "game.gb.backup-1.ram": 1, "game.gb.backup-2.ram": 2}


def test_a_failed_save_raises_and_can_be_tried_again(ours):
    pyboy, ram = ours.open(io.BytesIO(Path(ours.rom()).read_bytes())), io.BytesIO()
    pyboy.tick(80)
    with pytest.raises(utils.PyBoyInvalidOperationException, match="stream"):
        pyboy.stop()
    pyboy.stop(ram_file=ram)
    assert ram.getvalue()[0x2123] == 0x5A


@pytest.mark.parametrize("order", [("pyboy", "gbcore.pyboy"), ("gbcore.pyboy", "pyboy")])
def test_battery_files_pass_between_the_two(tmp_path, order):
    pytest.importorskip("pyboy")
    with Side(order[0], tmp_path).start("clock") as writer:
        writer.memory[0, 0xA000] = 9
        writer.memory[0x4000], writer.memory[0xA000] = 0x0A, 7
    memory = Side(order[1], tmp_path).start("clock").memory
    memory[0x6000], memory[0x6000], memory[0x4000] = 0, 1, 0x0A
    assert (memory[0, 0xA000], memory[0xA000]) == (9, 7)


def test_the_log(capsys):
    logger = logging.get_logger("name")
    logging.log_level("WARNING")
    logger.info("hidden")
    logger.error("shown")
    assert capsys.readouterr().out == f"{'name':30} ERROR    shown\n"


def test_the_throttle_waits_once_a_call(ours, monkeypatch):
    pyboy, now, waits = ours.start(), [100.0], []
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: (waits.append(seconds), now.__setitem__(0, now[0] + seconds)))
    pyboy.tick()
    pyboy.set_emulation_speed(2)
    for count in (1, 30, 1):
        pyboy.tick(count)
    assert waits == pytest.approx([0, 1 / 120, 1 / 120])


def test_screenshots_and_recordings(ours, monkeypatch):
    monkeypatch.chdir(ours.folder)
    pyboy = ours.start()
    picture = pyboy.screen.ndarray[..., :3].copy()
    pyboy.send_input(WindowEvent.SCREENSHOT_RECORD)
    pyboy.send_input(WindowEvent.SCREEN_RECORDING_TOGGLE)
    for _ in range(8):
        pyboy.tick()
    pyboy.stop()
    assert np.array_equal(Image.open(*ours.folder.glob("screenshots/PROBE-*.png")), picture)
    assert Image.open(*ours.folder.glob("recordings/PROBE-*.gif")).n_frames > 2


def test_the_window_feeds_the_game_and_closes(ours, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    import pygame

    with ours.start(window="OpenGL") as pyboy:
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0))
        assert pyboy.tick() and pyboy.tick() and pyboy.memory[BUTTONS] == 8
        pygame.event.post(pygame.event.Event(pygame.QUIT))
        assert pyboy.tick() and not pyboy.tick()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_script_runs_with_no_display_but_the_command_refuses(ours):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL" not in name}
    script = "import sys, gbcore; print(gbcore.PyBoy(sys.argv[1]).tick())"
    ran, refused = (
        subprocess.run([sys.executable, *how, ours.rom()], env=environment, capture_output=True, text=True, timeout=60)
        for how in (("-c", script), ("-m", "gbcore.pyboy"))
    )
    assert "No window" in ran.stdout and ran.stdout.endswith("True\n")
    assert refused.returncode == 2 and "no display" in refused.stderr


def test_the_command_saves_the_battery_as_it_runs_and_when_it_is_ended(ours):
    gb = GameBoy(ours.rom())
    gb.tick(20)
    gb.save_state(ours.folder / "game.gb.state")
    flags = ["-w", "null", "--dmg", "-l", "--color-palette", "FFFFFF,AAAAAA,555555,000000", "--gameshark", "019900A0"]
    process = subprocess.Popen([sys.executable, "-m", "gbcore.pyboy", ours.rom(), *flags])
    try:
        deadline = time.monotonic() + 60
        while not saves(ours.folder) and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        process.terminate()
    assert process.wait(30) == 0 or os.name == "nt"
    assert (ours.folder / "game.gb.ram").read_bytes()[0x2000] == 0x99


@pytest.mark.parametrize("flags", [["--gameshark", "12"], ["-l", "absent.state"]])
def test_the_command_refuses_in_one_line(ours, capsys, flags):
    with pytest.raises(SystemExit, match="2"):
        main([ours.rom(), "-w", "null", *flags])
    assert capsys.readouterr().err.count("\n") == 1


def test_a_save_replaces_the_one_in_the_stream_that_it_came_from(ours):
    ram, clock = io.BytesIO(), io.BytesIO()
    ours.start("clock").stop(ram_file=ram, rtc_file=clock)
    sizes = ram.tell(), clock.tell()
    with pytest.raises(utils.PyBoyAssertException, match="seek"):
        ours.start("clock", ram_file=ram)
    ram.seek(0)
    clock.seek(0)
    pyboy = ours.start("clock", ram_file=ram, rtc_file=clock)
    pyboy.memory[0, 0xA100] = 77
    pyboy.stop(ram_file=ram, rtc_file=clock)
    assert (len(ram.getvalue()), len(clock.getvalue())) == sizes and ram.getvalue()[0x100] == 77


def test_a_subclass_that_skips_the_constructor_is_told_so():
    pyboy = PyBoy.__new__(PyBoy)
    for call in (pyboy.tick, lambda: pyboy.button("a"), lambda: pyboy.send_input(1), lambda: pyboy.screen):
        with pytest.raises(Error, match="never set up"):
            call()


def state_of(pyboy):
    pyboy.save_state(state := io.BytesIO())
    return state.getvalue()


@pytest.mark.parametrize("delay", [1, 4])
@pytest.mark.parametrize("loader", ["new", "same"])
def test_a_state_lets_go_of_a_button_when_it_would_have(ours, delay, loader):
    def held(pyboy):
        return [pyboy.tick() and pyboy.gameboy.buttons for _ in range(6)]

    pyboy = ours.start()
    pyboy.button("a", delay)
    pyboy.button_press("up")
    pyboy.tick()
    state = state_of(pyboy)
    expected = held(pyboy)
    assert expected == [0x14] * (delay - 1) + [0x04] * (7 - delay)
    other = ours.start() if loader == "new" else pyboy
    for ticks in (1, 0):  # what one load has queued does not outlast the next
        other.load_state(io.BytesIO(state))
        other.tick(ticks)
    assert held(other) == expected
    other.load_state(io.BytesIO(state))
    other.button_press("a")
    assert held(other)[0] == 0x14


@pytest.mark.parametrize("frames", [1, 64, 65, 66, 80])
def test_a_cgbs_picture_is_the_same_after_a_save_and_a_load(tmp_path, frames):
    rom = walker(tmp_path, cgb=True)
    pyboy, other = PyBoy(rom, window="null"), PyBoy(rom, window="null")
    pyboy.tick(frames)
    picture, state = pyboy.screen.ndarray.copy(), state_of(pyboy)
    for each in (pyboy, other):
        each.load_state(io.BytesIO(state))
        assert (each.screen.ndarray == picture).all()


def test_a_script_that_starts_from_a_state_again_and_again_keeps_the_progress_once(ours):
    def run(byte, state=None):
        with ours.start() as pyboy:
            if state:
                pyboy.load_state(io.BytesIO(state))
            pyboy.memory[0, 0xA000] = byte

    state = state_of(ours.start())
    run(100)
    for episode in range(1, 11):
        run(episode, state)
    assert saves(ours.folder) == {"game.gb.ram": 10, "game.gb.backup-1.ram": 100}
    run(101)
    run(11, state)
    assert saves(ours.folder) == {"game.gb.ram": 11, "game.gb.backup-1.ram": 100, "game.gb.backup-2.ram": 101}


def test_a_newer_sav_is_played_on(ours):
    (ours.folder / "game.gb.ram").write_bytes(b"\5" * 0x8000)
    os.utime(ours.folder / "game.gb.ram", (1, 1))
    (ours.folder / "game.sav").write_bytes(b"\7" * 0x8000)
    with ours.start() as pyboy:
        pyboy.memory[0, 0xA000] += 1
    assert saves(ours.folder) == {"game.gb.ram": 8, "game.gb.backup-1.ram": 5}

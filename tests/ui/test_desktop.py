"""The real command, in a real window, with key and mouse events from the X server."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from gbcore import GameBoy
from gbcore.ui.settings import Settings

pytestmark = pytest.mark.xdist_group("desktop")

PLAY = [sys.executable, "-c", "from gbcore.cli import main; main()", "play"]


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    # Without -noreset, the server restarts and refuses the window each time that xdotool, its only client, leaves.
    command = ["Xvfb", "-noreset", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Desktop:
    def __init__(self, rom, display):
        self.rom, self.environment = rom, os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        self.process = subprocess.Popen([*PLAY, rom], env=self.environment, stderr=subprocess.PIPE, text=True)

    def start(self):
        self.window = wait_for(lambda: self.xdotool("search", "--onlyvisible", "--pid", self.process.pid))
        self.xdotool("windowfocus", "--sync", self.window)
        wait_for(lambda: self.machine().frame_count > 2)

    def xdotool(self, *arguments):
        assert self.process.poll() is None, self.process.stderr.read()
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=60).stdout.strip()

    def click(self, area):
        self.xdotool("mousemove", "--window", self.window, *area.center, "click", 1)
        self.settle()

    def settle(self):
        time.sleep(0.2)

    def machine(self):
        """The window's machine, by way of a state slot."""
        slot = self.rom.with_name("game.slot1.state")
        slot.unlink(missing_ok=True)
        wait_for(lambda: self.xdotool("key", "F2") or slot.exists())
        (gb := GameBoy(self.rom)).load_state(slot)
        return gb


@pytest.fixture
def desktop(rom, display):
    desktop = Desktop(rom, display)
    with desktop.process:
        try:
            desktop.start()
            yield desktop
        finally:
            desktop.process.kill()


@pytest.fixture
def twin(open_window, rom):
    """A window in this process, which says where things are drawn."""
    twin = open_window(rom, battery=False)
    twin.app.display.sdl.size = Settings().width, Settings().height
    twin.wait(2)
    return twin


def test_find_a_writer_step_and_edit_in_the_tabs(desktop, twin):
    def click(label):
        desktop.click(twin.find(label))
        twin.click(label)

    twin.hold("right", 20)
    desktop.xdotool("keydown", "Right")
    wait_for(lambda: desktop.machine().structs.hero.hp < 6)
    desktop.xdotool("keyup", "Right", "key", "p")
    click("hp")
    click("Go there")
    wait_for(lambda: desktop.machine().register_file.PC == twin.gb.register_file.PC)
    click("CPU")
    for key in ("F6", "F7", "F7"):
        before = twin.gb.register_file.PC
        twin.press(key.lower())
        assert before != twin.gb.register_file.PC
        desktop.xdotool("key", key)
        wait_for(lambda: desktop.machine().register_file.PC == twin.gb.register_file.PC)

    click("Memory")
    click("Edit")
    desktop.xdotool("key", "9", "9", "Return")
    wait_for(lambda: desktop.machine().memory[0xC000] == 99)
    for _ in twin.app.game.panel.tabs:
        desktop.xdotool("key", "bracketright", "sleep", 0.05)
    assert desktop.machine().memory[0xC000] == 99


def test_a_killed_window_has_saved_the_battery(desktop, rom):
    desktop.xdotool("keydown", "z")
    wait_for(lambda: desktop.machine().structs.pressed)
    desktop.xdotool("keyup", "z")
    desktop.settle()
    saved, path = bytes(desktop.machine().cartridge_ram()), rom.with_suffix(".sav")
    wait_for(lambda: path.exists() and path.read_bytes() == saved)
    desktop.process.kill()
    desktop.process.wait()
    assert path.read_bytes() == saved


def test_play_edit_scrub_save_a_test_and_quit(desktop, twin, tmp_path):
    desktop.xdotool("keydown", "Right")
    wait_for(lambda: desktop.machine().structs.hero.x > 22)
    desktop.xdotool("keyup", "Right", "key", "p")
    desktop.settle()
    frame = desktop.machine().frame_count
    desktop.xdotool("key", "period")
    wait_for(lambda: desktop.machine().frame_count == frame + 1)

    desktop.click(twin.find("6", row="hp"))
    desktop.xdotool("key", "4", "2", "Return")
    wait_for(lambda: desktop.machine().structs.hero.hp == 42)

    grip = next(region.rect for region in twin.app.canvas.regions if region.drag)
    desktop.xdotool("mousemove", "--window", desktop.window, *grip.center, "mousedown", 1)
    desktop.xdotool("mousemove", "--window", desktop.window, *grip.midleft, "mouseup", 1)
    wait_for(lambda: desktop.machine().frame_count == 0)
    desktop.click(grip.move_to(centerx=grip.right - 2))
    wait_for(lambda: desktop.machine().structs.hero.hp == 42)

    desktop.xdotool("key", "t")
    wait_for((tmp_path / "tests" / "test_game_1.py").exists)
    assert "hero.hp = 42" in (tmp_path / "tests/__snapshots__/test_game_1/test_game_1.wram").read_text()

    desktop.xdotool("windowsize", "--sync", desktop.window, 900, 500)
    desktop.settle()
    desktop.xdotool("key", "Tab", "Escape", "Up", "Return")
    assert (desktop.process.wait(60), desktop.process.stderr.read()) == (0, "")
    kept = Settings.load(tmp_path / "config" / "gbcore" / "settings.json")
    assert (kept.width, kept.height, kept.panel) == (900, 500, False)


@pytest.mark.parametrize("name", [name for name in ("SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)])
def test_a_signal_saves_the_battery(rom, name):
    script = f"""
import signal, sys
from gbcore import GameBoy, ui

def driver(gb):
    gb.buttons = 0x20 * (gb.frame_count < 8)
    if gb.frame_count == 10:
        print(gb.cartridge_ram()[0])
        signal.raise_signal({getattr(signal, name)})
    return True

signal.signal({getattr(signal, name)}, signal.SIG_DFL)
ui.play(GameBoy(sys.argv[1]), driver=driver)
"""
    result = subprocess.run([sys.executable, "-c", script, rom], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, "")
    assert rom.with_suffix(".sav").read_bytes()[0] == int(result.stdout) != GameBoy(rom).cartridge_ram()[0]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a system that can be without a display")
def test_with_no_display_the_command_says_one_line(rom):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    result = subprocess.run([*PLAY, rom], env=environment, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "gbcore run" in result.stderr

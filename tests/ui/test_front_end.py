import json
import shutil
import sys
from pathlib import Path

import pygame
import pytest
from PIL import Image

from gbcore import Error, GameBoy, cli
from gbcore.files.folders import data_folder
from gbcore.gameboy.options import PALETTES
from gbcore.session.session import Session
from gbcore.ui import Viewer, play
from gbcore.ui.app import App
from gbcore.ui.devices.recorder import Recorder
from gbcore.ui.screens.picker import RomPicker
from gbcore.ui.screens.screen import Screen
from gbcore.ui.settings import Settings, settings_path
from tests.ui import program
from tests.ui.user import User

SAMPLES = Path(__file__).parents[1] / "samples"


def test_a_tap_within_one_pass_reaches_the_game(user):
    user.press("x")
    user.wait()
    assert user.gb.structs.pressed == 1


def test_alt_f4_does_not_load_a_state(user):
    user.press("f2")
    user.hold("right", 2)
    user.send(pygame.KEYDOWN, key=pygame.K_F4, mod=pygame.KMOD_LALT)
    user.wait()
    assert user.gb.structs.hero.x == 22


def test_ld_b_b_breaks_only_in_a_rom_for_which_it_was_switched_on(open_window, rom):
    def pauses(path, click=False):
        user = open_window(path)
        if click:
            user.click("CPU")
            user.click("ld b,b")
        user.gb.memory[0, GameBoy(rom).symbol_lookup("Spikes")[1] + 3] = 0x40
        user.hold("right", 12)
        return user.session.paused

    other = shutil.copy(rom, "other.gb")
    assert not pauses(rom)
    assert pauses(rom, click=True) and not pauses(other) and pauses(rom)
    assert not pauses(rom, click=True) and not pauses(rom)


def test_pause_step_and_step_back(user):
    user.press("p")
    frame = user.gb.frame_count
    user.wait(3)
    user.press(".", ".", ",")
    assert user.gb.frame_count == frame + 1
    assert "Paused" in user.text()


def test_nothing_is_drawn_while_nothing_changes(user, monkeypatch):
    user.press("p")
    user.wait()
    presented = []
    monkeypatch.setattr(user.app.display, "present", presented.append)
    user.wait(5)
    assert not presented
    user.press(".")
    assert len(presented) == 1


def test_fast_forward_and_rewind(user):
    start = user.gb.frame_count
    user.hold("space", 10)
    assert user.gb.frame_count == start + 81
    user.hold("r", 10)
    assert user.gb.frame_count == start + 62
    user.hold("r", 40)
    assert user.gb.frame_count == 1


def test_only_the_top_screen_runs_and_each_has_its_life_cycle(user):
    calls = []

    class Spy(Screen):
        pass

    for name in ("enter", "pause", "leave"):
        setattr(Spy, name, lambda self, name=name: calls.append(name))
    frame, spy = user.gb.frame_count, Spy(user.app)
    user.app.stack.push(spy)
    user.app.game.commands["help"]()
    user.press("escape")
    assert user.gb.frame_count == frame
    spy.finish()
    user.wait()
    assert calls == ["enter", "pause", "leave"]
    assert user.gb.frame_count == frame + 1


@pytest.mark.parametrize(("size", "scale"), [((1000, 700), 4), ((500, 300), 2), ((1000, 1000), 6)])
def test_the_picture_is_scaled_by_a_whole_number(user, size, scale):
    user.press("tab")
    user.app.display.sdl.size = size
    user.wait(2)
    assert user.app.game.message_area.size == (160 * scale, 144 * scale)
    assert "Structs" not in user.text()


def test_a_controller_plays_and_works_the_menu(user):
    user.send(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTX, value=30000)
    user.wait(4)
    user.send(pygame.CONTROLLERDEVICEREMOVED, instance_id=0)
    user.wait(4)
    assert user.gb.structs.hero.x == 24
    for button in (pygame.CONTROLLER_BUTTON_Y, pygame.CONTROLLER_BUTTON_DPAD_UP, pygame.CONTROLLER_BUTTON_A):
        user.send(pygame.CONTROLLERBUTTONDOWN, button=button)
    assert not user.app.step(), "the last item is Quit"


def test_a_rebound_key_works_and_is_kept(open_window, rom):
    user = open_window(rom)
    user.press("escape")
    user.click("Keys and controllers…")
    user.click("Right")
    user.press("p", "escape", "escape")
    user = open_window(rom)
    user.hold("p", 2)
    user.hold("right", 2)
    assert (user.gb.structs.hero.x, user.session.paused) == (22, False)
    user.press("f1")
    assert user.line("P")[0] == "Right"


@pytest.mark.parametrize("version", [1, 2])
def test_settings_of_each_version_open_whole(version):
    sample = SAMPLES / f"settings-{version}.json"
    settings, stored = Settings.load(sample), json.loads(sample.read_text())
    assert stored.pop("version") == version
    assert {name: getattr(settings, name) for name in stored} == stored
    assert version == 1 or set(stored) == set(vars(settings))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 3}', "newer release"),
        ('{"volume": ', "not valid JSON"),
        ('{"volume": 101}', "'volume'"),
        ('{"keys": {"jump": ["j"]}}', "'keys'"),
        ("[]", "does not hold settings"),
        ('{"version": "1"}', "no quotes"),
        ('{"version": 0}', "the version 0"),
    ],
)
def test_bad_settings_are_reported_and_left_alone(open_window, rom, text, cause):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(text)
    user = open_window(rom)
    assert cause in user.app.messages.shown[0].text
    user.press("m")
    user.close()
    assert settings_path().read_text() == text


def test_two_windows_keep_each_others_settings():
    with App() as one, App() as other:
        one.settings.muted, other.settings.palette = True, "green"
    settings = Settings.load(settings_path())
    assert (settings.muted, settings.palette) == (True, "green")


def test_state_slots(user, rom):
    user.press("f4")
    assert "Slot 1 is empty" in user.text()
    user.hold("right", 3)
    user.press("2", "f2", "1")
    user.hold("right", 3)
    rom.with_name("game.slot3.state").write_bytes(b"GBCSTATE cut short")
    user.press("f3")
    assert "1  empty" in user.text() and "2  empty" not in user.text() and "3  unusable" in user.text()
    user.press("right", "return")
    assert user.app.stack.top is user.app.game
    assert user.gb.structs.hero.x == 23


def test_a_state_of_another_build_loads_only_when_asked(user, tmp_path):
    other = GameBoy(program.build(tmp_path / "old", step=2))
    other.button_press("right")
    other.tick(30)
    other.save_state("old.state")
    user.drop("old.state")
    assert user.gb.structs.hero.x == 20
    user.click("Load it anyway")
    assert user.gb.structs.hero.x == other.structs.hero.x


def test_png_and_gif_use_the_palette(user):
    user.press("c", "f12", "g")
    for _ in range(3):
        user.gb.memory[0xFF47] ^= 3
        user.wait(10)
    user.press("g")
    user.close()
    lightest, *_, darkest = (tuple(color.to_bytes(3)) for color in PALETTES["green"])
    with Image.open("game-1.png") as png, Image.open("game-1.gif") as gif:
        assert png.size == gif.size == (480, 432)
        assert png.convert("RGB").getpixel((0, 0)) == lightest
        shown = []
        for index in range(gif.n_frames):
            gif.seek(index)
            shown.append((gif.convert("RGB").getpixel((0, 400)), gif.info["duration"]))
    assert [color for color, _ in shown] == [lightest, darkest, lightest, darkest]
    assert sum(duration for _, duration in shown) == pytest.approx(31 / 59.73 * 1000, abs=30)


def test_a_color_picture_is_drawn_in_rgb(open_window, tmp_path):
    user = open_window(program.build(tmp_path, cgb=True))
    for address, value in ((0xFF68, 0x80), (0xFF69, 0x1F), (0xFF69, 0)):
        user.gb.memory[address] = value
    user.wait(2)
    assert user.app.canvas.surface.get_at(user.in_game(150, 5))[:3] == (255, 0, 0)
    user.press("c")
    assert 0 < user.app.canvas.surface.get_at(user.in_game(150, 5)).g < 128


def test_a_recorder_can_take_the_windows_place(user, rom):
    recorder = Recorder((900, 500))
    with App(recorder) as app:
        app.begin(Session(GameBoy(rom), app.messages, battery=False))
        User(app).wait(9)
        recorder.save_gif(Path("window.gif"))
    with Image.open("window.gif") as gif:
        assert gif.size == (900, 500) and gif.n_frames > 3


@pytest.mark.parametrize(
    ("name", "cause"),
    [("notes.gb", "text file"), ("gone.gb", "No such file"), ("notes.state", "not a"), ("game.sym", "beside its ROM")],
)
def test_a_dropped_file_that_is_refused_changes_nothing(user, name, cause):
    for bad in ("notes.gb", "notes.state"):
        Path(bad).write_text("Remember the milk.\n" * 30)
    gb = user.gb
    user.drop(name)
    assert user.gb is gb
    assert cause in user.app.messages.shown[0].text and name in user.app.messages.shown[0].text


def test_a_dropped_replay_plays(user):
    Path("walk.replay").write_text("5-9 right\nframes 12\n")
    user.drop("walk.replay")
    user.wait(15)
    assert user.gb.structs.hero.x == 25
    assert "replay is over" in user.text()


def test_the_picker_browses_and_remembers(tmp_path):
    program.build(tmp_path / "jeux préférés", name="é 1")
    for clicks in (["jeux préférés/", "é 1.gb"], ["é 1.gb"]):
        with App() as app:
            app.stack.push(RomPicker(app))
            user = User(app)
            for label in clicks:
                user.click(label)
            assert user.gb.rom.path.name == "é 1.gb" and app.stack.screens == [app.game]


@pytest.mark.filterwarnings("ignore::gbcore.LockUpWarning")
def test_a_lock_up_is_explained(user):
    user.gb.memory[0, user.gb.symbol_lookup("Spikes")[1]] = 0xD3
    user.hold("right", 12)
    assert "illegal opcode $D3" in user.text() and "Spikes" in user.text()


def test_the_battery_is_loaded_before_start_and_written_at_the_end(open_window, rom):
    rom.with_suffix(".sav").write_bytes(b"\x05" + bytes(8191))
    seen = []
    user = open_window(rom, start=lambda gb: seen.append(gb.cartridge_ram()[0]))
    user.hold("z", 2)
    user.press("escape")
    user.click("Reset")
    user.close()
    assert seen == [5, 7]
    assert rom.with_suffix(".sav").read_bytes()[0] == 7


def test_an_old_state_does_not_lose_newer_progress(user, rom):
    user.press("f2")
    first = user.gb.cartridge_ram()[0]
    user.hold("z", 3)
    user.press("f4")
    user.close()
    assert rom.with_name("game.backup-1.sav").read_bytes()[0] == (first + 3) % 256


@pytest.mark.parametrize("then", ["quit", "reset", "play on"])
def test_only_playing_on_from_the_past_changes_the_battery_save(user, rom, then):
    user.hold("z", 1)
    older, frame = user.gb.cartridge_ram()[0], user.gb.frame_count
    user.hold("z", 3)
    newer = user.gb.cartridge_ram()[0]
    user.session.seek(frame)
    user.wait(2)
    if then == "reset":
        user.drop(rom)
    elif then == "play on":
        user.press("p")
    user.close()
    saves = [path.read_bytes()[0] for path in sorted(rom.parent.glob("*.sav"))]
    assert saves == ([newer, older] if then == "play on" else [newer])


def test_after_a_replay_a_reset_goes_back_to_the_battery_save(user, rom):
    user.hold("z", 3)
    saved = user.gb.cartridge_ram()[0]
    Path("walk.replay").write_text("frames 2\n")
    user.drop("walk.replay")
    assert "Not saving" in user.text()
    user.press("escape")
    user.click("Reset")
    user.wait(2)
    user.hold("z", 2)
    assert "Not saving" not in user.text()
    user.close()
    assert rom.with_suffix(".sav").read_bytes()[0] == saved + 2


def test_a_gif_that_cannot_be_written_on_the_way_out_is_reported(user, tmp_path, capsys):
    (tmp_path / "gone").mkdir()
    user.session.name = "gone/game"
    user.press("g")
    (tmp_path / "gone").rmdir()
    user.close()
    assert len(list(data_folder().glob("captures/game-1*.gif"))) == 1
    assert "game-1.gif" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_a_name_that_is_not_utf_8_plays_and_saves(open_window, rom):
    user = open_window(rom.rename("caf\udce9.gb"))
    user.press("f2", "t")
    assert user.app.display.sdl.title == "caf?.gb - gbcore"
    assert Path("caf\udce9.slot1.state").exists() and Path("tests/test_caf_1.py").exists()


def test_settings_edited_by_hand_work(open_window, rom):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_bytes(b'\xef\xbb\xbf{\r\n"keys": {"right": [" L "]}\r\n}\r\n')
    user = open_window(rom)
    user.hold("l", 3)
    assert user.gb.structs.hero.x == 23


def test_a_driver_plays_until_it_ends(rom):
    def driver(gb):
        gb.button_press("right")
        return gb.frame_count < 6

    play(gb := GameBoy(rom), driver=driver, battery=False)
    assert gb.frame_count == 6 and gb.structs.hero.x > 20


def test_a_state_opened_paused_stays_put_and_leaves_the_battery_save_alone(rom, monkeypatch):
    (gb := GameBoy(rom)).button("b", delay=9)
    gb.tick(9)
    gb.save_state("failed.state")
    Settings(panel=False).save(settings_path())
    seen = []

    def look(app):
        (user := User(app)).wait(3)
        seen.append((user.gb.frame_count, user.line("pressed")[0]))

    monkeypatch.setattr(App, "run", look)
    cli.play.play(rom, state=Path("failed.state"), paused=True)
    assert seen == [(9, "2")] and not rom.with_suffix(".sav").exists()


def test_with_no_display_one_line_points_to_run(rom, monkeypatch, capfd):
    pygame.display.quit()
    monkeypatch.setenv("SDL_VIDEODRIVER", "no such driver")
    with pytest.raises(Error, match=r"^[^\n]*`gbcore run[^\n]*$"):
        play(GameBoy(rom))
    assert capfd.readouterr() == ("", "")


def test_the_viewer_reports_keys_and_never_runs_the_machine(rom):
    viewer = Viewer(gb := GameBoy(rom))
    viewer.poll()
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, key=pygame.K_RETURN, mod=0))
    assert [viewer.poll(), viewer.poll()] == [[("start", True)], [("start", False)]]
    viewer.show(speed=0)
    pygame.event.post(pygame.Event(pygame.QUIT))
    assert viewer.poll() == [("quit", True)]
    viewer.close()
    assert (gb.frame_count, gb.buttons) == (0, 0)

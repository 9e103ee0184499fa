"""What a player chooses: speeds, the picture's look, the model, cheats and patches."""

from pathlib import Path

import pygame
import pytest
from PIL import Image

from gbcore import GameBoy, Replay, ui
from gbcore.gameboy.progress import STRIDE
from gbcore.ui.app import App
from gbcore.ui.devices.placement import opening_place, opening_size
from gbcore.ui.screens import picker, progress
from gbcore.ui.settings import Settings
from tests.commands import gbcore
from tests.patches import bps, ips
from tests.ui import program
from tests.ui.user import User

HD, UHD = (1920, 1080), (3840, 2160)


@pytest.fixture
def play(monkeypatch):
    """Runs `gbcore play`, with a function in place of the loop, and gives what that returns."""

    def play(*arguments, then):
        results = []
        monkeypatch.setattr(App, "run", lambda app: results.append(then(User(app))))
        result = gbcore("play", *arguments)
        assert result.exit_code == 0, result.output
        return results[0]

    return play


def frames_in(user, action):
    before = user.gb.frame_count
    action()
    return user.gb.frame_count - before


@pytest.mark.parametrize(
    ("stored", "displays", "size", "place"),
    [
        ({}, [HD], (1240, 680), None),
        ({}, [UHD], (2480, 1360), None),
        ({"width": 1600, "height": 900}, [(1280, 720)], (1280, 720), None),
        ({"displays": ["3840x2160"], "x": 50, "y": 60}, [UHD], (1240, 680), (50, 60)),
        ({"displays": ["1920x1080"], "x": -32000, "y": -32000}, [HD], (1240, 680), None),
        ({"displays": ["1920x1080", "3840x2160"], "x": 2000, "width": 3000}, [HD, UHD], (3000, 680), (2000, 0)),
        ({"displays": ["1920x1080", "3840x2160"], "x": 2000, "width": 3000}, [HD], (1920, 680), None),
    ],
)
def test_size_and_place(stored, displays, size, place):
    settings = Settings(**stored)
    assert (opening_size(settings, displays), opening_place(settings, displays)) == (size, place)


def test_the_window_opens_where_it_was_left(open_window, rom):
    user = open_window(rom)
    user.app.display.sdl.size, user.app.display.sdl.position = (900, 500), (30, 40)
    user.wait()
    window = open_window(rom).app.display.sdl
    assert (window.size, window.position) == ((900, 500), (30, 40))


def test_an_enlarged_window_shows_every_change(user):
    window = user.app.display.sdl
    for size, key in (((2480, 1360), "right"), ((2480, 1360), "]"), ((2301, 1401), "tab"), ((2301, 1401), "escape")):
        window.size = size
        user.hold(key, 2)
        expected = pygame.transform.scale_by(user.app.canvas.surface, 2)
        shown = window.get_surface().subsurface(expected.get_rect(center=window.get_surface().get_rect().center))
        assert pygame.image.tobytes(shown, "RGB") == pygame.image.tobytes(expected, "RGB")


def test_with_no_symbols_the_game_is_alone(open_window, rom):
    Path("plain.gb").write_bytes(rom.read_bytes())
    user = open_window("plain.gb")
    assert "Structs" not in user.text()
    user.press("tab")
    assert "Structs" in user.text()
    user.press("tab")
    assert "Structs" in open_window(rom).text()


@pytest.mark.parametrize("who", ["player", "script", "editor", "turned off"])
def test_losing_the_focus_pauses_a_player(open_window, rom, who):
    user = open_window(rom, driver=(lambda gb: True) if who == "script" else None)
    user.app._attended, user.app.settings.background_pause = who != "editor", who != "turned off"
    user.send(pygame.WINDOWFOCUSLOST)
    assert frames_in(user, lambda: user.wait(3)) == (0 if who == "player" else 3)
    assert ("Paused" in user.text()) == (who == "player")
    user.send(pygame.WINDOWFOCUSGAINED)
    assert frames_in(user, lambda: user.wait(3)) == 3


def test_blending_and_the_grid_are_for_the_display_alone(user):
    def greys():
        return sorted({color[0] for color in user.colors(pygame.Rect(user.in_game(0, 130), (8, 8)))})

    user.choose("Settings…", "Frame blending")
    user.press("escape", "escape")
    for _ in range(3):
        user.gb.memory[0xFF47] ^= 3
        user.wait()
    assert greys() == [pytest.approx(128, abs=2)]
    user.wait(2)
    assert greys() == [0]
    user.gb.memory[0xFF47] ^= 3
    user.app.settings.grid = True
    user.wait(3)
    assert greys() == [pytest.approx(200, abs=3), pytest.approx(255, abs=2)]
    user.press("f12")
    with Image.open("game-1.png") as png:
        assert png.convert("L").crop((0, 400, 8, 408)).getextrema() == (255, 255)


def test_speeds(user):
    user.app.settings.fast_forward, user.app.settings.slow_motion = 3, 4
    assert frames_in(user, lambda: user.hold("space", 5)) == 5 * 3 + 1
    assert frames_in(user, lambda: (user.press("e", "right"), user.wait(10))) == 3
    assert user.gb.structs.hero.x == 21  # a tap between two frames is not lost
    assert frames_in(user, lambda: user.press("e", "x")) == 2


@pytest.mark.parametrize("also", [None, "space"])
def test_turbo_goes_by_the_frame(user, also):
    seen = []
    user.gb.frame_callbacks.append(lambda: seen.append(user.gb.buttons))
    if also:
        user._key(pygame.KEYDOWN, also)
    user.hold("q", 8)
    assert bytes(seen[:8]) in b"\x10\x10\0\0" * 3


def test_control_is_still_a_button_for_those_who_bind_it(user):
    user.app.debouncer.bindings = {"left ctrl": "a", "z": "b"}
    user.press("ctrl z")
    assert user.gb.buttons == 0x20


@pytest.mark.parametrize(
    ("key", "said"),
    [("p", '"Pause or go on", which now has no key'), ("x", '"A", which still has A'), ("3", "slot 3"), ("up", None)],
)
def test_binding_a_key_that_is_in_use_says_so(user, key, said):
    user.choose("Keys and controllers…")
    user.press("return", key)
    assert [said in message.text for message in user.app.messages.shown] == [True] * bool(said)


def test_the_model_is_kept_for_each_rom(play, rom, tmp_path):
    def model(user):
        return user.gb.model

    play(rom, then=lambda user: user.choose("Model…", "Game Boy Color"))
    other = program.build(tmp_path / "other")
    assert [play(*given, then=model) for given in ([rom], [rom, "--model", "dmg"], [other])] == ["cgb", "dmg", "dmg"]
    assert play(other, then=lambda user: user.drop(rom) or user.gb.model) == "cgb"


def test_undoing_a_change_of_model_takes_back_the_choice(user):
    user.choose("Model…", "Game Boy Color")
    user.choose("Model…", "Super Game Boy")
    for key, kept in (("ctrl z", ["cgb"]), ("ctrl z", []), ("ctrl y", ["cgb"])):
        user.press(key)
        assert list(Settings.stored().models.values()) == kept


def test_cheats_are_entered_kept_and_left_out_of_replays(play, rom):
    def enter(user):
        user.choose("Cheats…", "Add a code…")
        user.answer("016302C0 01630ZC0")
        assert "is not a Game Genie code" in user.text() and not user.gb.cheats
        user.answer("016302C0 Health")
        user.press("escape", "escape", "t")
        assert user.gb.structs.hero.hp == 99 and "turn the cheats off" in user.text()

    def health(user):
        user.wait(4)
        return user.gb.structs.hero.hp

    def remove(user):
        user.choose("Cheats…")
        user.press("down", "delete")

    play(rom, then=enter)
    rom.with_suffix(".replay").write_text("frames 99\n")
    assert play(rom, then=health) == 99
    assert play(rom, then=lambda user: user.choose("Model…", "Game Boy Color") or health(user)) == 99
    assert play(rom, "--replay", rom.with_suffix(".replay"), then=health) == 6
    assert play(rom, then=lambda user: user.drop(rom.with_suffix(".replay")) or health(user)) == 6
    play(rom, then=remove)
    assert play(rom, then=health) == 6


def stride(user):
    user.wait(4)
    told, start = user.text(), user.gb.structs.hero.x
    user.press("right")
    user.wait()
    return user.gb.structs.hero.x - start, told


@pytest.mark.parametrize("make", [ips, bps])
def test_a_patch_beside_the_rom_is_played_and_older_files_still_open(play, rom, tmp_path, make):
    image, save = rom.read_bytes(), b"\5" * 8192
    (old := GameBoy(rom)).tick(9)
    old.save_state(slot := rom.with_name("game.slot1.state"))
    rom.with_suffix(".sav").write_bytes(save)
    patched = program.build(tmp_path / "hack", step=2).read_bytes()
    rom.with_suffix(f".{make.__name__}").write_bytes(make(image, patched[:0x134] + b"HACK" + patched[0x138:]))

    step, told = play(rom, then=stride)
    assert step == 2 and f"Patched with game.{make.__name__}" in told
    assert play(rom, then=lambda user: user.gb.cartridge_ram()[0]) == 5
    assert (rom.read_bytes(), rom.with_name("game.backup-1.sav").read_bytes()) == (image, save)
    step, told = play(rom, then=lambda user: user.press("f4") or stride(user))
    assert step == 1 and "without its patch" in told
    assert play(rom, then=lambda user: user.press("f4", "ctrl z") or stride(user))[0] == 2
    assert play(rom, "--no-patch", then=stride)[0] == 1
    assert play(rom, then=lambda user: user.press("2", "f2") or stride(user))[0] == 2
    assert play(rom, "--state", rom.with_name("game.slot2.state"), then=stride)[0] == 2
    assert play(rom, "--state", slot, then=stride)[0] == 1


def backups(rom):
    return [path.read_bytes()[0] for path in sorted(rom.parent.glob("game.backup-*.sav"))]


def test_the_save_is_backed_up_whenever_the_patch_changes(play, rom, tmp_path):
    def save(value):
        return lambda user: user.gb.memory.__setitem__((0, 0xA000), value)

    def patch(step):
        rom.with_suffix(".ips").write_bytes(ips(rom.read_bytes(), program.build(tmp_path / "hack", step).read_bytes()))

    patch(2)
    play(rom, then=save(1))
    play(rom, then=save(2))
    assert backups(rom) == []
    play(rom, "--no-patch", then=save(3))
    play(rom, "--no-patch", then=save(4))
    play(rom, then=save(5))
    patch(3)
    play(rom, then=save(6))
    assert backups(rom) == [2, 4, 5]


def test_the_save_is_backed_up_before_a_cheat(play, rom):
    def enter(user):
        user.choose("Cheats…", "Add a code…")
        user.answer("016300A0")
        user.press("escape", "escape")
        user.wait(2)

    rom.with_suffix(".sav").write_bytes(b"\5" * 8192)
    play(rom, then=enter)
    play(rom, then=lambda user: user.wait(2))
    assert (rom.with_suffix(".sav").read_bytes()[0], backups(rom)) == (0x63, [5])


def test_a_patch_for_another_rom_is_refused_and_the_game_plays(play, rom):
    rom.with_suffix(".BPS").write_bytes(bps(b"other", b"hacked"))
    step, told = play(rom, then=stride)
    assert step == 1 and "is for another ROM" in told


@pytest.mark.parametrize("form", ["{path}", '"{path}"', "{uri}", "~/a  é/game.gb", "a  é/../a  é/game.gb"])
def test_the_picker_takes_a_pasted_path(play, tmp_path, monkeypatch, form):
    path = program.build(tmp_path / "a  é")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: form.format(path=path, uri=path.as_uri()) + "\r\n")
    assert play(then=lambda user: user.press("ctrl v", "return") or user.gb.rom.path) == path


def test_the_picker_takes_a_typed_folder_and_explains_a_wrong_path(play, tmp_path):
    def browse(user):
        user.press("tab")
        user.answer("nowhere.gb")
        assert "No such file" in user.text()
        user.answer("games")
        assert isinstance(user.app.stack.top, picker.RomPicker)
        user.click("game.gb")
        return user.gb.rom.path

    path = program.build(tmp_path / "games")
    assert play(then=browse) == path


@pytest.mark.parametrize("how", ["escape", "close"])
def test_a_long_replay_shows_progress_and_is_cancelled(rom, monkeypatch, how):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    gb, shown, ended = GameBoy(rom), [], []
    draw = progress.Progress.draw

    def watch(screen, canvas):
        draw(screen, canvas)
        shown.append(" ".join(text for text, _ in canvas.texts))
        if len(shown) == 2:
            escape = pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE, mod=0)
            pygame.event.post(escape if how == "escape" else pygame.Event(pygame.QUIT))

    monkeypatch.setattr(progress.Progress, "draw", watch)
    monkeypatch.setattr(App, "run", lambda app: ended.append(not app.step()))
    ui.play(gb, catch_up=lambda: gb.play(Replay(bytes(2_150_190))))
    assert "0:00:09 of 10:00:00" in shown[1]
    assert (gb.frame_count, ended) == (2 * STRIDE + (how == "escape"), [how == "close"])  # the player plays on


def test_a_dropped_replay_can_be_skipped(user):
    Path("walk.replay").write_text("50-54 right\nframes 200\n")
    user.drop("walk.replay")
    user.wait(20)
    assert "Replay 10%" in user.text()
    user.choose("Skip to the replay's end")
    assert user.gb.structs.hero.x == 25 and user.session.playback is None


def test_a_break_pauses_a_skip_and_the_replay_goes_on_from_there(user):
    Path("walk.replay").write_text("50-54 right\nframes 200\n")
    user.drop("walk.replay")
    point = user.gb.debug.break_when("hero.x", "== 22")
    user.choose("Skip to the replay's end")
    assert user.session.paused and user.gb.structs.hero.x == 22
    point.remove()
    user.choose("Skip to the replay's end")
    assert user.gb.structs.hero.x == 25 and user.session.playback is None

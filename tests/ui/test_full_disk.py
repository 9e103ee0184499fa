import errno
from pathlib import Path

import pygame
import pytest

from gbcore import GameBoy, ui
from gbcore.errors import BatteryError
from gbcore.files import battery_keeper, disk
from gbcore.files.folders import data_folder
from gbcore.session import messages, outbox
from gbcore.ui.app import App
from gbcore.ui.settings import Settings, settings_path
from tests.ui import program
from tests.ui.user import User


@pytest.fixture
def full(monkeypatch):
    """The set of disks that have no room: "rom", "data" or both."""
    disks, replace = set(), disk._replace

    def guarded(path, data):
        in_data = path.is_relative_to(data_folder()) and path.name != "settings.json"  # which Windows keeps there too
        if ("data" if in_data else "rom") in disks:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(path, data)

    monkeypatch.setattr(disk, "_replace", guarded)
    monkeypatch.setattr(battery_keeper, "WRITE_INTERVAL", 0)
    monkeypatch.setattr(outbox, "RETRY_INTERVAL", 0)
    return disks


def an_hour_later(user, monkeypatch):
    later = messages.time.monotonic() + 3600
    with monkeypatch.context() as patch:
        patch.setattr(messages.time, "monotonic", lambda: later)
        user.app.messages.expire()
    user.wait()
    return user.text()


def close_window(user):
    user.send(pygame.QUIT)
    return not user.app.step()


def test_progress_goes_to_the_data_folder_and_comes_back(open_window, rom, full, monkeypatch):
    user = open_window(rom)
    full.add("rom")
    user.hold("z", 3)
    user.hold("right", 3)
    user.press("f2")
    saved = user.gb.cartridge_ram()[0]
    user.wait_until(lambda: user.session.problems)
    shown = an_hour_later(user, monkeypatch)
    assert "game.sav could not be written" in shown and "game.slot1.state could not be written" in shown
    assert close_window(user)
    user.close()
    full.clear()
    user = open_window(rom)
    assert user.gb.cartridge_ram()[0] == saved
    user.press("f4")
    assert user.gb.structs.hero.x == 23
    user.close()
    assert rom.with_suffix(".sav").read_bytes()[0] == saved and not list(data_folder().rglob("*.sav"))


@pytest.mark.parametrize(
    ("key", "name"), [("z", "game.sav"), ("f2", "game.slot1.state"), ("f12", "game-1.png"), ("g", "game-1.gif")]
)
def test_closing_asks_while_something_is_on_no_disk(user, full, key, name):
    full.update(("rom", "data"))
    user.hold(key, 2)
    assert not close_window(user) and not close_window(user)
    assert f"{name} could not be written" in user.text().replace("/ ", "/")
    user.click("Try again")
    user.click("Go on playing")
    assert user.app.stack.screens == [user.app.game] and "could not be written" in user.text()
    assert not close_window(user)
    full.clear()
    user.press("return")
    assert not user.app.stack.screens and Path(name).exists()


def test_a_slot_that_waits_loads_and_is_written_once_there_is_room(user, full):
    full.update(("rom", "data"))
    user.press("f2")
    user.hold("right", 3)
    user.press("f4")
    assert user.gb.structs.hero.x == 20
    full.clear()
    user.wait(2)
    assert Path("game.slot1.state").exists() and "could not" not in user.text()


def test_no_other_way_out_of_the_game_drops_its_progress(user, rom, full):
    other = program.build(Path("other"))
    Path("walk.replay").write_text("frames 2\n")
    full.update(("rom", "data"))
    user.hold("z", 3)
    saved = user.gb.cartridge_ram()[0]
    user.drop("walk.replay")
    program.build(rom.parent, step=2)
    user.app.game.reloader.reload()
    user.drop(other)
    user.click("Go on playing")
    full.clear()
    user.close()
    assert rom.with_suffix(".sav").read_bytes()[0] == saved


def test_the_player_may_leave_all_the_same(user, full):
    full.update(("rom", "data"))
    user.hold("z", 2)
    close_window(user)
    user.click("Leave without saving")
    assert not user.app.stack.screens
    with pytest.raises(BatteryError, match="not saved"):
        user.close()


def test_settings_and_tests_that_were_not_written_are_told_until_dismissed(user, full, monkeypatch):
    full.add("rom")
    user.press("m", "t")
    user.app.save_settings()
    shown = an_hour_later(user, monkeypatch)
    assert len(user.app.messages.shown) == 2 and "dismiss" in shown
    user.click(user.in_game(10, 139))
    assert len(user.app.messages.shown) == 1
    full.clear()
    user.close()
    assert Settings.load(settings_path()).muted


@pytest.fixture
def play_linked(rom, monkeypatch):
    """Opens a linked pair, and has `use(user, link)` play it in place of the main loop."""

    def play_linked(use):
        monkeypatch.setattr(App, "run", lambda app: use(User(app), app.stack.top.session.link))
        ui.play_linked(GameBoy(rom), GameBoy(rom))

    return play_linked


@pytest.mark.parametrize(
    "leave",
    [close_window, lambda user: user.press("escape"), lambda user: user.drop("game.gb")],
    ids=["closing", "Esc", "another ROM"],
)
def test_leaving_a_linked_pair_asks_while_a_save_is_on_no_disk(play_linked, full, leave):
    def use(user, link):
        full.update(("rom", "data"))
        link.second.cartridge_ram()[0] = 7
        leave(user)
        assert "Leave without saving" in user.text()
        full.clear()
        user.click("Try again")
        assert Path("game.player2.sav").read_bytes()[0] == 7

    play_linked(use)


@pytest.mark.parametrize("disks", [{"rom"}, {"rom", "data"}])
def test_a_pairs_state_goes_to_the_data_folder_or_waits_and_the_old_one_stays(play_linked, full, disks):
    def use(user, link):
        user.press("p", "f2", "p")
        old = Path("game.link.state").read_bytes()
        user.wait(5)
        full.update(disks)
        user.press("p", "f2")
        saved = link.frame_count
        user.press("p", "p", "f4")
        assert link.frame_count == saved and Path("game.link.state").read_bytes() == old
        assert "could not be written" in user.text()
        assert user.app.stack.top.flush() == bool(list(data_folder().rglob("game.link.state"))) == ("data" not in disks)
        full.clear()

    play_linked(use)


def test_where_a_pairs_last_progress_went_is_printed(play_linked, full, capsys):
    def use(user, link):
        full.add("rom")
        link.first.cartridge_ram()[0] = link.second.cartridge_ram()[0] = 7

    play_linked(use)
    printed = capsys.readouterr().err
    assert "game.sav could not be written" in printed and "game.player2.sav could not be written" in printed

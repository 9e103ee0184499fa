"""A wrong key, or closing the window, loses nothing."""

from contextlib import closing

import pytest

from gbcore import GameBoy
from gbcore.session import resuming
from gbcore.session.link_session import LinkSession
from gbcore.session.messages import Messages
from tests.ui import program

OFFER = "Go on from where you closed"


@pytest.mark.parametrize("mistake", ["load", "load twice", "reset", "model", "replay"])
def test_a_mistake_is_undone_with_the_battery_save(user, rom, mistake):
    user.press("f2")
    user.hold("right", 5)
    user.hold("z", 3)
    user.press("p")
    before, saved = user.gb.dump(False), user.gb.cartridge_ram()[0]
    rom.with_suffix(".replay").write_text("frames 99\n")
    {
        "load": lambda: user.press("f4"),
        "load twice": lambda: user.press("f4", "f4", "ctrl z"),
        "reset": lambda: user.choose("Reset"),
        "model": lambda: user.choose("Model…", "Game Boy Color"),
        "replay": lambda: user.drop(rom.with_suffix(".replay")),
    }[mistake]()
    assert user.gb.dump(False) != before
    user.press("ctrl z")
    assert user.gb.dump(False) == before and not user.session.ignores_battery
    user.press("ctrl z")
    assert "nothing to undo" in user.text()
    user.close()
    assert rom.with_suffix(".sav").read_bytes()[0] == saved


def test_an_undo_by_mistake_is_redone(user):
    user.press("f2", "f4")
    user.hold("right", 7)
    user.choose("Undo the load of game.slot1.state")
    assert user.gb.structs.hero.x == 20
    user.press("ctrl y")
    assert user.gb.structs.hero.x == 27


def test_a_moment_of_an_earlier_build_does_not_bar_the_rest(user, tmp_path):
    user.press("f2", "f2", "f4")
    program.build(tmp_path, step=2)
    user.app.game.reloader.reload()
    user.press("ctrl z")
    assert "has been rebuilt" in user.text()
    user.press("ctrl z")
    assert "Undid the save over slot 1" in user.text()


def test_saving_over_a_slot_is_undone(user, rom):
    slot = rom.with_name("game.slot1.state")
    user.press("f2")
    first = slot.read_bytes()
    user.press("f2")
    second = slot.read_bytes()
    user.press("ctrl z")
    assert slot.read_bytes() == first != second
    user.press("ctrl y")
    assert slot.read_bytes() == second


def test_undoing_a_reset_keeps_a_replays_run_out_of_the_battery_save(user, rom):
    user.hold("z", 3)
    saved = user.gb.cartridge_ram()[0]
    rom.with_suffix(".replay").write_text("3-20 b\n")
    user.drop(rom.with_suffix(".replay"))
    user.wait(25)
    user.choose("Reset")
    user.press("ctrl z")
    assert user.session.ignores_battery and user.gb.cartridge_ram()[0] != saved
    user.close()
    assert rom.with_suffix(".sav").read_bytes()[0] == saved


@pytest.fixture
def played(open_window, rom):
    user = open_window(rom, remember=True)
    assert OFFER not in user.text()
    user.hold("right", 5)
    user.hold("z", 2)
    user.close()
    return rom


def test_a_closed_game_is_offered_until_it_is_played(played, open_window):
    open_window(played, remember=True).close()  # only looking does not replace the moment
    user = open_window(played, remember=True)
    assert OFFER in user.text() and user.gb.structs.hero.x == 20
    user.click("Go on (F5)")
    assert OFFER not in user.text() and user.gb.structs.hero.x == 25
    assert user.session.history.to_undo == "the load of the closed game"
    assert not list(played.parent.glob("*.backup-*"))

    user = open_window(played, remember=True)
    user.press("x")
    assert OFFER not in user.text()
    user.press("z", "f5")  # which saves
    assert user.gb.structs.hero.x == 20


@pytest.mark.parametrize(("frames", "x"), [(1, 25), (20, 40)])
def test_only_a_real_new_start_replaces_the_closed_game(played, open_window, frames, x):
    open_window(played, remember=True).hold("right", frames)
    user = open_window(played, remember=True)
    user.press("f5")
    assert user.gb.structs.hero.x == x


@pytest.mark.parametrize("change", ["newer save", "rebuilt", "script", "damaged", "model"])
def test_it_is_not_offered(played, open_window, tmp_path, change):
    if change == "newer save":
        played.with_suffix(".sav").write_bytes(b"\x63" * 8192)
    elif change == "rebuilt":
        program.build(tmp_path, step=2)
    elif change == "damaged":
        next(tmp_path.rglob("game.dmg.state")).write_bytes(b"GBCSTATE")
    user = open_window(GameBoy(played, "cgb" if change == "model" else None), remember=change != "script")
    assert OFFER not in user.text() and not user.app.messages.shown
    user.press("f5")
    assert user.gb.structs.hero.x == 20


def test_a_clock_has_run_while_the_game_was_closed(open_window, tmp_path, monkeypatch):
    rom = tmp_path / "clock.gb"
    rom.write_bytes((bytes(0x100) + b"\x18\xfe").ljust(0x147, b"\0") + b"\x10\0\2")
    open_window(rom, remember=True).press("x")
    user = open_window(rom, remember=True)
    later = resuming.time.time() + 2 * 3600 + 5
    monkeypatch.setattr(resuming.time, "time", lambda: later)
    user.press("f5")
    assert user.gb.get_clock()[0][1:3] == b"\0\2"


def test_a_linked_pair_undoes_a_save_and_a_load(rom):
    with closing(LinkSession(GameBoy(rom), GameBoy(rom), Messages())) as session:
        for _ in range(2):
            session.run(0, 0, 5)
            session.save_state()
        session.history.undo()
        session.load_state()
        assert session.link.frame_count == 5
        session.history.undo()
        assert session.link.frame_count == 10

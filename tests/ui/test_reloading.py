import shutil

import pytest

from gbcore import Error, GameBoy
from tests.ui import program


def watching(user):
    user.press("p")
    if watcher := user.app.game.reloader.watcher:
        user.wait_until(watcher.ready.is_set)
    return user.gb


def test_a_new_build_reloads_and_the_buttons_lead_back(open_window, rom):
    user = open_window(rom, start=lambda gb: (gb.tick(3), gb.memory.__setitem__("hero.y", 77)))
    user.hold("right", 4)
    user.click("hp")
    user.click("Break on change")
    old = watching(user)
    program.build(rom.parent, step=2)
    user.wait_until(lambda: user.gb is not old)
    assert user.gb.structs.hero.x == 20
    user.click("Replay (F5)")
    assert (user.gb.frame_count, user.gb.structs.hero.x, user.gb.structs.hero.y) == (old.frame_count, 28, 77)
    assert user.session.paused and "hero.hp" in user.gb.debug.field_breaks


def test_a_broken_layout_is_shown_and_a_mended_one_keeps_the_moment(user, rom):
    user.hold("right", 4)
    old, layout = watching(user), rom.with_suffix(".layout.toml")
    layout.write_text(program.LAYOUT.replace('"*mob"', '"*mbo"'))
    user.wait_until(lambda: "mbo" in user.text())
    assert user.gb is old
    layout.write_text(program.LAYOUT.replace("touch =", "on_touch ="))
    user.wait_until(lambda: user.gb is not old)
    assert "Not reloaded" not in user.text() and user.line("on_touch")[0] == "Spikes"
    assert user.gb.dump(False) == old.dump(False)
    assert user.gb.debug.timeline.first_frame == 0 and user.session.paused


def test_a_folder_that_is_removed_and_built_again_reloads(open_window, tmp_path):
    user = open_window(program.build(tmp_path / "bin"))
    old = watching(user)
    shutil.rmtree(tmp_path / "bin")
    user.wait_until(lambda: "No such file" in user.text())
    program.build(tmp_path / "bin", step=2)
    user.wait_until(lambda: user.gb is not old)
    assert "No such file" not in user.text()


def test_a_starting_state_that_the_new_build_refuses_is_reported(open_window, rom):
    state = GameBoy(rom).state_bytes()
    user = open_window(rom, start=lambda gb: gb.load_state(state))
    program.build(rom.parent, step=2)
    user.app.game.reloader.reload()
    user.hold("right", 4)
    assert "--other-build" in user.app.messages.shown[0].text
    assert user.gb.structs.hero.x > 24


def test_build_errors_are_shown_until_a_build_succeeds(user, rom, tmp_path):
    source = tmp_path / "sources" / "engine" / "step.txt"
    source.parent.mkdir(parents=True)

    def rebuild():
        if not source.read_text().isdigit():
            raise Error("step.txt(1): syntax error")
        program.build(rom.parent, step=int(source.read_text()))

    user.app.game.reloader.rebuild_on_change([tmp_path / "sources"], rebuild)
    old = watching(user)
    source.write_text("three")
    user.wait_until(lambda: "step.txt(1): syntax error" in user.text())
    source.write_text("3")
    user.wait_until(lambda: user.gb is not old)
    assert "syntax error" not in user.text()


@pytest.mark.parametrize("accept", [False, True])
def test_a_reload_keeps_the_battery_save(user, rom, accept):
    user.hold("z", 3)
    saved = user.gb.cartridge_ram()[0]
    program.build(rom.parent, step=2)
    user.app.game.reloader.reload()
    if accept:
        user.press("f5")
    user.close()
    assert rom.with_suffix(".sav").read_bytes()[0] == saved
    assert [path.name for path in rom.parent.glob("*.sav")] == ["game.sav"]


def test_a_reload_does_not_overwrite_what_another_window_has_saved(user, rom, tmp_path):
    theirs = b"\x63" + bytes(8191)
    rom.with_suffix(".sav").write_bytes(theirs)
    program.build(tmp_path, step=2)
    user.wait_until(lambda: user.app.game.reloader.offering)
    user.close()
    assert rom.with_suffix(".sav").read_bytes() == theirs


def test_a_reload_that_meets_a_bad_battery_save_goes_on_saving(user, rom, tmp_path):
    user.gb.save_state(rom.with_suffix(".sav"))
    program.build(tmp_path, step=2)
    user.wait_until(lambda: "not a battery save" in user.text())
    rom.with_suffix(".sav").unlink()
    user.hold("z", 3)
    saved = user.gb.cartridge_ram()[0]
    user.wait_until(rom.with_suffix(".sav").exists)
    user.close()
    assert rom.with_suffix(".sav").read_bytes()[0] == saved


def test_a_bad_line_of_reloaded_symbols_is_shown(user, rom):
    with rom.with_suffix(".sym").open("a") as symbols:
        symbols.write("not a symbol\n")
    user.wait_until(lambda: any("game.sym" in message.text for message in user.app.messages.shown))
    assert any(message.bad and "not a symbol" in message.text for message in user.app.messages.shown)

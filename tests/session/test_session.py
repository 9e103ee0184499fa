import shutil
import subprocess
import sys

import pytest

import isaac
from gbcore import GameBoy
from gbcore.files.folders import package_folder
from gbcore.session.link_session import LinkSession
from gbcore.session.messages import Messages
from gbcore.session.session import Session
from gbcore.session.slots import Slots
from tests.home import move_home
from tests.walker import walker


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path):
    move_home(monkeypatch, tmp_path / "home")


def test_a_game_is_played_and_saved_with_no_window(walker_rom):
    code = """if True:
        import sys
        from gbcore import GameBoy
        from gbcore.session import messages, reloading, session, slots

        game = session.Session(GameBoy(sys.argv[1]), messages.Messages())
        game.run(0, 3), game.run(0x10, 3), slots.Slots(game).save(2), reloading.Reloader(game).reload(), game.close()
        assert not {"pygame", "gbcore.ui"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code, walker_rom], check=True)
    assert walker_rom.with_suffix(".sav").exists() and walker_rom.with_suffix(".slot2.state").exists()


def test_an_installed_games_progress_is_carried_over_and_outlasts_its_environment(walker_rom, tmp_path):
    def install(environment):
        (folder := tmp_path / environment / "site-packages" / "walker").mkdir(parents=True)
        return shutil.copy(walker_rom, folder), folder

    rom, folder = install("old")
    (gb := GameBoy(rom)).cartridge_ram()[0] = 7
    gb.save_battery()
    gb.tick(5)
    gb.save_state(folder / "walker.slot3.state")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    session = Session(GameBoy(rom), Messages())
    session.gb.cartridge_ram()[0] += 1
    Slots(session).save(1)
    session.close()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    shutil.rmtree(tmp_path / "old")

    session = Session(GameBoy(install("new")[0]), Messages())
    assert session.gb.cartridge_ram()[0] == 8
    assert [slot for slot in range(1, 10) if Slots(session).read(slot)] == [1, 3]
    session.close()


def test_an_installed_game_has_the_same_progress_when_it_is_linked(walker_rom, tmp_path):
    (folder := tmp_path / "site-packages" / "walker").mkdir(parents=True)
    rom = shutil.copy(walker_rom, folder)
    alone = Session(GameBoy(rom), Messages())
    alone.gb.cartridge_ram()[0] = 7
    alone.close()
    pair = LinkSession(GameBoy(rom), GameBoy(rom), Messages())
    assert pair.link.first.cartridge_ram()[0] == 7
    pair.link.first.cartridge_ram()[0] = pair.link.second.cartridge_ram()[0] = 8
    pair.save_state()
    pair.close()
    assert [path.name for path in folder.iterdir()] == ["walker.gb"]
    kept = {path.name for path in package_folder("walker").iterdir()}
    assert kept == {"walker.sav", "walker.player2.sav", "walker.link.state"}


def test_the_isaac_command_saves_in_the_data_folder(monkeypatch):
    from isaac.cli import app

    seen = {}
    monkeypatch.setattr("gbcore.ui.play", lambda gb, **options: seen.update(options, rom=gb.rom.path))
    with pytest.raises(SystemExit):
        app([])
    assert (seen["rom"], seen["save_folder"]) == (isaac.ROM, package_folder("isaac"))


def test_a_state_of_an_earlier_release_opens_on_it_and_leaves_the_save_alone(walker_rom, tmp_path):
    old = GameBoy(walker(tmp_path / "old", points=2), "cgb")
    old.tick(20)
    old.save_state(walker_rom.with_suffix(".slot1.state"))
    walker_rom.with_suffix(".sav").write_bytes(save := b"\7" * 8192)
    session = Session(GameBoy(walker_rom), Messages(), earlier_builds={"0.9": old.rom.path})
    slots = Slots(session)
    slots.save(2)
    for leave in (session.reset, lambda: session.load_state(slots.read(2))):
        assert not session.is_other_build(slots.read(1))
        session.load_state(slots.read(1))
        assert (session.gb.rom.path, session.gb.frame_count) == (old.rom.path, 20)
        assert "on version 0.9" in session.messages.shown[-1].text
        session.run(0x10, 5)
        session.poll()
        leave()
        assert (session.gb.rom.path, session.gb.cartridge_ram()[0]) == (walker_rom, 7)
    session.close()
    assert [path.read_bytes() for path in tmp_path.glob("*.sav")] == [save]

import shutil
import subprocess
import sys

import pytest

import isaac
from gbcore import GameBoy
from gbcore.files.folders import package_folder
from gbcore.session.messages import Messages
from gbcore.session.session import Session
from gbcore.session.slots import Slots
from tests.home import move_home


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


def test_the_isaac_command_saves_in_the_data_folder(monkeypatch):
    from isaac.cli import app

    seen = {}
    monkeypatch.setattr("gbcore.ui.play", lambda gb, **options: seen.update(options, rom=gb.rom.path))
    with pytest.raises(SystemExit):
        app([])
    assert (seen["rom"], seen["save_folder"]) == (isaac.ROM, package_folder("isaac"))

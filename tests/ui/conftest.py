import shutil
from contextlib import ExitStack

import pytest

from gbcore import GameBoy
from gbcore.session.session import Session
from gbcore.ui.app import App
from tests.home import move_home
from tests.ui import program
from tests.ui.user import User


@pytest.fixture(autouse=True)
def _no_desktop(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    move_home(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    return program.build(tmp_path_factory.mktemp("program")).parent


@pytest.fixture
def rom(_built, tmp_path):
    shutil.copytree(_built, tmp_path, dirs_exist_ok=True)
    return tmp_path / "game.gb"


@pytest.fixture
def open_window():
    """Opens a ROM in a window, and closes the one before."""
    with ExitStack() as windows:

        def open_window(rom, remember=False, **options):
            windows.close()
            app = windows.enter_context(App())
            app.begin(Session(rom if isinstance(rom, GameBoy) else GameBoy(rom), app.messages, **options), remember)
            user = User(app)
            user.close = windows.close
            user.wait(2)
            return user

        yield open_window


@pytest.fixture
def user(open_window, rom):
    return open_window(rom)

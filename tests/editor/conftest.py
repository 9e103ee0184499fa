import shutil

import pytest

from tests.editor.editor import PATIENCE, Editor
from tests.editor.programs import C_GAME, GAME
from tests.home import move_home
from tests.rgbds import assemble
from tests.structs.programs import compile_c


@pytest.fixture(autouse=True)
def _no_desktop(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    move_home(monkeypatch, tmp_path)


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    return assemble(GAME, tmp_path_factory.mktemp("game"), "game", mapper=0x19).parent


@pytest.fixture
def rom(_built, tmp_path):
    return shutil.copytree(_built, tmp_path / "my game é") / "game.gb"


@pytest.fixture
def source(rom):
    return rom.with_suffix(".asm")


@pytest.fixture(scope="session")
def c_rom(tmp_path_factory):
    return compile_c(C_GAME, tmp_path_factory.mktemp("c"), "--debug")


@pytest.fixture
def editor():
    editor = Editor.with_thread()
    yield editor
    editor.hang_up()
    editor.thread.join(PATIENCE)
    assert not editor.thread.is_alive()

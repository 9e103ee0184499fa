import shutil

import pytest

from gbcore import GameBoy
from tests.debug.views import program


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    return program.build(tmp_path_factory.mktemp("views")).parent


@pytest.fixture
def rom(_built, tmp_path):
    shutil.copytree(_built, tmp_path, dirs_exist_ok=True)
    return tmp_path / "game.gb"


@pytest.fixture(params=["dmg", "cgb"])
def gb(rom, request):
    """Recorded from power-on, and past its set-up. On a CGB it runs in double speed."""
    machine = GameBoy(rom, model=request.param)
    machine.debug  # noqa: B018
    machine.tick(10)
    return machine

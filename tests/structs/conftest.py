import pytest

from gbcore import GameBoy
from tests.structs.programs import build


@pytest.fixture(scope="session")
def sample_rom(tmp_path_factory):
    return build(tmp_path_factory.mktemp("sample"))


@pytest.fixture
def gb(sample_rom):
    machine = GameBoy(sample_rom)
    machine.tick(3)
    return machine

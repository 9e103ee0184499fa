import pytest

from gbcore import GameBoy
from tests.debug.program import build


@pytest.fixture(scope="session")
def debug_rom(tmp_path_factory):
    return build(tmp_path_factory.mktemp("debug"))


@pytest.fixture(params=["dmg", "cgb"])
def gb(debug_rom, request):
    """The small game, recorded from power-on."""
    machine = GameBoy(debug_rom, model=request.param)
    assert machine.debug.timeline.from_power_on
    return machine

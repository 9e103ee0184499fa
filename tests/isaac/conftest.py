import pytest

from tests.isaac.arena import Arena


@pytest.fixture
def game():
    """The first frame of a run, in a bare room with Isaac in its middle cell, (4, 3)."""
    return Arena().sweep()

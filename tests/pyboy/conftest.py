import pytest

from tests.pyboy.scripts import Side


@pytest.fixture
def ours(tmp_path):
    return Side("gbcore.pyboy", tmp_path)

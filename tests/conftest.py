"""What all tests share: repeatable property tests, a scratch home, and one line on what was left out."""

import os
import shutil
import signal
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

from tests.home import move_home
from tests.outside import ROMS
from tests.rgbds import require_rgbds
from tests.walker import walker

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=50, **_COMMON)
settings.register_profile("long", max_examples=int(os.environ.get("GBCORE_FUZZ_EXAMPLES", "20000")), **_COMMON)
settings.load_profile("quick")  # `make fuzz` passes --hypothesis-profile=long


@pytest.fixture(scope="session", autouse=True)
def _scratch_home(tmp_path_factory):
    """Keep the tests away from the user's settings and saves."""
    with pytest.MonkeyPatch.context() as patch:
        move_home(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c():
    """A background job begins with SIGINT ignored, and so would each program that a test starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="session")
def outside_roms():
    """The folder of ROM repositories. Without the homebrew database in it the test is left out."""
    if not (ROMS / "database").is_dir():
        pytest.skip("needs `make roms`")
    return ROMS


@pytest.fixture(scope="session")
def rgbds():
    """For a test that runs RGBDS by other means than `assemble`."""
    require_rgbds()


@pytest.fixture(scope="session")
def _walker_files(tmp_path_factory):
    return walker(tmp_path_factory.mktemp("walker"))


@pytest.fixture
def walker_rom(_walker_files, tmp_path):
    """The path of tests/walker.py's game, with its symbols and layout, in the test's own folder."""
    for suffix in (".gb", ".sym", ".layout.toml"):
        shutil.copy(_walker_files.with_suffix(suffix), tmp_path)
    return tmp_path / _walker_files.name


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ").partition("\n")[0] for report in skipped)
    listed = "; ".join(f"{reason} ({count})" for reason, count in reasons.most_common())
    terminalreporter.write_line(f"Left out: {listed or 'nothing'}")

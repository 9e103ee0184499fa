"""The options, fixtures and hooks that pytest loads. The rest is imported only by a run that uses them."""

from __future__ import annotations

import sys
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy
    from gbcore.testing.session import Session

_SESSION: pytest.StashKey[Session] = pytest.StashKey()
_SETTINGS = {
    "gbcore_rom": "The ROM that the gameboy fixture runs, relative to this file",
    "gbcore_model": "dmg or cgb, if not what the ROM's header asks for",
    "gbcore_symbols": "The symbol file, if it is not beside the ROM",
    "gbcore_layout": "The layout file, if it is not beside the ROM",
    "gbcore_checks": "The checks that fail a test: all, or some of unwritten, locked and stack",
    "gbcore_failures": "The folder for the screenshot and state of each failure (default: gbcore-failures)",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    for name, text in _SETTINGS.items():
        parser.addini(name, text)
    group = parser.getgroup("gbcore")
    group.addoption("--gbcore-rom", metavar="ROM", help="The ROM that the gameboy fixture runs.")
    group.addoption("--gbcore-checks", metavar="KINDS", help=f"{_SETTINGS['gbcore_checks']}, with commas between.")
    group.addoption("--gbcore-coverage", action="store_true", help="List the routines that no test ran.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "gameboy(rom=, checks=, **options): arguments for the gameboy fixture's GameBoy, and the checks"
    )


def _session(config: pytest.Config) -> Session:
    if _SESSION not in config.stash:
        from gbcore.testing.session import Session

        config.stash[_SESSION] = Session(config)
        config.pluginmanager.register(config.stash[_SESSION], "gbcore-session")
    return config.stash[_SESSION]


def pytest_sessionstart(session: pytest.Session) -> None:
    if session.config.option.gbcore_coverage:
        _session(session.config)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    config = item.config
    if (
        "_gbcore" in getattr(item, "fixturenames", ())
        or config.option.gbcore_coverage
        or config.option.gbcore_checks
        or config.getini("gbcore_checks")
        or item.get_closest_marker("gameboy")
    ):
        _session(config).begin(item)
    return (yield)


def pytest_assertrepr_compare(op: str, left: Any, right: Any) -> list[str] | None:
    snapshot = getattr(sys.modules.get("gbcore.structs.snapshot"), "Snapshot", None)
    if op == "==" and type(left) is type(right) is snapshot:
        return ["the snapshots differ, from left to right:", *map(str, left.diff(right))]
    return None


@pytest.fixture
def _gbcore(request: pytest.FixtureRequest) -> Session:
    """Marks the tests that use this plugin, whatever other fixtures share the names below."""
    session = _session(request.config)
    session.begin(request.node)
    return session


@pytest.fixture
def gameboy(_gbcore: Session) -> GameBoy:
    """A GameBoy at power-on, on the ROM that `gbcore_rom` names in pytest's configuration."""
    return _gbcore.make_machine()


@pytest.fixture
def wram(_gbcore: Session, request: pytest.FixtureRequest) -> Any:
    """The recorded snapshot, for `assert gb.snapshot() == wram`. `pytest --snapshot-update` records it."""
    return _assertion(_gbcore, request, "MemoryExtension")


@pytest.fixture
def picture(_gbcore: Session, request: pytest.FixtureRequest) -> Any:
    """The recorded picture, for `assert gb.screen == picture`. `pytest --snapshot-update` records it."""
    return _assertion(_gbcore, request, "PictureExtension")


def _assertion(session: Session, request: pytest.FixtureRequest, extension: str) -> Any:
    if not hasattr(request.config, "_syrupy"):
        pytest.fail("Snapshot tests need the syrupy plugin: pip install 'gbcore[pytest]'.", pytrace=False)
    from gbcore.testing import extensions

    return extensions.Recorded.make(request, getattr(extensions, extension), session)

"""The options, fixtures and hooks that pytest loads. The emulator is imported only by a run that uses it.

Every pytest run in the environment loads this, so it keeps to what any pytest and pluggy have.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import pytest

from gbcore import observers

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy
    from gbcore.testing.session import Session

_SESSION = "gbcore-session"
_SETTINGS = {
    "gbcore_rom": "The ROM that the gameboy fixture runs, relative to this file",
    "gbcore_model": "dmg, cgb or sgb, if not what the ROM's header asks for",
    "gbcore_symbols": "The symbol file, if it is not beside the ROM",
    "gbcore_layout": "The layout file, if it is not beside the ROM",
    "gbcore_checks": "The checks that fail a test: all, none, or some of unwritten (the default), locked and stack",
    "gbcore_allow_unwritten": "The variables that may be read before they are written, such as a random seed",
    "gbcore_failures": "The folder for the screenshot and state of each failure (default: gbcore-failures)",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    for name, text in _SETTINGS.items():
        parser.addini(name, text)
    parser.addini("gbcore_sources", "The folders of the program's source, if they are not around the ROM", "args")
    parser.addini("gbcore_allow_lock_up", "Let a test pass although its program has locked up", "bool", False)
    group = parser.getgroup("gbcore")
    group.addoption("--gbcore-rom", metavar="ROM", help="The ROM that the gameboy fixture runs.")
    group.addoption("--gbcore-checks", metavar="KINDS", help=f"{_SETTINGS['gbcore_checks']}, with commas between.")
    group.addoption("--gbcore-coverage", action="store_true", help="List the routines that no test ran.")
    group.addoption("--gbcore-lcov", metavar="FILE", help="As --gbcore-coverage, and write it by source line as lcov.")


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _start(early_config)  # a conftest.py may make a machine


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "gameboy(rom=, checks=, allow_unwritten=, allow_lock_up=, **options): "
        "what fails the test, and arguments for the gameboy fixture's GameBoy",
    )
    _start(config)


def _start(config: pytest.Config) -> None:
    if config.pluginmanager.has_plugin(_SESSION) or not hasattr(pytest, "Config"):  # which came with pytest 7
        return
    from gbcore.testing.session import Session

    session = Session(config)
    config.pluginmanager.register(session, _SESSION)
    config.pluginmanager.register(session.ledger, "gbcore-ledger")
    outer, observers.active[:] = observers.active[:], [session]  # a test may itself run pytest

    def stop() -> None:
        observers.active[:] = outer

    config.add_cleanup(stop)


def pytest_assertrepr_compare(op: str, left: Any, right: Any) -> list[str] | None:
    snapshot = getattr(sys.modules.get("gbcore.structs.snapshot"), "Snapshot", None)
    if op == "==" and type(left) is type(right) is snapshot:
        return ["the snapshots differ, from left to right:", *map(str, left.diff(right))]
    return None


@pytest.fixture
def _gbcore(request: pytest.FixtureRequest) -> Session:
    """Marks the tests that use this plugin, whatever other fixtures share the names below."""
    session: Session | None = request.config.pluginmanager.get_plugin(_SESSION)
    return session or pytest.fail("gbcore's fixtures need pytest 7 or later.", pytrace=False)


@pytest.fixture
def gameboy(_gbcore: Session) -> GameBoy:
    """A GameBoy at power-on, on the ROM that `gbcore_rom` names in pytest's configuration."""
    return _gbcore.make_machine()


@pytest.fixture
def wram(_gbcore: Session, request: pytest.FixtureRequest) -> Any:
    """The recorded snapshot, for `assert gb.snapshot() == wram`. `pytest --snapshot-update` records it."""
    return _recorded(_gbcore, request, "wram")


@pytest.fixture
def picture(_gbcore: Session, request: pytest.FixtureRequest) -> Any:
    """The recorded picture, for `assert gb.screen == picture`. `pytest --snapshot-update` records it."""
    return _recorded(_gbcore, request, "picture")


@pytest.fixture
def sound(_gbcore: Session, request: pytest.FixtureRequest) -> Any:
    """The recorded sound, for `assert gb.sounds(replay) == sound`. `pytest --snapshot-update` records it."""
    return _recorded(_gbcore, request, "sound")


def _recorded(session: Session, request: pytest.FixtureRequest, kind: str) -> Any:
    from gbcore.testing import formats
    from gbcore.testing.recorded import Recorded

    return Recorded(request.node, session, getattr(formats, kind))

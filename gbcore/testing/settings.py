"""What pytest's configuration, its command line and the `gameboy` marker ask for."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

_OWN_ARGUMENTS = ("checks", "allow_lock_up", "allow_unwritten")


class Settings:
    """The settings for one test, or with no test for the code that runs while tests are collected."""

    def __init__(self, config: pytest.Config, item: pytest.Item | None = None) -> None:
        self._config, self._item = config, item

    @cached_property
    def _markers(self) -> list[pytest.Mark]:
        return list(self._item.iter_markers("gameboy"))[::-1] if self._item else []

    @cached_property
    def _marked(self) -> dict[str, Any]:
        marked: dict[str, Any] = {}
        for marker in self._markers:
            marked |= dict(zip(("rom",), marker.args, strict=False)) | dict(marker.kwargs)
        if marked:
            _check_arguments(marked)
        return marked

    @property
    def _configured_checks(self) -> Any:
        return self._config.getoption("gbcore_checks", None) or self._config.getini("gbcore_checks")

    @property
    def uses_plugin(self) -> bool:
        """Whether the test takes one of our fixtures or has our marker."""
        return "_gbcore" in getattr(self._item, "fixturenames", ()) or bool(self._markers)

    @property
    def asks_for_checks(self) -> bool:
        """Whether checks are asked for by name, and not by default."""
        return bool(self._configured_checks and self.checks)

    @cached_property
    def checks(self) -> tuple[str, ...]:
        """The checks that fail the test."""
        from gbcore.debug.checks import KINDS

        wanted = self._marked.get("checks", self._configured_checks or "unwritten")
        kinds = [kind.lower() for kind in _names("all" if wanted is True else wanted)]
        if unknown := [kind for kind in kinds if kind not in (*KINDS, "all", "none")]:
            pytest.fail(f"There is no check {unknown[0]!r}; use all, none, or {', '.join(KINDS)}.", pytrace=False)
        return tuple(kind for kind in KINDS if kind in kinds or "all" in kinds)

    @cached_property
    def allow_lock_up(self) -> bool:
        return bool(self._marked.get("allow_lock_up", self._config.getini("gbcore_allow_lock_up")))

    @cached_property
    def allow_unwritten(self) -> list[str]:
        """The variables that may be read before they are written. Each marker adds to the setting's."""
        lists = [self._config.getini("gbcore_allow_unwritten")]
        lists += [marker.kwargs.get("allow_unwritten") for marker in self._markers]
        return [name for each in lists for name in _names(each)]

    def path(self, setting: str) -> Path | None:
        """A path of pytest's configuration, or of the test's marker. Both are relative to the configuration file."""
        value = self._marked.get(setting) or self._config.getini(f"gbcore_{setting}")
        return self._resolve(value) if value else None

    def _resolve(self, path: object) -> Path:
        base = self._config.inipath.parent if self._config.inipath else self._config.rootpath
        return base / str(path).strip("\"'")

    def machine_arguments(self) -> dict[str, Any]:
        """The arguments of the `gameboy` fixture's `GameBoy`."""
        config = self._config
        rom, given = self._marked.get("rom"), config.option.gbcore_rom
        if not isinstance(rom, bytes):
            rom = config.invocation_params.dir / given if given and not rom else self.path("rom")
        if rom is None:
            pytest.fail("The gameboy fixture needs a ROM: add `gbcore_rom = game.gb` to pytest.ini.", pytrace=False)
        arguments: dict[str, Any] = {"model": config.getini("gbcore_model") or None}
        arguments |= {name: value for name, value in self._marked.items() if name not in _OWN_ARGUMENTS}
        sources = self._marked.get("sources") or config.getini("gbcore_sources")
        sources = [sources] if isinstance(sources, str | Path) else sources
        arguments["sources"] = [self._resolve(folder) for folder in sources] or None
        return arguments | {"rom": rom, "symbols": self.path("symbols"), "layout": self.path("layout")}


def _check_arguments(names: Iterable[str]) -> None:
    from gbcore.files.text import did_you_mean
    from gbcore.gameboy import GameBoy

    known = [*_OWN_ARGUMENTS, *inspect.signature(GameBoy).parameters]
    if unknown := next((name for name in names if name not in known), None):
        pytest.fail(f"The gameboy marker has no argument {unknown!r}{did_you_mean(unknown, known) or '.'}", False)


def _names(given: str | int | Iterable[str | int] | None) -> list[str]:
    """The names in a list, or in a text that has commas or spaces between them. A number is an address."""
    if not given:
        return []
    if isinstance(given, int):
        return [f"${given:04X}"]
    if isinstance(given, str):
        return given.replace(",", " ").split()
    return [name for each in given for name in _names(each)]

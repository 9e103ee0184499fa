"""Lets the pytest plugin follow the machines that tests make. It does not import the emulator."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy

Purpose: TypeAlias = Literal["user", "pyboy", "tool"]
"""Whom a machine is made for: the caller, PyBoy's interface, or a tool that reports on it by itself."""


class Observer(Protocol):
    def made(self, gb: GameBoy, purpose: Purpose) -> None:
        """A machine has been made, copied or unpickled."""

    def leaving(self, gb: GameBoy) -> None:
        """A machine is about to be reset, or to load a state."""


active: list[Observer] = []
_purpose: ContextVar[Purpose] = ContextVar("purpose", default="user")


@contextmanager
def making_for(purpose: Purpose) -> Iterator[None]:
    """Say whom the machines are for that are made while this lasts."""
    token = _purpose.set(purpose)
    try:
        yield
    finally:
        _purpose.reset(token)


def private_copy(gb: GameBoy) -> GameBoy:
    """A whole copy, for a tool that reports on it by itself."""
    with making_for("tool"):
        return copy.copy(gb)


def made(gb: GameBoy) -> None:
    for observer in active:
        observer.made(gb, _purpose.get())


def leaving(gb: GameBoy) -> None:
    for observer in active:
        observer.leaving(gb)

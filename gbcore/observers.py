"""Lets the pytest plugin follow the machines that tests make. It does not import the emulator."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

Purpose: TypeAlias = Literal["user", "pyboy", "tool"]
"""Whom a machine is made for: the caller, PyBoy's interface, or a tool that reports on it by itself."""
_Machine = TypeVar("_Machine")


class Observer(Protocol):
    """Each `gb` is a `GameBoy`, which imports this module."""

    def made(self, gb: Any, purpose: Purpose) -> None:
        """A machine has been made, copied or unpickled."""

    def leaving(self, gb: Any) -> None:
        """A machine is about to be reset, or to take another state."""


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


def private_copy(gb: _Machine) -> _Machine:
    """A whole copy, for a tool that reports on it by itself."""
    with making_for("tool"):
        return copy.copy(gb)


def made(gb: Any) -> None:
    for observer in active:
        observer.made(gb, _purpose.get())


def leaving(gb: Any) -> None:
    for observer in active:
        if _purpose.get() != "tool":
            observer.leaving(gb)

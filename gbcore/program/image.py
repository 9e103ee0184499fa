"""A program as the rest of this package reads it."""

from collections.abc import Callable
from typing import NamedTuple

from gbcore.core import Memory
from gbcore.files.symbols.table import Symbols


class Program(NamedTuple):
    """A program's labels and bytes. `variable_at` names the variable at a bank and an address, if there is one."""

    symbols: Symbols
    memory: Memory
    variable_at: Callable[[int, int], str | None]

"""A sequence whose items are made when they are asked for."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TypeVar, overload

_Item = TypeVar("_Item")


class LazySequence(Sequence[_Item]):
    @abstractmethod
    def _make(self, index: int) -> _Item:
        """The item at an index from 0 to below the length."""

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...
    def __getitem__(self, index: int | slice) -> _Item | list[_Item]:
        found = range(len(self))[index]
        return self._make(found) if isinstance(found, int) else list(map(self._make, found))

"""What the `wram` and `picture` fixtures give: the other side of a comparison, which is stored in files."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import pytest

from gbcore.errors import Error
from gbcore.files.disk import write_atomic
from gbcore.testing import names
from gbcore.testing.failures import Mismatch, shown
from gbcore.testing.formats import Format

if TYPE_CHECKING:
    from gbcore.testing.session import Session


class Recorded:
    """Each comparison is with the test's next file. `format_of` gives the format for what is compared."""

    def __init__(self, item: pytest.Item, session: Session, format_of: Callable[[Any], Format]) -> None:
        self._session, self._format_of = session, format_of
        self._ledger = ledger = session.ledger
        self._folder, self._stem, self._has_twin = ledger.folder(item), names.stem_of(item), ledger.has_twin(item)
        self._update = ledger.option("update")
        self._create = self._update or ledger.option("update-new-only")
        self._count = 0
        self._name: str | int | None = None

    def __call__(self, *, name: str | int | None = None) -> Self:
        """Name the next comparison's file, which would else be numbered."""
        self._name = name
        return self

    def __repr__(self) -> str:
        return "<the recorded snapshot>"

    def __eq__(self, actual: object) -> bool:
        __tracebackhide__ = True
        mismatch = self._session.mismatch = self._compare(actual)
        return mismatch is None

    def __ne__(self, actual: object) -> bool:
        __tracebackhide__ = True
        return self._compare(actual) is not None

    def _next_stem(self) -> str:
        index, self._name = self._name or self._count, None
        self._count += 1
        if isinstance(index, str):
            return f"{self._stem}[{names.escaped(index)}]"
        return f"{self._stem}.{index}" if index else self._stem

    def _compare(self, actual: object) -> Mismatch | None:
        __tracebackhide__ = True
        kind, folder, ledger = self._format_of(actual), self._folder, self._ledger
        stored_name, proper_name = folder.find(self._next_stem(), kind.suffix, self._has_twin)
        name = proper_name if self._update else stored_name or proper_name
        location = folder.prefix + name
        ledger.use(location)
        data, stored = kind.encode(actual), _read(location) if name == stored_name else None
        if stored is None and self._create:
            folder.path.mkdir(parents=True, exist_ok=True)
            write_atomic(location, data)
            folder.add(name)
            ledger.counts["generated"] += 1
            return None
        if stored is None:
            advice = "" if self._session.can_record else "install 'gbcore[pytest]' and "
            headline = f"the snapshot {shown(location)} does not exist; {advice}record it with pytest --snapshot-update"
            mismatch: Mismatch | None = Mismatch.about(actual, headline)
        else:
            mismatch = None if stored == data else _explain(kind, actual, stored, shown(location))
        if mismatch and self._update:
            self._session.replacements[location] = data
            return None
        ledger.counts["failed" if mismatch else "passed"] += 1
        return mismatch


def _explain(kind: Format, actual: object, stored: bytes, location: str) -> Mismatch | None:
    try:
        return kind.compare(actual, stored, location)
    except Error as error:  # the file is damaged, which --snapshot-update mends
        return Mismatch(str(error))


def _read(location: str) -> bytes | None:
    try:
        with io.FileIO(location) as file:  # a test may compare on every frame, so this is not through `pathlib`
            return file.readall()
    except FileNotFoundError:
        return None

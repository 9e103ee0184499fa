"""What the `wram`, `picture` and `sound` fixtures give: the other side of a comparison, which is stored in files."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any, Protocol, Self

import pytest

from gbcore.errors import SnapshotError
from gbcore.files.disk import write_atomic
from gbcore.testing import names
from gbcore.testing.failures import Mismatch, shown
from gbcore.testing.formats import Format
from gbcore.testing.ledger import Ledger


class RunningTest(Protocol):
    """Where a comparison leaves what has to wait for the end of its test."""

    ledger: Ledger
    mismatch: Mismatch | None
    replacements: dict[str, bytes]


class Recorded:
    """Each comparison is with the test's next file. `format_of` gives the format for what is compared."""

    __array_ufunc__ = None  # so that an array leaves `==` to this, and does not compare each of its items

    def __init__(self, item: pytest.Item, test: RunningTest, format_of: Callable[[Any, bool], Format]) -> None:
        self._test, self._format_of = test, format_of
        self._ledger = ledger = test.ledger
        self._folder, self._stem, self._has_twin = ledger.folder(item), names.stem_of(item), ledger.has_twin(item)
        self._update = ledger.option("update")
        self._create = self._update or ledger.option("update-new-only")
        self._count = 0
        self._name: str | int | None = None
        self._compact = False
        self._agreed: set[str] = set()
        """The files that this test has recorded or matched, and so may not record anew."""

    def __call__(self, *, name: str | int | None = None, compact: bool = False) -> Self:
        """Name the next comparison's file, which would else be numbered, or have it compressed."""
        self._name, self._compact = name, compact
        return self

    def __repr__(self) -> str:
        return "<the recorded snapshot>"

    def __eq__(self, actual: object) -> bool:
        __tracebackhide__ = True
        mismatch = self._test.mismatch = self._compare(actual)
        return mismatch is None

    def __ne__(self, actual: object) -> bool:
        """This records nothing, so it needs a file that `==` has recorded."""
        __tracebackhide__ = True
        kind, name, stored = self._next_file(actual)
        location = shown(self._folder.prefix + name)
        if stored is None:
            pytest.fail(f"The snapshot {location} does not exist; record it with == before using != on it.")
        return kind.compare(actual, stored, location) is not None

    def _next_stem(self) -> str:
        index, self._name = self._name or self._count, None
        self._count += 1
        if isinstance(index, str):
            return f"{self._stem}[{names.escaped(index)}]"
        return f"{self._stem}.{index}" if index else self._stem

    def _next_file(self, actual: object) -> tuple[Format, str, bytes | None]:
        """The next comparison's format, its file's name, and that file's bytes if it is there."""
        __tracebackhide__ = True
        compact, self._compact = self._compact, False
        kind, folder = self._format_of(actual, compact), self._folder
        stored_name, proper_name = folder.find(self._next_stem(), kind.suffix, self._has_twin)
        name = proper_name if self._update else stored_name or proper_name
        self._ledger.use(location := folder.prefix + name)
        return kind, name, self._test.replacements.get(location) or (_read(location) if name == stored_name else None)

    def _compare(self, actual: object) -> Mismatch | None:
        __tracebackhide__ = True
        kind, name, stored = self._next_file(actual)
        folder, ledger = self._folder, self._ledger
        location = folder.prefix + name
        may_update = self._update and location not in self._agreed
        self._agreed.add(location)
        if stored is None and self._create:
            data = kind.encode(actual)
            folder.path.mkdir(parents=True, exist_ok=True)
            write_atomic(location, data)
            folder.add(name)
            ledger.counts["generated"] += 1
            return None
        if stored is None:
            advice = "" if ledger.can_record else "install 'gbcore[pytest]' and "
            headline = f"the snapshot {shown(location)} does not exist; {advice}record it with pytest --snapshot-update"
            mismatch: Mismatch | None = Mismatch.about(actual, headline)
        else:
            mismatch = _explain(kind, actual, stored, shown(location))
        if may_update and (mismatch or kind.is_outdated(actual, stored or b"")):
            self._test.replacements[location] = kind.encode(actual)
            return None
        ledger.counts["failed" if mismatch else "passed"] += 1
        return mismatch


def _explain(kind: Format, actual: object, stored: bytes, location: str) -> Mismatch | None:
    try:
        return kind.compare(actual, stored, location)
    except SnapshotError as error:  # the file is damaged, which --snapshot-update mends
        return Mismatch(str(error))


def _read(location: str) -> bytes | None:
    try:
        with io.FileIO(location) as file:  # a test may compare on every frame, so this is not through `pathlib`
            return file.readall()
    except FileNotFoundError:
        return None

"""Which fields the struct tree lists: what is open, and what matches the search."""

from collections.abc import Iterator
from typing import NamedTuple

from gbcore.structs.field import Field
from gbcore.structs.table import FieldTable
from gbcore.ui.panel.tabs.structs.search import Route, search

_SMALL = 16  # a field with no more parts than this starts open


class Row(NamedTuple):
    """A search may list a great many, so a row's field is made only when it is wanted."""

    origin: Field
    depth: int
    label: str
    route: Route = ()

    @property
    def field(self) -> Field:
        field = self.origin
        for index in self.route:
            field = field.children[index]
        return field


class Tree:
    """The rows of a table of fields. What is open is kept by path, so that it outlasts a reload."""

    def __init__(self, table: FieldTable) -> None:
        self.table = table
        self.query = ""
        self.open: set[str] = set()
        if 0 < len(table.roots) <= 2 * _SMALL and len((first := table.roots[0]).children) <= 2 * _SMALL:
            self.open = {first.path, *(child.path for child in first.children if len(child.children) <= _SMALL)}
        self.rows: list[Row] = []
        self.longest = 0
        """The characters that the longest label takes, with two for each level of depth."""
        self.refresh()

    def refresh(self) -> None:
        """List the rows again, after a change to `table`, `query` or `open`."""
        self.rows = []
        for origin, route, path in search(self.table, self.query):
            self.rows.append(row := Row(origin, 0, path, route))
            if path in self.open:
                self.rows += self._rows_under(row.field, 1)
        self.longest = max((2 * row.depth + len(row.label) for row in self.rows), default=0)

    def _rows_under(self, field: Field, depth: int) -> Iterator[Row]:
        for child in field.children:
            yield Row(child, depth, child.name)
            if child.path in self.open:
                yield from self._rows_under(child, depth + 1)

    def toggle(self, field: Field) -> None:
        self.open ^= {field.path}
        self.refresh()

    def open_all(self) -> None:
        self.open = {field.path for field in self.table.walk() if not field.is_leaf}
        self.refresh()

    def close_all(self) -> None:
        self.open = set()
        self.refresh()

    def reveal(self, field: Field) -> int | None:
        """Open a field and the way to it. Returns its row, unless it is no part of the table."""
        self.query = ""
        step: Field | None = field
        while step:
            self.open.add(step.path)
            step = step.parent
        self.refresh()
        return self.index(field)

    def index(self, field: Field) -> int | None:
        labels = field.name, field.path
        return next((index for index, row in enumerate(self.rows) if row.label in labels and row.field is field), None)

"""What a snapshot of version 1 did not hold, or held otherwise, and so cannot be compared on."""

from collections.abc import Sequence

from gbcore.files.symbols.table import BANK_MARK
from gbcore.structs.diff import Side
from gbcore.structs.guesses import byte_of
from gbcore.structs.selection import library_paths
from gbcore.structs.tails import REST, Tail
from gbcore.structs.tree import FieldTree


def without_newer(paths: list[str], stored: Side, fresh: Side, table: FieldTree, tails: Sequence[Tail]) -> list[str]:
    """Of the paths in which a `stored` snapshot differs from a fresh one, those that version 1 would have found."""
    rows = {tail.name: tail.start + tail.row for tail in tails}
    symbols, hidden = table.symbols, library_paths(table)

    def is_comparable(path: str) -> bool:
        name, offset = byte_of(path.removesuffix(REST))
        if name in symbols.library_sizes or name in symbols.constants or path in hidden:
            return False  # GBDK's own variables and registers were guessed like any others
        if stored(path) == f"{BANK_MARK}{fresh(path)}":  # another name for the same function
            return False
        unlisted = name in rows and (offset >= rows[name] or path.endswith(REST))
        return not unlisted or stored(path) is not None

    return list(filter(is_comparable, paths))

"""Lists a change once, although padding has made `wX` in one build `wX[0]` in the other."""

from collections.abc import Iterable

from gbcore.structs.diff import Change
from gbcore.structs.guesses import byte_of


def with_spellings_joined(changes: Iterable[Change]) -> list[Change]:
    """The changes, with each variable that seems both removed and added given as the bytes of it that differ."""
    joined: list[Change] = []
    lone: dict[str, list[Change]] = {}
    for change in changes:
        if change.old is None or change.new is None:
            lone.setdefault(byte_of(change.field)[0], []).append(change)
        else:
            joined.append(change)
    for name, group in lone.items():
        joined += _differing_bytes(name, group) or group
    return sorted(joined, key=lambda change: change.field)


def _differing_bytes(name: str, group: list[Change]) -> list[Change]:
    """None unless both sides spell the variable as plain bytes, or as a word that is not indexed."""
    old: dict[int, int] = {}
    new: dict[int, int] = {}
    for change in group:
        side, value = (old, change.old) if change.new is None else (new, change.new)
        if type(value) is not int or not 0 <= value <= (0xFFFF if change.field == name else 0xFF):
            return []
        side[byte_of(change.field)[1]] = value & 0xFF
        if value > 0xFF:
            side[1] = value >> 8
    if not old.keys() & new.keys():
        return []
    offsets = (offset for offset in old.keys() | new.keys() if old.get(offset) != new.get(offset))
    return [Change(f"{name}[{offset}]", old.get(offset), new.get(offset)) for offset in offsets]

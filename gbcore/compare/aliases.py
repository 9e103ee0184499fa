"""Lists a change once, although its bytes have several labels."""

from collections.abc import Iterable

from gbcore.gameboy import GameBoy
from gbcore.structs.diff import Change


def without_aliases(changes: Iterable[Change], gb: GameBoy | None) -> list[Change]:
    """The changes, less each that repeats another under a second name for the same bits of `gb`."""
    kept: dict[object, Change] = {}
    for change in changes:
        field = gb.fields.get(change.field) if gb else None
        key = (field.bank, field.address, field.size, field.mask, change.old, change.new) if field else change.field
        if key not in kept or (gb and field and gb.symbols.describe(field.bank, field.address) == change.field):
            kept[key] = change
    return sorted(kept.values(), key=lambda change: change.field)

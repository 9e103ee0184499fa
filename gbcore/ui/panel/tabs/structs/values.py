"""Fields' values as the tree shows them."""

from collections.abc import Iterator
from enum import Enum

from gbcore.core import Memory
from gbcore.files.symbols.places import format_place
from gbcore.structs.field import Field
from gbcore.structs.formulas import is_free
from gbcore.structs.layout.model import Array, Struct
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.theme import Color

Span = tuple[str, Color]

_SUMMARY_LENGTH = 100


def value_span(field: Field, raw: int, radix: str) -> Span:
    """A leaf's value, in the colour of its kind. Decimal shows names; hex and bits show what is stored."""
    value = field.decode(raw)
    color = theme.LABEL if field.is_pointer or isinstance(value, Enum) else theme.NUMBER
    if isinstance(value, bool):
        return field.format(value), theme.GOOD if value else theme.MUTED
    if radix == "hex":
        return f"${raw:0{(field.width + 3) // 4}X}", color
    if radix == "bits":
        return f"%{raw:0{field.width}b}", color
    return field.format(value), color


def summary(field: Field, memory: Memory, radix: str) -> list[Span]:
    """One line for a field that is closed: its parts, as far as a line could hold them."""
    kind = field.type
    if isinstance(kind, Array) and isinstance(kind.item, Struct) and kind.item.free and kind.count <= 256:
        used = sum(not is_free(child, memory) for child in field.children)
        return [(f"{used} of {kind.count} in use", theme.MUTED)]
    spans, length = [], 0
    for span in _parts(field, memory, radix):
        spans.append(span)
        if (length := length + len(span[0])) > _SUMMARY_LENGTH:
            break
    return spans or [("none", theme.DIM)]


def _parts(field: Field, memory: Memory, radix: str) -> Iterator[Span]:
    """Pointers come last, since their labels are long, and only the flags that are set are named."""
    named, gap = not isinstance(field.type, Array), ""
    for child in sorted(field.children, key=lambda child: child.is_pointer) if named else field.children:
        name = f"{gap}{child.name}" if named else gap
        if not child.is_leaf:
            yield f"{name}(", theme.MUTED
            yield from _parts(child, memory, radix)
            yield ")", theme.MUTED
        elif named and getattr(child.type, "flag", False):
            if not child.raw(memory):
                continue
            yield name, theme.GOOD
        else:
            yield f"{name} " if named else name, theme.MUTED
            yield value_span(child, child.raw(memory), radix)
        gap = " "


def place_of(field: Field) -> str:
    """Its address, and for a bit-field its bits."""
    where = format_place(field.bank, field.address)
    if not (field.parent and field.parent.is_packed):
        return where
    top = field.shift + field.width - 1
    return f"{where} bit {top}" if field.width == 1 else f"{where} bits {top}:{field.shift}"


def description_of(field: Field) -> str:
    """Its own description, or else that of the nearest field that it is a part of."""
    return field.description or (description_of(field.parent) if field.parent else "")

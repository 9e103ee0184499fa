"""The types and variables of a program, whether a layout file or its symbols describe them.

None is a dataclass, since importing that module and making these would add a fifth to a machine's start-up.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from gbcore.hardware import HRAM, IO, OAM, ROM, SRAM, VRAM, WRAM
from gbcore.program.expressions.syntax import Expression


class Number(NamedTuple):
    """An integer, a flag, an enum or a C float."""

    name: str
    size: int
    signed: bool = False
    big_endian: bool = False
    flag: bool = False
    real: bool = False
    enum: type[IntEnum] | None = None


class Address(NamedTuple):
    """A pointer. `target` is a key of `Layout.types`; `bank` is a number, or a label whose bank is meant.

    Like a `Struct` and a `Layout`, it is equal only to itself.
    """

    name: str
    size: int = 2
    target: str | None = None
    bank: int | str | None = None
    relative_to: str | None = None
    big_endian: bool = False

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__  # type: ignore[misc]


class Array(NamedTuple):
    """`count` items in a row."""

    item: "Type"
    count: int  # type: ignore[assignment]

    @property
    def size(self) -> int:
        return self.item.size * self.count

    @property
    def name(self) -> str:
        base, bracket, inner = self.item.name.partition("[")
        return f"{base}[{self.count}]{bracket}{inner}"


class Member(NamedTuple):
    """A part of a struct. With a `width`, it is only that many bits of its bytes, from bit `shift` up."""

    name: str
    type: "Type"
    offset: int
    description: str = ""
    shift: int = 0
    width: int = 0


class Struct:
    """Named members. A `packed` struct is one integer cut into bit-fields."""

    def __init__(
        self,
        name: str,
        size: int,
        members: tuple[Member, ...],
        description: str = "",
        free: Expression | None = None,
        packed: bool = False,
    ) -> None:
        self.name, self.size, self.members = name, size, members
        self.description, self.free, self.packed = description, free, packed
        inner = [innermost(member.type) for member in members]
        self.depth: int = 1 + max(each.depth if isinstance(each, Struct) else 0 for each in inner)
        """How many structs deep it goes."""
        self.leaf_count: int = sum(leaf_count(member.type) for member in members)

    def __repr__(self) -> str:
        return f"<Struct {self.name} of {self.size} bytes>"


Type: TypeAlias = Number | Address | Array | Struct


class Variable(NamedTuple):
    """A typed place in memory. Without an `address`, the symbols give that of `label`."""

    name: str
    type: Type
    label: str
    address: int | None = None
    bank: int | None = None
    region: str | None = None
    align: int = 1
    description: str = ""
    snapshot: bool = True
    guessed: bool = False
    """Whether its size comes from where the next label is, and not from a declaration."""
    union: bool = False
    """Whether it is meant to share bytes with other variables."""

    def check_fits(self, address: int) -> None:
        """Raise `ValueError` unless the variable can be at `address`."""
        region = region_of(address)
        if region is None or self.region not in (None, region):
            raise ValueError(f"${address:04X} is not in {self.region or 'any region of memory'}")
        if self.bank and self.bank > (last := _LAST_BANKS.get(region, 0)):
            raise ValueError(f"{region.upper()} has no bank {self.bank}; its last is {last}")
        if address + self.type.size > REGIONS[region].stop:
            raise ValueError(
                f"its {self.type.size} bytes from ${address:04X} run past the end of {region.upper()} "
                f"at ${REGIONS[region].stop - 1:04X}; move it or make it smaller"
            )


class Layout(NamedTuple):
    """Everything that a layout file declares. `source` names the file in errors."""

    source: str
    variables: tuple[Variable, ...] = ()
    types: Mapping[str, Type] = {}
    constants: Mapping[str, int] = {}
    notes: Mapping[str, str] = {}
    """Descriptions of constants, enums and their values, keyed `name`, `enum` and `enum.value`."""
    boxes: Mapping[str, Mapping[str, Expression]] = {}
    grids: Mapping[str, Mapping[str, Expression]] = {}
    text: str = ""
    aliases: Mapping[str, str] = {}
    """Further names for fields: the labels that they were inferred from."""
    by_address: bool = False
    """Whether the items of arrays are named by their address, as for a program with no symbols."""

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__  # type: ignore[misc]

    def __repr__(self) -> str:
        return f"<Layout of {len(self.variables)} variables from {self.source}>"


MAX_FIELDS = 1 << 20

REGIONS = {"rom": ROM, "vram": VRAM, "sram": SRAM, "wram": WRAM, "oam": OAM, "io": IO, "hram": HRAM}
_LAST_BANKS = {"rom": 511, "vram": 1, "sram": 15, "wram": 7}

NUMBERS = {
    number.name: number
    for number in (
        *(Number(f"{sign}{8 * size}", size, sign == "i") for sign in "ui" for size in (1, 2, 3, 4, 8)),
        *(Number(f"{sign}{8 * size}be", size, sign == "i", big_endian=True) for sign in "ui" for size in (2, 3, 4)),
        Number("bool", 1, flag=True),
        Number("f32", 4, real=True),
    )
}


def innermost(kind: Type) -> Type:
    """What an array is made of, through all its dimensions; any other type is itself."""
    return innermost(kind.item) if isinstance(kind, Array) else kind


def leaf_count(kind: Type) -> int:
    """How many values a type holds."""
    if isinstance(kind, Array):
        return kind.count * leaf_count(kind.item)
    return kind.leaf_count if isinstance(kind, Struct) else 1


def plain_type(size: int) -> Type:
    """The type of bytes about which only their number is known."""
    return NUMBERS[f"u{8 * size}"] if size <= 2 else Array(NUMBERS["u8"], size)


def region_of(address: int) -> str | None:
    """The name of the memory at `address`, or None where there is none of its own."""
    return next((name for name, addresses in REGIONS.items() if address in addresses), None)


class _Choice(IntEnum):
    def __reduce_ex__(self, protocol: object) -> tuple[type[int], tuple[int]]:
        # The class is made at run time, so another process could not import it.
        return int, (self.value,)


def enum_type(name: str, values: Mapping[str, int]) -> Number:
    """The smallest type that holds every value of an enum."""
    low, high = min(values.values()), max(values.values())
    bits = max(high.bit_length(), (~low).bit_length()) + 1 if low < 0 else high.bit_length()
    choices: type[IntEnum] = _Choice(name, dict(values))  # type: ignore[call-arg,assignment,arg-type]
    return Number(name, max(1, (bits + 7) // 8), signed=low < 0, enum=choices)

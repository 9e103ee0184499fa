"""Gives pointers their labels, and labels their pointers."""

from __future__ import annotations

from functools import cached_property, lru_cache

from gbcore.errors import InvalidValueError, UnknownNameError
from gbcore.files.symbols.places import Place, area, format_place, place
from gbcore.hardware import ROM, ROMX
from gbcore.structs.field import Field, Program
from gbcore.structs.layout.model import Address
from gbcore.structs.values import Pointer, parse_value, split_offset

_REACH = 256
"""How far past the last label of a bank an address still counts as part of it."""


class Pointers:
    """The pointers of one program."""

    def __init__(self, table: Program) -> None:
        self._table = table
        self.decode = lru_cache(maxsize=4096)(self._decode)
        self.follow = lru_cache(maxsize=1024)(self._follow)

    @cached_property
    def _last_labels(self) -> dict[Place, int]:
        """The address of the last label, by bank and start of area."""
        return {(bank, area(address).start): address for bank, address in self._table.symbols.by_place}

    def origin(self, kind: Address) -> tuple[int | None, int]:
        """The bank that a pointer's banked addresses are in, if it is known, and the address that it counts from."""
        bank, base = self._table.lookup(kind.relative_to) if kind.relative_to else (None, 0)
        if kind.bank is not None:
            bank = self._table.lookup(kind.bank)[0] if isinstance(kind.bank, str) else kind.bank
        return bank, base

    def target(self, kind: Address, raw: int) -> Place | None:
        """The place that a pointer means, unless it is null or its bank is not known."""
        bank, base = self.origin(kind)
        address = (base + raw) & 0xFFFF
        if not address and not kind.relative_to:
            return None
        if bank is None and address in ROMX:
            banks = [bank for bank, start in self._last_labels if start == ROMX.start]
            return (banks[0], address) if len(banks) == 1 else None
        return place(bank or 0, address) if address >= ROMX.start else (0, address)

    def _field(self, kind: Address, where: Place) -> Field | None:
        """The field of the pointer's type that begins there, or the outermost that does, or the leaf it is in."""
        around = [] if self._table.layout.by_address else list(self._table.around(*where))
        starting = [field for field in around if field.address == where[1]]
        typed = [field for field in starting if field.type_name == kind.target]
        return next(iter(typed or starting or around[-1:]), None)

    def _decode(self, kind: Address, raw: int) -> Pointer:
        name, offset = f"${raw:0{2 * kind.size}X}", 0
        if where := self.target(kind, raw):
            if field := self._field(kind, where):
                name, offset = field.path, where[1] - field.address
            elif (found := self._table.symbols.nearest(*where)) and self._is_within(where, found[1]):
                name, offset = found
        return Pointer(raw, f"{name}+{offset}" if offset else name)

    def _is_within(self, where: Place, offset: int) -> bool:
        """Whether a place `offset` past a label belongs to it. RAM that is in no variable belongs to nothing."""
        bank, address = where
        if address >= ROM.stop and self._table.around(bank, address - offset):
            return False
        return offset < _REACH or address < self._last_labels[bank, area(address).start]

    def _follow(self, kind: Address, raw: int) -> Field | None:
        if not (where := self.target(kind, raw)):
            return None
        field = self._field(kind, where)
        target = self._table.named_type(kind.target)
        if target and not (field and field.address == where[1] and field.type_name == kind.target):
            return Field(self._table, None, format_place(*where), target, where)
        return field

    def encode(self, field: Field, kind: Address, value: object) -> object:
        """The number for a label, `Label+3`, a path or a view; anything else is returned as it is."""
        if isinstance(viewed := getattr(value, "__subject__", None), Field):
            name, bank, address = viewed.path, viewed.bank, viewed.address
        elif isinstance(value, str):
            if isinstance(number := parse_value(value), int):
                return number
            if not (parts := split_offset(value)):
                raise InvalidValueError(f"{field.path} takes a label, a label + a number, or a number, not {value!r}.")
            name, offset = parts
            try:
                bank, address = self._table.lookup(name)
            except UnknownNameError as error:
                raise InvalidValueError(f"{field.path} cannot point there. {error}") from None
            address += offset
        else:
            return value
        own_bank, base = self.origin(kind)
        if own_bank is not None and address >= ROMX.start and place(own_bank, address) != (bank, address):
            raise InvalidValueError(f"{field.path} points into bank {own_bank}, but {name} is in bank {bank}.")
        return address - base

"""Turns the C declarations in SDCC's debugging file into types."""

import re
from collections.abc import Mapping

from gbcore.files.symbols.data import CDeclaration
from gbcore.structs.layout.model import NUMBERS, Address, Array, Member, Number, Struct, Type, plain_type

_MAX_DEPTH = 16
_ARRAY = re.compile(r"DA(\d{1,6})d?")
_UNNAMED = re.compile(r"__\d+")
_BITS = re.compile(r"SB(\d{1,2})\$(\d{1,2})")


class CTypes:
    """The types of one program. What SDCC describes in a way that is not known here is plain bytes."""

    def __init__(self, declared: Mapping[tuple[str, str], tuple[CDeclaration, ...]]) -> None:
        self._declared = declared
        self._names: dict[tuple[str, str], str] = {}
        self._shapes: dict[object, str] = {}
        self._depth = 0
        self.structs: dict[str, Struct] = {}

    def of(self, declaration: CDeclaration) -> Type:
        """The type of a variable or member."""
        chain, _, sign = declaration.chain.rpartition(":")
        return self._type(chain.split(",")[:_MAX_DEPTH], max(1, declaration.size), sign == "S", declaration.module)

    def _type(self, chain: list[str], size: int, signed: bool, module: str) -> Type:
        link, *rest = chain
        if array := _ARRAY.fullmatch(link):
            count = int(array[1])
            if rest and count and size % count == 0:
                return Array(self._type(rest, size // count, signed, module), count)
        elif link.startswith("D") and size == 2:
            target = self._struct(module, rest[0][2:]) if rest and rest[0].startswith("ST") else None
            return Address(f"*{target}" if target else "ptr", target=target)
        elif link.startswith("ST"):
            if (struct := self.structs.get(self._struct(module, link[2:]) or "")) and struct.size <= size:
                return struct if struct.size == size else Struct(struct.name, size, struct.members)
        elif link == "" and size == 1:
            return NUMBERS["bool"]
        elif link == "SF" and size == 4:
            return NUMBERS["f32"]
        elif link in ("SC", "SS", "SI", "SL") and size in (1, 2, 4, 8):
            return NUMBERS[f"{'i' if signed else 'u'}{8 * size}"]
        return plain_type(size)

    def _struct(self, module: str, tag: str) -> str | None:
        """Define a struct once, however many modules include it, and give its key in `structs`."""
        key = (module, tag)
        if key not in self._names and self._declared.get(key) and self._depth < _MAX_DEPTH:
            shape = (tag, *((each.name, each.offset, each.size, each.chain) for each in self._declared[key]))
            anonymous = tag.startswith("__")
            if shape in self._shapes and not anonymous:
                return self._shapes[shape]
            taken = anonymous or tag in self._names.values()
            name = self._names[key] = self._shapes[shape] = f"{module}_{tag.lstrip('_0') or 0}" if taken else tag
            self._depth += 1
            members = self._members(self._declared[key])
            self._depth -= 1
            self.structs[name] = Struct(name, max(each.offset + each.type.size for each in members), members)
        return self._names.get(key)

    def _members(self, declared: tuple[CDeclaration, ...]) -> tuple[Member, ...]:
        members: dict[str, Member] = {}
        free = 0
        for each in declared:
            # SDCC does not say where `bool flag : 1` is: it takes the next bit of its byte.
            shift = free % 8 if free // 8 == each.offset else 0
            member = self._member(each._replace(chain=f"SB{shift}$1:U") if each.chain == ":U" else each)
            members[each.name] = member
            free = 8 * member.offset + member.shift + member.width
        named = tuple(member for member in members.values() if not _UNNAMED.fullmatch(member.name))
        return named or tuple(members.values())

    def _member(self, declaration: CDeclaration) -> Member:
        bits = _BITS.match(declaration.chain)
        if not bits or not 0 < int(bits[2]) <= 32 - int(bits[1]):
            return Member(declaration.name, self.of(declaration), declaration.offset)
        shift, width, signed = int(bits[1]), int(bits[2]), declaration.chain.endswith(":S")
        flag = width == 1 and not signed
        name = "bool" if flag else f"{'i' if signed else 'u'}{width}"
        number = Number(name, (shift + width + 7) // 8, signed, flag=flag)
        return Member(declaration.name, number, declaration.offset, shift=shift, width=width)

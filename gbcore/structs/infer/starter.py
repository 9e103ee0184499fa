"""Writes a first layout file from what a program's symbols tell."""

import json
import re
import textwrap

from gbcore.files.symbols.table import Symbols
from gbcore.structs.infer.labels import address_layout, infer_layout
from gbcore.structs.layout.model import NUMBERS, Address, Array, Member, Number, Struct, Type, Variable
from gbcore.structs.layout.reader import VERSION

_INTRODUCTION = f"""\
# The types of this program's memory. A ? marks a guess, such as the distance to the next label, and snapshots then
# hold any further bytes before that label too. Refine the types, and delete what you do not want to see. For example:
#
#   [structs.tear]
#   x = "u8 # A description"
#   direction.bits = {{ alive = 7, x = "5:3 signed" }}
#
#   [variables]
#   wTears = "tear[10]"
#   score = {{ type = "u16", at = "$C0A0" }}
version = {VERSION}
"""


def starter_layout(symbols: Symbols, cgb: bool = False) -> str:
    """The text of a layout file that gives the fields which the symbols alone give."""
    layout = infer_layout(symbols)
    if not layout.variables:
        advice = textwrap.fill(symbols.no_ram_advice, 120, initial_indent="# ", subsequent_indent="# ")
        blocks = "".join(f"{_block(each)}\n" for each in address_layout(cgb).variables)
        return f"{_INTRODUCTION}\n{advice}\n\n[variables]\n{blocks}"
    writer = _Writer(dict(layout.types))
    lines, taken = ["", "[variables]"], set[str]()
    for variable in layout.variables:
        name = _fresh(variable.name, taken)
        keys: dict[str, str | int] = {"type": writer.spell(variable.type) + "?" * variable.guessed}
        if name != variable.label:
            keys["label"] = variable.label
        if symbols.get(variable.label) != (variable.bank, variable.address):  # one of several with this label
            keys |= {"at": f"${variable.address:04X}", "bank": variable.bank or 0}
        lines.append(declaration(name, {**keys, **({} if variable.snapshot else {"snapshot": False})}))
    structs = []
    while writer.pending:
        structs += writer.struct(*writer.pending.pop())
    return _INTRODUCTION + "\n".join([*structs, *lines, ""])


def _block(block: Variable) -> str:
    keys: dict[str, str | int] = {"type": f"u8[${block.type.size:X}]", "at": f"${block.address:04X}"}
    return declaration(block.name, keys | ({"bank": block.bank} if block.bank else {}))


def _fresh(wanted: str, taken: set[str]) -> str:
    """A name that the layout's syntax allows and that is not yet taken."""
    stem = re.sub(r"^(?:_+(?=_)|(?=\d))", "v", re.sub(r"\W", "_", wanted, flags=re.ASCII))
    name = stem if stem not in taken else f"v{stem}_{len(taken)}"
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def declaration(name: str, keys: dict[str, str | int]) -> str:
    """The line that declares a field or a variable."""
    spelt = {key: json.dumps(value, ensure_ascii=False) for key, value in keys.items()}
    if len(keys) == 1 and name[0] != "_":
        return f"{name} = {spelt['type']}"
    return f"{name} = {{ {', '.join(f'{key} = {value}' for key, value in spelt.items())} }}"


class _Writer:
    def __init__(self, types: dict[str, Type]) -> None:
        self.types = types
        self.names: dict[Struct, str] = {}
        self.taken = {*NUMBERS, "ptr"}
        self.pending: list[tuple[str, Struct]] = []

    def spell(self, kind: Type) -> str:
        counts = ""
        while isinstance(kind, Array):
            counts, kind = f"{counts}[{kind.count}]", kind.item
        if isinstance(kind, Address):
            target = self.types.get(kind.target or "")
            return f"*{self.spell(target)}{counts}" if target else f"ptr{counts}"
        if isinstance(kind, Number):
            return kind.name + counts
        if kind not in self.names:
            self.names[kind] = _fresh(kind.name if kind.name in self.types else f"{kind.name}_t", self.taken)
            self.pending.append((self.names[kind], kind))
        return self.names[kind] + counts

    def struct(self, name: str, kind: Struct) -> list[str]:
        lines, taken = ["", f"[structs.{name}]"], {"_doc", "_free", "_size"}
        offset = end = 0
        for member in kind.members:
            keys = self.member(member) | ({} if member.offset == offset else {"offset": member.offset})
            lines.append(declaration(_fresh(member.name, taken), keys))
            offset = member.offset + member.type.size
            end = max(end, offset)
        return lines + ([f"_size = {kind.size}"] if kind.size > end else [])

    def member(self, member: Member) -> dict[str, str | int]:
        kind = member.type
        if not (member.width and isinstance(kind, Number)):
            return {"type": self.spell(kind)}
        bits = f"{member.shift + member.width - 1}:{member.shift}{' signed' if kind.signed else ''}"
        return {"type": f"u{8 * kind.size}", "bits": member.shift if kind.flag else bits}

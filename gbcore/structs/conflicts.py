"""Refuses a layout whose variables run into each other, or into those that the symbols name."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from gbcore.files.symbols.places import Place, format_place
from gbcore.files.symbols.table import END_SUFFIX
from gbcore.hardware import HRAM, ROM, WRAM0
from gbcore.structs.field import Field
from gbcore.structs.infer.extents import STACK
from gbcore.structs.layout.model import Array, Layout, Variable
from gbcore.structs.layout.reader import blaming
from gbcore.structs.tree import FieldTree

_START_SUFFIX = re.compile(r"(?:Start|Begin|[._](?i:start|begin))$")
_HALF = re.compile(r"[._]?(?:hi|high|lo|low|msb|lsb)$", re.IGNORECASE)


def check_conflicts(tree: FieldTree) -> None:
    """Raise `LayoutError`, naming both, if a declared variable holds bytes of another and is no union."""
    _Conflicts(tree).check()


class _Conflicts:
    def __init__(self, tree: FieldTree) -> None:
        self.tree = tree
        self.declared: dict[Place, list[Variable]] = {}
        for variable in tree.layout.variables:
            root = tree.variables[variable.name]
            if root.address not in ROM and not variable.union and not _is_whole_memory(root):
                self.declared.setdefault((root.bank, root.address), []).append(variable)
        self.starts = sorted({*self.declared, *tree.extents.places})

    @cached_property
    def inferred(self) -> Layout:
        from gbcore.structs.infer.labels import infer_layout

        return infer_layout(self.tree.symbols)

    def check(self) -> None:
        union_end = (0, 0)
        for start, variables in sorted(self.declared.items()):
            for variable in variables:
                root = self.tree.variables[variable.name]
                if start < union_end or len(variables) > 1 or self.shares_its_start(variable, start):
                    union_end = max(union_end, (root.bank, root.address + root.size))
                else:
                    with blaming(self.tree.layout.source, f"variables.{variable.name}"):
                        self.check_one(variable, root)

    def shares_its_start(self, variable: Variable, start: Place) -> bool:
        """Whether the symbols begin another variable there too, as a UNION or a label for a group does."""
        names = self.tree.symbols.by_place.get(start, ())
        names = tuple(n for n in names if not (END_SUFFIX.search(n) or _START_SUFFIX.search(n) or STACK.fullmatch(n)))
        own = variable.label if self.tree.symbols.get(variable.label) == start else min(names, key=len, default="")
        return any(not _is_member(name, own) and not _is_member(own, name) for name in names)

    def check_one(self, variable: Variable, root: Field) -> None:
        symbols, starts = self.tree.symbols, self.starts
        is_labelled = symbols.get(variable.label) == (root.bank, root.address)
        for bank, address, size in root.pieces:
            first = (bisect_right if address == root.address else bisect_left)(starts, (bank, address))
            for where in starts[first : bisect_left(starts, (bank, address + size))]:
                others = {other.label: other.name for other in self.declared.get(where, ())}
                labels = symbols.by_place.get(where, ())
                if not others and not is_labelled and any(field.is_leaf for field in self.beginning(root, where)):
                    continue  # a view of some variables, which was put there on purpose
                if any(self.is_part(variable, root, name, where) for name in (*others, *labels)):
                    continue
                raise ValueError(
                    f"its {root.size} bytes from {format_place(root.bank, root.address)} run into "
                    f"{[*others.values(), *labels][0]}, at {format_place(*where)}; correct its type, "
                    "or add union = true if the two share their bytes"
                )

    def beginning(self, root: Field, where: Place) -> list[Field]:
        """The parts of a variable that begin at a place."""
        return [field for field in self.tree.around(*where) if field.address == where[1] and _root(field) is root]

    def is_part(self, variable: Variable, root: Field, label: str, where: Place) -> bool:
        """Whether a label within a variable names a part of it, by the way it is spelt or by what the symbols state."""
        own = variable.label
        if label.startswith((f"{own}.", f"{own}@")) or _plain(_HALF.sub("", label)) == _plain(_HALF.sub("", own)):
            return True
        for field in self.beginning(root, where):
            if field.parent and isinstance(field.parent.type, Array):
                if label[-1].isdigit() and _plain(label).rstrip("0123456789") == _plain(own).rstrip("0123456789"):
                    return True
            elif _plain(label).endswith(_plain(field.name)):
                return True
        symbols, members = self.tree.symbols, root.members.values()
        if any(each.address == where[1] for each in members) and all(
            symbols.names_at(m.bank, m.address) for m in members
        ):
            return True  # a struct made of plain labels
        return root.address + self.symbols_size(own, root.size) > where[1]

    def symbols_size(self, label: str, declared: int) -> int:
        """The size that the symbols give the variable which has this label, with all its members."""
        for each in self.inferred.variables:
            # A struct that has no label of its own goes by that of its first member, which may be meant instead.
            if each.label in (label, f"_{label}") and ("." not in label or each.type.size == declared):
                return each.type.size
        return 0


def _is_whole_memory(root: Field) -> bool:
    """Whether a variable shows all of a memory, or of a bank, so that others are meant to lie in it."""
    is_banks = root.address % len(WRAM0) == root.size % len(WRAM0) == 0
    return is_banks or (root.address, root.size) == (HRAM.start, len(HRAM))


def _is_member(label: str, outer: str) -> bool:
    return label.lstrip("_") == outer.lstrip("_") or label.startswith((f"{outer}.", f"{outer}_"))


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _root(field: Field) -> Field:
    return _root(field.parent) if field.parent else field

"""Makes a layout from symbols alone: sizes from where labels lie, structs from how they are named."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from gbcore.files.symbols.places import Place, area
from gbcore.files.symbols.table import END_SUFFIX, Symbols
from gbcore.hardware import HRAM, WRAM, WRAMX
from gbcore.structs.infer.c_types import CTypes
from gbcore.structs.infer.extents import STACK, Extents, stated_size
from gbcore.structs.layout.model import (
    NUMBERS,
    REGIONS,
    Array,
    Layout,
    Member,
    Struct,
    Type,
    Variable,
    plain_type,
    region_of,
)

_MAX_DEPTH = 12
_SEPARATOR = re.compile(r"[._]")


@dataclass(slots=True)
class _Label:
    label: str
    name: str
    place: Place
    size: int | None
    """As the symbols state it."""
    anchor: str
    """A label that the symbols really have at that place."""
    children: list["_Label"] = field(default_factory=list)

    @property
    def address(self) -> int:
        return self.place[1]


def infer_layout(symbols: Symbols) -> Layout:
    """A variable for each RAM label that is not a member of another."""
    return _Inference(symbols).layout()


class _Inference:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.c_types = CTypes(symbols.c_structs)
        self.nodes: dict[str, _Label] = {}
        self.taken: set[tuple[str, str]] = set()
        self.namesakes: dict[str, int] = {}
        self.aliases: dict[str, str] = {}
        self.shapes: dict[tuple[object, ...], Struct] = {}
        self.extents = Extents(symbols)
        self.roots = self.tree()

    def layout(self) -> Layout:
        variables = []
        for node in self.join_arrays(self.roots):
            declared = self.symbols.c_variables.get(node.label)
            if declared:
                name = node.name if ("", node.name[1:]) in self.taken else node.name[1:]
                kind = self.c_types.of(declared)
            else:
                name, kind = node.name, self.type_of(node, self.end_of(node))
            room = REGIONS[region_of(node.address) or "wram"].stop - node.address
            kind = kind if kind.size <= room else plain_type(room)
            self.note_aliases(node, name)
            self.aliases.setdefault(node.label.removeprefix("_"), name)
            bank, guessed = node.place[0], not declared.size if declared else node.size is None
            kept = bool(declared) or not STACK.fullmatch(name)
            variables.append(Variable(name, kind, node.anchor, node.address, bank, snapshot=kept, guessed=guessed))
        source, types = ", ".join(self.symbols.sources), self.c_types.structs
        return Layout(source, tuple(variables), types, aliases=self.aliases)

    def tree(self) -> list[_Label]:
        """The labels, each under the one that it is a member of."""
        labels = self.symbols.labels
        roots: list[_Label] = []
        instances: set[str] = set()
        for where in self.extents.places:
            names = self.symbols.by_place[where]
            # `wHero_x` is a member of `wHero` only if some `wHero_` label begins where it does, and none came between.
            instances, outer = set(), instances | set(names)
            for label in sorted(names, key=len):
                marker = END_SUFFIX.search(label)
                if not (marker and label[: marker.start()] in labels and (len(names) > 1 or marker[0][0] == ".")):
                    own = label if labels[label] == where else self.namesake(label)
                    instances |= self.add(own, label, where, outer, roots)
                elif len(names) == 1:
                    instances |= outer
        return roots

    def namesake(self, label: str) -> str:
        """A name for a further variable with the same label: `wTemp_2`, `wTemp_3` and so on."""
        self.namesakes[label] = number = self.namesakes.get(label, 1) + 1
        return f"{label}_{number}" if f"{label}_{number}" not in self.symbols.labels else self.namesake(label)

    def add(self, label: str, anchor: str, where: Place, instances: set[str], roots: list[_Label]) -> set[str]:
        """Put a label under its struct, and give the structs that an underscore joins it to."""
        nodes = self.nodes
        cuts = [match.start() for match in _SEPARATOR.finditer(label, 1, len(label) - 1)]
        cuts = cuts[::-1] if len(cuts) < _MAX_DEPTH and label not in self.symbols.c_variables else []
        stem = next((label[:cut] for cut in cuts if label[cut] == "."), None)
        if stem and stem not in nodes and stem not in self.symbols.labels:
            self.add(stem, anchor, where, instances, roots)  # members may be listed without their struct
        within = [
            outer
            for cut in cuts
            if (outer := nodes.get(label[:cut]))
            and (label[cut] == "." or label[:cut] in instances)
            and outer.place[0] == where[0]
            and where[1] in area(outer.address)
        ]
        parent = within[0] if within else None
        name = re.sub(r"^(?:__(?=.)|.)", "", label[len(parent.label) :]) if parent else label
        name = name.replace(".", "_")
        while (key := (parent.label if parent else "", name)) in self.taken or name == "_head":
            name += "_"
        self.taken.add(key)
        nodes[label] = _Label(label, name, where, stated_size(self.symbols, label), anchor)
        (parent.children if parent else roots).append(nodes[label])
        return {outer.label for outer in within if label[len(outer.label)] == "_"}

    def end_of(self, node: _Label) -> int:
        """Where a label's bytes end: as stated, or at the next label. With none to follow, it is one byte."""
        if node.size:
            return min(node.address + node.size, REGIONS[region_of(node.address) or "wram"].stop)
        if node.children:
            return max(map(self.end_of, node.children))
        limit, known = self.extents.limit(node.place)
        return limit if known else node.address + 1

    def join_arrays(self, nodes: list[_Label]) -> Iterator[_Label]:
        """Put the structs `wActor0`, `wActor1`, ... of rgbds-structs under one array, `wActor`."""
        for stem, group in groupby(nodes, lambda node: node.name.rstrip("0123456789") if node.children else None):
            run = list(group)
            if stem and ("", stem) not in self.taken and [n.name for n in run] == _numbered(stem, 0, len(run)):
                array = _Label(run[0].label, stem, run[0].place, None, run[0].anchor, run)
                if len(run) > 1 and self.items(array, stem):
                    for index, node in enumerate(run, 1):
                        node.name = str(index)
                    yield array
                    continue
            yield from run

    def items(self, node: _Label, stem: str = "") -> list[_Label]:
        """A label's children if they are the evenly spaced, like-shaped items of an array; WLA-DX counts from 1."""
        items = [child for child in node.children if stem or child.name.isdecimal()]
        if not items or (not stem and [item.name for item in items] != _numbered("", 1, len(items))):
            return []
        step = self.end_of(items[0]) - node.address
        shape = _shape(items[0])
        even = all(item.address == node.address + index * step for index, item in enumerate(items))
        within = all(child.address < node.address + step for child in node.children if not child.name.isdecimal())
        return items if even and (stem or within) and all(_shape(item) == shape for item in items) else []

    def type_of(self, node: _Label, end: int) -> Type:
        if items := self.items(node):
            return Array(self.type_of(items[0], self.end_of(items[0])), len(items))
        members = []
        if node.children and (gap := node.children[0].address - node.address):
            members.append(Member("_head", plain_type(gap), 0))
        for child in node.children:
            members.append(Member(child.name, self.type_of(child, self.end_of(child)), child.address - node.address))
        if not members:
            return plain_type(end - node.address)
        size = max(end - node.address, *(member.offset + member.type.size for member in members))
        name = node.label.rstrip("0123456789.") if node.name.isdecimal() else node.name
        return self.shapes.setdefault((size, *members), Struct(name, size, tuple(members)))

    def note_aliases(self, node: _Label, path: str) -> None:
        self.aliases[node.label] = path
        if items := self.items(node):
            for index, item in enumerate(items):
                self.note_aliases(item, f"{path}[{index}]")
        else:
            for child in node.children:
                self.note_aliases(child, f"{path}.{child.name}")


def _numbered(stem: str, first: int, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(first, first + count)]


def _shape(node: _Label) -> list[object]:
    return [(child.name, child.address - node.address, _shape(child)) for child in node.children]


def address_layout(cgb: bool) -> Layout:
    """Work RAM and high RAM as plain bytes, for a program with no symbols."""
    blocks = [("wram", 0, WRAM), *((f"wram{bank}", bank, WRAMX) for bank in range(2, 8) if cgb)]
    variables = (
        Variable(name, Array(NUMBERS["u8"], len(span)), name, span.start, bank, guessed=True)
        for name, bank, span in (*blocks, ("hram", 0, HRAM))
    )
    return Layout("memory", tuple(variables), by_address=True)

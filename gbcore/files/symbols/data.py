"""What symbol files say, whatever their format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gbcore.files.symbols.places import Place, place
from gbcore.hardware import WRAMX

NAME = r"[\w.@][^\s=;\[\]]*"
"""What a symbol may be called."""


@dataclass(frozen=True, slots=True)
class CDeclaration:
    """A C variable or member. `chain` is SDCC's spelling of its type, such as `DA4d,STactor:S`."""

    name: str
    size: int
    chain: str
    module: str
    offset: int = 0


@dataclass(eq=False)
class SymbolData:
    """The symbols of one file, or of several."""

    labels: dict[str, Place] = field(default_factory=dict)
    namesakes: set[tuple[str, Place]] = field(default_factory=set)
    """The further places of the names that are defined more than once."""
    constants: dict[str, int] = field(default_factory=dict)
    ends: set[Place] = field(default_factory=set)
    """Places at which a section is known to end."""
    c_variables: dict[str, CDeclaration] = field(default_factory=dict)
    """By label."""
    c_structs: dict[tuple[str, str], tuple[CDeclaration, ...]] = field(default_factory=dict)
    """By module and tag."""
    library_sizes: dict[str, int] = field(default_factory=dict)
    """The sizes of variables that a toolchain's library declares, by label."""
    library_pointers: dict[str, int] = field(default_factory=dict)
    """How many bytes at a label are addresses that a toolchain's library keeps for itself."""
    flat_wram: bool = False
    """Whether work RAM was linked as one piece, so that a variable may lie across $D000."""

    def linked(self, bank: int, address: int) -> Place:
        """The place that a linker means."""
        self.flat_wram |= bank == 0 and WRAMX.start < address < WRAMX.stop
        return place(bank, address)

    def merge(self, later: "SymbolData") -> None:
        """Add the symbols of another file, which win."""
        self.labels |= later.labels
        self.namesakes |= later.namesakes
        self.constants |= later.constants
        self.ends |= later.ends
        self.c_variables |= later.c_variables
        self.c_structs |= later.c_structs
        self.library_sizes |= later.library_sizes
        self.library_pointers |= later.library_pointers
        self.flat_wram |= later.flat_wram


@dataclass(eq=False)
class FileData(SymbolData):
    """What a parser makes of one file."""

    earlier: Mapping[str, Place] = field(default_factory=dict)
    """The labels of the files that were read before it."""
    sections: list[tuple[Place, int]] = field(default_factory=list)
    """The start and size of every section, if the file lists them all."""
    rom_crc: int | None = None
    """The CRC-32 of the ROM that was linked with it."""
    bad_lines: list[int] = field(default_factory=list)
    """The numbers of the lines that were not understood."""
    remarks: list[str] = field(default_factory=list)
    """Further warnings, each of which follows the file's name."""

    def define(self, name: str, bank: int, address: int) -> None:
        """Add a label. If the name is taken, it comes to mean this place, and still describes the other."""
        where = self.linked(bank, address)
        if (before := self.labels.get(name, where)) != where:
            self.namesakes.add((name, before))
            self.namesakes.discard((name, where))
        self.labels[name] = where

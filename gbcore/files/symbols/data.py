"""What symbol files say, whatever their format."""

from collections.abc import Mapping
from typing import NamedTuple

from gbcore.files.symbols.places import Place, place
from gbcore.hardware import WRAMX

NAME = r"[\w.@][^\s=;\[\]]*"
"""What a symbol may be called."""


class CDeclaration(NamedTuple):
    """A C variable or member. `chain` is SDCC's spelling of its type, such as `DA4d,STactor:S`."""

    name: str
    size: int
    chain: str
    module: str
    offset: int = 0


class SymbolData:
    """The symbols of one file, or of several."""

    def __init__(self) -> None:
        self.labels: dict[str, Place] = {}
        self.namesakes: set[tuple[str, Place]] = set()
        """The further places of the names that are defined more than once."""
        self.constants: dict[str, int] = {}
        self.ends: set[Place] = set()
        """Places at which a section is known to end."""
        self.c_variables: dict[str, CDeclaration] = {}
        """By label."""
        self.c_structs: dict[tuple[str, str], tuple[CDeclaration, ...]] = {}
        """By module and tag."""
        self.library_sizes: dict[str, int] = {}
        """The sizes of variables that a toolchain's library declares, by label."""
        self.library_pointers: dict[str, int] = {}
        """How many bytes at a label are addresses that a toolchain's library keeps for itself."""
        self.flat_wram = False
        """Whether work RAM was linked as one piece, so that a variable may lie across $D000."""

    def linked(self, bank: int, address: int) -> Place:
        """The place that a linker means."""
        if bank == 0 and WRAMX.start < address < WRAMX.stop:
            self.flat_wram = True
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


class FileData(SymbolData):
    """What a parser makes of one file."""

    def __init__(self, earlier: Mapping[str, Place] | None = None) -> None:
        super().__init__()
        self.earlier = earlier or {}
        """The labels of the files that were read before it."""
        self.sections: list[tuple[Place, int]] = []
        """The start and size of every section, if the file lists them all."""
        self.rom_crc: int | None = None
        """The CRC-32 of the ROM that was linked with it."""
        self.bad_lines: list[int] = []
        """The numbers of the lines that were not understood."""
        self.remarks: list[str] = []
        """Further warnings, each of which follows the file's name."""

    def define(self, name: str, bank: int, address: int) -> None:
        """Add a label. If the name is taken, it comes to mean this place, and still describes the other."""
        where = self.linked(bank, address)
        if (before := self.labels.setdefault(name, where)) != where:
            self.namesakes.add((name, before))
            self.namesakes.discard((name, where))
            self.labels[name] = where

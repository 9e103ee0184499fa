"""What happened in a frame, and where the PPU was at the time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbcore.debug.host import Host
from gbcore.debug.located import LineFinder
from gbcore.debug.views.frames import FrameRunner, Happening
from gbcore.debug.views.lazy import LazySequence
from gbcore.errors import InvalidValueError
from gbcore.hardware import OAM, ROM, VRAM, WAVE_RAM, Register
from gbcore.output.screen import HEIGHT, Screen
from gbcore.program.io_registers import IO_REGISTERS
from gbcore.program.routines import INTERRUPTS

LINES, DOTS = 154, 456
DRAWING = 81
"""The dot at which mode 3 begins. Dot 0 is where LY changes."""

KINDS = {
    "lcd": "Writes to LCDC, STAT and LYC",
    "scroll": "Writes to SCX, SCY, WX and WY",
    "palette": "Writes to the shades and the colours",
    "vram": "Writes to VRAM and OAM",
    "dma": "OAM DMA, VRAM DMA and their registers",
    "sound": "Writes to the sound registers and wave RAM",
    "bank": "Writes to the mapper, VBK and SVBK",
    "other": "Writes to the joypad, timer, link port, IE, IF and the rest",
    "interrupt": "Interrupts, until they return",
    "halt": "HALT and STOP, until the CPU wakes",
    "read": "Reads of registers, VRAM and OAM",
}
"""What each kind of event is."""

_WRITE, _READ, _INTERRUPT, _VRAM_DMA, _ASLEEP = range(5)
_NOTE = np.dtype(
    [("began", "i8"), ("length", "u4")]
    + [(name, "u2") for name in ("line", "dot", "pc", "address", "value", "source")]
    + [("bank", "i2"), ("note", "u1"), ("lcd_on", "?"), ("refused", "?")]
)
_SLEEPS = ("HALT", "STOP", "Speed switch", "Lock-up")
_REGISTERS = {register.address.value: register for register in IO_REGISTERS}
_REGISTER_NAMES = {register.value: register.name for register in Register}


@cache
def _kinds_of_writes() -> NDArray[np.uint8]:
    """By address."""
    r = Register
    addresses = {
        "lcd": [r.LCDC, r.STAT, r.LY, r.LYC, r.OPRI],
        "scroll": [r.SCX, r.SCY, r.WX, r.WY],
        "palette": [r.BGP, r.OBP0, r.OBP1, r.BCPS, r.BCPD, r.OCPS, r.OCPD],
        "vram": [*VRAM, *OAM],
        "dma": [r.DMA, *range(r.HDMA1, r.HDMA5 + 1)],
        "sound": [*range(r.NR10, WAVE_RAM.stop)],
        "bank": [*ROM, r.VBK, r.SVBK],
    }
    kinds = np.full(0x10000, list(KINDS).index("other"), np.uint8)
    for kind, each in addresses.items():
        kinds[each] = list(KINDS).index(kind)
    return kinds


@dataclass(frozen=True, slots=True)
class Event(Happening):
    """Something of one of the `KINDS`, at a `line` and a `dot`. It lasted `length` dots, or else that is 0.

    `bank`, `pc` and `where` are the instruction's; an interrupt or VRAM DMA came just before it. `mode` is the PPU's,
    or None with the LCD off. A write or a read that the PPU or DMA kept from VRAM or OAM is `refused`.
    """

    kind: str
    name: str
    line: int
    dot: int
    mode: int | None
    length: int
    address: int | None
    value: int | None
    detail: str
    """The value's bit-fields, or what a transfer moved."""
    refused: bool
    bank: int
    pc: int
    where: str

    @property
    def text(self) -> str:
        """Such as "SCX = $04"."""
        access = "" if self.value is None else f" {'read' if self.kind == 'read' else '='} ${self.value:02X}"
        return self.name + access + " refused" * self.refused

    def __str__(self) -> str:
        length = f" for {self.length} dots" * bool(self.length)
        place = f"{self.line}:{self.dot:03}" + " (LCD off)" * (self.mode is None)
        return self._with_source(f"{place} {self.text}{length} in {self.where}")


class Events(LazySequence[Event]):
    """A frame's events, in order. A frame begins with the VBlank that prepares its picture."""

    def __init__(self, gb: Host, runner: FrameRunner, frame: int | None) -> None:
        noted, spare = runner.run(frame, events=True)
        self._gb, self._notes = gb, np.frombuffer(noted.notebook.events(), _NOTE)
        self.frame, self.start, self.end = noted.frame, noted.start, noted.end
        """Its number; and `gb.dots` as it began and ended."""
        self.reached = None if noted.whole else noted.notebook.beam
        """The line and the dot at which the timeline ends, if that is within this frame."""
        self.picture: NDArray[np.uint8] = Screen(spare.machine).ndarray.copy()
        """(144, 160, 4) RGBA."""
        self.hblanks: list[int] = noted.notebook.hblanks()
        """The dot at which mode 3 ended on each visible line, or 0 for a line that was not drawn."""
        notes = self._notes
        others = np.array([0, *map(list(KINDS).index, ("read", "interrupt", "dma", "halt"))], np.uint8)
        self._kinds = np.where(notes["note"] == _WRITE, _kinds_of_writes()[notes["address"]], others[notes["note"]])

    def indices(self, *kinds: str) -> NDArray[np.intp]:
        """Where the events of those kinds are in this sequence."""
        for kind in kinds:
            if kind not in KINDS:
                raise InvalidValueError(f"There is no kind of event {kind!r}; the kinds are {', '.join(KINDS)}.")
        return np.flatnonzero(np.array([kind in kinds for kind in KINDS])[self._kinds])

    def of(self, *kinds: str) -> list[Event]:
        """The events of those kinds."""
        return [self[index] for index in self.indices(*kinds).tolist()]

    @property
    def counts(self) -> dict[str, int]:
        """How many there are of each kind."""
        return dict(zip(KINDS, np.bincount(self._kinds, minlength=len(KINDS)).tolist(), strict=True))

    def column(self, name: str) -> NDArray[Any]:
        """Every event's `line`, `dot`, `length`, `lcd_on`, `refused` or `began`; or its `kind`'s place in `KINDS`."""
        return self._kinds if name == "kind" else self._notes[name]

    def __len__(self) -> int:
        return len(self._notes)

    def _make(self, index: int) -> Event:
        began, length, line, dot, pc, address, value, source, bank, note, lcd_on, refused = self._notes[index].item()
        name, detail = _describe(note, address, value, source)
        return Event(
            frame=self.frame,
            began=began,
            kind=list(KINDS)[self._kinds[index]],
            name=name,
            line=line,
            dot=dot,
            mode=self._mode(line, dot) if lcd_on else None,
            length=length,
            address=None if note == _ASLEEP else address,
            value=value if note in (_WRITE, _READ) else None,
            detail=detail,
            refused=refused,
            bank=bank,
            pc=pc,
            where=self._gb.symbols.describe(bank, pc),
            _find_line=LineFinder.at(self._gb, bank, pc),
        )

    def _mode(self, line: int, dot: int) -> int:
        if dot == 0 and 0 < line <= HEIGHT:
            return 0  # LY changes before the mode does
        return 1 if line >= HEIGHT else 2 if dot < DRAWING else 3 if dot < (self.hblanks[line] or DOTS) else 0

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {kind}" for kind, count in self.counts.items() if count)
        return f"<Events of frame {self.frame}: {counts or 'none'}>"


def _describe(note: int, address: int, value: int, source: int) -> tuple[str, str]:
    """An event's name and detail."""
    if note == _ASLEEP:
        return _SLEEPS[value], ""
    if note == _INTERRUPT:
        source_name = INTERRUPTS.get(address, "cancelled")
        return f"{source_name[0].upper()}{source_name[1:]} interrupt", ""
    if note == _VRAM_DMA:
        return f"VRAM DMA of {value}", f"{value} bytes from ${source:04X} to ${address:04X}"
    if address == Register.DMA and note == _WRITE:
        return "DMA", f"OAM DMA from ${value:02X}00"
    if register := _REGISTERS.get(address):
        parts = " ".join(f"{name}={part}" for name, part in register.decode(value).items())
        return register.name, f"{register.purpose.removesuffix(', write-only')}: {parts or value}"
    if address in OAM:
        number, part = divmod(address - OAM.start, 4)
        return f"OAM ${address:04X}", f"Object {number}, {('Y', 'X', 'tile', 'attributes')[part]}"
    if address in VRAM:
        offset = address - VRAM.start
        cell = f"Map ${address & ~0x3FF:04X}, column {offset % 32}, row {offset // 32 % 32}"
        return f"VRAM ${address:04X}", cell if offset >= 0x1800 else f"Tile {offset // 16}, row {offset // 2 % 8}"
    area = "Mapper " if address in ROM else "Wave RAM " if address in WAVE_RAM else ""
    return _REGISTER_NAMES.get(address, f"{area}${address:04X}"), ""

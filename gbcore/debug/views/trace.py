"""Every instruction that runs: written to a file as it runs, or listed for a frame of the past."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

from gbcore.core import Memory
from gbcore.core._core import Notebook, Tracer, fix_ly
from gbcore.debug.host import Host
from gbcore.debug.located import LineFinder
from gbcore.debug.places import program_of
from gbcore.debug.views.frames import FrameRunner, Happening
from gbcore.debug.views.lazy import LazySequence
from gbcore.errors import InvalidValueError
from gbcore.files.disk import StrPath, as_path
from gbcore.files.outputs import TRACE, check_outputs
from gbcore.files.symbols.places import area
from gbcore.program.disassembly import decode

FORMATS = ("labels", "registers", "doctor")
_HEADING = b"# gbcore trace: frame, line:dot, address, label, instruction, the registers before it, source\n"


class _MemoryThen:
    """As much of the memory as disassembly reads, as it was when one instruction ran."""

    def __init__(self, memory: Memory, address: int, code: bytes, operand_bank: int) -> None:
        self._memory, self._address, self._code = memory, address, code
        self._operand = area(int.from_bytes(code[1:], "little")), operand_bank
        self.bank_count = memory.bank_count

    def bank_at(self, address: int) -> int:
        return self._operand[1] if address in self._operand[0] else self._memory.bank_at(address)

    def read(self, address: int, size: int, bank: int | None = None) -> bytes:
        offset = (address - self._address) & 0xFFFF
        if offset + size <= len(self._code):
            return self._code[offset : offset + size]
        return self._memory.read(address, size, bank)


def _text_of(gb: Host, bank: int, address: int, code: bytes | None, operand_bank: int) -> str:
    if code is None:
        return "(interrupt)"
    memory = cast(Memory, _MemoryThen(gb.memory, address, code, operand_bank))
    return decode(program_of(gb)._replace(memory=memory), bank, address).text


class TraceLog:
    """A file that gets a line for each instruction, until `close` or the end of a `with` block."""

    def __init__(self, gb: Host, tracer: Tracer, path: StrPath, format: str = "labels") -> None:
        if format not in FORMATS:
            raise InvalidValueError(f"A trace's format is {', '.join(map(repr, FORMATS))}, not {format!r}.")
        self.path: Path = as_path(path, "the trace to write")
        self.format = format
        self.lines = 0
        """How many instructions and interrupts have been written."""
        symbols, layout = gb.files.find(gb.rom)
        check_outputs([(self.path, TRACE)], (gb.rom.path, layout, *symbols))
        self._gb, self._notebook = gb, Notebook(tracer, instructions=True)
        try:
            self._file = self.path.open("wb")
        except OSError:
            self._notebook.stop()
            raise
        self._file.write(_HEADING * (format == "labels"))
        fix_ly(gb, format == "doctor")
        gb.frame_callbacks.append(self.flush)

    def _describe(self, bank: int, address: int, code: bytes | None, operand_bank: int) -> tuple[bytes, bytes]:
        gb = self._gb
        label = gb.symbols.describe(bank, address) if gb.symbols.nearest(bank, address) else ""
        text, source = _text_of(gb, bank, address, code, operand_bank), gb.source_lines.at(bank, address)
        before = f" {'--' if bank < 0 else format(bank, '02X')}:{address:04X} {label:{28 * bool(gb.symbols.labels)}} "
        after = f"  {source}\n" if source else "\n"
        return f"{before}{text:28} ".encode(errors="replace"), after.encode(errors="replace")

    def flush(self) -> None:
        """Write what has run so far. That happens after each frame anyway."""
        notebook = self._notebook
        if self.closed:
            return
        self.lines += len(notebook)
        text = notebook.take_labelled_text(self._describe) if self.format == "labels" else notebook.take_doctor_text()
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            try:
                self._stop()
            finally:
                raise OSError(error.errno, error.strerror, str(self.path)) from None

    @property
    def closed(self) -> bool:
        return self._file.closed

    def close(self) -> None:
        self.flush()
        if not self.closed:
            self._stop()

    def _stop(self) -> None:
        self._notebook.stop()
        self._gb.frame_callbacks.remove(self.flush)
        fix_ly(self._gb, False)
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@dataclass(frozen=True, slots=True)
class Step(Happening):
    """An instruction that ran, or an interrupt that came before it. `line` and `dot` are None with the LCD off."""

    line: int | None
    dot: int | None
    bank: int
    pc: int
    where: str
    text: str
    registers: str
    """As they were before it."""

    def __str__(self) -> str:
        return self._with_source(f"{self.where}: {self.text}  {self.registers}")


class Steps(LazySequence[Step]):
    """The instructions of one frame, in order."""

    def __init__(self, gb: Host, runner: FrameRunner, frame: int | None) -> None:
        noted = runner.run(frame, instructions=True)[0]
        self._gb, self._notebook = gb, noted.notebook
        self.frame = noted.frame

    def began(self, index: int) -> int:
        """The same as `self[index].began`, and much quicker."""
        return self._notebook.instruction(index)[0]

    def __len__(self) -> int:
        return len(self._notebook)

    def _make(self, index: int) -> Step:
        began, beam, code, registers = self._notebook.instruction(index)
        gb, at, (line, dot) = self._gb, code[:2], beam or (None, None)
        where, text = gb.symbols.describe(*at), _text_of(gb, *code)
        return Step(self.frame, began, line, dot, *at, where, text, registers, _find_line=LineFinder.at(gb, *at))

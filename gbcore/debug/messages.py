"""What `ld d,d` logs, in the forms that no$gmb, BGB and GBDK have."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

from gbcore.core._core import Hit, HitKind, Tracer
from gbcore.debug.host import Host
from gbcore.debug.located import LineFinder, Located
from gbcore.debug.places import label_at, locate
from gbcore.debug.printf import printf, read_string
from gbcore.debug.scope import Compiled, MachineScope
from gbcore.errors import Error
from gbcore.files.symbols.places import Place
from gbcore.hardware import ROMX
from gbcore.program.expressions.machine import REGISTERS, machine_name
from gbcore.program.expressions.operands import Operand, term
from gbcore.structs.values import format_value

_JR, _CALL, _SIGNATURE = 0x18, 0xCD, b"\x64\x64"
_FAR_TEXT, _PRINTF = b"\x01\0", b"\0\x02"
_LONGEST = 2 + 127  # a `jr`, and all that it can jump over
_ALL_REGISTERS = "AF=${:04X} BC=${:04X} DE=${:04X} HL=${:04X} SP=${:04X}"
_FIELD = re.compile(r"%(?! )([^%]+)(?<! )%")
_CHOICE = re.compile(r"([^;%]*);([^;%]*);")
_SINCE_ZERO = Operand("LASTCLKS", term("/", term("-", term("dots"), term("argument")), 2))


@dataclass(frozen=True, slots=True)
class Message(Located):
    """A text logged by the `ld d,d` or the log point at `bank` and `pc`, under `label`."""

    frame: int
    label: str
    text: str
    bank: int
    pc: int
    cycles: int = 0

    @classmethod
    def of(cls, gb: Host, frame: int, cycles: int, at: Place, text: str) -> Message:
        shown = "".join(each if each.isprintable() or each == "\n" else " " for each in text).strip()
        return cls(frame, label_at(gb.symbols, *at), shown, *at, cycles, _find_line=LineFinder.at(gb, *at))

    def __str__(self) -> str:
        return self._with_source(f"{self.label}: {self.text} (frame {self.frame})")


def show_value(expression: Compiled, value: Any) -> str:
    """A register in hexadecimal, and all else as a snapshot shows it."""
    if (name := expression.operand.name.lower()) in REGISTERS and not expression.operand.is_variable:
        return f"${value:0{2 * len(name)}X}"
    return format_value(value)


class MessageReader:
    """Reads the messages of one machine."""

    def __init__(self, gb: Host) -> None:
        self._gb = gb
        self._zero = 0  # the time of the last %ZEROCLKS%
        self._parts = lru_cache(maxsize=1024)(lambda template: list(self._split(template)))

    def read(self, hit: Hit) -> Message:
        """The message of the `ld d,d` that has just run. With no text of its own, it is the registers."""
        memory, cpu = self._gb.memory, self._gb.register_file
        block = memory.read((hit.pc + 1) & 0xFFFF, min(_LONGEST, 0xFFFF - hit.pc))
        at = hit.bank, hit.pc
        if block[2:4] != _SIGNATURE or block[0] != _JR:
            text = self._registers()
        elif block[4:6] == _PRINTF:
            text, at = printf(memory, cpu.HL, cpu.DE), self._caller() or at
        elif block[4:6] == _FAR_TEXT:
            address, bank = int.from_bytes(block[6:8], "little"), int.from_bytes(block[8:10], "little")
            known = address in ROMX and 0 < bank < memory.bank_count(address)
            text = self._fill(read_string(memory, address, bank if known else None))
        else:
            text = self._fill(block[6 : 2 + block[1]].decode(errors="replace"))
        return Message.of(self._gb, hit.frame, hit.cycles, at, text)

    def _caller(self) -> Place | None:
        """The call of a routine that has pushed nothing."""
        memory, sp = self._gb.memory, self._gb.register_file.SP
        address = ((memory[sp] | memory[(sp + 1) & 0xFFFF] << 8) - 3) & 0xFFFF
        return locate(self._gb, address) if memory[address] == _CALL else None

    def _fill(self, template: str) -> str:
        return "".join(part if isinstance(part, str) else part() for part in self._parts(template))

    def _split(self, template: str) -> Iterator[str | Callable[[], str]]:
        """What is between percent signs and is no expression stays as it is."""
        start = 0
        while match := _FIELD.search(template, start):
            yield template[start : match.start()]
            start = match.end()
            if special := {"ALLREGS": self._registers, "ZEROCLKS": self._zero_clock}.get(match[1].upper()):
                yield special
            elif not (expression := self._compile(match[1])):
                yield match[0][:-1]
                start -= 1
            elif expression.operand.is_truth and (choice := _CHOICE.match(template, start)):
                yield partial(self._show, expression, (choice[2], choice[1]))
                start = choice.end()
            else:
                yield partial(self._show, expression, ("0", "1"))
        yield template[start:]

    def _compile(self, text: str) -> Compiled | None:
        if re.fullmatch(r"[-+]?\d+", text):  # as in "5%-10%"
            return None
        words = set(re.findall(r"\w+", text))
        first = {word: _SINCE_ZERO for word in words if word.upper() == _SINCE_ZERO.name}
        first |= {word: known for word in words if word.isupper() and (known := machine_name(word))}
        try:
            expression = MachineScope(self._gb, first, parentheses_read=True).prepare(text)
            expression.value(self._gb.memory)
        except Error:
            return None
        return expression

    def _show(self, expression: Compiled, truths: tuple[str, str]) -> str:
        value = expression.value(self._gb.memory, self._zero)
        return truths[value] if expression.operand.is_truth else show_value(expression, value)

    def _registers(self) -> str:
        cpu = self._gb.register_file
        return _ALL_REGISTERS.format(cpu.AF, cpu.BC, cpu.DE, cpu.HL, cpu.SP)

    def _zero_clock(self) -> str:
        self._zero = self._gb.dots
        return ""


class MessageLog:
    """A debugger's latest messages, and who is told of each."""

    def __init__(self, gb: Host, tracer: Tracer) -> None:
        self._gb, self._tracer = gb, tracer
        self._messages: deque[Message] = deque(maxlen=1000)
        self._callbacks: list[Callable[[Message], object]] = []
        tracer.keep_bare_messages(True)

    @property
    def messages(self) -> deque[Message]:
        for frame, cycles, at, registers in self._tracer.take_bare_messages():
            self._messages.append(Message.of(self._gb, frame, cycles, at, _ALL_REGISTERS.format(*registers)))
        return self._messages

    @property
    def callbacks(self) -> list[Callable[[Message], object]]:
        self._tracer.keep_bare_messages(False)  # whoever asks may want to hear of them at once
        return self._callbacks

    @cached_property
    def reader(self) -> MessageReader:
        return MessageReader(self._gb)

    def add(self, message: Message) -> None:
        self.messages.append(message)
        for callback in tuple(self._callbacks):
            callback(message)


@contextmanager
def listen(gb: Host, callback: Callable[[Message], object]) -> Iterator[None]:
    """Call `callback(message)` for each message that a machine logs within the block.

    That slows no frame and starts no recording. If `gb.debug` is wanted too, use it first.
    """
    if debug := vars(gb).get("debug"):
        debug.message_callbacks.append(callback)
        try:
            yield
        finally:
            debug.message_callbacks.remove(callback)
        return

    def deliver() -> None:
        for hit in tracer.take_hits() if tracer else ():
            if hit.kind == HitKind.MESSAGE:
                callback(reader.read(hit))

    reader = MessageReader(gb)
    tracer: Tracer | None = Tracer(gb, deliver, record=False)
    try:
        yield
    finally:
        tracer = None  # it and `deliver` refer to each other, and it leaves the machine only when it is freed

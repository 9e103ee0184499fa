"""Machine code as labelled RGBDS text."""

from collections.abc import Iterator
from dataclasses import dataclass

from gbcore.files.symbols.places import Place, area, format_place
from gbcore.hardware import ROM, ROM0, ROMX
from gbcore.program.image import Program
from gbcore.program.io_registers import IO_NAMES
from gbcore.program.opcodes import OPCODES, Flow, prefixed_name

_LD_E, _LD_HL = 0x1E, 0x21
_LOOK_BACK = 96
"""How many bytes before a place decoding starts, so as to be in step with the code by then."""


@dataclass(frozen=True, slots=True)
class Instruction:
    """One instruction. `target` is the place that its operand names, and `labels` are those at its own."""

    bank: int
    address: int
    data: bytes
    text: str
    flow: Flow
    target: Place | None
    labels: tuple[str, ...]

    def __str__(self) -> str:
        return (
            "".join(f"{label}:\n" for label in self.labels) + f"  {format_place(self.bank, self.address)}  {self.text}"
        )


def bank_seen_from(program: Program, bank: int, address: int, target: int) -> int:
    """The bank that code at a place finds at `target`: its own if they share an area, else the one mapped now."""
    return bank if target in area(address) else program.memory.bank_at(target)


def _read(program: Program, bank: int, address: int, size: int) -> bytes:
    """In the bank that is mapped, what the CPU would see, even if the cartridge has nothing there."""
    return program.memory.read(address, size, None if bank < 0 or bank == program.memory.bank_at(address) else bank)


def _name(program: Program, place: Place, exact: bool) -> str:
    """An operand's name. Unless `exact`, a place inside a variable is named after that variable."""
    address = place[1]
    if address in IO_NAMES:
        return IO_NAMES[address]
    if not exact and address not in ROM and (variable := program.variable_at(*place)):
        return variable
    names = program.symbols.names_at(*place)
    return names[0] if names else f"${address:04X}"


def _far_target(program: Program, mapped: Place) -> Place:
    """Where a jump into switchable ROM goes: to the mapped bank, unless one other alone has a label there."""
    if program.symbols.names_at(*mapped):
        return mapped
    places = [(bank, mapped[1]) for bank in range(1, program.memory.bank_count(mapped[1]))]
    labelled = [place for place in places if program.symbols.names_at(*place)]
    return labelled[0] if len(labelled) == 1 else mapped


def _banked_callee(program: Program, bank: int, address: int, value: int) -> Place | None:
    """The function that this `ld hl` names, if it is in SDCC's `ld e, BANK / ld hl, f / call ___sdcc_bcall_ehl`."""
    helper = program.symbols.get("___sdcc_bcall_ehl")
    if not helper or address - 2 not in area(address) or address + 5 not in area(address):
        return None
    code = _read(program, bank, address - 2, 8)
    return (code[1], value) if code[0] == _LD_E and code[6:] == helper[1].to_bytes(2, "little") else None


def decode(program: Program, bank: int, address: int) -> Instruction:
    """The instruction at a place."""
    following = ((address + offset) & 0xFFFF for offset in range(3))
    data = b"".join(_read(program, bank_seen_from(program, bank, address, at), at, 1) for at in following)
    opcode = OPCODES[data[0]]
    value, target = opcode.value(data, address), None
    if opcode.operand == "prefixed":
        operand = prefixed_name(value)
    elif opcode.operand == "signed":
        operand = f"{value:+}" if "sp{" in opcode.template else str(value)
    elif opcode.operand == "byte":
        operand = f"${value:02X}"
    elif opcode.operand == "word" and value < 0x150:  # far more often a count than the address of a vector
        operand = f"${value:04X}"
    elif opcode.operand or opcode.flow is Flow.CALL:
        target = bank_seen_from(program, bank, address, value), value
        if opcode.flow is not Flow.NEXT and address in ROM0 and value in ROMX:
            target = _far_target(program, target)
        elif data[0] == _LD_HL and value in ROMX:
            target = _banked_callee(program, bank, address, value) or target
        operand = _name(program, target, exact=opcode.operand == "word" and bool(program.symbols.names_at(*target)))
    else:
        operand = ""
    text = opcode.template.format(operand).removesuffix(" $00" if data[0] == 0x10 else "")
    return Instruction(
        bank, address, data[: opcode.size], text, opcode.flow, target, program.symbols.names_at(bank, address)
    )


def instructions(program: Program, bank: int, address: int) -> Iterator[Instruction]:
    """The instructions from a place to the end of the address space. One never hides a label inside it."""
    while address <= 0xFFFF:
        instruction = decode(program, bank, address)
        for offset in range(1, len(instruction.data)):
            if address in ROM and program.symbols.names_at(bank, address + offset):
                data = instruction.data[:offset]
                text = "db " + ", ".join(f"${byte:02X}" for byte in data)
                instruction = Instruction(bank, address, data, text, Flow.NEXT, None, instruction.labels)
                break
        yield instruction
        following = address + len(instruction.data)
        if following <= 0xFFFF:
            bank = bank_seen_from(program, bank, address, following)
        address = following


def address_before(program: Program, bank: int, address: int, count: int) -> int:
    """The address `count` instructions before a place, or as near to that as its area of memory allows."""
    first = max(area(address).start, address - 3 * count - _LOOK_BACK)
    code = _read(program, bank, first, address - first)
    for start in range(first, address):
        starts, at = [], start
        while at < address:
            starts.append(at)
            end = at + OPCODES[code[at - first]].size
            at = next((inside for inside in range(at + 1, end) if program.symbols.names_at(bank, inside)), end)
        if at == address:
            return starts[max(0, len(starts) - count)] if count else address
    return max(first, address - count)

"""Memory references, and the requests that read, write and disassemble at one."""

import base64
from itertools import islice

from gbcore.debug import Instruction
from gbcore.debug.places import locate, program_of
from gbcore.editor.arguments import Arguments
from gbcore.editor.client import Client
from gbcore.editor.wire import Json
from gbcore.errors import InvalidValueError
from gbcore.files.symbols.places import Place, area
from gbcore.gameboy import GameBoy
from gbcore.hardware import BANKED, ROM, ROMX, WRAMX
from gbcore.program.disassembly import address_before, instructions
from gbcore.structs.values import parse_value

_SPACE = 0x10000
_BANK_ZERO = 0x200  # stands for bank 0, since a reference with no bank means the one that is mapped
_MOST_INSTRUCTIONS = 100_000
_NOTHING = {"address": "-1", "instruction": "??", "presentationHint": "invalid"}


def reference(gb: GameBoy, bank: int, address: int) -> str:
    """A place as a number, which editors need: its address, under its bank if another could be mapped there."""
    switchable = gb.memory.bank_count(address) - (area(address) in (ROMX, WRAMX))
    tag = (bank or _BANK_ZERO) if area(address) in BANKED and switchable > 1 and bank >= 0 else 0
    return _text(tag, address)


def _text(tag: int, address: int) -> str:
    return f"0x{tag * _SPACE + address:04X}"


def _split(gb: GameBoy, text: str) -> tuple[int, int]:
    """The tag and the address of a reference, or of a label that a user has typed in its place."""
    if isinstance(number := parse_value(text.strip()), int) and number < 0:
        raise InvalidValueError(f"{text} is outside the address space.")
    return divmod(number if isinstance(number, int) else int(reference(gb, *locate(gb, text)), 16), _SPACE)


def _place(gb: GameBoy, tag: int, address: int) -> Place:
    bank = tag % _BANK_ZERO
    named = tag and area(address) in BANKED and bank < gb.memory.bank_count(address)
    return (bank, address) if named else locate(gb, address)


def place_of(gb: GameBoy, text: str, offset: int = 0) -> Place:
    """The place that is `offset` bytes from a reference."""
    tag, address = _split(gb, text)
    if not 0 <= address + offset < _SPACE:
        raise InvalidValueError(f"{text} + {offset} is outside the address space.")
    return _place(gb, tag, address + offset)


def _start(gb: GameBoy, arguments: Arguments) -> tuple[int, int]:
    tag, address = _split(gb, arguments.need("memoryReference", str))
    return tag, address + arguments.get("offset", 0)


def read_memory(gb: GameBoy, arguments: Arguments) -> Json:
    (tag, start), data = _start(gb, arguments), b""
    arguments.need("count", int)
    end = min(start + arguments.count("count"), _SPACE)
    if start < 0:
        return {"address": str(tag * _SPACE + start), "unreadableBytes": min(end, 0) - start}
    while (address := start + len(data)) < end:
        bank = _place(gb, tag, address)[0]
        unmapped = None if bank == gb.memory.bank_at(address) else bank
        data += gb.memory.read(address, min(end, area(address).stop) - address, unmapped)
    return {"address": _text(tag, start), "data": base64.b64encode(data).decode()}


def write_memory(gb: GameBoy, arguments: Arguments) -> Json:
    """A write to ROM patches the machine's copy of it."""
    tag, start = _start(gb, arguments)
    try:
        data = base64.b64decode(arguments.need("data", str), validate=True)
    except ValueError:
        raise InvalidValueError('"data" must be text in base64.') from None
    if start < 0 or (start + len(data) > _SPACE and not arguments.get("allowPartial", False)):
        raise InvalidValueError("Those bytes do not all lie between $0000 and $FFFF.")
    places = [_place(gb, tag, address) for address in range(start, min(start + len(data), _SPACE))]
    for (bank, address), byte in zip(places, data, strict=False):
        gb.memory[(bank, address) if address in ROM or bank != gb.memory.bank_at(address) else address] = byte
    return {"bytesWritten": len(places)}


def instructions_before(gb: GameBoy, place: Place, count: int) -> list[Instruction]:
    """Up to `count` instructions that end at a place, within its area of memory."""
    program, (bank, address), found = program_of(gb), place, []
    for each in instructions(program, bank, address_before(program, bank, address, count)):
        if each.address >= address:
            break
        found.append(each)
    return found[max(0, len(found) - count) :]


def disassemble(gb: GameBoy, client: Client, arguments: Arguments) -> Json:
    """Exactly as many rows as are asked for, with fillers beyond either end of memory."""
    (tag, address), skip = _start(gb, arguments), arguments.get("instructionOffset", 0)
    count = arguments.need("instructionCount", int)
    if not (0 <= count <= _MOST_INSTRUCTIONS and abs(skip) <= _MOST_INSTRUCTIONS):
        raise InvalidValueError(f"Ask for 0 to {_MOST_INSTRUCTIONS:,} instructions, from at most that far away.")
    rows: list[Instruction | None] = []
    if 0 <= address < _SPACE:
        first = address
        while len(rows) < -skip and first > 0:
            bank, last = _place(gb, tag, first - 1)
            crossing = first == area(first).start
            earlier = instructions_before(gb, (bank, last if crossing else first), -skip - len(rows) - crossing)
            rows[:0] = [*earlier, *gb.debug.disassemble((bank, last), int(crossing))]
            first = rows[0].address if rows and rows[0] and rows[0].address < first else 0
        rows[:0] = [None] * (-skip - len(rows))
        following = instructions(program_of(gb), *_place(gb, tag, address))
        rows += islice(following, max(0, skip), max(0, skip + count))
    rows += [None] * (count - len(rows))
    return {"instructions": [_row(gb, client, tag, each) if each else _NOTHING for each in rows[:count]]}


def _row(gb: GameBoy, client: Client, tag: int, instruction: Instruction) -> Json:
    row: Json = {"address": _text(tag, instruction.address), "instruction": instruction.text}
    row["instructionBytes"] = instruction.data.hex(" ").upper()
    if instruction.labels:
        row["symbol"] = instruction.labels[0]
    if line := gb.source_lines.at(instruction.bank, instruction.address):
        row |= {"location": client.source(line.path), "line": client.its_line(line.line)}
    return row

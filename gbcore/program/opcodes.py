"""The SM83's instruction set: what each opcode is called, how long it is, and where it goes next."""

from dataclasses import dataclass
from enum import Enum, auto

from gbcore.hardware import IO


class Flow(Enum):
    """What an instruction does to the program counter."""

    NEXT = auto()
    BRANCH = auto()
    JUMP = auto()
    CALL = auto()
    RETURN = auto()
    ILLEGAL = auto()


_REGISTERS = ("b", "c", "d", "e", "h", "l", "[hl]", "a")
_PAIRS = ("bc", "de", "hl", "sp")
_STACK_PAIRS = ("bc", "de", "hl", "af")
_POINTERS = ("[bc]", "[de]", "[hl+]", "[hl-]")
_CONDITIONS = ("nz", "z", "nc", "c")
_ARITHMETIC = ("add", "adc", "sub", "sbc", "and", "xor", "or", "cp")
_SHIFTS = ("rlc", "rrc", "rl", "rr", "sla", "sra", "swap", "srl")
_ACCUMULATOR = ("rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf")

# An operand in braces follows the opcode; the two that are words are `word` and `address`.
_NAMES = {
    **{0x01 + 16 * n: f"ld {pair}, {{word}}" for n, pair in enumerate(_PAIRS)},
    **{0x02 + 16 * n: f"ld {pointer}, a" for n, pointer in enumerate(_POINTERS)},
    **{0x03 + 16 * n: f"inc {pair}" for n, pair in enumerate(_PAIRS)},
    **{0x04 + 8 * n: f"inc {register}" for n, register in enumerate(_REGISTERS)},
    **{0x05 + 8 * n: f"dec {register}" for n, register in enumerate(_REGISTERS)},
    **{0x06 + 8 * n: f"ld {register}, {{byte}}" for n, register in enumerate(_REGISTERS)},
    **{0x07 + 8 * n: name for n, name in enumerate(_ACCUMULATOR)},
    **{0x09 + 16 * n: f"add hl, {pair}" for n, pair in enumerate(_PAIRS)},
    **{0x0A + 16 * n: f"ld a, {pointer}" for n, pointer in enumerate(_POINTERS)},
    **{0x0B + 16 * n: f"dec {pair}" for n, pair in enumerate(_PAIRS)},
    **{0x20 + 8 * n: f"jr {condition}, {{relative}}" for n, condition in enumerate(_CONDITIONS)},
    **{0x40 + n: f"ld {_REGISTERS[n >> 3]}, {_REGISTERS[n & 7]}" for n in range(64)},
    **{0x80 + n: f"{_ARITHMETIC[n >> 3]} a, {_REGISTERS[n & 7]}" for n in range(64)},
    **{0xC0 + 8 * n: f"ret {condition}" for n, condition in enumerate(_CONDITIONS)},
    **{0xC1 + 16 * n: f"pop {pair}" for n, pair in enumerate(_STACK_PAIRS)},
    **{0xC2 + 8 * n: f"jp {condition}, {{address}}" for n, condition in enumerate(_CONDITIONS)},
    **{0xC4 + 8 * n: f"call {condition}, {{address}}" for n, condition in enumerate(_CONDITIONS)},
    **{0xC5 + 16 * n: f"push {pair}" for n, pair in enumerate(_STACK_PAIRS)},
    **{0xC6 + 8 * n: f"{name} a, {{byte}}" for n, name in enumerate(_ARITHMETIC)},
    **{0xC7 + 8 * n: f"rst ${8 * n:02X}" for n in range(8)},
    0x00: "nop",
    0x08: "ld [{address}], sp",
    0x10: "stop {byte}",
    0x18: "jr {relative}",
    0x76: "halt",
    0xC3: "jp {address}",
    0xC9: "ret",
    0xCB: "{prefixed}",
    0xCD: "call {address}",
    0xD9: "reti",
    0xE0: "ldh [{high}], a",
    0xE2: "ldh [c], a",
    0xE8: "add sp, {signed}",
    0xE9: "jp hl",
    0xEA: "ld [{address}], a",
    0xF0: "ldh a, [{high}]",
    0xF2: "ldh a, [c]",
    0xF3: "di",
    0xF8: "ld hl, sp{signed}",
    0xF9: "ld sp, hl",
    0xFA: "ld a, [{address}]",
    0xFB: "ei",
}


@dataclass(frozen=True, slots=True)
class Opcode:
    """`template` is RGBDS syntax, with `{}` where the `operand`, if any, goes."""

    template: str
    operand: str
    size: int
    flow: Flow

    def value(self, data: bytes, address: int) -> int:
        """The operand of the instruction `data` at `address`; for a jump, a call or `rst`, its target."""
        number = int.from_bytes(data[1 : self.size], "little", signed=self.operand in ("relative", "signed"))
        if self.operand == "relative":
            return (address + self.size + number) & 0xFFFF
        if self.operand == "high":
            return IO.start + number
        return number if self.operand else data[0] & 0x38


def prefixed_name(code: int) -> str:
    """The instruction that is $CB followed by `code`."""
    group, number, register = code >> 6, code >> 3 & 7, _REGISTERS[code & 7]
    return f"{('bit', 'res', 'set')[group - 1]} {number}, {register}" if group else f"{_SHIFTS[number]} {register}"


def _describe(code: int) -> Opcode:
    if code not in _NAMES:
        return Opcode(f"db ${code:02X}", "", 1, Flow.ILLEGAL)
    name = _NAMES[code]
    operand = name.partition("{")[2].partition("}")[0]
    mnemonic = name.split()[0]
    if name in ("ret", "reti", "jp hl"):
        flow = Flow.RETURN
    elif mnemonic in ("jp", "jr"):
        flow = Flow.BRANCH if "," in name else Flow.JUMP
    else:
        flow = Flow.CALL if mnemonic in ("call", "rst") else Flow.NEXT
    size = 3 if operand in ("word", "address") else 2 if operand else 1
    return Opcode(name.replace(f"{{{operand}}}", "{}"), operand, size, flow)


OPCODES = tuple(map(_describe, range(256)))

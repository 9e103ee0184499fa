"""What `ld d,d` logs."""

import re
from dataclasses import dataclass

from gbcore.debug.conditions import REGISTERS
from gbcore.debug.host import Host
from gbcore.debug.places import find_field, label_at
from gbcore.debug.writes import Hit
from gbcore.errors import Error
from gbcore.structs.values import format_value

_SIGNATURE = b"\x64\x64"
_MAX_LENGTH = 128


@dataclass(frozen=True, slots=True)
class Message:
    """A line logged by the `ld d,d` at `bank` and `pc`, under `label`."""

    frame: int
    label: str
    text: str
    bank: int
    pc: int

    def __str__(self) -> str:
        return f"{self.label}: {self.text} (frame {self.frame})"


def _template(gb: Host, pc: int) -> bytes | None:
    """The text after `ld d,d`, a `jr` over it and $6464: in place after a word of 0, or after 1 its address."""
    block = gb.memory.read((pc + 1) & 0xFFFF, min(2 + _MAX_LENGTH, 0xFFFF - pc))
    if block[:1] != b"\x18" or block[2:4] != _SIGNATURE:
        return None
    if block[4:6] != b"\x01\0":
        return block[6 : 2 + block[1]]
    address, bank = int.from_bytes(block[6:8], "little"), int.from_bytes(block[8:10], "little")
    known = 0x4000 <= address < 0x8000 and 0 < bank < gb.memory.bank_count(address)
    return gb.memory.read(address, min(_MAX_LENGTH, 0x10000 - address), bank if known else None).partition(b"\0")[0]


def _expand(gb: Host, name: str) -> str:
    if name.upper() in REGISTERS:
        return f"${getattr(gb.register_file, name.upper()):0{2 * len(name)}X}"
    if name.upper() in ("SCANLINE", "LY"):
        return str(gb.memory[0xFF44])
    if name.upper() == "TOTALCLKS":
        return str(gb.cycles)
    try:
        return format_value(find_field(gb, name).read(gb.memory))
    except Error:
        return f"%{name}%"


def read_message(gb: Host, hit: Hit) -> Message:
    """The message of the `ld d,d` that has just run. With no text of its own, it is the registers."""
    if (template := _template(gb, hit.pc)) is None:
        cpu = gb.register_file
        text = f"AF=${cpu.AF:04X} BC=${cpu.BC:04X} DE=${cpu.DE:04X} HL=${cpu.HL:04X} SP=${cpu.SP:04X}"
    else:
        text = re.sub(r"%([\w.\[\]]+)%", lambda match: _expand(gb, match[1]), template.decode(errors="replace"))
        text = "".join(character if character.isprintable() else " " for character in text).strip()
    return Message(hit.frame, label_at(gb.symbols, hit.bank, hit.pc), text, hit.bank, hit.pc)

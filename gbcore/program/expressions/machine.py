"""The names that every program has: registers, flags, banks and clocks."""

from gbcore.hardware import ROMX, SRAM, VRAM, WRAMX, Register
from gbcore.program.expressions.operands import Byte, Operand, bits, term

_PAIRS = ("af", "bc", "de", "hl")
REGISTERS = {
    **{name: term(name) for name in (*_PAIRS, "sp", "pc")},
    **{name: bits(term(pair), 8 * (name == pair[0]), 8) for pair in _PAIRS for name in pair},
}
FLAG_BITS = {"z": 7, "zf": 7, "zero": 7, "nf": 6, "hf": 5, "cf": 4, "cy": 4, "carry": 4}
_FLAGS = {"ime": term("ime"), **{name: bits(term("af"), bit, 1) for name, bit in FLAG_BITS.items()}}
_BANKS = {"rombank": ROMX, "srambank": SRAM, "xrambank": SRAM, "wrambank": WRAMX, "vrambank": VRAM}
_COUNTS = {
    **{name: term("bank_at", area.start) for name, area in _BANKS.items()},
    **dict.fromkeys(("ly", "scanline"), term("read", Register.LY, number=1)),
    "frame": term("frame"),
    "cycles": term("cycles"),
    # BGB's clock ticks once in two dots, which is a `nop` in double speed.
    "totalclks": term("/", term("dots"), 2),
    "clks2vblank": term("/", term("dots_to_vblank"), 2),
}


def machine_name(name: str) -> Operand | None:
    """What a name of the hardware's stands for. Its case does not matter, except in the likes of `rSCX`."""
    key = name.lower()
    if key in ("true", "false"):
        return Operand(name, int(key == "true"), is_truth=True)
    if name[0] == "r" and name[1:] in Register.__members__:
        return Byte(name, Register[name[1:]])
    if key in _FLAGS:
        return Operand(name, _FLAGS[key], is_truth=True)
    terms = REGISTERS.get(key) or _COUNTS.get(key)
    return Operand(name, terms) if terms else None

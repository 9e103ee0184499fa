"""What the names of SDCC's linker mean, in whichever of its files they are listed."""

import re
from itertools import chain

from gbcore.files.symbols.data import FileData

_MOST_NAMESAKES = 64
_CONSTANT = r"[sl]__|b_|___bank_|___mute_mask_|___size_|\.__\.|__start_save$"
"""Numbers that the linker lists like labels. The last is the bank in which GB Studio's saved games begin."""
_SCOPED = r"(?:G|F(\w*)|L\w*\.(\w*))\$(\w+)\$"

_GBDK_HARDWARE = r"__(?:SRAM|RAM|RAMBANK|HRAM)|_r(?:RAMG|RAMB|ROMB[01]|MBC\d_\w+)|_RTC_\w+_REG"
"""GBDK's names for the starts of memories and for the mapper's registers, which lie over code and variables."""
_GBDK_SIZES = {"__current_bank": 1, "__vbl_done": 1, "__shadow_OAM_base": 1}
_GBDK_POINTERS = {
    ".int_0x40": 12,
    **dict.fromkeys((".int_0x48", ".int_0x50", ".int_0x58", ".int_0x60"), 8),
    **dict.fromkeys(("___call_banked_addr", "___call_banked_ptr", "___current_metasprite"), 2),
    "font_current": 3,
    "font_table": 18,
}
"""The lists of interrupt handlers, at the shortest that a release has, the loaded fonts, and some arguments."""


def add_symbols(values: dict[str, int], data: FileData) -> dict[str, str]:
    """Add the linker's symbols, and give the label that each of its debugging names became."""
    constant, hardware, scope = map(re.compile, (_CONSTANT, _GBDK_HARDWARE, _SCOPED))
    labels: dict[str, str] = {}
    for name in sorted(values, key=lambda name: (not name.startswith(("_", "G$")), name)):
        value = values[name]
        if constant.match(name) or hardware.fullmatch(name):
            data.constants[name] = value
            if name.startswith("s__") and value & 0xFFF:  # where an area begins, the one before it has ended
                data.ends.add(data.linked(*divmod(value, 0x10000)))
            if name.startswith("s__") and (length := values.get("l" + name[1:])):
                data.ends.add(data.linked(*divmod(value + length, 0x10000)))
        elif "$" not in name:
            data.labels[name] = data.linked(*divmod(value, 0x10000))
        elif (scoped := scope.match(name)) and scoped[3].startswith("__str_"):
            data.labels[f"_{scoped[1]}{scoped[3]}"] = data.linked(*divmod(value, 0x10000))  # a string literal
        elif scoped and not scoped[3].startswith("__") and (label := _add_scoped(scoped, value, data)):
            labels[name] = label
    data.library_sizes |= {name: size for name, size in _GBDK_SIZES.items() if name in data.labels}
    data.library_pointers |= {name: size for name, size in _GBDK_POINTERS.items() if name in data.labels}
    return labels


def _add_scoped(scoped: re.Match[str], value: int, data: FileData) -> str | None:
    """Label a C name. A static takes its module's name only where its own is taken, and always its function's."""
    module, function, c_name = scoped.groups()
    label, where = f"_{function}_{c_name}" if function else f"_{c_name}", data.linked(*divmod(value, 0x10000))
    others = (f"_{module}{label}" if module else f"{label}_{number}" for number in range(2, _MOST_NAMESAKES))
    is_global = scoped[0][0] == "G"
    for each in chain([label], others):
        if (is_global or data.earlier.get(each, where) == where) and data.labels.setdefault(each, where) == where:
            return each
    return None

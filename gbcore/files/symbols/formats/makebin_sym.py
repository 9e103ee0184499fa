"""The `.sym` that `makebin -yS` makes of a `.noi`. It writes constants as labels, and loses the long names."""

from gbcore.files.symbols.data import FileData
from gbcore.files.symbols.formats import rgbds_sym
from gbcore.files.symbols.formats.sdcc import add_symbols


def recognises(text: str) -> bool:
    return "by makebin" in text[:400] or "s__DATA" in text or "s__CODE" in text


def parse(lines: list[str], data: FileData) -> None:
    listed = FileData()
    rgbds_sym.parse(lines, listed)
    data.bad_lines, data.constants = listed.bad_lines, listed.constants
    values = {name: (0 if name[:3] == "l__" else bank << 16) | at for name, (bank, at) in listed.labels.items()}
    add_symbols(values, data)

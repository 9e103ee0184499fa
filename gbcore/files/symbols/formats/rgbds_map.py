"""The map of `rgblink -m`, which tells where sections end. With `-M` it lists no labels."""

import re

from gbcore.files.symbols.data import FileData
from gbcore.files.symbols.places import place

_BANK = re.compile(r"[A-Z0]+(?: [Bb]ank #(\d{1,9}))?(?: \(HOME\))?:\s*$", re.MULTILINE)
_SECTION = re.compile(r"SECTION: \$([0-9a-f]{4})(?:-\$([0-9a-f]{4}))?", re.IGNORECASE)
_LABEL = re.compile(r"\$([0-9a-f]{4}) = (\S+)", re.IGNORECASE)


def recognises(text: str) -> bool:
    return bool(_BANK.match(text[:400].lstrip()))


def parse(lines: list[str], data: FileData) -> None:
    bank = 0
    for line in map(str.strip, lines):
        if match := _LABEL.match(line):
            data.labels[match[2]] = place(bank, int(match[1], 16))
        elif match := _SECTION.match(line):
            start = int(match[1], 16)
            end = int(match[2], 16) + 1 if match[2] else start
            data.sections.append((place(bank, start), end - start))
            if end > start:
                data.ends.add(data.linked(bank, end))
        elif match := _BANK.match(line):
            bank = int(match[1] or 0)

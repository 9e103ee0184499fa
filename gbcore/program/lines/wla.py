"""The line table that `wlalink -A` adds to a symbol file (WLA-DX's manual, "WLA Symbols").

It covers only what is in a `.SECTION`, and since version 10 the linker may fill it with nonsense. So it is used only
if it agrees with the source, for the code that reading the source has not placed.
"""

import re
import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from gbcore.program.lines.assembly import wla_syntax
from gbcore.program.lines.assembly.encoding import MNEMONICS, encode
from gbcore.program.lines.assembly.statements import Statement, logical_lines, parse
from gbcore.program.lines.files import SourceFiles
from gbcore.program.lines.spans import SourceLine, Span, offset_of, place_of

_FILE = re.compile(r"^((?:\w{4}:)?\w{4}) ([0-9a-f]{8}) (\S.*?) *$", re.MULTILINE | re.IGNORECASE)
_ENTRY = re.compile(
    r"^(?:[0-9a-f]{8} )?([0-9a-f]{2}):([0-9a-f]{4})(?: \w{4})? ((?:\w{4}:)?\w{4}):([0-9a-f]{8})\s*$",
    re.MULTILINE | re.IGNORECASE,
)


def listed_spans(text: str, rom: bytes, sources: SourceFiles) -> list[Span]:
    """The spans of a symbol file's table, in the files that have not changed."""
    files = dict(_unchanged_files(text.partition("[source files")[2].partition("\n[")[0], sources))
    statements = {
        key: [parse(line) for line in wla_syntax.translate(logical_lines(sources.read(path)), ())]
        for key, path in files.items()
    }
    entries = sorted(
        (offset_of((int(bank, 16), int(address, 16))), key, int(line, 16))
        for bank, address, key, line in _ENTRY.findall(text.partition("[addr-to-line mapping")[2])
    )
    spans = []
    for (offset, key, line), (following, _, _) in pairwise([*entries, (len(rom), "", 0)]):
        if key in files:
            size = _size(statements[key][line - 1], rom, offset) if 0 < line <= len(statements[key]) else None
            if size is None or offset + size > following:
                return []
            spans.append(Span(place_of(offset), size, SourceLine(files[key], line)))
    return spans


def _unchanged_files(listing: str, sources: SourceFiles) -> Iterator[tuple[str, Path]]:
    for key, checksum, name in _FILE.findall(listing):
        if same := [path for path in sources.named(name) if zlib.crc32(sources.read_bytes(path)) == int(checksum, 16)]:
            yield key, same[0]


def _size(statement: Statement, rom: bytes, offset: int) -> int | None:
    """How many bytes are surely the line's, or None if it cannot have made them."""
    if statement.key not in MNEMONICS or not statement.is_literal:
        return 1 if statement.word and offset < len(rom) else None
    forms = encode(statement.key, statement.rest, lambda _: None)
    return next((form.size for form in forms if rom.startswith(form.known, offset)), None)

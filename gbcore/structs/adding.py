"""Adds a variable to a layout file, and leaves every byte that the file had."""

import codecs
import re
import tomllib
from pathlib import Path

import webencodings

from gbcore.errors import LayoutError
from gbcore.files.disk import read_bytes, write_atomic
from gbcore.files.outputs import LAYOUT, check_outputs
from gbcore.files.symbols.places import Place
from gbcore.files.symbols.table import Symbols
from gbcore.files.text import decode_text
from gbcore.structs.infer.starter import declaration, starter_layout
from gbcore.structs.layout.reader import MAX_BYTES, load_layout, parse_layout
from gbcore.structs.table import FieldTable

_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)
_VARIABLES = re.compile(r"""\s*\[\s*["']?variables["']?\s*\]""")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def add_variable(path: Path, symbols: Symbols, cgb: bool, name: str, kind: str, place: Place, doc: str = "") -> None:
    """Declare a variable at a place. A file with no variables yet first gets those that the symbols give."""
    if not _NAME.fullmatch(name):
        raise LayoutError(f"{name!r} is not a name; use letters, digits and underscores, and begin with a letter.")
    if path.exists():
        declared, data = load_layout(path).variables, read_bytes(path, MAX_BYTES, "a layout file")
    else:
        check_outputs([(path, LAYOUT)], ())
        declared, data = (), b""
    text, encoding = webencodings.decode(data, webencodings.UTF8, "surrogateescape")
    if not text.strip():
        text = starter_layout(symbols, cgb)
    elif not declared:
        types, _, variables = starter_layout(symbols, cgb).partition("\nversion = 1\n")[2].partition("\n[variables]\n")
        text = _with_variables(_appended(text, types.splitlines()), variables.splitlines())
    mark = next(filter(data.startswith, _MARKS), b"")

    def encoded(text: str) -> bytes:
        return mark + text.encode(encoding.codec_info.name, "surrogateescape")

    def checked(keys: dict[str, str | int]) -> bytes:
        new = encoded(_with_variables(text, [line := declaration(name, keys)]))
        if _document(new) != document | {"variables": document["variables"] | tomllib.loads(line)}:
            raise LayoutError(f"The variables of {path} are not under a line [variables]; add this by hand: {line}")
        FieldTable(symbols, parse_layout(decode_text(new), str(path)), cgb)
        return new

    if name in (variable.name for variable in parse_layout(decode_text(encoded(text)), str(path)).variables):
        raise LayoutError(f"There is a variable {name} already; choose another name.")
    document = _document(encoded(text))
    keys: dict[str, str | int] = {"type": kind, "at": f"${place[1]:04X}"}
    keys |= {key: value for key, value in (("bank", place[0]), ("doc", doc)) if value}
    try:
        new = checked(keys)
    except LayoutError:
        new = checked(keys | {"union": True})  # it may lie within another
    write_atomic(path, new)


def _document(data: bytes) -> dict[str, dict[str, object]]:
    try:
        return tomllib.loads(decode_text(data))
    except tomllib.TOMLDecodeError:
        return {}


def _ending(text: str) -> str:
    return found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"


def _appended(text: str, lines: list[str]) -> str:
    unfinished = [""] if text[-1:] not in "\r\n" else []
    return text + "".join(line + _ending(text) for line in (*unfinished, *lines))


def _with_variables(text: str, new: list[str]) -> str:
    """The new lines go after the last declaration under [variables], and so before the next section's comments."""
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
    end = next((index + 1 for index, line in enumerate(lines) if _VARIABLES.match(line)), None)
    if end is None:
        return _appended(text, ["", "[variables]", *new])
    for index, line in enumerate(lines[end:], end + 1):
        if line.lstrip().startswith("["):
            break
        end = index if line.strip()[:1] not in "#" else end
    return _appended("".join(lines[:end]), new) + "".join(lines[end:])

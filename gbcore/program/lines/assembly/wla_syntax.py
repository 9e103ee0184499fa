"""Rewrites WLA-DX source in RGBDS's syntax, line for line. Conditions and all but plain operands become unknown."""

import re
from collections.abc import Container, Iterator

from gbcore.program.lines.assembly.encoding import MNEMONICS
from gbcore.program.lines.assembly.statements import STRING, split

_LINE = re.compile(r"\s*(?:([-+]+|__|@+[\w.\\@]+):?(?!\S)|([\w.\\@]+):)?\s*(\.?[\w\\]*)\s*(.*?)\s*")
_COMMENT = re.compile(rf"({STRING})|//.*")
_PLAIN = re.compile(r"\\\d|[$%]?\w+|-\d+|sp\s*[-+].*|hl[-+]|\$ff00\s*\+\s*c|\"[^\"]*\"", re.IGNORECASE)
_INDIRECT = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
_DECLARATIONS = {"enum": "ende", "struct": "endst", "ramsection": "ends", "memorymap": "endme", "gbheader": "endgb"}
_SAME = {
    **{"db": "db", "byt": "db", "byte": "db", "dw": "dw", "word": "dw", "addr": "dw", "ds": "ds", "dsb": "ds"},
    **{"incbin": "incbin", "include": "include", "else": "else", "endif": "endc", "endm": "endm", "endr": "endr"},
    **{"rept": "rept", "repeat": "rept", "shift": "shift"},
}
_SILENT = frozenset(
    [
        "assert",
        "breakpoint",
        "def",
        "define",
        "equ",
        "export",
        "fail",
        "print",
        "printt",
        "printv",
        "redef",
        "redefine",
        "symbol",
        "undef",
        "undefine",
    ]
)


def label_name(name: str) -> str:
    """A label of the symbol file, with its child labels as a local one."""
    return name.replace("@", ".", 1)


def translate(lines: list[str], labels: Container[str]) -> Iterator[str]:
    """`labels` tells a label with no colon from a macro."""
    family: list[str] = []  # the child labels that the line is under
    arguments: list[str] = []
    bank, skip_until = "0", ""
    for line in lines:
        line = _COMMENT.sub(lambda match: match[1] or "", line)
        for number, name in enumerate(arguments, 1):
            line = re.sub(rf"\b{re.escape(name)}\b", rf"\\{number}", line)
        match = _LINE.fullmatch(line)
        assert match
        marked, label, word, rest = (each or "" for each in match.groups())
        key = word.lower().removeprefix(".") if word.startswith(".") else None
        if skip_until or key in _DECLARATIONS:
            skip_until = "" if key == skip_until else skip_until or _DECLARATIONS[key or ""]
            yield ""
            continue
        if not (label or marked or rest) and word in labels:
            label, word = word, ""
        if depth := len(marked) - len(marked.lstrip("@")):
            family[depth - 1 :] = [marked[depth:]]
            label = "." + "@".join(family)
        elif label:
            family.clear()
        if key == "macro":
            name, *arguments = [each for each in re.findall(r"\w+", rest) if each.lower() not in ("args", "isolated")]
            text = f"macro {name}"
        else:
            arguments, bank = [] if key == "endm" else arguments, rest.partition(" ")[0] if key == "bank" else bank
            text = _instruction(word, rest) if key is None else _directive(key, rest, bank)
        yield f"{label}: {text}" if label else text


def _instruction(word: str, rest: str) -> str:
    if word.lower() not in MNEMONICS:
        return f"{word} {rest}"
    indirect = ((_INDIRECT.fullmatch(each), each) for each in split(rest))
    return f"{word} {', '.join(f'[{_operand(match[1])}]' if match else _operand(each) for match, each in indirect)}"


def _operand(text: str) -> str:
    return text if _PLAIN.fullmatch(text.strip()) else "?"


def _directive(key: str, rest: str, bank: str) -> str:
    if key in ("org", "orga", "section", "ends", "bank"):
        return f'section "", rom0[{_operand(rest)}]' if key.startswith("org") and bank == "0" else 'section "", romx'
    if key.startswith(("if", "elif")):
        return "if ?" if key.startswith("if") else "elif ?"
    if key in _SAME:
        return f"{_SAME[key]} {', '.join(map(_operand, split(rest)))}"
    return "" if key in _SILENT else f"unknown_{key}"

"""Checks source lines against the assembler's own answer: a second build with labels around every line.

    python -m tests.program.lines.oracle                      # Isaac
    python -m tests.program.lines.oracle FOLDER ROM COMMAND   # a built RGBDS project, its ROM, and how to rebuild it

It shares no code with gbcore's reading of the source.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gbcore import GameBoy
from gbcore.explore import random_buttons

_SUFFIXES = (".asm", ".inc", ".z80", ".s", ".rgbasm", ".sm83")
_LINE = re.compile(r"(\s*(?:(?:[\w.#@\\]|\{[^{}]*\})+::?(?![+-])|\w*\.[\w\\@]+|:(?=\s|$))?\s*)(\w*)(.*)")
_NO_BYTES = re.compile(
    "if|elif|else|endc|rept|for|endr|macro|endm|def|redef|export|purge|section|include|load|endl|pushs|pops|"
    "endsection|union|nextu|endu|break|",
    re.IGNORECASE,
)
_MARK = "IF DEF(@)\nORACLE.{}_{}_{}_{{d:ORACLE_N}}\nENDC\n"
_COUNT = "IF !DEF(ORACLE_N)\nDEF ORACLE_N = 0\nENDC\nDEF ORACLE_N += 1\n"


def with_labels(text, number):
    """A source file with a label before and after each line that may make bytes, outside macros."""
    out, in_macro, pending = [], False, ""
    text = re.sub(r""""(?:[^"\\\n]|\\.)*"|'.'|;.*|/\*(?s:.*?)\*/""", _without_comment, text)
    for row, line in enumerate(text.split("\n"), 1):
        label, word, rest = _LINE.fullmatch(line).groups()
        in_macro = (in_macro or word.lower() == "macro") and word.lower() != "endm"
        if not (in_macro or pending or _NO_BYTES.fullmatch(word)):
            line = f"{label}\n{_COUNT}{_MARK.format('from', number, row)} {word}{rest}"
            pending = _MARK.format("to", number, row)
        out.append(line + "\n")
        if not line.rstrip().endswith("\\"):
            out.append(pending)
            pending = ""
    return "".join(out)


def _without_comment(match):
    return "\n" * match[0].count("\n") if match[0][0] == "/" else "" if match[0][0] == ";" else match[0]


def true_lines(folder, build):
    """The file and line of each place. `build(copy)` builds a copy of the folder and returns the ROM's path."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(folder, Path(scratch, "project")))
        paths = sorted(path.relative_to(copy) for path in copy.rglob("*") if path.suffix in _SUFFIXES)
        for number, path in enumerate(paths):
            (copy / path).write_text(with_labels((copy / path).read_text(errors="replace"), number))
        rom = build(copy)
        data, symbols = rom.read_bytes(), rom.with_suffix(".sym").read_text()
    marks = {}
    for bank, address, side, key in re.findall(r"(\w+):(\w+) ORACLE\.(from|to)_(\w+)", symbols):
        marks.setdefault(key, {}).setdefault(side, []).append((int(bank, 16), int(address, 16)))
    lines = {}
    for key, sides in marks.items():
        number, row, _ = map(int, key.split("_"))
        for (bank, start), (last_bank, end) in zip(sides.get("from", ()), sides.get("to", ()), strict=False):
            if bank == last_bank and end - start < 0x1000:
                bank = bank or int(0x4000 <= start < 0x8000 or 0xD000 <= start < 0xE000)
                source = Path(folder, paths[number]).resolve(), row
                lines |= dict.fromkeys(((bank, address) for address in range(start, end)), source)
    return data, lines


def instructions_run(gb, frames):
    """The places of the instructions that run under random buttons."""
    gb.debug.start_profile()
    for buttons in random_buttons(1, frames):
        gb.buttons = buttons
        gb.tick(1, False, False)
    return sorted(gb.debug.coverage().executed)


def compare(gb, lines, places):
    """The places that get no line, and those that get a wrong one."""
    found = {place: gb.debug.source_at(place) for place in places}
    wrong = [place for place, source in found.items() if source and (source.path, source.line) != lines.get(place)]
    return [place for place, source in found.items() if not source], wrong


def main(arguments):
    if arguments:
        folder, name, command = arguments
        rom = Path(folder, name)

        def build(copy):
            subprocess.run(command, shell=True, cwd=copy, check=True, stdout=subprocess.DEVNULL)
            return copy / name
    else:
        import isaac
        from rom_build import build as isaac_build

        folder, rom = isaac_build.SOURCE, isaac.ROM

        def build(copy):
            return isaac_build.build(copy, copy / "built")

    data, lines = true_lines(folder, build)
    if data != Path(rom).read_bytes():
        sys.exit("The labelled build has other bytes, so it is no answer.")
    gb = GameBoy(rom)
    ran, started = instructions_run(gb, 20_000), time.process_time()
    missed, wrong = compare(gb, lines, ran)
    seconds = time.process_time() - started
    print(f"{len(ran):,} instructions ran: {len(missed)} have no line, {len(wrong)} a wrong one ({seconds:.2f} s).")
    _, misplaced = compare(gb, lines, [place for place in lines if place[1] < 0x8000])
    print(f"{len(lines):,} bytes of code, data and variables: {len(misplaced)} have a wrong line.")
    for title, places in (("No line", missed), ("Wrong", wrong + misplaced)):
        for place in places[:20]:
            print(f"{title}: {gb.symbols.describe(*place)}, {lines.get(place)}, not {gb.debug.source_at(place)}")
    return bool(wrong or misplaced or len(missed) > 0.02 * len(ran))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

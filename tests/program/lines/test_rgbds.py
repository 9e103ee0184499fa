"""Source lines of RGBDS programs, against the assembler's own answer."""

import os
import shutil
import subprocess

import pytest

import isaac
from gbcore import Error, GameBoy
from rom_build import build as isaac_build
from tests.program.lines.oracle import compare, instructions_run, true_lines

pytestmark = pytest.mark.usefixtures("rgbds")

HEADER = """SECTION "Header", ROM0[$100]
    nop
    jp Main
    ds $150 - @, 0
SECTION "Main", ROM0
Main:
"""

MACROS = r"""
MACRO lb
    ld \1, (\2) << 8 | (\3)
ENDM
MACRO pushes
    REPT _NARG
        push \1
        SHIFT
    ENDR
ENDM
MACRO wait
.again\@
    dec a
    IF \1 > 2
        nop
    ENDC
    jr nz, .again\@
ENDM
DEF clear EQUS "xor a\nld b, a"
DEF counter EQUS "[hl+]"
    lb hl, 1, 2
    pushes af, bc, de
    wait 1
    wait 3
    clear
    ld a, counter
    ret
"""

# Every byte of each of these has a line.
PROGRAMS = {
    "spellings": r"""
    LD A, [HLI] :: ld H, [HL] :: ldd [hl], a
    ld a, [$FF00 + c]
    ldh [c], a
    ld [$FF40], a
    ld hl, sp - 2
    add sp, -2
    add b
    cp a, ';' ; a comment with "quotes
    ld b, HIGH(de)
    jr !nz, Main
    /* a comment
       of two lines */ rst $38
    bit 1 + 2, [hl]
    ld a, \ ; goes on
        3
    halt
    nop
    stop
    jp hl
""",
    "macros": MACROS,
    "loops": """
    REPT 3
        inc a
        inc a
    ENDR
    FOR N, 1, 10, 2
        ld b, N
        IF N == 5
            BREAK
        ENDC
        FOR M, N
            add M
        ENDR
    ENDR
    REPT FROM_COMMAND_LINE
        rlca
        dec c
    ENDR
    ret
""",
    "conditions": """
DEF FAST EQU 1
    IF FAST
        inc a
    ELSE
        inc a
    ENDC
    IF DEF(NOT_GIVEN)
        ld b, 1
.only_there
    ELIF FROM_COMMAND_LINE == 3
        ld b, 2
    ELSE
        ld b, 3
    ENDC
    IF DEF(NOT_GIVEN)
Absent:
        dec a
    ENDC
    ret
""",
    "data and anonymous labels": """
    call :+
    db "text; not a comment", 0
    dw Main, :+
:   db $3E
:   xor a
    ds 3, 0
    dl 7
    jr :--
""",
    "vectors and banks": """
    ret
SECTION "Vectors", ROM0[$40]
    jp Far
    ds $48 - @, 0
    reti
    ds ALIGN[3], 0
    reti
SECTION "Far", ROMX, BANK[3]
    inc a
Far:
    ld a, BANK(Far)
.local: ret
SECTION "Near", ROMX[$4000], BANK[2]
    dec a
    ret
""",
    "load and pushs": """
    ld hl, Image
    PUSHS "Variable", WRAM0
wThing: ds 0
    POPS
    ld [wThing], a
Image:
    LOAD "Routine", HRAM
hRoutine:
    ld a, 40
.wait
    dec a
    jr nz, .wait
    ENDL
    ret
""",
    "labels that macros make": r"""
    ret
MACRO routine
    SECTION "\1", ROM0
    \1::
ENDM
    routine First
    inc a
.next
    ret
FOR N, 2
Numbered{d:N}:
    ld a, N
    ret
ENDR
""",
    "includes": """
    inc a
    INCLUDE "parts/middle.inc"
    dec a
.after
    ret
""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def build(folder, *names):
    """Build src/*.asm into bin/game.gb."""
    sources = [folder / "src" / name for name in names] or sorted(folder.glob("src/*.asm"))
    (folder / "bin").mkdir(exist_ok=True)
    objects = [folder / "bin" / f"{source.stem}.o" for source in sources]
    for source, target in zip(sources, objects, strict=True):
        subprocess.run(["rgbasm", "-w", "-DFROM_COMMAND_LINE=3", "-Isrc", "-o", target, source], cwd=folder, check=True)
    subprocess.run(["rgblink", "-p0xFF", "-n", "bin/game.sym", "-o", "bin/game.gb", *objects], cwd=folder, check=True)
    return folder / "bin" / "game.gb"


@pytest.fixture
def make(tmp_path):
    def make(main, **others):
        write(tmp_path, {"src/main.asm": HEADER + main, **{f"src/{name}.asm": text for name, text in others.items()}})
        return build(tmp_path)

    return make


def texts(gb, label, count):
    """The text of the line of each of some bytes."""
    found = (gb.debug.source_at(f"{label}+{offset}") for offset in range(count))
    return [source and source.path.read_text().split("\n")[source.line - 1].strip() for source in found]


def edit(path, old, new):
    before = path.stat().st_mtime_ns
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before + 10**7,) * 2)


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_byte_gets_the_assemblers_line(make, tmp_path, name):
    write(tmp_path, {"src/parts/middle.inc": "    ld b, 1\n.inner\n    ld b, 2\nIncluded:\n    ld b, 3\n"})
    rom = make(PROGRAMS[name])
    data, lines = true_lines(tmp_path, build)
    assert data == rom.read_bytes() and len(lines) > 0x50
    assert compare(GameBoy(rom), lines, lines) == ([], [])


def test_isaac():
    data, lines = true_lines(isaac_build.SOURCE, lambda copy: isaac_build.build(copy, copy / "built"))
    gb = isaac.new_game(seed=3)
    ran = instructions_run(gb, 600)
    missed, wrong = compare(gb, lines, ran)
    assert data == isaac.ROM.read_bytes()
    assert len(ran) > 1000 and len(missed) <= 0.02 * len(ran) and not wrong


def test_code_around_data_of_unknown_size(make, tmp_path):
    write(tmp_path, {"src/picture.bin": "<<<<<"})
    gb = GameBoy(make('CHARMAP "<br>", 1\n inc a\n db "a<br>"\n dec b\n INCBIN "picture.bin"\n ld c, 9\n.end\n'))
    assert texts(gb, "Main", 11) == ["inc a", None, None, "dec b", *[None] * 5, "ld c, 9", "ld c, 9"]


def test_clauses_that_cannot_be_told_apart_get_no_line(make):
    gb = GameBoy(make(" dec a\nIF DEF(X)\n inc a\n inc b\nELSE\n inc a\n inc b\nENDC\n ret\n"))
    assert texts(gb, "Main", 4) == ["dec a", None, None, "ret"]


def test_code_around_a_macro_whose_file_is_gone(make, tmp_path):
    write(tmp_path, {"src/made.inc": "MACRO twice\n inc a\n inc a\nENDM\n"})
    rom = make(' INCLUDE "made.inc"\nStart:\n inc a\n twice\n inc a\n ret\nNext:\n')
    (tmp_path / "src/made.inc").unlink()
    assert texts(GameBoy(rom), "Start", 5) == ["inc a", None, None, "inc a", "ret"]


@pytest.mark.parametrize(
    ("old", "new"),
    [(" ld b, 5", " ld b, 6"), (" inc a\n", " inc a\n inc a\n"), (" inc a\n", ""), ("call One", "call Two")],
)
def test_a_routine_that_changed_since_the_build_has_no_lines(make, tmp_path, old, new):
    gb = GameBoy(make(" ld b, 5\n inc a\n call One\nOne:\n dec a\nTwo:\n ret\n"))
    assert None not in texts(gb, "Main", 8)
    edit(tmp_path / "src/main.asm", old, new)
    assert texts(gb, "Main", 8) == [None] * 6 + ["dec a", "ret"]
    edit(tmp_path / "src/main.asm", (tmp_path / "src/main.asm").read_text(), HEADER + " ld b, 5\nOne:")
    assert texts(gb, "Main", 2) == [None] * 2


def test_a_line_that_names_a_label_which_is_not_built_yet_has_changed(make, tmp_path):
    gb = GameBoy(make(" call One\nOne:\n ret\nEnd:\n"))
    edit(tmp_path / "src/main.asm", " call One\n", " call Two\n")
    edit(tmp_path / "src/main.asm", "End:\n", "End:\nTwo:\n ret\n")
    assert texts(gb, "Main", 4) == [None, None, None, "ret"]


@pytest.mark.parametrize("folder", ["project/shared", "elsewhere"])
def test_a_source_file_that_is_a_link(tmp_path, folder):
    write(tmp_path, {f"{folder}/main.asm": HEADER + " inc a\n", "project/src/other.asm": ""})
    try:
        (link := tmp_path / "project/src/main.asm").symlink_to(tmp_path / folder / "main.asm")
    except OSError:
        pytest.skip("needs links")
    gb = GameBoy(build(tmp_path / "project"))
    assert gb.debug.break_at(f"{link}:7").source == gb.debug.source_at("Main")


def test_a_build_folder_deep_in_the_project(make, tmp_path):
    folder = shutil.move(make(" inc a\n").parent, tmp_path / "build/debug/gb")
    assert GameBoy(folder / "game.gb").debug.source_at("Main").path == tmp_path / "src/main.asm"


def test_lines_follow_an_edit_that_changes_no_code(make, tmp_path):
    gb = GameBoy(make(" inc a\n ret\n"))
    before = gb.debug.source_at("Main").line
    edit(tmp_path / "src/main.asm", "Main:", "; two more\n; lines\nMain:")
    assert gb.debug.source_at("Main").line == before + 2


def test_files_with_labels_of_the_same_name(make):
    part = 'SECTION "{0}", ROM0\n{0}::\n nop\nHelper:\n {1} a\n.loop\n ret\n'
    gb = GameBoy(make(" ret", one=part.format("One", "inc"), two=part.format("Two", "dec")))
    assert texts(gb, "One", 3) == ["nop", "inc a", "ret"] and texts(gb, "Two", 3) == ["nop", "dec a", "ret"]
    assert [gb.debug.source_at(f"{name}+2").path.stem for name in ("One", "Two")] == ["one", "two"]


@pytest.mark.parametrize("kind", ["ROM0", "ROMX, BANK[{}]"])
def test_files_with_the_same_labels_and_the_same_code(make, kind):
    part = 'SECTION "{0}", {1}\n{0}::\n nop\nHelper:\n inc a\nLast:\n ret\n'
    gb = GameBoy(make(" ret", one=part.format("One", kind.format(1)), two=part.format("Two", kind.format(2))))
    found = [gb.debug.source_at(f"{name}+{offset}") for name in ("One", "Two") for offset in (1, 2)]
    assert [(each.path.stem, each.line) for each in found] == [("one", 5), ("one", 7), ("two", 5), ("two", 7)]


@pytest.mark.parametrize(
    ("main", "count"),
    [
        ('LOAD "RAM", WRAM0\nInRam:\nINCLUDE "part.inc"\nENDL\n', 1),
        ('MACRO ram\nLOAD "RAM", HRAM\nENDM\n ram\nInRam:\nINCLUDE "part.inc"\nENDL\n', 1),
        ('REPT 2\nINCLUDE "part.inc"\nENDR\n', 2),
        ('FOR N, 1, 4\nSECTION "{N}", ROMX[$4000], BANK[N]\nINCLUDE "part.inc"\nENDR\n', 3),
    ],
)
def test_a_breakpoint_in_a_file_that_a_load_or_a_loop_includes(make, tmp_path, main, count):
    write(tmp_path, {"src/part.inc": " inc a\n" + "Entry:\n" * (count == 1) + " dec b\n"})
    lines = GameBoy(make(main)).source_lines
    source, places = lines.resolve("part.inc", 2)
    assert [lines.at(*each) for each in places] == [source] * count


def test_a_file_that_two_others_include(make, tmp_path):
    write(tmp_path, {"src/part.inc": "Helper:\n inc a\n"})
    part = 'SECTION "{0}", ROMX, BANK[{0}]\nINCLUDE "part.inc"\n'
    lines = GameBoy(make(" ret", one=part.format(1), two=part.format(2))).source_lines
    assert lines.resolve("part.inc", 2)[1] == [(1, 0x4000), (2, 0x4000)]


@pytest.mark.parametrize(
    "before",
    [
        "MACRO put\nDEF \\1 = 3\nENDM\nMACRO outer\n put \\1\nENDM\nDEF N = 1\n outer N\n",
        "MACRO put\nREDEF \\1 EQU 3\nENDM\nDEF N EQU 1\n put N\n",
        "DEF N EQU FROM_COMMAND_LINE\n",
    ],
)
def test_a_value_that_is_not_the_one_in_force_is_not_believed(make, tmp_path, before):
    write(tmp_path, {"src/unused.inc": "DEF FROM_COMMAND_LINE EQU 1\n"})
    gb = GameBoy(make(before + "Start:\nIF N == 1\n inc a ; not built\nELSE\n inc a\nENDC\n ld a, N\n"))
    assert texts(gb, "Start", 2) == [None, "ld a, N"]


def test_an_old_copy_of_a_file_is_not_taken_for_it(make, tmp_path):
    rom = make(" inc a\nOther:\n ld b, 2\n")
    write(tmp_path, {"old/main.asm": "\n" + HEADER + " inc a\nOther:\n ld b, 1\n"})
    assert {GameBoy(rom).debug.source_at(at).path for at in ("Main", "Other", 0x100)} == {tmp_path / "src/main.asm"}


def test_twin_files_give_no_line_until_the_source_is_named(make, tmp_path):
    rom = make(" inc a\n")
    shutil.copytree(tmp_path / "src", tmp_path / "backup")
    assert GameBoy(rom).debug.source_at("Main") is None
    assert GameBoy(rom, sources=[tmp_path / "backup"]).debug.source_at("Main").path == tmp_path / "backup/main.asm"
    with pytest.raises(Error, match="nowhere is not there"):
        GameBoy(rom, sources="nowhere")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_source_as_windows_saves_it(make, tmp_path, encoding):
    rom = make(" inc a ; café\n ret\n")
    (source := tmp_path / "src/main.asm").write_bytes(source.read_text().replace("\n", "\r\n").encode(encoding))
    assert [GameBoy(rom).debug.source_at(f"Main+{n}").line for n in (0, 1)] == [7, 8]


def test_syntax_of_older_versions(make, tmp_path):
    rom = make(" ld a, 3\n inc a\n halt\n nop\n ldh [$FF40], a\n jp hl\nEnd:")
    old = "N EQU 3\nbump: MACRO\n inc a\n ENDM\nMain:\n ld a, N\n bump\n halt\n ld [$FF40], a\n jp [hl]\nEnd:"
    (tmp_path / "src/main.asm").write_text(old)
    assert [GameBoy(rom).debug.source_at(f"Main+{n}").line for n in range(8)] == [6, 6, 7, 8, 8, 9, 9, 10]


@pytest.mark.parametrize(
    "text",
    [
        "MACRO m\n m\n m\nENDM\nMain:\n m\n",
        'DEF s EQUS "s s"\nMain:\n s\n db s',
        "Main:\nREPT 1 << 30\nREPT 1 << 30\nENDR\nENDR",
        'Main:\n INCLUDE "main.asm"',
        "Main:\nIF 1\nREPT 2\nENDC\nMACRO\nELSE\nFOR\n db (((\n ld\n ds 1/0\n DEF\n" + "(" * 5000,
    ],
)
def test_source_that_cannot_be_assembled_gives_no_line(make, tmp_path, text):
    rom = make(" inc a\n")
    (tmp_path / "src/main.asm").write_text(text)
    assert GameBoy(rom).debug.source_at("Main") is None


def test_where_a_breakpoint_on_a_line_goes(make, tmp_path):
    gb = GameBoy(make(" ; a comment\n.loop\n inc a\nREPT 2\n dec b\nENDR\n db 1\nIF 0\n inc c\nENDC\n ret\n"))
    (bank, main), lines = gb.symbol_lookup("Main"), gb.source_lines
    source, places = lines.resolve("main.asm", 6)
    assert (source.path, source.line, places) == (tmp_path / "src/main.asm", 9, [(bank, main)])
    assert lines.resolve("src/main.asm", 11)[1] == [(bank, main + 1), (bank, main + 2)]
    assert list(lines.code_lines(source.path)) == [2, 3, 9, 11, 17]
    for line in (0, 15, 99):
        with pytest.raises(Error, match="has no code"):
            lines.resolve("main.asm", line)
    with pytest.raises(Error, match=r"did you mean 'main\.asm'"):
        lines.resolve("mian.asm", 9)

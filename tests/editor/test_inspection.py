"""Variables, expressions, memory and disassembly."""

import base64

import pytest

import isaac
from tests.editor.editor import Refused
from tests.editor.programs import line_of
from tests.structs.programs import compile_c


@pytest.fixture
def stopped(editor, rom, source):
    editor.open(rom, {"supportsInvalidatedEvent": True}).break_at(source, line_of(source, "dec [hl]"))
    editor.go()
    return editor


def put(editor, parent, name, value):
    return editor.setVariable(variablesReference=parent["variablesReference"], name=name, value=value)["value"]


def test_integers_show_in_decimal_first(stopped):
    assert stopped.children(stopped.scope("Structs"))["wHp"]["value"] == "200 ($C8)"
    assert stopped.children(stopped.scope("Registers"))["HL"]["value"] == "49153 ($C001)"
    assert stopped.evaluate(expression="[hl]", format={"hex": True})["result"] == "$C8 (200)"
    assert stopped.evaluate(expression="wHp > 3 && zf", context="hover")["result"] == "true"
    lcdc = stopped.children(stopped.scope("Hardware"))["rLCDC"]
    assert lcdc["value"] == "145 ($91)" and stopped.children(lcdc)["on"]["value"] == "1"


def test_variables_are_set_to_expressions(stopped):
    structs, registers, hardware = (stopped.scope(name) for name in ("Structs", "Registers", "Hardware"))
    assert put(stopped, structs, "wHp", "wTurn + $10") == "24 ($18)"
    assert put(stopped, structs, "wHp", "7 ($18)") == "7 ($07)"
    assert put(stopped, registers, "DE", "Hurt") == stopped.evaluate(expression="Hurt")["result"]
    assert put(stopped, stopped.children(registers)["F"], "C", "true") == "true" and stopped.value("f & $10")
    assert put(stopped, hardware, "rSCX", "5") == "5 ($05)"
    assert stopped.setExpression(expression="[hl + 1]", value="9")["value"] == "9 ($09)"
    assert stopped.value("wPresses") == 9 and stopped.event("invalidated")
    for parent, name, value in ((structs, "wHp", "300"), (registers, "A", "-1"), (hardware, "frame", "1")):
        with pytest.raises(Refused):
            put(stopped, parent, name, value)
    assert stopped.value("wHp") == 7


def test_long_lists_come_in_pages(stopped):
    table = stopped.children(stopped.scope("Structs"))["wTable"]
    assert table["indexedVariables"] == 300 and not stopped.children(table, filter="named")
    assert list(stopped.children(table, filter="indexed", start=298, count=100)) == ["[298]", "[299]"]
    page = stopped.stackTrace(threadId=1, startFrame=1, levels=1)
    assert page["totalFrames"] == 3 and page["stackFrames"] == stopped.stack()[1:2]


def test_references_go_stale_when_the_machine_moves(stopped):
    frame, scope = stopped.stack()[0], stopped.scope("Registers")
    stopped.go("next")
    stopped.scope("Registers")
    with pytest.raises(Refused, match="no reference"):
        stopped.children(scope)
    with pytest.raises(Refused, match="no stack frame"):
        stopped.scopes(frameId=frame["id"])


def test_a_value_links_to_the_line_that_wrote_it(stopped, source):
    turn = stopped.children(stopped.scope("Structs"))["wTurn"]
    assert stopped.locations(locationReference=turn["valueLocationReference"])["line"] == line_of(source, "a new turn")


def test_c_locals_are_typed_and_never_stale(editor, c_rom):
    source = c_rom.with_suffix(".c")
    editor.open(c_rom).break_at(source, line_of(source, "volatile int left"))
    editor.go()
    assert editor.children(editor.scope("Locals"))["left"]["value"] == "<not set yet>"
    editor.go("next")
    scope = editor.scope("Locals")
    rows = editor.children(scope)
    assert (rows["left"]["value"], rows["damage"]["value"]) == ("7 ($0007)", "<in a register>")
    assert editor.children(rows["foe"])["x"]["value"] == "-3 ($FD)"
    assert editor.value(editor.children(rows["foe"])["hp"]["evaluateName"]) == 9
    assert editor.evaluate(expression="wait", frameId=editor.stack()[1]["id"])["result"] == "500 ($01F4)"
    info = editor.dataBreakpointInfo(variablesReference=scope["variablesReference"], name="left")
    assert editor.setDataBreakpoints(breakpoints=[{"dataId": info["dataId"]}])["breakpoints"][0]["verified"]
    put(editor, scope, "left", "4")
    editor.go("next")
    assert editor.value("foes[1].hp") == 4


def test_every_row_of_isaac_can_be_watched_by_its_name(editor, tmp_path):
    isaac.new_game(seed=7).save_state(tmp_path / "a.state")
    editor.open(isaac.ROM, state=tmp_path / "a.state")
    waiting = [(editor.scope(name), 0) for name in ("Structs", "Registers", "Hardware")]
    for parent, depth in waiting:
        for row in editor.children(parent, count=2 if "indexedVariables" in parent else 0).values():
            if "evaluateName" in row:
                result = editor.evaluate(expression=row["evaluateName"])["result"]
                assert result.split()[0] == row["value"].split()[0], row
            if row["variablesReference"] and depth < 3:
                waiting.append((row, depth + 1))
    assert len(waiting) > 50


def test_memory_is_read_and_written_in_banks(stopped, rom):
    def read(reference, count, offset=0):
        return base64.b64decode(stopped.readMemory(memoryReference=reference, count=count, offset=offset)["data"])

    assert read("0x14000", 8, -4) == rom.read_bytes()[0x3FFC:0x4004]
    assert read("0x4000", 4) == rom.read_bytes()[0x8000:0x8004] and len(read("0xFFF0", 1000)) == 16
    assert stopped.readMemory(memoryReference="0x0000", offset=-2, count=8)["unreadableBytes"] == 2
    assert stopped.writeMemory(memoryReference="0xC000", offset=1, data="BQY=")["bytesWritten"] == 2
    assert (stopped.value("wHp"), stopped.value("wPresses")) == (5, 6)
    with pytest.raises(Refused):
        stopped.writeMemory(memoryReference="0xFFFF", data="BQY=")


@pytest.mark.parametrize("where", ["0x0003", "0x0153", "0x24003", "0xFFFE"])
def test_disassembly_has_the_rows_that_were_asked_for(stopped, where):
    rows = stopped.disassemble(memoryReference=where, instructionOffset=-50, instructionCount=100)["instructions"]
    addresses = [int(row["address"], 0) for row in rows if row.get("presentationHint") != "invalid"]
    assert len(rows) == 100 and rows[50]["address"] == where and addresses == sorted(set(addresses))
    for skip in (-20, 5):
        part = stopped.disassemble(memoryReference=where, instructionOffset=skip, instructionCount=10)["instructions"]
        assert part == rows[50 + skip : 60 + skip]


def test_disassembly_has_labels_and_lines(stopped, source):
    (row,) = stopped.disassemble(memoryReference="0x24000", instructionCount=1)["instructions"]
    assert (row["symbol"], row["instruction"], row["line"]) == ("Turn", "ld hl, wTurn", line_of(source, "ld hl, wTurn"))


def test_code_with_no_source_is_shown_as_disassembly(editor, rom, source):
    source.unlink()
    editor.open(rom).setFunctionBreakpoints(breakpoints=[{"name": "Turn"}])
    editor.go()
    frame = editor.stack()[0]
    lines = editor.source(sourceReference=frame["source"]["sourceReference"])["content"].split("\n")
    assert lines[frame["line"] - 1].endswith("ld hl, wTurn")
    editor.setBreakpoints(source=frame["source"], breakpoints=[{"line": frame["line"] + 2}])
    editor.go()
    assert (editor.stack()[0]["source"], editor.stack()[0]["line"]) == (frame["source"], frame["line"] + 2)


def test_variables_do_not_hide_the_registers_and_counts_of_their_names(editor, tmp_path):
    text = "char frame;\nvoid main(void) {\n volatile char b = 3;\n frame = 99;\n for (;;)\n  b++;\n}\n"
    editor.open(compile_c(text, tmp_path, "--debug")).break_at(tmp_path / "game.c", 6)
    editor.go()
    editor.setVariable(variablesReference=editor.scope("Registers")["variablesReference"], name="B", value="8")
    assert (editor.value("b"), editor.value("bc >> 8")) == (3, 8)
    assert editor.children(editor.scope("Hardware"))["frame"]["value"] != editor.evaluate(expression="frame")["result"]
    with pytest.raises(Refused, match="outside the address space"):
        editor.readMemory(memoryReference="-1", count=2)

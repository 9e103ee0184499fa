"""Breakpoints and steps, on and back."""

import base64

import pytest

import isaac
from gbcore import GameBoy
from tests.editor.editor import Refused
from tests.editor.programs import GAME, isaac_gets_hurt, line_of
from tests.rgbds import assemble


def test_reverse_continue_finds_the_line_that_took_isaacs_last_half_heart(editor, tmp_path):
    replay, gb = isaac_gets_hurt(tmp_path)
    write = gb.debug.last_write("global_.isaac.hp")
    editor.open(isaac.ROM, replay=replay)
    hero = editor.children(editor.children(editor.scope("Structs"))["global_"])["isaac"]
    info = editor.dataBreakpointInfo(variablesReference=hero["variablesReference"], name="hp")
    assert (info["dataId"], info["canPersist"]) == ("global_.isaac.hp", True)
    (point,) = editor.setDataBreakpoints(breakpoints=[{"dataId": info["dataId"]}])["breakpoints"]

    stop = editor.go("reverseContinue")
    assert (stop["reason"], stop["hitBreakpointIds"]) == ("data breakpoint", [point["id"]])
    top = editor.stack()[0]
    assert (top["source"]["path"], top["line"]) == (str(write.source.path), write.source.line)
    assert "rom_build" in write.source.path.parts and editor.text().startswith(("ld [", "dec ["))
    assert (editor.value("frame"), editor.value("global_.isaac.hp")) == (write.frame, write.old)
    editor.go("next")
    assert editor.value("global_.isaac.hp") == write.new < write.old


def test_the_same_in_c(editor, c_rom, tmp_path):
    (tmp_path / "wait.replay").write_text("frames 120\n")
    editor.open(c_rom, replay=tmp_path / "wait.replay")
    assert editor.value("foes[1].hp") == 0
    editor.break_on_data("foes[1].hp")
    assert editor.go("reverseContinue")["reason"] == "data breakpoint"
    assert [editor.text(0), editor.text(1)] == ["foe->hp = left < 0 ? 0 : left;", "hit(1, 2);"]
    assert [frame["name"] for frame in editor.stack()[:2]] == ["hit", "main"]
    assert (editor.value("foes[1].hp"), editor.value("left")) == (1, -1)


def test_steps_go_in_over_out_and_back(editor, rom, source):
    editor.open(rom).break_at(source, line_of(source, "call Turn"))
    assert editor.go()["reason"] == "breakpoint"
    moves = ("stepIn", "next", "stepBack", "stepOut", "stepBack", "next")
    lines = [(editor.go(move)["reason"], editor.text())[1] for move in moves]
    assert lines == ["ld hl, wTurn", "inc [hl] ; a new turn", "ld hl, wTurn", "jr .loop", "call Turn", "jr .loop"]


def test_an_instruction_is_a_smaller_step_than_a_line_of_c(editor, c_rom):
    editor.open(c_rom).setFunctionBreakpoints(breakpoints=[{"name": "hit"}])
    assert editor.go()["reason"] == "function breakpoint"
    editor.go("next")
    before = editor.text(), editor.value("pc")
    editor.go("next", granularity="instruction")
    assert editor.text() == before[0] and editor.value("pc") > before[1]
    editor.go("stepBack", granularity="instruction")
    assert editor.value("pc") == before[1]


def test_there_is_no_going_back_past_the_start(editor, rom):
    editor.open(rom)
    with pytest.raises(Refused, match="no earlier instruction"):
        editor.stepBack(threadId=1)
    editor.go("next")
    assert "start of the timeline" in editor.go("reverseContinue")["description"] and editor.value("pc") == 0x100


def test_conditions_hit_counts_and_log_points(editor, rom, source):
    turn, log = line_of(source, "and 7"), {"line": line_of(source, "a new turn"), "logMessage": "turn {wTurn}"}
    editor.open(rom).break_at(source, {"line": turn, "condition": "a > 4 && wHp == 200", "hitCondition": "2"}, log)
    editor.go()
    assert editor.value("wTurn") == 6 and editor.output() == [f"turn {n}" for n in range(6)]


def test_a_breakpoint_keeps_its_count_when_another_is_added(editor, rom, source):
    third = {"line": line_of(source, "and 7"), "hitCondition": "3"}
    first, _ = editor.open(rom).break_at(source, third, {"line": line_of(source, "call z,"), "condition": "wTurn == 2"})
    editor.go()
    assert editor.break_at(source, third)[0]["id"] == first["id"]
    assert editor.go()["hitBreakpointIds"] == [first["id"]] and editor.value("wTurn") == 3


def test_each_bad_breakpoint_says_why_and_the_others_hold(editor, rom, source):
    label = line_of(source, "Hurt:")
    moved, data, bad = editor.open(rom).break_at(
        source, label, line_of(source, "wHp: db"), {"line": label, "condition": "wHpp"}
    )
    assert (moved["verified"], moved["line"]) == (True, label + 1)
    assert not data["verified"] and "has no code" in data["message"]
    assert not bad["verified"] and "did you mean 'wHp'" in bad["message"]
    lines = editor.breakpointLocations(source={"path": str(source)}, line=label, endLine=label + 2)["breakpoints"]
    assert lines == [{"line": label + 1}, {"line": label + 2}]
    editor.go()
    assert [editor.text(depth) for depth in range(3)] == ["ld hl, wHp", "call z, Hurt", "call Turn"]


def test_messages_are_output_with_their_lines(editor, rom, source):
    editor.open(rom).break_on_data("wHp", condition="wHp == 198")
    editor.go()
    assert editor.output() == ["hp is 199"]
    assert editor.event("output")["line"] == line_of(source, "ld d, d")


def test_data_breakpoints_on_reads_ranges_and_the_hardware(editor, rom):
    editor.open(rom).break_on_data("rIE")
    assert editor.go()["reason"] == "data breakpoint" and editor.text() == "ei"
    editor.break_on_data("wTurn", "read", hitCondition="2")
    assert "Turn+4 read 1 from wTurn" in editor.go()["description"]
    info = editor.dataBreakpointInfo(name="0xC001", asAddress=True, bytes=2)
    editor.setDataBreakpoints(breakpoints=[{"dataId": info["dataId"], "accessType": "write"}])
    assert "wrote 199 to wHp" in editor.go()["description"]
    assert editor.dataBreakpointInfo(name="hl") == {"dataId": None, "description": "hl is not in memory."}


def test_an_instruction_breakpoint_is_in_its_bank(editor, rom):
    where = editor.open(rom).evaluate(expression="Turn")["memoryReference"]
    editor.setInstructionBreakpoints(breakpoints=[{"instructionReference": where, "offset": 3}])
    assert editor.go()["reason"] == "instruction breakpoint"
    assert editor.stack()[0]["instructionPointerReference"] == "0x24003" and editor.text().startswith("inc [hl]")


def test_interrupts_and_mapper_writes_are_exception_filters(editor, rom):
    editor.open(rom).setExceptionBreakpoints(filters=["interrupt"])
    assert editor.go()["reason"] == "exception" and editor.stack()[0]["name"].endswith("(interrupt)")
    options = [{"filterId": "mapper", "condition": "wTurn == 3"}]
    answers = editor.setExceptionBreakpoints(filters=["nothing"], filterOptions=options)["breakpoints"]
    assert [each["verified"] for each in answers] == [False, True]
    assert "to the mapper" in editor.go()["description"] and editor.value("wTurn") == 3
    editor.setExceptionBreakpoints(filters=[])
    editor.setFunctionBreakpoints(breakpoints=[{"name": "change wHp if wHp < 199"}])
    editor.go()
    assert editor.value("wHp") == 198


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("db $DD", "lock-up", "illegal opcode $DD"),
        ("jr @", "lock-up", "endless loop"),
        ("halt", "lock-up", "no interrupt enabled"),
        ("jp $3000", "lock-up", "rst $38"),
        ("ld a, [$C123]", "unwritten", "never written"),
    ],
)
def test_a_lock_up_or_a_failed_check_is_an_exception_on_its_line(editor, tmp_path, code, kind, words):
    wait = "Main:\n ld bc, 30000\n.wait\n dec bc\n ld a, b\n or c\n jr nz, .wait\n"
    program = f"{wait} call Go\nGo:\n {code}\n cp 1\n jr z, Main\n jr Main"
    editor.open(assemble(program, tmp_path, link=["-p", "0xFF"]))
    if kind != "lock-up":
        editor.setExceptionBreakpoints(filters=[kind])
    assert editor.go()["reason"] == "exception"
    info = editor.exceptionInfo(threadId=1)
    assert info["exceptionId"] == kind and words in info["description"]
    assert [editor.text(0), editor.text(1)] == [code, "call Go"]


def test_the_buttons_of_the_past_are_pressed_again(editor, rom, source, tmp_path):
    (tmp_path / "a.replay").write_text("frames 30\n10-12 a\n20 a\n")
    editor.open(rom, replay=tmp_path / "a.replay")
    turn, presses = editor.value("wTurn"), editor.value("wPresses")
    editor.break_at(source, {"line": line_of(source, "call ReadPad"), "condition": "wTurn == 7"})
    editor.go("reverseContinue")
    while editor.value("wTurn") < 14:
        editor.go("next")
    assert editor.value("wPresses") == 3
    editor.break_at(source, {"line": line_of(source, "call ReadPad"), "condition": f"wTurn == {turn + 5}"})
    editor.go()
    assert editor.value("wPresses") == presses == 4


def test_without_stop_on_entry_breakpoints_stop_a_replay(editor, rom, source, tmp_path):
    (tmp_path / "a.replay").write_text("10 a\n20 a\n")
    editor.initialize(adapterID="gbcore")
    editor.launch(program=rom, window=False, replay=tmp_path / "a.replay")
    editor.break_at(source, line_of(source, "A is held"))
    editor.configurationDone()
    editor.event("stopped")
    assert (editor.value("frame"), editor.go() and editor.value("frame")) == (10, 20)


def test_a_restart_takes_the_new_build_and_breakpoints_follow_their_lines(editor, rom, source):
    (point,) = editor.open(rom).break_at(source, line_of(source, "dec [hl]"))
    editor.go()
    assemble(GAME.replace("ld a, 200", "nop\n    nop\n    ld a, 50"), rom.parent, "game", mapper=0x19)
    assert editor.go("restart")["reason"] == "entry"
    assert editor.event("breakpoint")["breakpoint"]["line"] == point["line"] + 2
    editor.go()
    assert (editor.text(), editor.value("wHp")) == ("dec [hl]", 50)
    rom.unlink()
    with pytest.raises(Refused, match=r"game\.gb"):
        editor.restart()
    assert editor.value("wHp") == 50


def test_a_state_is_where_it_starts(editor, rom, tmp_path):
    gb = GameBoy(rom, "cgb")
    gb.tick(50)
    gb.save_state(tmp_path / "a.state")
    editor.open(rom, state=tmp_path / "a.state")
    assert editor.value("frame") == 50 and "SVBK" in str(editor.children(editor.scope("Hardware")))
    data = editor.readMemory(memoryReference="0xC000", count=3)["data"]
    assert base64.b64decode(data) == gb.memory.read(0xC000, 3)

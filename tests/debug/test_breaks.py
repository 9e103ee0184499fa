"""Breaks of every kind, forwards and backwards, and as they are stored."""

import dataclasses
import sys

import pytest

from gbcore import Error, GameBoy
from gbcore.debug import Break
from gbcore.debug.anchors import anchor_of, find_line
from tests.debug.program import SOURCE, boot, place
from tests.program.lines.test_rgbds import HEADER, build, write
from tests.rgbds import assemble


def line_of(gb, where):
    return f"test.asm:{gb.debug.source_at(where).line}"


BREAKS = {
    "code": (lambda debug: debug.break_at("Count", "wTimer == 3 && a != 999"), "Count", "Count"),
    "function": (lambda debug: debug.break_at("Count", lambda: debug.evaluate("wTimer") == 3), "Count", "Count"),
    "old place": (lambda debug: debug.break_at("Count", "$C004 = 3"), "Count", "Count"),
    "change": (lambda debug: debug.break_when("hero.hp", "hp < 100"), "Hurt+4", "Hurt+3"),
    "change by function": (
        lambda debug: debug.break_when("hero.hp", lambda write: write.old > write.new),
        "Hurt+4",
        "Hurt+3",
    ),
    "bits": (lambda debug: debug.break_when("hero.speed.x"), "Turn+8", "Turn+5"),
    "wide": (lambda debug: debug.break_when("hero.score", "hero.score % 6400 == 0"), "Count+16", "Count+13"),
    "read": (lambda debug: debug.break_on("read", "hero.hp", "value == hero.hp + 1"), "Hurt+4", "Hurt+3"),
    "register": (lambda debug: debug.break_on("write", 0xFF43, "value == 4"), "Scroll+14", "Scroll+12"),
    "range": (
        lambda debug: debug.break_on("write", "wHero+1..wTimer", "address == wTimer && !value && frame"),
        "Update.counted+13",
        "Update.counted+11",
    ),
    "interrupt": (lambda debug: debug.break_on("interrupt", "vblank", "wTimer == 2"), "$0040", "$0040"),
}


@pytest.mark.parametrize("kind", BREAKS)
def test_reverse_continue_retraces_the_stops(debug_rom, kind):
    gb = GameBoy(debug_rom)
    debug, (add, after, before) = gb.debug, BREAKS[kind]
    point, stops = add(debug), []
    while gb.frame_count < 135:
        if not gb.tick():
            assert (place(gb), debug.stopped_by) == (after, point)
            stops.append((gb.dump(), debug.stop_reason))
    assert len(stops) == point.hits > 1
    for state, reason in reversed(stops[-3:]):
        assert debug.reverse_continue() and (place(gb), debug.stop_reason) == (before, reason)
        at = gb.frame_count, gb.dots
        if before != after:
            assert gb.step() is None and gb.dump(False) == restored(gb, state).dump(False)
            debug.step_back()
        assert (gb.frame_count, gb.dots) == at
    while debug.reverse_continue():
        pass
    assert gb.frame_count == 0 and debug.stop_reason is None


def restored(gb, state):
    twin = gb.scratch_copy()
    twin.restore(state)
    return twin


def test_reverse_continue_shows_the_picture_of_that_moment(gb):
    gb.memory[0x8000:0x8010] = range(16)
    gb.run_until("Hurt+3")
    picture = gb.screen.ndarray.copy()
    gb.tick(5)
    assert (gb.screen.ndarray != picture).any()
    gb.debug.break_when("hero.hp")
    assert gb.debug.reverse_continue() and gb.structs.hero.hp == 100
    assert (gb.screen.ndarray == picture).all()


BUSY = """
Main:
    ld hl, wCount
    xor a
    ld [hl+], a
    ld [hl-], a
    ld [wByte], a
Loop:
    ld a, [Table]
    ld [$2000], a
    ld a, [wByte]
    inc a
    ld [wByte], a
    inc [hl]
    jr nz, Loop
    inc hl
    inc [hl]
    dec hl
    ld b, b
    jr Loop
Table: db 1
SECTION "Variables", WRAM0
wCount: dw
wByte: db
wEnd: db
"""


@pytest.fixture
def busy(tmp_path):
    return boot(BUSY, tmp_path, mapper="MBC5")


def test_false_conditions_never_call_python(busy):
    debug = busy.debug
    debug.break_at("Loop", "wCount > 60000 || [hl] + 1 == 0")
    debug.break_when("wCount", "> 60000")
    debug.break_when("wByte", "hits < 0")
    debug.break_on("read", "Table", "value == 2")
    debug.break_on("mapper", condition="value == 2")
    busy.tick()
    calls = []
    sys.setprofile(lambda frame, event, _: calls.append(frame) if event == "call" else None)
    try:
        assert busy.tick(5)
    finally:
        sys.setprofile(None)
    assert not calls and busy.structs.wCount > 4000


def test_a_wide_field_breaks_on_its_whole_value(busy):
    busy.tick()
    for condition, change in (("== 1024", "1023 -> 1024"), ("hits == 600", "1623 -> 1624")):
        busy.debug.break_when("wCount", condition)
        assert not busy.tick(9) and change in busy.debug.stop_reason
    busy.debug.break_when("wCount", "== 1280")
    assert busy.debug.reverse_continue() and (busy.structs.wCount, place(busy)) == (1024, "Loop+17")


def test_mapper_writes_rom_reads_and_markers(busy):
    debug = busy.debug
    point = debug.break_on("mapper", range(0x2000, 0x4000))
    assert not busy.tick() and debug.stop_reason == "Loop+3 wrote $01 to the mapper at $2000"
    point.remove()
    point = debug.break_on("read", "Table")
    assert not busy.tick() and debug.stop_reason == "Loop read 1 from Table"
    point.remove()
    busy.tick(2)
    debug.break_on_marker = True
    assert debug.reverse_continue() and debug.stop_reason.startswith("ld b,b") and busy.memory["wCount"] == 0


@pytest.mark.parametrize(
    ("condition", "hits", "counts"),
    [
        ("hits == 700", "", [699]),
        (None, "% 300", [299, 599]),
        (None, 3, [2]),
        (None, "$10", [15]),
        (None, "hits > 8", [8, 9]),
        ("wByte & 1", ">= 350", [699, 701]),
    ],
)
def test_hit_counts(busy, condition, hits, counts):
    busy.debug.break_at("Loop", condition, hits=hits)
    for count in counts:
        assert not busy.tick(5) and busy.structs.wCount == count


def test_hit_counts_hold_backwards(busy):
    busy.debug.break_at("Loop", hits="% 500")
    while busy.tick() or busy.structs.wCount < 2000:
        pass
    latest = busy.structs.wCount
    for back in (500, 1000):
        assert busy.debug.reverse_continue() and busy.structs.wCount == latest - back
    assert not busy.tick(5) and busy.structs.wCount == latest - 500


def test_log_points_do_not_stop(gb):
    gb.debug.break_at(line_of(gb, "Hurt"), "hits > 1", log="hp {hero.hp} of {50 * 2}, {hl} #{hits}")
    assert gb.tick(35)
    assert [each.text for each in gb.debug.log] == ["hp 99 of 100, $C004 #2", "hp 98 of 100, $C004 #3"]
    assert gb.debug.log[0].source == gb.debug.source_at("Hurt") and not gb.debug.reverse_continue()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("jump", "Main"), "kinds are"),
        (("write", "Main"), "mapper"),
        (("mapper", "wTimer"), "7FFF"),
        (("interrupt", "hblank"), "STAT"),
        (("read", "wTimer..wHero"), "empty"),
        (("code", "Main", "wTimr == 1"), "wTimer"),
        (("code", "nope.asm:3"), "no source file"),
    ],
)
def test_refusals(gb, arguments, message):
    with pytest.raises(Error, match=message):
        gb.debug.break_on(*arguments)
    assert not gb.debug.breaks


def test_breaks_follow_their_lines_and_labels_through_a_rebuild(tmp_path):
    gb = boot(SOURCE, tmp_path)
    gb.debug.break_at(line_of(gb, "Hurt+3"), "wTimer == 0")
    gb.debug.break_at(gb.symbol_lookup("Unused"))
    gb.debug.break_at(line_of(gb, "Hang"))
    gb.debug.break_on("access", "wIdle..wUnset")
    gb.debug.break_on("interrupt", "timer")
    gb.debug.break_on("mapper")
    gb.debug.break_at("Sum", lambda: True)
    stored = [Break(**dataclasses.asdict(each)) for each in gb.debug.stored_breaks]
    edited = SOURCE.replace("Count:\n", "Count:\n    nop\n    dec [hl]\n").replace("Hang:\n    jr Hang\n", "")
    new = GameBoy(assemble(edited.replace("wHero: ds 4", "wHero: ds 6"), tmp_path))
    new.debug.restore_breaks(stored)
    new.debug.restore_breaks(stored)
    assert [point.places for point in new.debug.breakpoints] == [
        [(0, new.symbol_lookup("Hurt")[1] + 3)],
        [new.symbol_lookup("Unused")],
    ]
    assert new.debug.unplaced_breaks == [stored[2]] and len(new.debug.stored_breaks) == 6


def test_a_line_is_found_among_its_likes_and_after_an_edit():
    text = ["A:", " inc a", " ret", "", "B:", " dec a", " ret", "C:", " nop", " ret"]
    anchor = anchor_of(text, 7)
    assert find_line(["New:", " scf", " ccf", " ret", *text], 7, anchor) == 11
    assert find_line([*text[:6], "\treti", *text[7:]], 7, anchor) == 7
    assert find_line(["X:", " ret", "Y:", " ret"], 7, anchor) is None


@pytest.mark.parametrize("address", [0xC000, 0xFE00, 0xFF06, 0xFF43, 0xFF90])
def test_a_read_has_the_value_from_before_its_instructions_write(tmp_path, address):
    gb = boot(f"Main:\n xor a\n ldh [$FF40], a\n ld hl, {address}\n ld [hl], 5\n dec [hl]\n jr @", tmp_path)
    gb.debug.break_on("read", address, "value == 5")
    assert not gb.tick(2) and "read 5 from" in gb.debug.stop_reason and gb.memory[address] == 4


def test_a_hardware_register_is_a_place_by_its_name(gb):
    point = gb.debug.break_on("write", "rSCX")
    assert not gb.tick(3) and gb.debug.stopped_by is point
    assert gb.debug.last_write("rSCX").label == "Scroll"
    assert gb.debug.break_on("read", "rSCY..rSCX").label == "rSCY..rSCX"


@pytest.mark.parametrize("to_start", [False, True])
def test_hit_counts_go_back_when_something_else_ends_the_run_backwards(debug_rom, to_start):
    gb = GameBoy(debug_rom)
    gb.debug.break_at("Count", hits=5)
    assert not gb.tick(60)
    fifth = gb.dots
    if not to_start:
        gb.debug.break_at("Count", "wTimer == 1")
    assert gb.debug.reverse_continue() != to_start
    assert not gb.tick(60) and gb.dots == fifth


def test_a_break_on_a_label_that_two_files_have_is_on_both(tmp_path):
    part = 'SECTION "{0}", ROM0\n{0}::\n nop\nHelper:\n ret\n'
    files = {"main": HEADER + " call One\n call Two\n jr @\n", "one": part.format("One"), "two": part.format("Two")}
    write(tmp_path, {f"src/{name}.asm": text for name, text in files.items()})
    gb = GameBoy(build(tmp_path))
    point = gb.debug.break_at("Helper")
    assert [gb.tick() or gb.debug.call_stack()[0].routine for _ in range(3)] == ["One", "Two", True]
    assert point.spec.where == "Helper"

import gc
import weakref
from itertools import pairwise

import pytest

from gbcore import Error, GameBoy
from tests.debug.program import boot


def test_a_watch_reports_each_change(gb):
    gb.tick(3)
    writes = []
    watch = gb.debug.watch("hero.hp", writes.append)
    assert gb.tick(30)
    assert [(w.field, w.label, w.old, w.new) for w in writes] == [("hero.hp", "Hurt", n, n - 1) for n in (100, 99, 98)]
    assert [b.frame - a.frame for a, b in pairwise(writes)] == [10, 10]
    assert (
        str(writes[0]) == f"hero.hp: 100 -> 99 by Hurt+3 in frame {writes[0].frame} at {gb.debug.source_at('Hurt+3')}"
    )
    assert gb.debug.last_write("hero.hp") == writes[-1]
    watch.remove()
    gb.tick(30)
    assert len(writes) == 3


def test_fields_that_share_a_byte_have_their_own_writers(gb):
    xs, ys = [], []
    gb.debug.watch("hero.speed.x", xs.append)
    gb.debug.watch("hero.speed.y", ys.append)
    gb.tick(25)
    assert [(w.label, w.old, w.new) for w in xs] == [("Turn", 0, -1), ("Turn", -1, -2)]
    assert len(ys) > 20 and {w.label for w in ys} == {"Scroll"}
    assert gb.debug.last_write("hero.speed.x") == xs[-1]
    assert gb.debug.last_write("hero.speed.y") == ys[-1]


def test_a_word_changes_in_one_write(gb):
    writes = []
    gb.debug.watch("hero.score", writes.append)
    for _ in range(70):
        gb.tick()
        assert not writes or gb.debug.last_write("hero.score") == writes[-1]
    assert [(w.old, w.new) for w in writes] == [(100 * n, 100 * n + 100) for n in range(len(writes))]
    assert writes[-1].new == gb.structs.hero.score > 6000


def test_a_struct_is_watched_field_by_field(gb):
    writes = []
    gb.tick(2)
    gb.debug.watch("hero", writes.append)
    gb.tick(10)
    assert {w.field for w in writes} == {"hero.hp", "hero.speed", "hero.score"}
    assert gb.debug.last_write("hero") == writes[-1]


def test_labels_addresses_and_registers_are_fields_too(gb):
    scrolls = []
    gb.debug.watch(0xFF43, scrolls.append)
    gb.tick(6)
    assert gb.debug.last_write("wTimer").label == "Update.counted"
    assert gb.debug.last_write(0xC004).new == gb.debug.last_write("$C004").new == gb.memory["wTimer"]
    assert gb.debug.last_write(0xFF43) == scrolls[-1] and scrolls[-1].label == "Scroll"


def test_a_write_that_changes_nothing_counts_only_if_there_is_no_other(gb):
    gb.tick(200)
    assert gb.debug.last_write("wIdle").label == "Main.clear"
    assert gb.debug.last_write("wUnset") is None


def test_a_neighbours_write_is_never_a_bit_fields_last(gb):
    gb.tick(5)
    assert gb.debug.last_write("hero.speed.y").label == "Scroll"
    assert gb.debug.last_write("hero.speed.x") is None


def test_an_edit_is_the_last_write_but_calls_no_watch(gb):
    gb.tick(3)
    writes = []
    gb.debug.watch("hero.hp", writes.append)
    gb.structs.hero.hp = 7
    gb.tick()
    write = gb.debug.last_write("hero.hp")
    assert (write.label, write.pc, write.old, write.new, writes) == ("(edit)", None, 100, 7, [])


def test_a_watch_may_ask_and_edit_and_its_exception_reaches_the_caller(gb):
    def heal(write):
        assert gb.debug.last_write("hero.hp") == write
        gb.structs.hero.hp = 50

    gb.tick(2)
    watch = gb.debug.watch("hero.hp", heal)
    gb.tick(40)
    assert gb.structs.hero.hp == 50
    watch.remove()
    gb.debug.watch("hero.hp", lambda write: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        gb.tick(40)


def test_freezing_holds_only_that_fields_bits(gb):
    gb.tick(3)
    gb.debug.freeze("hero.speed.x", 3)
    gb.debug.freeze("hero.hp")
    assert gb.debug.frozen == {"hero.speed.x": 3, "hero.hp": 100}
    gb.tick(50)
    assert (gb.structs.hero.speed.x, gb.structs.hero.hp) == (3, 100)
    assert set(gb.debug.history("hero.speed.y", 10)) == {0, 1}
    gb.structs.hero.hp = 9
    gb.debug.unfreeze("hero.speed.x")
    gb.tick(20)
    assert (gb.structs.hero.speed.x, gb.debug.frozen) == (1, {"hero.hp": 9})
    assert gb.debug.history("hero.speed.x", 60)[:35] == [3] * 35


def test_a_freeze_outlasts_a_rewind_and_a_load(gb):
    gb.tick(30)
    state = gb.state_bytes()
    gb.tick(30)
    gb.debug.freeze("hero.hp", 5)
    gb.tick(5)
    gb.debug.rewind(20)
    assert gb.structs.hero.hp > 90
    gb.tick(30)
    assert gb.debug.history("hero.hp", 29) == [5] * 29
    gb.load_state(state)
    gb.tick(30)
    assert gb.structs.hero.hp == 5


@pytest.mark.parametrize("condition", ["< 98", "97", "hp <= $61", lambda write: write.old == 98])
def test_a_conditional_break_stops_right_after_the_write(gb, condition):
    gb.tick(2)
    gb.debug.break_when("hero.hp", condition)
    assert gb.tick(100) is False
    assert gb.structs.hero.hp == 97 and gb.symbol_lookup("Hurt")[1] + 4 == gb.register_file.PC
    assert gb.debug.stop_reason.startswith("hero.hp: 98 -> 97 by Hurt+3")
    gb.debug.field_breaks["hero.hp"].remove()
    assert gb.tick(100) and gb.debug.stop_reason is None and not gb.debug.field_breaks


@pytest.mark.parametrize(
    ("condition", "reason"), [("hp < 98", "hero.hp: 98 -> 97"), ("score == 700", "hero.score: 600 -> 700")]
)
def test_a_break_on_a_struct_may_test_one_of_its_members(gb, condition, reason):
    gb.tick(2)
    gb.debug.break_when("hero", condition)
    assert not gb.tick(100) and gb.debug.stop_reason.startswith(reason)
    assert gb.debug.reverse_continue() and gb.debug.stop_reason.startswith(reason)


def test_history_has_each_frames_value(gb):
    values = []
    for _ in range(150):
        gb.tick()
        values.append(gb.structs.hero.score)
    assert gb.debug.history("hero.score", 140) == values[-140:]
    gb.debug.rewind(50)
    gb.structs.hero.score = 0
    gb.tick(3)
    assert gb.debug.history("hero.score", 6) == [*values[97:100], 100, 200, 300]
    assert len(gb.debug.history("hero.score", 1000)) == 104


BANKS = """
Main:
    ld a, 3
    ldh [$FF70], a
InWram:
    ld [wFar], a
    ld a, 2
    ldh [$FF70], a
    ld [wFar], a
    ld [sSaved], a ; refused: cartridge RAM is off
    ld a, 10
    ld [0], a
    ld a, 1
    ld [$4000], a
InSram:
    ld [sSaved], a
InHram:
    ldh [hFlag], a
InEcho:
    ld [wNear + $2000], a
    xor a
    ld [0], a
Refused:
    ld [sSaved], a
    jr @
SECTION "Near", WRAM0
wNear: db
SECTION "Far", WRAMX, BANK[3]
wFar: db
SECTION "Saved", SRAM, BANK[1]
sSaved: db
SECTION "High", HRAM
hFlag: db
"""


def test_writers_in_banked_and_high_ram(tmp_path):
    gb = boot(BANKS, tmp_path, cgb=True, mapper="MBC5+RAM", ram=3)
    gb.tick(2)
    writers = {name: gb.debug.last_write(name).where for name in ("wFar", "sSaved", "hFlag", "wNear")}
    assert writers == {"wFar": "InWram", "sSaved": "InSram", "hFlag": "InHram", "wNear": "InEcho"}


def test_a_waiting_loop_hides_no_write_from_a_watch(tmp_path):
    source = "Main: ld hl, $C000\n.loop\n ld [hl], 1\n ld [hl], 0\n jr .loop"
    gb, writes = boot(source, tmp_path), []
    gb.tick(3)
    assert gb.debug.last_write(0xC000).frame == 2
    gb.debug.watch(0xC000, writes.append)
    gb.tick()
    assert len(writes) in (3901, 3902)  # two in each 36 clocks


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda debug: debug.last_write("hero.hpp"), "hero.hp"),
        (lambda debug: debug.watch("Main", print), "not in this machine's RAM"),
        (lambda debug: debug.watch("hero.hp", 3), "function"),
        (lambda debug: debug.watch(0x10000, print), "FFFF"),
        (lambda debug: debug.freeze("hero.hp", 256), "does not fit"),
        (lambda debug: debug.freeze(0xFF44), "hardware"),
        (lambda debug: debug.break_when("hero.hp", "< < 3"), "out of place"),
        (lambda debug: debug.break_at("Hurt", "== 3"), "out of place"),
        (lambda debug: debug.enable_checks("stak"), "unwritten, locked, stack"),
        (lambda debug: debug.seek(5), "not on the timeline"),
    ],
)
def test_refusals_name_the_cause(gb, action, message):
    with pytest.raises(Error, match=message):
        action(gb.debug)
    assert not gb.debug.frozen and not gb.debug.field_breaks and not gb.debug.breakpoints


def test_a_debugged_machine_is_freed(debug_rom):
    gb = GameBoy(debug_rom)
    gb.debug.watch("hero.score", lambda write: None)
    gb.tick(5)
    reference = weakref.ref(gb)
    del gb
    gc.collect()
    assert reference() is None


def test_a_number_as_a_condition_is_the_value_to_wait_for(gb):
    gb.debug.break_when("wTimer", 4)
    assert gb.tick(20) is False and gb.memory["wTimer"] == 4


def test_the_history_of_a_whole_struct_is_refused(gb):
    with pytest.raises(Error, match="name a part of it"):
        gb.debug.history("hero")

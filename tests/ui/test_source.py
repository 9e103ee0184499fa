"""The CPU tab's source view, its variables and its breaks."""

import pytest

from tests.editor.programs import C_GAME, GAME, line_of
from tests.rgbds import assemble
from tests.structs.programs import compile_c


@pytest.fixture
def rom(tmp_path):
    return assemble(GAME, tmp_path, "game", mapper=0x19)


def marked(user):
    """The line that the tab marks as the next to run."""
    (mark,) = [area for text, area in user.app.canvas.texts if text == "▶" and area.y < user.find("Call stack").y]
    texts = sorted((area.x, text) for text, area in user.app.canvas.texts if area.y == mark.y and area.x > mark.x)
    return "".join(text for _, text in texts[1:]).strip()


def run_to(user, where):
    user.click("CPU")
    user.click("Break at")
    user.answer(where)
    user.session.paused = False
    user.wait_until(lambda: user.session.paused)


def test_lines_are_stepped_both_ways(user, rom):
    run_to(user, f"game.asm:{line_of(rom.with_suffix('.asm'), 'call z, Hurt')} if wTurn == 8")
    seen = [marked(user)]
    for button in ("Into", "Over", "Back", "Out", "Reverse", "◀Into", "◀Out", "◀Over"):
        user.click(button)
        seen.append(marked(user))
    expected = ["call z, Hurt", "ld hl, wHp", "dec [hl]", "ld hl, wHp", "ret", "ret", "ret", "call z, Hurt", "and 7"]
    assert seen == expected
    user.click("Disassembly")
    assert "and  a, $07" in marked(user)


def test_the_margin_sets_a_breakpoint_on_a_line_that_running_back_finds(user, rom):
    user.wait(10)
    user.press("p")
    user.click("CPU")
    user.click("Go to")
    user.answer(f"game.asm:{(line := line_of(rom.with_suffix('.asm'), 'dec [hl]'))}")
    number = user.find(str(line))
    user.click((number.x - 12, number.centery))
    assert [point.source.line for point in user.gb.debug.breaks] == [line] and "●" in user.text()
    user.click("Reverse")
    user.click("◀Run ")
    assert (marked(user), user.gb.structs.wTurn) == ("dec [hl]", 8)
    user.press("f9")
    assert not user.gb.debug.breaks


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("read $FF00", "ReadPad+4 read"),
        ("write $C000..$C002 if value == 9", "wrote 9 to wTurn"),
        ("change wHp", "200 -> 199"),
        ("mapper", "to the mapper"),
        ("interrupt VBlank hits 3", "VBlank interrupt"),
        ("Turn if a == 2 && hits > 4", "Breakpoint at Turn"),
    ],
)
def test_every_kind_of_break_is_set_listed_and_removed(user, text, reason):
    run_to(user, text)
    assert reason in user.gb.debug.stop_reason
    assert text.startswith(user.line("× ")[0].removesuffix("…"))
    user.click("× ")
    assert not user.gb.debug.breaks


def test_a_message_leads_to_its_line_and_its_moment(user, rom):
    user.wait(20)
    user.click("Log")
    user.click(f"game.asm:{line_of(rom.with_suffix('.asm'), 'ld d, d')}: hp is 199")
    assert (marked(user), user.gb.structs.wTurn, user.session.paused) == ("ld d, d", 8, True)


def test_a_watched_variable_leads_to_the_line_that_wrote_it(user):
    user.wait(10)
    user.press("p")
    user.click("CPU")
    for text in ("wHp", "wHp + 1"):
        user.click("Watch")
        user.answer(text)
    assert user.line("wHp + 1 ")[0] == "200 ($C8)"
    user.click("wHp ")
    assert (marked(user), user.line("wHp ")[0], user.gb.structs.wTurn) == ("dec [hl]", "200 ($C8)", 8)


def test_c_shows_the_locals_of_each_call(open_window, tmp_path):
    user = open_window(compile_c(C_GAME, tmp_path, "--debug"))
    run_to(user, f"game.c:{line_of(tmp_path / 'game.c', 'foe->hp = left')} if foes[1].hp == 5")
    assert marked(user) == "foe->hp = left < 0 ? 0 : left;"
    assert user.line("left ") == ["3", " i16"] and user.line("damage ")[0] == "<in a register>"
    user.click(f"game.c:{line_of(tmp_path / 'game.c', 'hit(1, 2)')}")
    assert user.line("wait ")[0] == "500 ($1F4)"

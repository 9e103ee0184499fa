import pygame
import pytest

from gbcore.ui.panel.tabs.events.chart import COLORS
from tests.debug.views import program


@pytest.fixture
def user(open_window, tmp_path):
    user = open_window(program.build(tmp_path))
    user.wait(10)
    user.press("p")
    assert user.session.paused
    return user


def row_with(user, start):
    return next(text for text, _ in user.app.canvas.texts if text.startswith(start))


def test_a_click_on_an_event_goes_to_its_instruction_and_line(user):
    user.click("Events")
    gb = user.gb
    frame = gb.frame_count - 1
    pixels = pygame.surfarray.array3d(user.app.canvas.surface)
    columns, rows = (pixels == COLORS["scroll"]).all(2).nonzero()
    top = user.find(row_with(user, "144:")).y
    point = max(((int(x), int(y)) for x, y in zip(columns, rows, strict=True) if y < top), key=lambda each: each[1])
    user.move(point)
    assert "game.asm:" in next(each.hint for each in user.app.canvas.regions if each.hint.startswith("SCX = "))
    user.click(point)
    assert (gb.frame_count, gb.register_file.PC) == (frame, gb.symbol_lookup("Split.scroll")[1])
    assert "ldh [$FF43], a ; the split" in user.text()
    user.press("page up", "page up")
    assert gb.symbol_lookup("Loop")[1] == gb.register_file.PC and f"Frame {frame}" in user.text()


def test_kinds_of_events_are_hidden_and_frames_are_turned(user):
    user.click("Events")
    assert "SCX = $00" in user.text()
    user.click("Scroll")
    assert "SCX = $00" not in user.text()
    frame = user.gb.frame_count
    panel_arrow = max((area for text, area in user.app.canvas.texts if text == "◀"), key=lambda area: area.x)
    user.click(panel_arrow.center)
    assert f"Frame {frame - 2}" in user.text()


def test_a_search_outlasts_the_naming_of_its_match(user):
    user.click("Search")
    user.press(".", ".")
    user.click("By…")
    user.answer("-2")
    assert "1 match " in user.text() and "wLives" in user.text()
    user.click("Name…")
    user.answer("lives")
    user.wait_until(lambda: "lives" in user.gb.fields.variables)
    assert "wScore" in user.gb.fields.variables and "1 match " in user.text()


def test_solo_and_mute(user):
    user.click("Sound")
    assert "A4" in user.text() and "falling every 3/64 s" in user.text()
    user.click("Solo", row="Pulse 2 ")
    assert user.gb.debug.sound.muted == {1, 3, 4}
    user.click("Mute", row="Noise   ")
    assert user.gb.debug.sound.muted == {1, 3}


def test_the_stack_leads_to_the_code(user):
    user.gb.run_until("Count.done")
    user.click("Stack")
    user.click("push af in VBlank")
    assert user.app.game.panel.current.title == "CPU"


def test_a_trace_is_written_and_its_instructions_are_clicked(user, tmp_path):
    user.click("Trace")
    user.click("To file…")
    user.press("return", ".")
    user.click("  Stop  ")
    assert "Split.scroll" in (tmp_path / "game.trace.log").read_text() and not user.gb.frame_callbacks
    user.click("Split.scroll")
    assert user.gb.symbol_lookup("Split.scroll")[1] == user.gb.register_file.PC

import pygame
import pytest

from gbcore import GameBoy
from gbcore.ui.drawing import theme
from gbcore.ui.panel.tabs import TABS
from tests.rgbds import assemble


def place(gb):
    return gb.symbols.describe(0, gb.register_file.PC)


def current(user):
    """The operands of the instruction that the tab marks as the next."""
    assert "▶" in user.text()
    return user.line(f"00:{user.gb.register_file.PC:04X} ")[2]


def break_in_spikes(user):
    user.click("CPU")
    user.click("Disassembly")
    user.click("Break at")
    user.answer("Spikes if hl == wHero")
    user.hold("right", 15)
    assert user.session.paused and place(user.gb) == "Spikes"


def test_a_breakpoint_shows_the_code_and_the_stack(user):
    break_in_spikes(user)
    assert "Breakpoint at Spikes" in user.text() and "Spikes:" in user.text()
    assert current(user) == "hl, hero.hp"
    assert user.line(" ← ")[0].startswith("game.asm:")
    user.click("× ")
    assert not user.gb.debug.breakpoints


def test_keys_and_buttons_step(user):
    break_in_spikes(user)
    user.press("f7", "f8")
    assert (place(user.gb), user.gb.structs.hero.hp) == ("Spikes+4", 5)
    user.press("f6")
    assert (place(user.gb), user.gb.structs.hero.hp) == ("Spikes+3", 6)
    user.click("Out")
    assert place(user.gb).startswith("Loop+") and current(user) == "b, $10"
    user.click(" Run ")
    assert not user.session.paused


def test_the_margin_sets_a_breakpoint_and_registers_are_edited(user):
    user.click("CPU")
    user.click("Disassembly")
    user.click("Go to")
    user.answer("Spikes")
    label = user.find("Spikes:")
    user.click((label.x - theme.CHAR, label.bottom + 4))
    assert [point.label for point in user.gb.debug.breakpoints] == ["Spikes"]
    user.press("f9")
    assert not user.gb.debug.breakpoints
    user.click("Pause")
    user.click("DE ")
    user.answer("wMobs")
    assert user.gb.symbol_lookup("wMobs") == (0, user.gb.register_file.DE)


def test_the_code_scrolls_past_both_ends_of_memory(user):
    user.click("CPU")
    for where, key, last in (
        ("$4002", "page up", "00:3F"),
        ("$0002", "page up", "00:0000"),
        ("$FFF0", "page down", "FFFF"),
    ):
        user.click("Go to")
        user.answer(where)
        user.press(key, key, key)
        assert last in user.text()


def test_memory_names_edits_and_freezes_a_byte(user):
    user.hold("right", 12)
    user.press("p")
    user.click("Memory")
    user.click("Go to")
    user.answer("hero.hp")
    assert "hero.hp" in user.text() and "6 → 5" in user.text()
    user.click(" Spikes+3")
    assert "Spikes:" in user.text()
    user.click("Memory")
    user.click("Edit")
    user.answer("$63")
    user.click("Freeze")
    assert user.gb.debug.frozen == {"$C002": 99}
    row = user.find("00:C000")
    user.click((row.x + 9 * theme.CHAR + 3, row.centery))
    assert "hero.x" in user.text()


def test_memory_shows_banks_that_are_not_mapped(open_window, tmp_path):
    rom = assemble('Main: jr @\nSECTION "Far", ROMX, BANK[2]\nFar: db $12, $34', tmp_path, mapper="MBC5")
    user = open_window(rom)
    user.click("Memory")
    user.click("Go to")
    user.answer("$4000")
    user.click("Bank 1")
    assert user.line("02:4000")[0].startswith("12 34 00")
    for region in ("ROM", "VRAM", "SRAM", "OAM", "HRAM"):
        user.click(region)
        assert "Edit" in user.text()


def test_the_video_tabs_say_what_is_under_the_mouse(user):
    user.gb.memory[0x9821] = 7
    user.gb.memory[0xFE00:0xFE04] = [30, 20, 7, 0x20]
    user.click("Maps")
    corner = user.find("Background")
    user.move((corner.x + 9, corner.bottom + 10 + 9))
    assert "$98" in user.text() and ": tile $0" in user.text()
    user.click("Tiles")
    user.move((user.find("$8800").x + 2, user.find("$8800").bottom + 2))
    assert "Tile $80 at $8800" in user.text()
    user.click("Sprites")
    assert "1 of 40 on screen" in user.text() and "20,30" in user.text() and "$07 OBP0 X" in user.text()
    user.click("Palettes")
    assert user.line("BGP") == ["shade 0", "shade 3", "shade 3", "shade 3"]


def test_a_hardware_register_is_decoded_and_written(user):
    user.click("I/O")
    assert "on=1 " in user.line("LCDC  ")
    user.click("SCY   ")
    user.answer("12")
    assert user.gb.memory[0xFF42] == 12


def test_the_profile_and_coverage(user):
    user.click("Profile")
    user.click("Record")
    user.wait(5)
    user.press("p")
    assert "Busy cycles" in user.text() and int(user.line("Loop")[1]) > 100
    assert user.line("Loop")[0] == f"game.asm:{user.gb.debug.source_at('Loop').line}"
    user.click("Coverage")
    assert user.line("Spikes")[1:] == ["0/3"]
    user.click("Spikes")
    assert "Spikes:" in user.text()


def test_the_log_lists_faults_and_messages(open_window, tmp_path):
    user = open_window(assemble("Main:\n ld d, d\nCareless:\n ld [$8000], a\n jr Careless", tmp_path))
    user.click("Log")
    assert "test.asm:8: AF=" in user.text()
    user.click("Break")
    user.click("Locked")
    user.wait(2)
    assert user.session.paused
    assert theme.BAD in user.colors(user.find("test.asm:10: Careless wrote $8000 while VRAM was locked"))
    user.click("Clear")
    assert not user.gb.debug.faults and "test.asm:8: AF=" not in user.text()


@pytest.mark.parametrize("size", [(800, 440), (1300, 800)])
@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_every_tab_draws_without_symbols(open_window, tmp_path, model, size):
    user = open_window(GameBoy(assemble("Main: jr @", tmp_path, cgb=True).read_bytes(), model))
    user.gb.debug.start_profile()
    user.wait(2)
    canvas, area = user.app.canvas, pygame.Rect((0, 0), size)
    for tab in TABS:
        canvas.begin(pygame.Surface(size))
        tab(user.app.game.panel).draw(canvas, area)
        assert canvas.texts and all(area.contains(rect) for _, rect in canvas.texts), tab.title


@pytest.mark.parametrize("size", [(800, 440), (640, 300), (200, 100), (1, 1)])
def test_every_tab_survives_a_window_that_shrinks(user, size, monkeypatch):
    monkeypatch.setattr("gbcore.ui.devices.display.LEAST_WITH_PANEL", (1, 1))
    for tab in user.app.game.panel.tabs:
        user.app.game.panel.turn_to(tab)
        for each in ((1900, 700), size):
            user.app.display.sdl.size = each
            user.wait(2)
            assert user.app.canvas.surface.get_size() == each


def test_page_keys_turn_the_memory_tab(user):
    user.click("Memory")
    assert "00:C000" in user.text()
    user.press("page down")
    assert "00:C000" not in user.text()
    user.press("page up")
    assert "00:C000" in user.text()

import pygame
import pytest
from pygame import Rect

from gbcore import GameBoy
from gbcore.ui.drawing import theme
from gbcore.ui.panel.tabs.structs.tree import Tree


def test_the_tree_follows_the_game_and_highlights_what_changed(user):
    assert user.line("x")[0] == "20"
    user.hold("right", 3)
    assert user.line("x")[0] == str(user.gb.structs.hero.x) == "23"
    assert theme.CHANGED in user.colors(user.find("23", row="x"))
    assert theme.CHANGED not in user.colors(user.find("20", row="y"))
    user.wait(45)
    assert theme.CHANGED not in user.colors(user.find("23", row="x"))


def test_bit_fields_are_named_and_signed_and_pointers_are_labels(user):
    user.gb.structs.hero.motion.y = -2
    user.wait()
    assert user.line("hidden")[0] == "false"
    assert "-2" in user.text()
    assert user.line("target")[0] == "mobs[1]"
    assert user.line("touch")[0] == "Spikes"


def test_free_slots_are_dimmed(user):
    assert user.line("mobs")[0] == "1 of 3 in use"
    user.click("mobs")
    assert theme.DIM in user.colors(user.find("[0]"))
    assert theme.TEXT in user.colors(user.find("[1]"))


@pytest.mark.parametrize(("button", "shown"), [("Hex", "$06"), ("Bits", "%00000110"), ("Dec", "6")])
def test_radixes(user, button, shown):
    user.click(button)
    assert user.line("hp")[0] == shown


def test_clicking_a_value_edits_it_and_a_refusal_keeps_the_question(user):
    user.click("6", row="hp")
    frame = user.gb.frame_count
    user.answer("300")
    assert "holds 0 to 255" in user.text()
    assert (user.gb.structs.hero.hp, user.gb.frame_count) == (6, frame)
    user.answer("$0C")
    assert user.gb.structs.hero.hp == 12
    user.wait(3)
    assert user.gb.structs.pressed == 0, "the Enter that accepted reached the game as Start"


def test_clicking_a_flag_turns_it_over(user):
    user.click("false", row="hidden")
    assert user.gb.structs.hero.motion.hidden is True


def test_a_frozen_field_holds_and_can_be_edited(user):
    user.click("hp")
    user.click("Freeze")
    user.hold("right", 15)
    assert user.line("hp")[:2] == ["6", "frozen"]
    user.click("6", row="hp")
    user.answer("9")
    user.wait(2)
    assert user.gb.debug.frozen == {"hero.hp": 9}
    user.click("Freeze")
    assert not user.gb.debug.frozen


def test_why_did_hp_drop(user):
    user.hold("right", 20)
    user.click("hp")
    assert "6 → 5" in user.text()
    assert f"in frame {user.gb.debug.last_write('hero.hp').frame} by  game.asm:" in user.text()
    user.click("Go there")
    assert user.session.paused
    assert (user.gb.structs.hero.x, user.gb.structs.hero.hp) == (30, 5)
    user.click(f"game.asm:{user.gb.debug.last_write('hero.hp').source.line}")
    assert user.app.game.panel.current.title == "CPU"
    assert "Spikes  ←  game.asm:" in user.text()


def test_break_on_change(user):
    user.click("hp")
    user.click("Break on change")
    user.hold("right", 20)
    assert user.session.paused
    assert (user.gb.structs.hero.x, user.gb.structs.hero.hp) == (30, 5)
    assert "hero.hp" in user.gb.debug.stop_reason
    assert user.gb.debug.stop_reason in user.text()


def test_break_on_a_condition(user):
    user.click("x")
    user.click("Break if…")
    user.answer("about three")
    assert user.app.stack.top is not user.app.game
    user.answer("> 24")
    user.hold("right", 20)
    assert (user.session.paused, user.gb.structs.hero.x) == (True, 25)
    user.click("Break if > 24")
    assert not user.gb.debug.field_breaks


def test_search_takes_the_keys_from_the_game(user):
    user.press("/", "h", "p")
    assert user.app.stack.top is user.app.game and not user.session.paused
    assert [row.label for row in user.app.game.panel.structs.tree.rows] == ["hero.hp"] + [
        f"mobs[{index}].hp" for index in range(3)
    ]
    user.press("z")
    assert "No field has 'hpz'" in user.text()
    assert user.gb.structs.pressed == 0
    user.press("escape")
    assert user.app.stack.top is user.app.game
    user.find("frames")


def test_pins_stay_on_top_and_are_kept(open_window, rom):
    user = open_window(rom)
    user.click("hp")
    user.click("Pin")
    user = open_window(rom)
    user.click("Close all")
    assert user.line("hero.hp")[0] == "6"


def test_resting_on_a_field_describes_it(user):
    user.press("p")
    user.move(user.find("hp").center)
    assert "half hearts" not in user.text()
    user.wait_until(lambda: "Health, in half hearts" in user.text())


def test_following_pointers(user):
    panel = user.app.game.panel
    user.click("target")
    user.click("Follow")
    assert panel.structs.selected.path == "mobs[1]"
    user.click("touch")
    user.click("Follow")
    assert panel.current.title == "CPU"
    assert "Spikes" in user.text()


def test_the_plot_spans_the_fields_values(user):
    user.hold("right", 7)
    user.click("x")
    canvas = user.app.canvas
    chart = next(region.rect for region in canvas.regions if "last five seconds" in region.hint)
    assert [text for text, area in canvas.texts if chart.contains(area)] == ["27", "0"]
    assert theme.ACCENT in user.colors(chart)


def test_boxes_are_drawn_and_select_their_struct(user):
    corner = Rect(user.in_game(90, 90), (1, 1))
    user.press("o")
    assert user.colors(corner) != {(255, 255, 255)}
    user.press("o", "o")
    assert user.colors(corner) == {(255, 255, 255)}
    user.click(user.in_game(93, 93))
    assert user.app.game.panel.structs.selected.path == "mobs[1]"


def test_a_box_far_off_the_screen_is_not_drawn(open_window, rom):
    layout = rom.with_suffix(".layout.toml")
    layout.write_text(layout.read_text().replace('[boxes.hero]\nx = "x"', '[boxes.hero]\nx = "x * 4000000000"'))
    user = open_window(rom)
    user.press("o")
    assert [region.hint for region in user.app.canvas.regions if region.rect and "[" in region.hint] == ["mobs[1]"]


def test_a_grid_cell_selects_its_byte(user):
    user.press("o", "o")
    user.click(user.in_game(40, 130))
    assert user.app.game.panel.structs.selected.path == "room[1][2]"


def test_scrubbing_moves_every_field_and_play_goes_on_from_there(user):
    user.hold("right", 40)
    user.press("p")
    last, grip = user.gb.frame_count, next(region.rect for region in user.app.canvas.regions if region.drag)
    user.send(pygame.MOUSEBUTTONDOWN, pos=grip.midleft, button=1)
    user.move((grip.right + 50, 0))
    assert user.gb.frame_count == last
    user.move(grip.center)
    user.send(pygame.MOUSEBUTTONUP, pos=grip.center, button=1)
    x = user.gb.structs.hero.x
    assert abs(user.gb.frame_count - last // 2) <= 1 and 20 < x < 60
    assert user.line("x")[0] == str(x)
    user.press("p")
    user.wait(60)
    assert user.gb.structs.hero.x == x


def test_the_wheel_scrolls(open_window, rom):
    user = open_window(GameBoy(rom.read_bytes()))  # with no symbols, the tree lists addresses
    user.press("tab")
    user.click("Open all")
    user.move((900, 300))
    user.send(pygame.MOUSEWHEEL, y=-2)
    user.wait()
    assert user.app.game.panel.structs.scroll.top == 6


@pytest.mark.parametrize("size", [(800, 440), (1240, 680), (2400, 1400)])
def test_every_tab_draws_and_every_title_can_be_clicked(user, size):
    user.app.display.sdl.size = size
    user.wait(2)
    zoom = size[0] // user.app.canvas.surface.get_width()
    for tab in reversed(user.app.game.panel.tabs):
        area = next(area for text, area in user.app.canvas.texts if text == tab.title and area.y < 40)
        user.click((area.centerx * zoom, area.centery * zoom))
        assert user.app.game.panel.current is tab
    assert not user.app.messages.shown


@pytest.mark.parametrize("query", ["x", "S[1", "1].h", "o.motion.y", "y hero", "2 hp", ".", "]", "c00", "ram", "zz"])
@pytest.mark.parametrize("named", [True, False])
def test_search_lists_the_outermost_fields_that_have_every_word(rom, query, named):
    def outermost(fields):
        for field in fields:
            matches = all(word in field.path.lower() for word in query.lower().split())
            yield from [field] if matches else outermost(field.children)

    tree = Tree(GameBoy(rom if named else rom.read_bytes()).fields)
    tree.query = query
    tree.close_all()
    assert [(row.field, row.label) for row in tree.rows] == [(each, each.path) for each in outermost(tree.table.roots)]


def test_search_makes_no_field_that_is_not_shown(open_window, rom):
    rom.with_suffix(".layout.toml").unlink()
    rom.with_suffix(".sym").write_text("".join(f"00:{0xC000 + 4 * n:04x} wThing{n}\n" for n in range(1000)))
    user = open_window(rom)
    user.press("/", "3", "]")
    assert len(user.app.game.panel.structs.tree.rows) == 999
    user.find("wThing0[3]")
    assert sum("children" in vars(root) for root in user.gb.fields.roots) < 100

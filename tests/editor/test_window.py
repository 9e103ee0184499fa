"""The game's window, beside the editor."""

import time

import pygame
import pytest

import isaac
from gbcore.ui.app import App
from gbcore.ui.devices.display import game_picture
from tests.editor.editor import PATIENCE
from tests.editor.programs import GAME, isaac_gets_hurt, line_of
from tests.rgbds import assemble


@pytest.fixture
def window(monkeypatch):
    """Gets the window's `app`, and the game's `picture` as it was last drawn."""

    class Seen:
        app = picture = None

    def draw(app, draw=App._draw):
        Seen.app, drawn = app, app.canvas.texts
        draw(app)
        if app.canvas.texts is not drawn:
            area = app.canvas.surface.subsurface(app.game.message_area)
            Seen.picture = pygame.transform.scale(area, (160, 144))

    monkeypatch.setattr(App, "_draw", draw)
    return Seen


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def press(window, action):
    wait_until(lambda: window.app)
    key = pygame.key.key_code(window.app.settings.inputs(action)[0])
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, key=key, mod=0))


def test_it_shows_the_picture_of_the_moment_that_reverse_continue_finds(editor, window, tmp_path):
    def inner(picture):  # clear of the messages and badges at its edges
        return pygame.image.tobytes(picture.subsurface(0, 40, 160, 70), "RGB")

    replay, gb = isaac_gets_hurt(tmp_path)
    editor.open(isaac.ROM, replay=replay, window=True).break_on_data("global_.isaac.hp")
    wait_until(lambda: window.picture)
    last = inner(game_picture(gb, window.app.settings))
    assert inner(window.picture) == last
    gb.debug.seek(gb.debug.last_write("global_.isaac.hp"))
    then = inner(game_picture(gb, window.app.settings))
    assert then != last
    editor.go("reverseContinue")
    wait_until(lambda: inner(window.picture) == then)


def test_pausing_and_stepping_in_either_shows_in_the_other(editor, window, rom):
    editor.open(rom, window=True, stopOnEntry=False)
    press(window, "pause")
    assert editor.event("stopped")["reason"] == "pause"
    frame = editor.value("frame")
    press(window, "step")
    assert editor.event("stopped")["reason"] == "step" and editor.value("frame") == frame + 1
    editor.events.clear()
    press(window, "pause")
    editor.event("continued")
    editor.go("pause")
    assert window.app.game.session.paused


def test_the_panels_breakpoints_and_edits_reach_the_editor(editor, window, rom, source):
    (point,) = editor.open(rom, {"supportsInvalidatedEvent": True}, window=True).break_at(
        source, line_of(source, "rra")
    )
    wait_until(lambda: window.app)
    gb = window.app.game.session.gb
    gb.debug.breaks[0].remove()
    assert editor.event("breakpoint") == {"reason": "removed", "breakpoint": point}
    gb.debug.break_at(f"game.asm:{line_of(source, 'and 7')}")
    added = editor.event("breakpoint")
    assert (added["reason"], added["breakpoint"]["line"]) == ("new", line_of(source, "and 7"))
    editor.break_at(source)
    assert not gb.debug.breaks
    gb.register_file.B = 99
    assert editor.event("invalidated")


def test_a_new_build_is_loaded_by_itself_with_each_breakpoint_once(editor, window, rom, source):
    editor.open(rom, window=True).break_at(source, line_of(source, "and 7"))
    editor.go()
    assemble(GAME.replace("ld a, 200", "nop\n    ld a, 50"), rom.parent, "game", mapper=0x19)
    editor.event("continued")
    editor.event("stopped")
    assert (editor.text(), editor.value("wHp")) == ("and 7", 50)
    assert len(window.app.game.session.gb.debug.stored_breaks) == 1
    assert editor.go("restart")["reason"] == "entry" and window.app.game.session.gb.dots == 0


def test_closing_it_ends_the_debugging(editor, window, rom):
    editor.open(rom, window=True)
    pygame.event.post(pygame.Event(pygame.QUIT))
    editor.event("terminated")
    editor.disconnect()


def test_a_step_over_a_routine_that_waits_for_the_player_lets_them_play(editor, window, tmp_path):
    wait = "AwaitA:\n    halt\n    call ReadPad\n    jr c, AwaitA\n    ret\n\nReadPad:"
    program = GAME.replace("    ei\n", "    ei\n    call AwaitA\n    nop ; after\n").replace("ReadPad:", wait)
    rom = assemble(program, tmp_path, "game", mapper=0x19)
    source = rom.with_suffix(".asm")
    editor.open(rom, window=True).break_at(source, line_of(source, "call AwaitA"))
    editor.go()
    editor.next(threadId=1)
    assert editor.value("frame") < 600
    press(window, "a")
    assert editor.event("stopped")["reason"] == "step" and editor.text() == "nop ; after"
    wait_until(lambda: len(window.app.game.session.gb.debug.breaks) == 1)

"""Two linked games, the Super Game Boy and tilting, in the window."""

import pygame
import pytest

from gbcore import GameBoy, Link, ui
from gbcore.session.link_session import LinkSession
from gbcore.ui.app import App
from gbcore.ui.screens.linked import LinkedScreen
from tests.commands import gbcore, refusal
from tests.core import test_sgb
from tests.gameboy.test_link import DUEL
from tests.rgbds import assemble
from tests.ui.user import User


@pytest.fixture
def duel(tmp_path):
    return assemble(DUEL, tmp_path, "duel", mapper=0x1B, ram=2)


@pytest.fixture
def two(duel):
    with App() as app:
        session = LinkSession(GameBoy(duel), GameBoy(duel), app.messages)
        app.stack.push(LinkedScreen(app, session))
        user = User(app)
        user.wait(3)
        user.press("return")
        yield user, session.link
        session.close()


def test_each_player_has_keys_and_a_save(two, duel):
    user, link = two
    user.hold("left", 3)
    user.hold("i", 2)
    user.wait(4)
    assert (link.first.structs.wTotal, link.second.structs.wTotal) == (2 * 4, 3 * 2)
    assert "Player 2: duel.gb" in user.text()
    link.first.cartridge_ram()[0], link.second.cartridge_ram()[0] = 1, 2
    user.press("escape")
    assert not user.app.stack.screens
    assert [duel.with_suffix(suffix).read_bytes()[0] for suffix in (".sav", ".player2.sav")] == [1, 2]


def test_a_second_controller_is_the_second_players(two):
    user, link = two
    user.app.devices.controllers = {7: None, 9: None}
    user.send(pygame.CONTROLLERBUTTONDOWN, instance_id=7, button=0)
    user.send(pygame.CONTROLLERBUTTONDOWN, instance_id=9, button=1)
    user.wait()
    assert (link.first.buttons, link.second.buttons) == (0x10, 0x20)


def test_the_pair_is_saved_loaded_and_rewound(two, duel):
    user, link = two
    user.press("p", "f2", "p")
    saved = link.frame_count - 1
    user.wait(20)
    user.press("p")
    user.hold("r", 3)
    assert link.frame_count == saved + 21 - 6
    user.press("f4")
    assert link.frame_count == saved
    Link(GameBoy(duel), GameBoy(duel)).load_state(duel.with_suffix(".link.state"))


def test_a_pairs_state_is_dropped_on_it_and_other_files_are_refused(two, duel):
    user, link = two
    user.press("p")
    link.save_state(both := duel.with_name("both.state"))
    link.first.save_state(one := duel.with_name("one.state"))
    saved = link.frame_count
    link.tick(9)
    user.drop(both)
    assert link.frame_count == saved
    for path, said in ((one, "is the state of one machine"), (duel.with_name("a.replay"), "plays no replay")):
        user.drop(path)
        assert said in user.app.messages.shown[-1].text and "link.first" not in user.text()


def test_play_opens_a_pair(duel, monkeypatch):
    link = Link(GameBoy(duel, "cgb"), GameBoy(duel, "cgb"))
    link.tick(9)
    link.save_state(state := duel.with_name("pair.state"))
    frames = []
    monkeypatch.setattr(ui.app.App, "run", lambda app: frames.append(app.stack.top.session.link.frame_count))
    assert gbcore("play", duel, "--link", duel, "--state", state).exit_code == 0 and frames == [9]
    assert "one link port" in refusal("play", duel, "--link", duel, "--printer", "prints")


def test_a_super_game_boy_shows_its_border_and_has_a_second_player(open_window):
    gb = test_sgb.machine()
    test_sgb.give_border(gb)
    user = open_window(gb)
    shown = user.app.game.message_area
    assert shown.width * 224 == shown.height * 256 and user.app.canvas.surface.get_at(shown.topleft)[:3] == (255, 0, 0)
    user.send(pygame.KEYDOWN, key=pygame.K_u, mod=0)
    user.wait()
    assert (gb.buttons, gb.other_buttons) == (0, (0x10, 0, 0))


def test_keys_and_the_right_stick_tilt_a_cartridge(open_window, tmp_path):
    user = open_window(assemble("Main: jr @", tmp_path, mapper=0x22))
    user.send(pygame.KEYDOWN, key=pygame.K_j, mod=0)
    user.send(pygame.CONTROLLERAXISMOTION, axis=3, value=32767)
    user.wait()
    assert user.gb.tilt == (-0.5, 1)

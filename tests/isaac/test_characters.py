"""Otto and Wren: how they are earned, chosen and played."""

import pytest

from tests.isaac.arena import Arena
from tests.isaac.menus import new_game_as, page, power_on, tap, wait_for


def playing(name):
    game = Arena(start=new_game_as(name, 7)).sweep()
    assert game.run.character.name == name
    return game


def test_the_title_names_the_choice_and_the_first_room_says_how_to_play():
    gb = power_on()
    gb.structs.records.characters.otto = gb.structs.records.characters.wren = True
    assert [tap(gb, each) or page(gb)[0][11:15] for each in ("left", "left", "b")] == ["WREN", "OTTO", "ISAA"]
    game = playing("otto")
    game.play(3)
    assert game.caption == "HOLD A, THEN LET GO"


def test_a_character_that_has_not_been_earned_cannot_be_chosen():
    gb = power_on()
    tap(gb, "left start")
    wait_for(gb, "play")
    assert gb.structs.run.character.name == "isaac"


@pytest.mark.parametrize(
    ("boss", "hurt", "earned"), [("borer", True, []), ("gloop", False, ["wren"]), ("weaver", True, ["otto"])]
)
def test_deeds_earn_them_for_good(boss, hurt, earned):
    game = Arena()
    element = game.meet(boss)
    game.isaac.recover = 0
    game.call("HurtIsaac", d=hurt)
    element.hp = 0
    game.play(12)
    game.descend_to(game.game.floor + 1)
    characters = power_on(game.gb.cartridge_ram()).structs.records.characters
    assert [name for name in ("otto", "wren") if getattr(characters, name)] == earned


@pytest.mark.parametrize(("frames", "near", "far"), [(2, 3, 0), (12, 6, 0), (24, 9, 0), (60, 12, 12)])
def test_otto_fires_when_a_is_let_go_and_harder_the_longer_it_was_held(frames, near, far):
    game = playing("otto")
    enemies = game.dummy(4, 5), game.dummy(4, 6)
    game.play(frames, "a")
    assert not game.tears
    game.play(25)
    assert [100 - enemy.hp for enemy in enemies] == [near, far]


def test_otto_is_slow_and_sturdy():
    game = playing("otto")
    game.play(5, "right")
    assert (game.isaac.speed.x, game.isaac.hp) == (4, 8)


def test_wren_dashes_through_an_enemy_and_over_a_pit_and_then_must_rest():
    game = playing("wren")
    game.stand(1, 3)
    game.paint("pit", 2, 3)
    game.dummy(2, 3)
    game.play(14, "right b")
    assert (game.isaac.x > 62, game.isaac.hp, game.isaac.bombs) == (True, 4, 1)
    game.play(1, "right")
    start = game.isaac.x
    game.play(8, "right b")
    assert game.isaac.x == start + 10


def test_wren_lights_a_bomb_when_she_stands_still():
    game = playing("wren")
    game.play(1, "b")
    assert game.alive("lit_bomb")

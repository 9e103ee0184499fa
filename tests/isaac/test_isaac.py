"""Isaac: walking, facing, tears, being hurt and bombs."""

import pytest

import isaac
from gbcore import Error
from tests.isaac.arena import Arena


def test_global_lies_as_the_wiki_gives_it(game):
    addresses = {
        "sheets": 0xC000,
        "isaac": 0xC006,
        "elements": 0xC011,
        "issac_tear_pointer": 0xC057,
        "isaac_tears": 0xC058,
        "ennemy_tear_pointer": 0xC076,
        "ennemy_tears": 0xC077,
        "states": 0xC095,
    }
    assert {name: game.gb.symbol_lookup(f"global_.{name}")[1] for name in addresses} == addresses
    game.play(1, "left a")
    assert game.gb.memory[0xC006:0xC011] == [79, 72, 6, 3, 0, 0, 0x80 | 28, 0xD0, 0b10_101_000, 0, 2]


@pytest.mark.parametrize("seed", [0, 65535])
def test_new_game_stops_at_the_first_playable_frame(seed):
    gb = isaac.new_game(seed)
    game = gb.structs.game
    assert (game.seed, game.floor, game.scene.name, gb.structs.room.clock) == (seed, 1, "play", 0)
    gb.tick()
    assert gb.structs.room.clock == 1


@pytest.mark.parametrize("seed", [-1, 65536])
def test_new_game_refuses_a_seed_that_does_not_fit(seed):
    with pytest.raises(Error, match="seed"):
        isaac.new_game(seed)


@pytest.mark.parametrize(("side", "x", "y"), [("right", 1, 0), ("left", -1, 0), ("down", 0, 1), ("up", 0, -1)])
def test_a_press_moves_him_in_one_tick_and_the_picture_in_two(game, side, x, y):
    game.play(8)
    before = game.gb.screen.ndarray.copy()
    game.play(1, side)
    assert (game.isaac.x, game.isaac.y) == (80 + x, 72 + y)
    assert (game.isaac.tears.x, game.isaac.tears.y) == (3 * x, 3 * y)
    game.play(1)
    assert (game.gb.screen.ndarray != before).any()


def test_he_walks_five_pixels_in_four_frames_and_glides_to_a_stop(game):
    game.play(4, "right")
    assert game.isaac.speed.x == 5
    start = game.isaac.x
    game.play(16, "right")
    assert game.isaac.x == start + 20
    assert game.record(6, lambda: game.isaac.speed.x) == [4, 3, 2, 1, 0, 0]


def test_diagonals_are_slower_along_each_axis(game):
    game.play(4, "left up")
    assert (game.isaac.speed.x, game.isaac.speed.y) == (-4, -4)


@pytest.mark.parametrize("cell", ["rock", "pit", "block", "pot"])
def test_a_cell_stops_him(game, cell):
    game.paint(cell, 6, 3)
    game.play(40, "right")
    assert (game.isaac.x, game.isaac.y) == (99, 72)


def test_collision_reads_the_background_buffer(game):
    for row in 7, 8:
        game.structs.background[row][5] = 36
    game.play(40, "left")
    assert game.isaac.x == 53


@pytest.mark.parametrize(("start", "end"), [(62, 56), (79, 82)])
def test_he_slides_round_a_corner(game, start, end):
    game.paint("rock", 5, 3)
    game.isaac.y = start
    game.play(40, "right")
    assert game.isaac.y == end and game.isaac.x > 112


def test_holding_a_keeps_his_facing(game):
    game.play(1, "right a")
    game.play(10, "up a")
    assert (game.isaac.tears.x, game.isaac.tears.y, game.isaac.tears.a_pressed) == (3, 0, True)
    game.play(1, "up")
    assert (game.isaac.tears.x, game.isaac.tears.y, game.isaac.tears.a_pressed) == (0, -3, False)


@pytest.mark.parametrize("items", [(), ("sprinkler", "tailpipe")])
@pytest.mark.parametrize(("late", "turns"), [(1, True), (3, True), (4, False)])
def test_a_direction_just_after_a_still_turns_him_and_his_tears(game, late, turns, items):
    game.give(*items)
    game.play(late, "a")
    game.play(2, "a left")
    assert game.hero.facing.name == ("left" if turns else "down")
    assert len(game.tears) == game.global_.issac_tear_pointer == (4 if items else 1)
    assert (game.tears[0].direction.x, game.tears[0].direction.y) == ((-3, 0) if turns else (0, 3))


def test_the_next_tear_takes_its_speed_from_isaac_tears(game):
    game.isaac.tears.x, game.isaac.tears.y = -2, 1
    game.play(1, "a")
    tear = game.global_.isaac_tears[0]
    x, y = tear.x, tear.y
    game.play(5)
    assert (tear.x, tear.y) == (x - 10, y + 5)


def test_he_fires_every_eighteen_frames(game):
    fired = game.record(40, lambda: game.isaac.range.shot, "a")
    assert [frame for frame, range_shot in enumerate(fired) if range_shot] == [0, 18, 36]


def test_the_tear_ring_wraps_at_ten(game):
    for count in range(1, 13):
        game.play(1, "a")
        assert game.global_.issac_tear_pointer == count % 10
        assert game.global_.isaac_tears[(count - 1) % 10].direction.alive
        game.play(17)


@pytest.mark.parametrize("frames", [5, 28])
def test_a_tear_flies_for_its_range(game, frames):
    game.stand(0, 3)
    game.isaac.range.value = frames
    game.play(1, "right a")
    game.play(frames - 1)
    assert game.global_.isaac_tears[0].direction.alive
    game.play()
    assert not game.global_.isaac_tears[0].direction.alive


@pytest.mark.parametrize(("cell", "passes"), [("rock", False), ("block", False), ("pit", True), ("spikes", True)])
def test_tears_stop_at_what_stands_up(game, cell, passes):
    game.paint(cell, 5, 3)
    game.play(1, "right a")
    game.play(12)
    assert game.global_.isaac_tears[0].direction.alive == passes
    assert game.cell(5, 3) == cell


def test_a_tear_breaks_a_pot(game):
    game.paint("pot", 4, 5)
    game.play(1, "a")
    game.play(12)
    assert game.cell(4, 5) == "floor" and not game.tears


@pytest.mark.parametrize("dmg", [1, 3, 40])
def test_a_hit_takes_dmg_from_hp(game, dmg):
    enemy = game.dummy(4, 5)
    game.isaac.dmg = dmg
    game.play(1, "a")
    game.play(15)
    assert enemy.hp == 100 - dmg
    assert not game.tears


def test_a_hit_splashes_then_holds_the_enemy_then_knocks_it_back(game):
    enemy = game.dummy(6, 1)
    start = enemy.x
    game.hit(enemy)
    game.play(2)
    assert enemy.x == start and game.mind(enemy).stun
    assert game.gb.memory[0xFE00:0xFEA0][2::4].count(74) == 2, "the two halves of the spray"
    game.play(10)
    assert enemy.x == start + 6


@pytest.mark.parametrize("dmg", [5, 6, 255])
def test_a_kill_frees_the_slot(game, dmg):
    enemy = game.dummy(6, 1, hp=5)
    game.hit(enemy, dmg)
    assert (enemy.hp, game.run.kills) == (0, 1)


def test_a_kill_stops_everything_for_three_frames(game):
    other = game.dummy(1, 1)
    other.speed.x = 4
    game.hit(game.dummy(6, 1, hp=1))
    before = other.x, game.isaac.x
    assert game.record(4, lambda: (other.x, game.isaac.x), "right") == [before] * 3 + [(before[0] + 1, before[1] + 1)]


def test_touching_an_enemy_costs_its_dmg_once_in_each_recovery(game):
    enemy = game.dummy(4, 3)
    game.sheet(enemy).dmg = 2
    game.play()
    assert (game.isaac.hp, game.isaac.recover, game.run.killer.name) == (4, 70, "shambler")
    for _ in range(69):
        game.stand(4, 3)
        game.play()
    assert (game.isaac.hp, game.isaac.recover) == (4, 1)
    game.play()
    assert game.isaac.hp == 2


def test_a_hurt_knocks_him_away(game):
    game.dummy(3, 3).x += 8
    game.play(10)
    assert game.isaac.speed.x == 7 and game.isaac.x > 84


def test_spikes_hurt(game):
    game.paint("spikes", 5, 3)
    game.play(12, "right")
    assert game.isaac.hp == 5


def test_he_dies_at_no_health_and_can_start_again(game):
    game.isaac.hp = 1
    game.sheet(game.dummy(4, 3)).dmg = 2
    game.play()
    assert game.isaac.hp == 0 and game.scene == "death"
    for _ in range(200):
        if game.scene != "play":
            game.play(2, "start")
            game.play(2)
    assert (game.scene, game.isaac.hp, game.game.floor, game.alive()) == ("play", 6, 1, [])


def test_a_press_of_b_lights_one_bomb(game):
    game.play(30, "b")
    assert (game.isaac.bombs, game.isaac.tears.b_pressed, len(game.alive("lit_bomb"))) == (1, True, 1)
    for _ in range(2):
        game.play()
        game.play(1, "b")
    assert (game.isaac.bombs, len(game.alive("lit_bomb"))) == (0, 2)


def test_a_bomb_is_kept_if_there_is_no_slot_for_it(game):
    while game.spawn("coin", 0, 0):
        pass
    game.play(1, "b")
    game.play(2)
    assert (game.isaac.bombs, game.caption) == (2, "NO ROOM FOR MORE")


def test_a_blast_hurts_what_is_near_and_breaks_rocks(game):
    near, far = game.dummy(5, 4), game.dummy(7, 3)
    cells = {(3, 2): "rock", (4, 2): "pot", (5, 2): "block", (3, 4): "pit", (2, 3): "rock"}
    for place, cell in cells.items():
        game.paint(cell, *place)
    game.play(1, "b")
    game.play(85)
    assert game.isaac.hp == 6
    game.play(6)
    assert game.isaac.hp == 4
    game.play(25)
    assert (near.hp, far.hp) == (80, 100)
    assert [game.cell(*place) for place in cells] == ["floor", "floor", "block", "pit", "rock"]


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_a_broken_rock_shows_the_floor_beneath(model):
    game = Arena(model=model).sweep()
    game.play(20)
    before = game.gb.screen.ndarray[:128].copy()
    game.paint("rock", 7, 1)
    game.play(3)
    assert (game.gb.screen.ndarray[:128] != before).any()
    game.call("BreakCell", b=136, c=48)
    game.empty()
    game.play(20)
    assert (game.gb.screen.ndarray[:128] == before).all()

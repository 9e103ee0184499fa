"""Rooms: doors, prizes, what a room remembers, and the ways between rooms."""

import numpy
import pytest

from tests.isaac.arena import ENEMIES, STEPS, Arena


def tiles(game):
    return numpy.frombuffer(game.gb.memory.read(game.gb.symbol_lookup("wBackground")[1], 512), "u1").reshape(16, 32)


def shown(game):
    """The tiles of the room as the PPU sees them."""
    memory = game.gb.memory
    assert memory[0xFF43] == 0
    return numpy.frombuffer(memory.read(0x9800 + memory[0xFF42] * 4, 512), "u1").reshape(16, 32)[:, :20]


def exits(game):
    ordinary = game.sites("start") + game.sites("fight")
    return [side for side, step in STEPS.items() if game.run.room + step in ordinary]


def test_doors_stay_shut_until_the_room_is_clear(game):
    game.warp("fight").protect()
    site, side = game.run.room, exits(game)[0]
    game.face_door(side)
    game.play(30, side)
    assert (game.run.room, game.door(side)) == (site, "shut")
    game.empty()
    game.play(5)
    assert game.dungeon.map[site].flags.cleared and game.run.rooms == 1 and game.door(side) == "open"
    assert (shown(game) == tiles(game)[:, :20]).all()
    game.leave(side)
    assert game.run.room == site + STEPS[side]


def test_a_slimes_drips_keep_the_doors_shut(game):
    game.warp("fight").sweep().empty()
    game.hit(game.spawn("slime", 6, 3), 99)
    game.play(6)
    assert not game.dungeon.map[game.run.room].flags.cleared


@pytest.mark.parametrize("seed", range(6))
def test_nothing_hurts_him_as_he_enters(seed):
    game = Arena(seed)
    game.leave(exits(game)[0])
    game.dummy(4, 3).x = game.isaac.x
    game.alive()[-1].y = game.isaac.y
    game.play(60)
    assert game.isaac.hp == 6


def test_a_cleared_room_stays_as_he_left_it(game):
    side = exits(game)[0]
    game.leave(side)
    site, back = game.run.room, next(name for name, step in STEPS.items() if step == -STEPS[side])
    rock = next((c, r) for r in range(7) for c in range(9) if game.cell(c, r) == "rock")
    game.empty()
    game.spawn("lit_bomb", *rock)
    game.protect()
    game.play(120)
    assert game.cell(*rock) == "floor"
    left = tiles(game), sorted((each.x, each.y, game.mind(each).kind) for each in game.alive())
    assert left[1]
    game.leave(back)
    game.leave(side)
    assert game.run.room == site and not game.alive(*ENEMIES)
    assert (tiles(game) == left[0]).all()
    assert sorted((each.x, each.y, game.mind(each).kind) for each in game.alive()) == left[1]


def test_a_prize_waits_for_a_free_slot(game):
    game.warp("fight").empty()
    game.chamber(game.run.room).prize = game.kinds.key
    while game.spawn("coin", 8, 3):
        pass
    game.play(30)
    assert not game.alive("key")
    game.global_.elements[6].hp = 0
    game.play(2)
    assert len(game.alive("key")) == 1
    game.global_.elements[7].hp = 0
    game.play(2)
    assert len(game.alive("key")) == 1


def test_a_locked_door_takes_one_key(game):
    side = game.beside("shop")
    game.play(30, side)
    assert (game.scene, game.door(side)) == ("play", "locked")
    game.run.keys = 2
    game.isaac.x += 5 * (side in ("up", "down"))  # one foot on the post
    game.isaac.y += 5 * (side in ("left", "right"))
    game.until(lambda: game.scene == "slide", side, 40)
    game.until(lambda: game.scene == "play")
    assert (game.run.room, game.run.keys) == (game.sites("shop")[0], 1)


def test_only_the_first_treasure_room_is_unlocked(game):
    assert game.door(game.beside("treasure")) == "open"
    assert game.door(game.descend_to(2).beside("treasure")) == "locked"


def test_a_bomb_opens_the_secret_room(game):
    side, secret = game.beside("secret"), game.sites("secret")[0]
    game.give("powder_keg")
    game.play(20, side)
    assert game.scene == "play" and not game.dungeon.map[secret].flags.seen
    game.play(120, "b")
    assert game.door(side) == "hole"
    game.leave(side)
    assert game.run.room == secret and len(game.alive("coin")) == 5


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("side", STEPS)
def test_the_next_room_slides_in_and_drops_no_frame(side, model):
    game = Arena(model=model)
    boss = game.sites("boss")[0]
    flags = game.dungeon.map[boss - STEPS[side]].flags
    flags.kind, flags.cleared = 2, True
    game.warp(boss - STEPS[side]).face_door(side)
    old = game.gb.screen.indices[:128].copy()
    game.until(lambda: game.scene == "slide", side)
    lag, scrolls, pictures = game.gb.lag_frames, [], []
    while game.scene == "slide":
        game.play()
        scrolls.append(game.gb.memory[0xFF43] + game.gb.memory[0xFF42])
        pictures.append(game.gb.screen.indices[:128].copy())
    assert game.gb.lag_frames == lag
    assert len(set(scrolls)) >= 16 and (shown(game) == tiles(game)[:, :20]).all()

    # Half way, the picture is the near half of each room, but for the objects.
    axis, size = (1, 160) if side in ("left", "right") else (0, 128)
    rooms = [old, pictures[-1]] if STEPS[side] > 0 else [pictures[-1], old]
    half_way = numpy.concatenate(rooms, axis).take(range(size // 2, size * 3 // 2), axis)
    assert min((picture != half_way).sum() for picture in pictures) < 3 * 16 * 16


def test_the_dissolve_touches_each_tile_once(game):
    touched = []
    game.gb.add_hook(*game.gb.symbol_lookup("PutTile"), lambda: touched.append(game.gb.register_file.DE & 0x1FF))
    game.descend_to(2)
    every = [32 * row + column for row in range(16) for column in range(20)]
    assert sorted(touched[:320]) == sorted(touched[320:640]) == every != touched[:320]
    game.play()
    assert (shown(game) == tiles(game)[:, :20]).all()


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize(("button", "scene"), [("start", "pause"), ("select", "map")])
def test_a_screen_stops_the_game_and_leaves_no_trace(button, scene, model):
    game, twin = (Arena(model=model).warp("boss") for _ in range(2))
    game.play(1, button)
    game.play(60)
    assert game.scene == scene
    game.play(1, button)
    game.until(lambda: game.scene == "play")
    for each in game, twin:
        each.play(50, "a")
    assert not game.gb.snapshot(ignore=["game.frame"]).diff(twin.gb.snapshot(ignore=["game.frame"]))
    assert (game.gb.screen.ndarray == twin.gb.screen.ndarray).all()


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("slides", [1, 2])
def test_a_shake_shows_nothing_of_the_room_before(slides, model):
    game = Arena(model=model)
    side = exits(game)[0]
    for way in [side, next(name for name, step in STEPS.items() if step == -STEPS[side])][:slides]:
        game.leave(way)
        game.empty()
        game.play(20)
    still = game.gb.screen.ndarray.copy()
    game.room.shake = 10
    shaken = [picture for picture in game.record(10, game.gb.screen.ndarray.copy) if (picture[0] != still[0]).any()]
    assert shaken and all((picture[126:128] == still[143, 159]).all() for picture in shaken)


def test_a_dmg_shows_each_look_on_a_floor_of_its_own_shade():
    pictures = [Arena().descend_to(floor).gb.screen.indices[8:120, 8:152] for floor in (1, 3, 5)]
    assert [numpy.bincount(picture.ravel() & 3).argmax() for picture in pictures] == [0, 1, 2]


def test_a_fight_shows_the_name_of_its_design(game):
    game.warp("fight").play(3)
    assert game.caption == f"1 {bytes(game.structs.room_name).decode().upper().strip()}" != "1 THE GARDEN"


def test_the_status_bar_follows_the_counts(game):
    game.isaac.hp, game.isaac.bombs, game.run.coins, game.run.keys = 3, 200, 42, 7
    game.play(2)
    row = game.gb.memory[0x9C00:0x9C14]
    assert row[:4] == [96, 97, 98, 192]
    assert "".join(chr(tile - 160) if tile >= 192 else "|" for tile in row[11:]) == "|42|99|7 "


def test_the_runs_clock_counts_frames_of_play(game):
    game.play(3661)
    assert (game.run.minutes, game.run.seconds, game.run.ticks) == (1, 1, 1)


def test_loading_a_design_reads_nothing_after_it(game):
    """What follows the last design of a bank is VRAM, which may be locked."""
    game.gb.memory[game.gb.symbol_lookup("wDesign.residents")[1]] = 0xEE
    game.warp("treasure")
    assert game.gb.memory["wDesign.residents"] == 0xEE

"""The title, map, pause and ending screens show the run as it is."""

import pytest

import isaac
from gbcore import GameBoy
from gbcore.recording import replay_of
from tests.isaac.arena import Arena
from tests.isaac.menus import end_run, page, power_on, suspended, tap, tile_at, wait_for


def test_start_alone_begins_a_run_whose_seed_depends_on_the_moment():
    seeds = set()
    for delay in range(3):
        gb = power_on()
        gb.tick(delay + 1)
        tap(gb, "start")
        wait_for(gb, "play")
        seeds.add(gb.structs.game.seed)
    assert len(seeds) == 3


@pytest.mark.parametrize(
    ("buttons", "seed"),
    [
        ("", 0),
        ("down left", 0),
        ("up right up up right right right right up up up down", 12002),
        ("up " * 7 + "right " + "up " * 6 + "right " + "up " * 6 + "right " + "up " * 4 + "right " + "up " * 6, 65535),
    ],
)
def test_seed_entry(buttons, seed):
    gb = power_on()
    tap(gb, f"down a {buttons} a")
    assert f"SEED {seed:05}" in page(gb)
    tap(gb, "a")
    wait_for(gb, "play")
    assert bytes(gb.structs.dungeon) == bytes(isaac.new_game(seed).structs.dungeon)


@pytest.mark.parametrize("earlier", ["", "down down a up", "down down a up a"])
@pytest.mark.parametrize("seed", [0, 59_999, 65_535])
def test_start_run_enters_the_seed_from_anywhere_on_the_title(earlier, seed):
    gb = suspended()
    tap(gb, earlier)
    isaac.start_run(gb, seed)
    assert (gb.structs.game.seed, gb.structs.run.coins, gb.buttons) == (seed, 0, 0)


def test_a_recording_of_start_run_plays_from_power_on():
    gb, again = GameBoy(isaac.ROM), GameBoy(isaac.ROM)
    _ = gb.debug
    isaac.start_run(gb, 4242)
    replay = replay_of(gb)
    again.play(replay)
    assert replay.state is None and again.structs.game.seed == 4242 and again.snapshot() == gb.snapshot()


def test_b_drops_the_seed_being_entered():
    gb = power_on()
    tap(gb, "down a up b")
    assert page(gb)[:2] == ["> NEW RUN", "SEED ANY"]


def test_the_cursor_starts_on_continue_only_with_a_suspended_run():
    gb = power_on()
    tap(gb, "up")
    assert page(gb)[0] == "> NEW RUN"
    gb = suspended()
    assert page(gb)[:3] == ["> CONTINUE", "NEW RUN", "SEED ANY"]
    tap(gb, "down down down")
    assert page(gb)[:3] == ["CONTINUE", "NEW RUN", "> SEED ANY"]


@pytest.mark.parametrize("compass", [False, True])
def test_the_map_draws_the_rooms_seen_and_no_others(compass):
    arena = Arena()
    if compass:
        arena.give("compass")
    tap(arena.gb, "select")
    drawn = {site: tile for site in range(64) if (tile := tile_at(arena.gb, 1 + site // 8 * 2, 2 + site % 8 * 2)) < 192}
    seen = {site for site in range(64) if arena.dungeon.map[site].flags.seen}
    assert drawn == dict.fromkeys(seen, 113) | {arena.run.room: 121}
    assert (arena.sites("boss")[0] in drawn) == compass
    assert page(arena.gb) == ["FLOOR 1", "SEED 00007"]
    tap(arena.gb, "select")
    wait_for(arena.gb, "play")


def test_pause_stops_play_and_explains_each_item_held():
    arena = Arena()
    arena.give("kettle", "tailpipe")
    tap(arena.gb, "start")
    before, names = bytes(arena.global_), []
    for button in ("right", "right", "left", "left"):
        names.append(page(arena.gb)[1])
        tap(arena.gb, button)
    assert names == ["KETTLE", "TAILPIPE", "KETTLE", "TAILPIPE"]
    assert sum(0 < arena.gb.memory[0xFE00 + 4 * index] < 160 for index in range(40)) == 4
    assert bytes(arena.global_) == before
    tap(arena.gb, "start")
    wait_for(arena.gb, "play")


@pytest.mark.parametrize(
    ("items", "buttons", "names"),
    [
        ("kettle skates sprinkler soap", "down down down up", "SPRINKLER SOAP KETTLE SOAP"),
        ("kettle skates tailpipe compass", "down up right down", "COMPASS KETTLE SKATES TAILPIPE"),
        ("kettle skates", "down up", "KETTLE KETTLE"),
    ],
)
def test_up_and_down_go_between_the_rows_of_the_grid(items, buttons, names):
    arena = Arena()
    arena.give(*items.split())
    tap(arena.gb, "start")
    assert [tap(arena.gb, button) or page(arena.gb)[1] for button in buttons.split()] == names.split()


def pages(gb, scene):
    """Each full page of text that shows while the scene lasts."""
    seen = [[]]
    while gb.structs.game.scene.name == scene and "PRESS START" not in seen[-1]:
        gb.tick(20, False, False)
        if not "".join(now := page(gb)).startswith("".join(seen[-1])):
            seen.append([])
        seen[-1] = now
    return [" ".join(lines) for lines in seen if lines]


def test_a_newcomer_sees_the_opening_and_then_plays():
    gb = power_on()
    tap(gb, "a")
    assert pages(gb, "opening")[1] == "THEN, FAR BELOW, AN OLD FORGE WOKE."
    wait_for(gb, "play")


@pytest.mark.parametrize(("button", "scene"), [("b", "title"), ("start", "play")])
def test_the_opening_plays_on_an_idle_title_and_start_still_plays_at_once(button, scene):
    gb = power_on()
    gb.tick(750)
    assert gb.structs.game.scene.name == "opening"
    tap(gb, button)
    gb.tick(100)
    assert gb.structs.game.scene.name == scene


@pytest.mark.parametrize("button", ["a", "select"])
def test_start_run_finds_its_way_from_the_other_screens(button):
    gb = power_on()
    tap(gb, button)
    isaac.start_run(gb, 123)
    assert gb.structs.game.seed == 123


def test_a_win_is_saved_before_the_credits_which_name_every_boss():
    arena = Arena()
    arena.room.ending = 255
    arena.play(10)
    assert power_on(arena.gb.cartridge_ram()).structs.records.wins == 1
    shown = pages(arena.gb, "victory")
    assert sum(text.startswith("WITH ") for text in shown) == 7
    assert "THE END THANKS FOR PLAYING" in shown and shown[-1].startswith("THE FIRE IS OUT!")


def test_the_pages_of_finds_outlast_the_power():
    arena = Arena()
    arena.give("kettle", "mist")
    arena.meet("weaver").hp = 0
    arena.play(5)
    arena.descend_to(5)
    gb = power_on(arena.gb.cartridge_ram())
    tap(gb, "select right")
    assert page(gb)[:2] == ["ITEMS FOUND", "MIST"]
    tap(gb, "a")
    assert page(gb)[:3] == ["PAIRS MADE", "STEAM", "???"]
    tap(gb, "a")
    assert [line for line in page(gb) if line != "???"][1:4] == ["THE WEAVER", "FRIENDS", "OTTO"]
    tap(gb, "a")
    assert gb.structs.game.scene.name == "title"


@pytest.mark.parametrize(("won", "heading"), [(False, "RUSTED OUT"), (True, "THE FIRE IS OUT!")])
def test_an_ending_shows_the_figures_then_the_title_shows_the_records(won, heading):
    arena = Arena(40506)
    arena.give("soap", "magnet", "skates")
    arena.game.floor, arena.run.kills, arena.run.rooms, arena.run.minutes, arena.run.seconds = 4, 1009, 30, 12, 5
    end_run(arena.gb, won)
    figures = ["FLOOR 4", "TIME 12:05", "ENEMIES 1009", "ROOMS 30", "ITEMS 3", "SEED 40506"]
    assert page(arena.gb) == [heading, *figures, "NEW RECORD!", "PRESS START"]
    tap(arena.gb, "start")
    arena.play(20)
    assert page(arena.gb)[-3:-1] == [f"RUNS 1 WINS {won:d}", "BEST TIME 12:05" if won else "BEST FLOOR 4"]

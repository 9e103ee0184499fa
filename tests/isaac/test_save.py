"""The battery save keeps a suspended run and the records, wherever the power fails."""

import random
from pathlib import Path

import pytest

import isaac
from gbcore import GameBoy
from isaac.bot import Run
from tests.isaac.arena import Arena
from tests.isaac.menus import end_run, page, power_on, suspended, tap, wait_for

SAMPLES = Path(__file__).parent.parent / "samples" / "isaac"


def resume(battery):
    gb = power_on(battery)
    tap(gb, "start")
    wait_for(gb, "play")
    return gb


def start(battery, seed):
    gb = GameBoy(isaac.ROM, "dmg")
    gb.cartridge_ram()[:] = battery
    isaac.start_run(gb, seed)
    return gb


def contents(battery):
    """The records, and the coins of the suspended run, as the game finds them at power-on."""
    gb = power_on(battery)
    records = gb.structs.records
    if records.suspended:
        gb.call("ResumeRun")
    return records.runs, gb.structs.run.coins if records.suspended else None


def test_a_suspended_run_comes_back_whole_after_switching_off():
    arena = Arena(321).descend_to(3).warp("treasure")
    arena.give("boiler", "kettle")
    arena.run.keys, arena.isaac.hp = 5, 7
    tap(arena.gb, "start")
    parts = ["game.seed", "game.floor", "run.*", "global_.isaac.*"]
    before, dungeon = arena.gb.snapshot(parts, ignore=["run.ticks"]), bytes(arena.dungeon)
    tap(arena.gb, "select")
    gb = resume(arena.gb.cartridge_ram())
    assert not before.diff(gb.snapshot(parts, ignore=["run.ticks"]))
    assert bytes(gb.structs.dungeon) == dungeon


def test_a_bombed_rock_and_a_cleared_room_stay_so_in_a_resumed_run():
    game = Arena(3).descend_to(3)
    cells = [(column, row) for column in range(9) for row in range(7)]
    rock = next(cell for site in game.sites("fight") if game.warp(site) for cell in cells if game.cell(*cell) == "rock")
    game.empty()
    game.protect()
    game.spawn("lit_bomb", *rock)
    game.play(130)
    before = [game.cell(*cell) for cell in cells]
    tap(game.gb, "start select")
    again = Arena(start=resume(bytes(game.gb.cartridge_ram())))
    again.play(2)
    assert again.cell(*rock) == "floor" and [again.cell(*cell) for cell in cells] == before
    assert again.room.enemies == 0 and "shut" not in map(again.door, ["left", "right", "up", "down"])


def test_a_resumed_run_stays_saved_until_it_ends():
    gb = resume(suspended().cartridge_ram())
    assert contents(gb.cartridge_ram()) == (0, 12)
    end_run(gb)
    assert contents(gb.cartridge_ram()) == (1, None)


def test_another_run_leaves_the_suspended_one_alone():
    gb = start(suspended().cartridge_ram(), 99)
    assert (gb.structs.game.seed, gb.structs.run.coins) == (99, 0)
    end_run(gb)
    assert contents(gb.cartridge_ram()) == (1, 12)


def test_only_a_faster_win_replaces_the_best_time():
    battery = bytes(8192)
    for minutes, seconds, record in ((10, 30, True), (11, 0, False), (10, 30, False), (9, 59, True)):
        gb = start(battery, 1)
        gb.structs.run.minutes, gb.structs.run.seconds = minutes, seconds
        end_run(gb, won=True)
        assert ("NEW RECORD!" in page(gb)) == record
        battery = gb.cartridge_ram()
    assert page(power_on(battery))[-3:-1] == ["RUNS 4 WINS 4", "BEST TIME 9:59"]


@pytest.mark.parametrize("earlier_saves", [0, 1, 2])
@pytest.mark.parametrize("ending", [False, True])
def test_a_power_cut_after_any_write_leaves_the_old_save_or_the_new(earlier_saves, ending):
    arena = Arena()
    gb = arena.gb
    for arena.run.coins in range(earlier_saves):
        gb.call("SuspendRun")
    old = (0, earlier_saves - 1 if earlier_saves else None)
    arena.run.coins = 50
    tap(gb, "" if ending else "start")
    if ending:
        arena.isaac.hp = 0
    else:
        gb.button("select", 2)
    gb.run_until("BeginWrite")
    images, end = [bytes(gb.cartridge_ram())], gb.symbol_lookup("CloseSave")[1]
    while end != gb.register_file.PC:
        gb.step()
        if (image := bytes(gb.cartridge_ram())) != images[-1]:
            images.append(image)
    found = [contents(image) for image in images]
    assert len(found) > 6
    assert found == [old] * (len(found) - 1) + [(1, old[1]) if ending else (0, 50)]


def test_the_latest_save_wins_when_the_sequence_number_wraps():
    arena = Arena()
    arena.gb.memory["wSequence"] = 253
    for arena.run.coins in range(5):
        arena.gb.call("SuspendRun")
        assert contents(arena.gb.cartridge_ram()) == (0, arena.run.coins)


@pytest.mark.parametrize("offset", [0, 3, 4, 6, 7, 20, 400])
def test_a_damaged_slot_gives_way_to_the_other(offset):
    arena = Arena()
    for arena.run.coins in (1, 2):
        arena.gb.call("SuspendRun")
    battery = bytearray(arena.gb.cartridge_ram())
    battery[0x1000 + offset] ^= 0x10
    assert contents(battery) == (0, 1)


@pytest.mark.parametrize("battery", [bytes(8192), b"\xff" * 8192, random.Random(1).randbytes(8192)], ids=range(3))
def test_a_new_cartridge_has_no_save(battery):
    assert contents(battery) == (0, None)


@pytest.mark.parametrize("version", [1, 2])
def test_the_stored_sample_opens_whole(version):
    battery = (SAMPLES / f"version{version}.sav").read_bytes()
    assert page(power_on(battery))[-3:-1] == ["RUNS 2 WINS 1", "BEST TIME 14:07"]
    structs = resume(battery).structs
    game, run, hero = structs.game, structs.run, structs.global_.isaac
    assert (game.seed, game.floor, run.coins, run.keys, run.kills, run.max_hp) == (4242, 3, 17, 2, 300, 10)
    assert (hero.hp, hero.dmg, hero.upgrades.kettle, hero.upgrades.boiler) == (9, 5, True, True)
    assert structs.dungeon.map[run.room].flags.kind.name == "treasure"
    assert [mind.kind.name for mind in structs.minds].count("item") == 1
    if version == 2:
        assert (run.character.name, run.pairs.steam, structs.room.choosing) == ("otto", True, True)
        assert (structs.records.characters.otto, structs.records.bosses.anvil) == (True, True)


def suspended_by_the_first_release(floor, place, saves=1):
    """That game, with loot on the floor of a room that it has cleared, and suspended there."""
    gb = GameBoy(isaac.RELEASES["0.1.0"], "dmg")
    isaac.start_run(gb, 11)
    old = Arena(start=gb).descend_to(floor).warp(place)
    old.empty()
    old.play(5)
    for column, kind in enumerate(["key", "chest", "half_heart"], 5):
        old.spawn(kind, column, 3)
    for _ in range(saves - 1):
        old.gb.call("SuspendRun")
    tap(old.gb, "start select")
    return old


@pytest.mark.parametrize(
    ("floor", "place", "saves"), [(1, "fight", 1), (4, "boss", 2), (5, "shop", 3), (6, "fight", 2)]
)
def test_a_run_suspended_by_the_first_release_goes_on_in_the_same_room(floor, place, saves):
    def seen(game):
        things = sorted((game.mind(each).kind.name, each.x, each.y) for each in game.alive())
        prizes = [getattr(chamber.prize, "name", None) for chamber in game.dungeon.chambers]
        cells = [game.cell(column, row) for column in range(9) for row in range(7)]
        return things, prizes[: game.dungeon.count], cells, bytes(game.isaac), game.room.item.name

    old = suspended_by_the_first_release(floor, place, saves)
    new = Arena(start=resume(bytes(old.gb.cartridge_ram())))
    tap(old.gb, "start")
    wait_for(old.gb, "play")
    assert seen(new) == seen(old)
    assert new.dungeon.boss.name == ("bellows" if floor == 5 else old.dungeon.boss.name)
    assert new.structs.records.characters.otto == (floor >= 5)


def test_the_bot_plays_on_from_the_first_releases_sample():
    gb = resume((SAMPLES / "version1.sav").read_bytes())
    run = Run(gb)
    while gb.structs.game.floor == 3 and run.drive():
        gb.tick(1, False, False)
    assert gb.structs.game.floor == 4


def test_converting_leaves_the_old_slot_as_it_was():
    old = (SAMPLES / "version1.sav").read_bytes()
    new = bytes(power_on(old).cartridge_ram())
    assert (old[:4], new[:0x1000], new[0x1000:0x1004]) == (b"ISC\1", old[:0x1000], b"ISC\2")
    assert bytes(power_on(new).cartridge_ram()) == new

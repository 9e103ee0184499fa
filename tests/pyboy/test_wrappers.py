"""The games' wrappers against PyBoy's, on stand-in ROMs: a title, an endless loop, and memory set by the test."""

import io
import random

import numpy as np
import pytest

from gbcore import GameBoy, PyBoy
from gbcore.pyboy.utils import PyBoyException, PyBoyNotImplementedException
from tests.pyboy.scripts import attempt, differential

FIGURES = {
    "TETRIS": "score level lines next_tetromino",
    "DMGTRIS": "score level lines next_block",
    "KIRBY DREAM LAN": "score health lives_left",
    "SUPER MARIOLAND": "world coins lives_left score time_left level_progress",
    "POKEMON RED": "game_area_collision _get_screen_background_tilemap _get_screen_walkable_matrix party inventory",
    "2048": "board score winner",
}
LCDC, SCY, SCX, WY = 0xFF40, 0xFF42, 0xFF43, 0xFF4A


def stand_in(title):
    rom = bytearray(0x8000)
    rom[0x100:0x103] = b"\xf3\x18\xfe"
    rom[0x134 : 0x134 + len(title)] = title.encode()
    rom[0x14D] = -sum(rom[0x134:0x14D]) - 25 & 0xFF
    return bytes(rom)


def opened(side, title):
    (side.folder / "game.gb").write_bytes(stand_in(title))
    (side.folder / "game.sym").write_text("00:c100 _board\n00:c140 _score\n00:c142 _winner\n00:c143 _state\n")
    pyboy = side.open(str(side.folder / "game.gb"))
    pyboy.tick(70, False)
    pyboy.memory[0x8000:0xA000] = pyboy.memory[0xC000:0xE000] = pyboy.memory[0xFF80:0xFFFF] = 0
    pyboy.memory[LCDC] = 0x93 if title in ("TETRIS", "DMGTRIS", "KIRBY DREAM LAN") else 0x83
    pyboy.tick(2, False)
    return pyboy, pyboy.game_wrapper


def put(pyboy, address, values):
    pyboy.memory[address : address + len(values)] = [value & 0xFF for value in values]


@pytest.mark.parametrize("title", FIGURES)
@differential
def test_figures_and_areas(side, title):
    (pyboy, game), chance = opened(side, title), random.Random(1)
    yield type(game).__name__, game.shape, [getattr(game, f"mapping_{n}", None) for n in ("minimal", "compressed")]
    blank = 44 if "MARIO" in title else 47
    for turn in range(3):
        put(pyboy, 0x9800, chance.choices([*range(10), blank], k=0x800))
        put(pyboy, 0xC000, chance.choices(range(7), k=0x2000))
        put(pyboy, 0xFF80, chance.choices(range(7), k=0x7F))
        put(pyboy, 0xFE00, chance.choices(range(176), k=160))
        put(pyboy, 0xD530, [0x00, 0xC8])
        put(pyboy, 0xC800, [1, 3, 4, 0xFF])
        put(pyboy, 0xC100, [2, 0, 0, 8, 64, 0])
        for address, ending in ((0x9802, 135), (0xFFDB, 21), (0xC0A4, 0x39), (0xC143, 3)) * (turn & 1):
            pyboy.memory[address] = ending
        put(pyboy, SCY, [chance.randrange(256), chance.randrange(256)])
        pyboy.memory[WY], pyboy.memory[LCDC] = 144 * (turn != 2), pyboy.memory[LCDC] ^ 4 | 0x40
        pyboy.tick(2)
        values = [getattr(game, name) for name in FIGURES[title].split()]
        yield [value() if callable(value) else value for value in values]
        yield pyboy.game_area(), attempt(game.game_over), repr(game).partition("Sprites")[0]


@pytest.mark.parametrize("title", [title for title in FIGURES if title != "POKEMON RED"])
@differential
def test_start_and_reset_press_the_same_buttons(side, title):
    pyboy, game = opened(side, title)
    presses = []
    read_start = "3e10 e000 f000 cb5f"  # the program passes $10B once for each press of Start
    pyboy.memory[0, 0x101:0x118] = list(bytes.fromhex(f"{read_start} 20f6 00 {read_start} 28f6 18e9"))

    def pressed(_):
        pyboy.memory[0xFFFD], pyboy.memory[0xC143] = 3, 1
        presses.append(pyboy.frame_count)

    pyboy.hook_register(0, 0x10B, pressed, None)
    put(pyboy, 0x9800 + 32 * 14 + 2, [89, 25, 21, 10, 34, 14, 27])
    put(pyboy, 0x9800 + 32 * 2 + 3, [171, 177, 179, 185, 187, 193, 195, 201, 203, 209, 211, 217, 219, 225])
    put(pyboy, 0x9800 + 32 * 16, [231, 224, 235])
    put(pyboy, 0x9800 + 32 * 13 + 6, [284, 285, 266, 283, 285])
    put(pyboy, 0x9800, [278, 266, 283, 274, 280])
    put(pyboy, 0x9800 + 32 * 5 + 5, [294, 309, 296, 292, 311, 296, 295, 291, 293])
    put(pyboy, 0xC100, [2, 0, 2, 0])
    pyboy.tick()
    yield attempt(game.reset_game)
    game.start_game(timer_div=3)
    yield pyboy.frame_count, sorted(set(presses))
    pyboy.memory[0xC500] = 9
    game.reset_game(timer_div=3)
    yield pyboy.frame_count, len(set(presses)), pyboy.memory[0xC500]


@differential
def test_pokemons_opening_takes_as_long(side):
    pyboy, game = opened(side, "POKEMON BLUE")
    put(pyboy, 0x9800 + 32 * 2 + 2, [141])
    put(pyboy, 0x9800 + 32 * 16 + 18, [238])

    def offer_a_name(_):
        pyboy.memory[0x9800 + 32 * 4 + 2] = 0x81 if pyboy.frame_count < 1400 else 0x91

    pyboy.memory[0, 0x101:0x108], pyboy.memory[0xFFFF] = list(bytes.fromhex("af e00f 76 00 18f9")), 1  # once a frame
    pyboy.hook_register(0, 0x105, offer_a_name, None)
    pyboy.tick()
    game.start_game()
    yield pyboy.frame_count


@differential
def test_setters(side):
    pyboy, game = opened(side, "SUPER MARIOLAND")
    yield [attempt(game.set_lives_left, n) for n in (23, 99)], [attempt(game.set_time_left, n) for n in (123, -1)]
    game.set_world_level(3, 2)
    yield pyboy.memory[0xDA00:0xDA20], pyboy.memory[0x9800:0x9810], pyboy.memory[0x440:0x470]
    pyboy, game = opened(side, "TETRIS")
    yield game.set_tetromino("S"), pyboy.memory[0x2060:0x20C0]
    pyboy, game = opened(side, "DMGTRIS")
    yield [(attempt(game.set_block, shape), game.next_block(), pyboy.memory[0xFFD2]) for shape in "IZSJLOT"]


@differential
def test_pandoras_title_misses_the_first_press(side):
    pyboy, game = opened(side, "DMGTRIS")
    pyboy.memory[0, 0x101:0x10D] = list(bytes.fromhex("3e10 e000 f000 cb5f 20f6 18f4"))  # at $10B while Start is held
    put(pyboy, 0x9800 + 32 * 2 + 3, [171, 177, 179, 185, 187, 193, 195, 201, 203, 209, 211, 217, 219, 225])
    pyboy.tick()
    began = pyboy.frame_count

    def pressed(_):
        pyboy.memory[0xFFFD] = 3 * (pyboy.frame_count > began + 2)

    pyboy.hook_register(0, 0x10B, pressed, None)
    game.start_game(timer_div=0)
    yield pyboy.memory[0xFFFD], pyboy.frame_count - began <= 15


@differential
def test_kirbys_last_life(side):
    pyboy, game = opened(side, "KIRBY DREAM LAN")
    for health, lives in ((3, 2), (0, 1), (0, 1), (6, 1), (0, 1), (6, 5)):
        pyboy.memory[0xD086], pyboy.memory[0xD089] = health, lives
        pyboy.tick()
        yield game.game_over()


PIDGEY = {"species": 36, "level": 5, "hp": 20, "max_hp": 21, "attack": 1, "defense": 2, "speed": 3, "special": 4}
POKEMON_CALLS = [
    ("add_pokemon", "MEW", 10, ("CUT", 3)),
    *[("add_pokemon", *wrong) for wrong in ((0,), (1, 101), (1, 5, [1] * 5))],
    *[("add_pokemon", species, 100) for species in ("nidoran_m", 190, 31)],
    *[("remove_pokemon", index) for index in (1, 7, -1)],
    *[("set_party", party) for party in ([PIDGEY] * 7, [{"species": 1}], [PIDGEY] * 6, [])],
    ("set_party", [PIDGEY | {"nickname": "Pk", "ot_name": (128, 129), "moves": (1, 2, 0, 0), "pp": (3, 4, 0, 0)}]),
    *[("set_money", amount) for amount in (123412, 10**6)],
    *[("set_inventory", bag) for bag in ({"POTION": 2, 4: 3, 5: 0}, [(1, 1), (1, 1)], {1: 100})],
    *[("set_item", *each) for each in (("poke_ball", 5), (9, 1), (20, 0), (4, 100), (4, 100, True), (255, 1))],
    *[("remove_item", *each) for each in ((4,), (4, 200), (1,), (9,))],
    *[("set_inventory", dict.fromkeys(range(1, 1 + size), 1)) for size in (20, 21)],
    *[("start_wild_battle", *each) for each in (("MEW", 5), (195, 5), (1, 101), (200, 200, True))],
    *[("start_trainer_battle", *each) for each in (("lass", 2), (3, 50), (0,), (50, 50, True))],
    *[("warp", place) for place in ("pewter_city", 3, "nowhere")],
    *[(f"{verb}_event_flag", event) for verb in ("set", "reset") for event in ("got_pokedex", 2522, "x")],
    *[(f"{verb}_badge", badge) for verb in ("set", "reset") for badge in ("soul", 0, 8)],
    *[("_encode_text", *each) for each in (("Ab 1é's<PKMN>", True), ("~",))],
    *[("_decode_text", *each) for each in (([128, 383, 80, 129],), ([128, 1],), ([128, 1, 129], True))],
]


@differential
def test_pokemon(side):
    pyboy, game = opened(side, "POKEMON RED")
    constants = vars(side.module("plugins.game_wrapper_pokemon_gen1_constants"))
    yield {name: value for name, value in constants.items() if name.isupper() and name[0] != "_"}
    pyboy.memory[0xD346] = 0xFF  # the end of a full bag, which PyBoy does not write
    put(pyboy, 0xD158, [0x91, 0x84, 0x83, 0x50])
    for name, *arguments in POKEMON_CALLS:
        yield name, arguments, attempt(getattr(game, name), *arguments), game.party, game.inventory, game.money
        yield name, arguments, {at: byte for at, byte in enumerate(pyboy.memory[0xD000:0xD900], 0xD000) if byte}


def test_pokemons_money_has_its_highest_digits_first(ours):
    pyboy, game = opened(ours, "POKEMON RED")
    game.set_money(123456)
    assert pyboy.memory[0xD347:0xD34A] == [0x12, 0x34, 0x56] and game.money == 123456


def test_a_title_that_never_comes_is_reported(ours):
    with pytest.raises(PyBoyException, match="did not come to its title"):
        opened(ours, "TETRIS")[1].start_game()
    with pytest.raises(ValueError, match=r"needs its \.map"):
        PyBoy(io.BytesIO(stand_in("2048")), window="null").game_wrapper.start_game()


@pytest.mark.parametrize(("title", "name"), [("MARIO DELUXAHY", "Deluxe"), ("POKEPINBALLVPH", "Pinball")])
def test_a_wrapper_that_is_lacking_is_named(title, name):
    pyboy = PyBoy(io.BytesIO(stand_in(title)), window="null")
    game = pyboy.game_wrapper
    for use in (pyboy.game_area, pyboy.game_area_collision, game.start_game, lambda: game.score, lambda: game.shape):
        with pytest.raises(PyBoyNotImplementedException, match=name):
            use()


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_a_known_game_has_structs_and_its_snapshots_stay_whole(model, tmp_path):
    gb, plain = GameBoy(stand_in("POKEMON BLUE"), model), GameBoy(stand_in("UNKNOWN"), model)
    for machine in (gb, plain):
        machine.memory[0xD16B] = 84
    assert gb.structs.party.members[0].species.name == "PIKACHU" and gb.structs["$D16B"] == 84
    assert dict(gb.snapshot()) == dict(plain.snapshot())
    assert dict(gb.snapshot("party.count")) == {"party.count": 0}
    assert np.array_equal(*(list(each.snapshot("$D16*").values()) for each in (gb, plain)))
    (tmp_path / "game.gb").write_bytes(stand_in("POKEMON BLUE"))
    (tmp_path / "game.sym").write_text("00:c000 wMine\n")
    assert "party" not in GameBoy(tmp_path / "game.gb").structs

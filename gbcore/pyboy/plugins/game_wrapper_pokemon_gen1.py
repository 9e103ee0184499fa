"""Pokémon Red and Blue."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbcore.errors import UnknownNameError
from gbcore.hardware import Register
from gbcore.pyboy.api.tilemap import TileMap
from gbcore.pyboy.plugins import game_wrapper_pokemon_gen1_constants as names
from gbcore.pyboy.plugins.base_plugin import map_cells
from gbcore.pyboy.plugins.known_game import KnownGame
from gbcore.pyboy.utils import PyBoyException, bcd_to_dec, dec_to_bcd
from gbcore.structs import field_of

Pokemon = dict[str, Any]
Named = int | str

_END = 0xFF
_STATS = ("attack", "defense", "speed", "special")
_NEEDED = ("species", "level", "hp", "max_hp", *_STATS)
_CHARACTER = re.compile(
    "|".join(map(re.escape, sorted(names.POKEMON_TEXT_ENCODING, key=len, reverse=True))) + "|.", re.DOTALL
)
_CODES = names.POKEMON_TEXT_ENCODING
_LONGEST_TILE_LIST = 0x180


def _within(value: int, lowest: int, highest: int, what: str) -> int:
    if not lowest <= operator.index(value) <= highest:
        raise ValueError(f"{what} goes from {lowest} to {highest}, not {value}.")
    return int(value)


def _number(value: Named, table: Mapping[str, int], lowest: int, highest: int, what: str) -> int:
    """A number in that range, or the one that a name stands for, in any case."""
    if not isinstance(value, str):
        return _within(value, lowest, highest, what)
    found = table.get(value.upper(), table.get(value.lower()))
    if found is None:
        raise ValueError(f"{what} cannot be {value!r}; the names are in game_wrapper_pokemon_gen1_constants.")
    return _within(found, lowest, highest, what)


def _species(value: Named, highest: int = 190) -> int:
    return _number(value, names.POKEMON_SPECIES, 1, highest, "A species")


def _item(value: Named) -> int:
    return _number(value, names.ITEMS, 1, _END - 1, "An item")


def _padded(values: Iterable[Any], length: int, filler: Any) -> list[Any]:
    values = list(values)
    return values + [filler] * (length - len(values))


def _name(stored: Any) -> tuple[int, ...]:
    return tuple(bytes(stored)[:-1].partition(bytes([names.TEXT_TERMINATOR]))[0])


class GameWrapperPokemonGen1(KnownGame):
    """The 20 by 18 tiles of the screen, where one can walk, and the player's party, bag and progress."""

    _layout, _section, _scrolls = "pokemon_gen1", (0, 0, 20, 18), True

    def start_game(self, timer_div: int | None = None) -> None:
        """Go from power-on through the opening to the first step, with the first names on offer."""
        self._check_not_started()
        window = self.pyboy.tilemap_window
        self._run(120)
        self._run_until(lambda: window[2, 2] in (_CODES["N"], _CODES["C"]), "its menu", 10, "start")
        if window[2, 2] == _CODES["C"]:
            raise PyBoyException("The cartridge has a saved game; start_game needs one that has none.")
        self._press("start", 100)
        for pages in (15, 6):  # to the player's name, and the rival's
            self._read_on(pages)
            if window[2, 4] not in (_CODES["B"], _CODES["R"]):
                raise PyBoyException("The game does not offer RED or BLUE as a name; start_game needs an English ROM.")
            self._press("down", 10)
            self._press("a", 10)
        self._read_on(8)
        self._run(240)
        super().start_game(timer_div)

    def _read_on(self, pages: int) -> None:
        for _ in range(pages):
            self._run_until(lambda: self.pyboy.tilemap_window[18, 16] == _CODES["▼"], "the end of a text", 10)
            self._press("a", 60)

    def _heading(self) -> list[str]:
        return ["Pokemon Gen 1:"]

    # The screen

    def _tile_map(self) -> TileMap:
        """The window, while it begins at the top of the screen."""
        gb = self.pyboy.gameboy
        covered = not (gb.memory[Register.LCDC] & 0x80 and gb._scroll_buffer()[3])
        return self.pyboy.tilemap_window if covered else self.pyboy.tilemap_background

    def _get_screen_background_tilemap(self) -> NDArray[np.int64]:
        """(18, 20): the background's tiles, from the first whole one on the screen."""
        memory = self.pyboy.gameboy.memory
        left, top = (memory[Register.SCX] + 7) >> 3, (memory[Register.SCY] + 7) >> 3
        return self.pyboy.tilemap_background._identifiers_at(map_cells(left, top, 20, 18))

    def _get_screen_walkable_matrix(self) -> NDArray[np.uint8]:
        """(9, 10): 1 for each step of the screen that can be walked on. Its lower left tile decides."""
        game, start = self._game, int(self._game.walkable_tiles)
        listed = self.pyboy.gameboy.memory.read(start, min(_LONGEST_TILE_LIST, 0x10000 - start))
        tiles = list(listed.partition(bytes([_END]))[0])
        if game.tileset_type and game.grass_tile != _END:
            tiles.append(game.grass_tile)
        walkable = np.zeros(0x200, np.uint8)
        walkable[0x100:][tiles] = 1
        return walkable.take(self._get_screen_background_tilemap()[1::2, ::2])

    def game_area_collision(self) -> NDArray[np.uint32]:
        """(18, 20): 1 for each tile that can be walked on."""
        return self._get_screen_walkable_matrix().astype(np.uint32).repeat(2, 0).repeat(2, 1)

    # Text

    def _encode_text(self, text: str, terminate: bool = False) -> list[int]:
        try:
            return [_CODES[each] for each in _CHARACTER.findall(text)] + [names.TEXT_TERMINATOR] * terminate
        except KeyError as error:
            raise ValueError(f"The game has no character {error}.") from None

    def _decode_text(self, encoded: Iterable[int], skip_invalid: bool = False) -> str:
        codes, known = takewhile(lambda code: code != names.TEXT_TERMINATOR, encoded), names.POKEMON_TEXT_DECODING
        try:
            return "".join(known[code] for code in codes if code in known or not skip_invalid)
        except KeyError as error:
            raise ValueError(f"The game has no character with the code {error}.") from None

    def _stored_name(self, name: str | Iterable[int]) -> list[int]:
        codes = self._encode_text(name.upper()) if isinstance(name, str) else list(name)
        return _padded(codes[: names.NAME_LENGTH - 1], names.NAME_LENGTH, names.TEXT_TERMINATOR)

    # The party

    @property
    def party(self) -> list[Pokemon]:
        """A copy: assign it back to change the game. Names are tuples of the game's character codes."""
        party, memory, found = self._game.party, self.pyboy.gameboy.memory, []
        for index in range(_within(party.count, 0, names.PARTY_LENGTH, "The size of the party")):
            fields = field_of(party.members[index]).members.items()
            pokemon: Pokemon = {
                name: field.raw(memory) if field.is_leaf else tuple(field.read_bytes(memory)) for name, field in fields
            }
            del pokemon["box_level"]
            found.append(pokemon | {"ot_name": _name(party.ot_names[index]), "nickname": _name(party.nicknames[index])})
        return found

    @party.setter
    def party(self, party: Iterable[Mapping[str, Any]]) -> None:
        self.set_party(party)

    def set_party(self, party: Iterable[Mapping[str, Any]]) -> None:
        """Replace the party. Each needs a species, level, hp, max_hp, attack, defense, speed and special."""
        given, size = list(party), names.PARTY_LENGTH
        _within(len(given), 0, size, "The size of the party")
        fields = field_of(self._game.party.members[0]).members
        empty = {name: 0 if field.is_leaf else bytes(field.size) for name, field in fields.items()}
        whole = [empty | self._completed(pokemon) for pokemon in given]
        self._game.party = {
            "count": len(whole),
            "species": _padded((each["species"] for each in whole), size + 1, _END),
            "members": _padded(({name: each[name] for name in fields} for each in whole), size, empty),
            "ot_names": [*map(self._stored_name, _padded((each["ot_name"] for each in whole), size, ""))],
            "nicknames": [*map(self._stored_name, _padded((each["nickname"] for each in whole), size, ""))],
        }

    def _completed(self, pokemon: Mapping[str, Any]) -> Pokemon:
        needed = {name: pokemon[name] for name in _NEEDED}
        species, level = _species(needed["species"], _END), needed["level"]
        moves = [_number(move, names.POKEMON_MOVES, 0, 255, "A move") for move in pokemon.get("moves", ["TACKLE"])]
        usual = {
            "ot_name": _name(self._game.player_name),
            "nickname": names.POKEMON_SPECIES_NAMES.get(species, "MON"),
            "catch_rate": 45,
            "exp": level**3,
            "dvs": 0xFFFF,
        }
        pp = _padded(pokemon.get("pp", [35 * bool(move) for move in moves]), 4, 0)
        return {**usual, **pokemon, "species": species, "box_level": level, "moves": _padded(moves, 4, 0), "pp": pp}

    def add_pokemon(self, species: Named, level: int = 2, moves: Sequence[Named] | None = None, **kwargs: Any) -> None:
        """Add one whose figures grow with its level. `kwargs` are any other keys of an item of `party`."""
        if isinstance(species, str) and species.upper() not in names.POKEMON_SPECIES:
            raise UnknownNameError(f"There is no species {species!r}; the names are in POKEMON_SPECIES.")
        _within(level, 1, 100, "A level")
        figures = {"hp": 10 + 2 * level, "max_hp": 10 + 2 * level, **dict.fromkeys(_STATS, 5 + level)}
        new = {"species": _species(species), "level": level, "moves": moves or (), **figures, **kwargs}
        self.set_party([*self.party, new])

    def remove_pokemon(self, index: int) -> None:
        party = self.party
        if not 0 <= index < len(party):
            raise IndexError(f"A party of {len(party)} has no index {index}.")
        self.set_party(party[:index] + party[index + 1 :])

    # Money and the bag

    @property
    def money(self) -> int:
        return bcd_to_dec(self._game.money, 3)

    def set_money(self, amount: int) -> None:
        self._game.money = dec_to_bcd(_within(amount, 0, names.MAX_MONEY, "Money"), 3)

    @property
    def inventory(self) -> list[dict[str, int]]:
        return [{"item": item, "quantity": quantity} for item, quantity in self._bag()]

    def _bag(self) -> list[tuple[int, int]]:
        bag = self._game.bag
        slots = bytes(bag.slots)[: 2 * _within(bag.count, 0, names.BAG_ITEM_CAPACITY, "The number of items")]
        return list(zip(slots[::2], slots[1::2], strict=True))

    def set_inventory(self, inventory: Mapping[Any, int] | Iterable[tuple[Named, int]], force: bool = False) -> None:
        """Replace the bag with these items and quantities. `force` allows more than 99 of one."""
        pairs = inventory.items() if isinstance(inventory, Mapping) else inventory
        bag = [(_item(item), self._quantity(quantity, force)) for item, quantity in pairs]
        if len(dict(bag)) < len(bag):
            raise ValueError("An item is in the inventory twice; give each one once.")
        self._fill_bag(bag)

    def _quantity(self, quantity: int, force: bool) -> int:
        return _within(quantity, 0, 255 if force else names.ITEM_QUANTITY_MAX, "A quantity")

    def _fill_bag(self, bag: Iterable[tuple[int, int]]) -> None:
        slots, size = [{"item": item, "quantity": n} for item, n in bag], names.BAG_ITEM_CAPACITY
        count = _within(len(slots), 0, size, "The number of items")
        self._game.bag = {"count": count, "slots": _padded(slots, size, {"item": _END, "quantity": 0}), "end": _END}

    def set_item(self, item: Named, quantity: int, force: bool = False) -> None:
        """Set how many there are of an item; 0 takes it out of the bag."""
        bag, number = self._bag(), _item(item)
        place = next((place for place, slot in enumerate(bag) if slot[0] == number), len(bag))
        bag[place : place + 1] = [(number, quantity)] if self._quantity(quantity, force) else []
        self._fill_bag(bag)

    def remove_item(self, item: Named, quantity: int = 1) -> None:
        if not (held := next((n for number, n in self._bag() if number == _item(item)), 0)):
            raise ValueError(f"The bag does not hold the item {item!r}.")
        self.set_item(item, held - _within(quantity, 1, held, "The quantity to remove"), force=True)

    # The world

    def start_wild_battle(self, species: Named, level: int, force: bool = False) -> None:
        """Have the game begin a battle. `force` allows any byte for the species and the level."""
        opponent = _species(species, 255 if force else 190)
        level = _within(level, 0, 255, "A level") if force else _within(level, 1, 100, "A level")
        self._game.opponent, self._game.enemy_level, self._game.battle_type = opponent, level, 0

    def start_trainer_battle(self, trainer_class: Named, trainer_set: int = 1, force: bool = False) -> None:
        """Have the game begin a battle with one of a class's parties. `force` allows ones that the game lacks."""
        lowest, highest = (0, 255 - names.OPPONENT_ID_OFFSET) if force else (1, names.TRAINER_CLASS_COUNT)
        kind = _number(trainer_class, names.TRAINER_CLASSES, lowest, highest, "A class of trainer")
        sets = 255 if force else names.TRAINER_SET_COUNTS[names.TRAINER_CLASS_NAMES[kind]]
        self._game.trainer_set = _within(trainer_set, lowest, sets, "This class's trainer_set")
        self._game.opponent, self._game.battle_type = names.OPPONENT_ID_OFFSET + kind, 0

    def warp(self, destination: Named) -> None:
        """Have the game go to the first entrance of a map."""
        self._game.warp_map, self._game.warp_id = _number(destination, names.MAPS, 0, 255, "A map"), 0
        self._game.script_flags.warp = True

    def set_event_flag(self, event: Named) -> None:
        self._set_bit("events", names.EVENT_FLAGS, event, True)

    def reset_event_flag(self, event: Named) -> None:
        self._set_bit("events", names.EVENT_FLAGS, event, False)

    def set_badge(self, badge: Named) -> None:
        self._set_bit("badges", names.BADGES, badge, True)

    def reset_badge(self, badge: Named) -> None:
        self._set_bit("badges", names.BADGES, badge, False)

    def _set_bit(self, variable: str, table: Mapping[str, int], which: Named, value: bool) -> None:
        field, memory = field_of(self._game[variable]), self.pyboy.gameboy.memory
        offset, bit = divmod(_number(which, table, 0, 8 * field.size - 1, f"One of the {variable}"), 8)
        memory[field.address + offset] = memory[field.address + offset] & ~(1 << bit) | value << bit

"""The addresses and names of Pokémon Red and Blue, which their layout file holds."""

from string import ascii_lowercase, ascii_uppercase, digits

from gbcore.files.symbols.table import Symbols
from gbcore.structs import field_table
from gbcore.structs.games import game_layout
from gbcore.structs.layout.model import Number

_LAYOUT = game_layout("pokemon_gen1")
_FIELDS = field_table(Symbols(), _LAYOUT)


def _names(enum: str) -> dict[str, int]:
    kind = _LAYOUT.types[enum]
    assert isinstance(kind, Number) and kind.enum
    return {name.removeprefix("event_"): int(value) for name, value in kind.enum.__members__.items()}


PARTY_COUNT_ADDRESS = _FIELDS["party.count"].address
PARTY_SPECIES_ADDRESS = _FIELDS["party.species"].address
PARTY_MONS_ADDRESS = _FIELDS["party.members"].address
PARTY_MON_OT_ADDRESS = _FIELDS["party.ot_names"].address
PARTY_MON_NICKNAME_ADDRESS = _FIELDS["party.nicknames"].address
PLAYER_NAME_ADDRESS = _FIELDS["player_name"].address
PLAYER_MONEY_ADDRESS = _FIELDS["money"].address
BAG_ITEM_COUNT_ADDRESS = _FIELDS["bag.count"].address
BAG_ITEMS_ADDRESS = _FIELDS["bag.slots"].address
DESTINATION_WARP_ID_ADDRESS = _FIELDS["warp_id"].address
WARP_DESTINATION_MAP_ADDRESS = _FIELDS["warp_map"].address
STATUS_FLAGS3_ADDRESS = _FIELDS["script_flags"].address
CURRENT_OPPONENT_ADDRESS = _FIELDS["opponent"].address
BATTLE_TYPE_ADDRESS = _FIELDS["battle_type"].address
TRAINER_NUMBER_ADDRESS = _FIELDS["trainer_set"].address
CURRENT_ENEMY_LEVEL_ADDRESS = _FIELDS["enemy_level"].address
EVENT_FLAGS_ADDRESS = _FIELDS["events"].address
OBTAINED_BADGES_ADDRESS = _FIELDS["badges"].address

BIT_WARP_FROM_CURRENT_SCRIPT = _FIELDS["script_flags.warp"].shift
PARTY_MON_SIZE = _FIELDS["party.members[0]"].size
PARTY_LENGTH = _LAYOUT.constants["party_length"]
NAME_LENGTH = _LAYOUT.constants["name_length"]
BAG_ITEM_CAPACITY = _LAYOUT.constants["bag_capacity"]
PARTY_SPECIES_SENTINEL = 0xFF
TEXT_TERMINATOR = 0x50
ITEM_QUANTITY_MAX = 99
MAX_MONEY = 999_999
OPPONENT_ID_OFFSET = 200

BADGES, ITEMS, MAPS, EVENT_FLAGS = _names("badge"), _names("item"), _names("map"), _names("event")
POKEMON_MOVES, POKEMON_SPECIES, TRAINER_CLASSES = _names("move"), _names("species"), _names("trainer")
POKEMON_SPECIES_NAMES = {number: name.replace("_", " ") for name, number in POKEMON_SPECIES.items() if number}
TRAINER_CLASS_NAMES = {number: name for name, number in TRAINER_CLASSES.items()}
TRAINER_CLASS_COUNT = max(TRAINER_CLASS_NAMES)
_SETS = (
    "0 13 14 18 8 9 24 7 12 14 15 9 3 0 11 15 9 7 15 4 2 8 6 17 9 9 3 0 13 3 41 10 8 1 1 1 1 1 1 1 1 5 12 3 1 24 1 1"
)
TRAINER_SET_COUNTS = dict(zip(TRAINER_CLASSES, map(int, _SETS.split()), strict=True))
"""How many parties each class of trainer has."""

# Runs of characters, by the code of the first.
_CHARACTERS = {
    0x00: ["<NULL>"],
    0x49: ["<PAGE>", "<PKMN>", "<_CONT>", "<SCROLL>"],
    0x4E: ["<NEXT>", "<LINE>", "@", "<PARA>", "<PLAYER>", "<RIVAL>", "#", "<CONT>", "<……>", "<DONE>", "<PROMPT>"],
    0x59: ["<TARGET>", "<USER>", "<PC>", "<TM>", "<TRAINER>", "<ROCKET>", "<DEXEND>"],
    0x7F: [*f" {ascii_uppercase}():;[]{ascii_lowercase}é", "'d", "'l", "'s", "'t", "'v"],
    0xE0: ["'", "<PK>", "<MN>", "-", "'r", "'m", *"?!."],
    0xEC: [*"▷▶▼♂¥×", "<DOT>", *f"/,♀{digits}"],
}
POKEMON_TEXT_ENCODING = {text: code for first, run in _CHARACTERS.items() for code, text in enumerate(run, first)}
POKEMON_TEXT_DECODING = {code: text for text, code in POKEMON_TEXT_ENCODING.items()} | {0x17F: " "}
"""$17F is the identifier of the space in a tile map."""

"""A layout must agree with the symbols, and with itself."""

import pytest

from gbcore.errors import LayoutError
from gbcore.files.symbols.table import Symbols
from gbcore.structs import field_table, parse_layout

PLAIN = "00:c000 wLives|00:c001 wLivesMax|00:c002 wMap|00:c006 wMapWidth|02:d000 wFar|00:0150 update"
PAIR = '[structs.pair]|x = "u8"|y = "u8"|'
TRIPLE = PAIR + 'hp = "u8"|'


def table(listing, layout):
    symbols = Symbols((("game.sym", listing.replace("|", "\n")),) if listing else ())
    types, _, variables = layout.rpartition("||")
    return field_table(symbols, parse_layout(f"{types}|[variables]|{variables}".replace("|", "\n")))


@pytest.mark.parametrize(
    ("listing", "layout", "names"),
    [
        (PLAIN, 'wLives = "u16"', "wLives.*wLivesMax"),
        (PLAIN, 'wLives = "u16?"|most = { type = "u8", label = "wLivesMax" }', "wLives.*most"),
        (PLAIN, 'wMap = "u8[5]"', "wMap.*wMapWidth"),
        (PLAIN, PAIR + '|map = { type = "pair[3]", label = "wMap" }', "map.*wMapWidth"),
        (PLAIN + "|00:c000 wVariablesStart|00:c000 wStackTop", 'wLives = "u16"', "wLives.*wLivesMax"),
        ("00:c000 wHero|00:c002 wScore", TRIPLE + '|wHero = "pair"', "wHero.*wScore"),
        ("00:c000 wHero|00:c000 wHero.x|00:c001 wHero.y", 'x = { type = "u16", label = "wHero.x" }', r"x.*wHero\.y"),
        ("00:cfff wLast|01:d000 wFar", 'wLast = "u16"', "wLast.*wFar"),
        ("DEF _lives 0xC000|DEF _score 0xC001", 'lives = "u16"', "lives.*_score"),
        ("", 'a = { type = "u16", at = "$C000" }|b = { type = "u8", at = "$C001" }', r"\.a.* b,"),
        ("", 'b = { type = "u8", at = "$C003" }|a = { type = "u8[9]", at = "$C000" }', r"\.a.* b,"),
        (PLAIN, 'lives = { type = "u16", at = "$C000" }', "lives.*wLivesMax"),
        (PLAIN, 'wLives = { type = "u8", at = "$C010" }', r"\$C010.*wLives at \$C000"),
        (PLAIN, 'wFar = { type = "u8", bank = 3 }', "03:D000.*wFar at 02:D000"),
    ],
)
def test_a_conflict_is_refused_with_both_names(listing, layout, names):
    with pytest.raises(LayoutError, match=names):
        table(listing, layout)


@pytest.mark.parametrize(
    ("listing", "layout"),
    [
        (PLAIN, 'wLives = { type = "u16", union = true }|wLivesMax = "u8"'),
        (PLAIN, 'wLives = { type = "u8", at = "$C000" }|update = { type = "u8", at = "$C100" }'),
        (PLAIN, 'all = { type = "u8[7]", at = "$C000" }'),
        (PLAIN, 'wMap = "u8[4]"|second = { type = "u8", at = "$C003", union = true }'),
        ("00:c000 wWord|00:c000 wA|00:c001 wB|00:c002 wC", 'wWord = "u16"'),
        ("00:c000 wA|00:c000 wC|00:c001 wB|00:c002 wD", 'wA = "u8"|wB = "u16"|wC = "u16"|wD = "u8"'),
        ("00:c000 wScoreLo|00:c001 wScoreHi", 'score = { type = "u16", label = "wScoreLo" }'),
        ("00:c000 wHero|00:c001 wHeroY", TRIPLE + '|wHero = "pair"'),
        ("00:c000 wLeft|00:c001 wTop", PAIR + '|corner = { type = "pair", label = "wLeft" }'),
        ("00:c000 wSlot1|00:c001 wSlot2", 'slots = { type = "u8[2]", label = "wSlot1" }'),
        ("00:c000 wHero|00:c000 wHero_A|00:c001 wHero_B|00:c002 wEnd", 'wHero = "u16"'),
        ("", 'wram = { type = "u8[$2000]", at = "$C000" }|score = { type = "u16", at = "$C0A0" }'),
        ("", 'a = { type = "u16", at = "$C000" }|b = { type = "u8", at = "$C000" }|c = { type = "u8", at = "$C001" }'),
    ],
)
def test_unions_and_groups_of_labels_are_no_conflict(listing, layout):
    assert len(table(listing, layout).roots) == layout.rpartition("||")[2].count("|") + 1

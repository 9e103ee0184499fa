import pytest

from gbcore import GameBoy
from gbcore.errors import InvalidValueError
from gbcore.gameboy.cheats import Code, parse_code


@pytest.fixture
def gb():
    """It adds 1 to $C000 in each frame. Banks 1 and 3 have $C8 at $4A17."""
    rom = bytearray(0x10000)
    rom[0x100:0x103] = b"\xc3\x50\x01"
    rom[0x143], rom[0x147:0x14A] = 0x80, b"\x1b\x01\x03"
    rom[0x150:0x15F] = bytes.fromhex("3E01 E0FF 2100C0 AF E00F 76 00 34 18F8")
    rom[0x4A17] = rom[0xCA17] = 0xC8
    return GameBoy(bytes(rom))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("00A-17B-C49", Code(0x4A17, 0, expected=0xC8)),
        (" 3ea\u201317f ", Code(0x0A17, 0x3E)),
        ("010238CD", Code(0xCD38, 2)),
        ("930238DD", Code(0xDD38, 2, 3)),
    ],
)
def test_parsing(text, code):
    assert parse_code(text) == code


@pytest.mark.parametrize("text", ["", "00A-170-C49", "01023840", "F10238CD", "0102 38CG", "11A-17B-D49", "8F0100A0"])
def test_a_refused_code_changes_nothing(gb, text):
    with pytest.raises(InvalidValueError):
        gb.cheats.add(text)
    assert not gb.cheats and not gb.frame_callbacks


def test_a_game_genie_changes_the_banks_that_match_until_it_is_removed(gb):
    def banks():
        return [gb.memory[bank, 0x4A17] for bank in (1, 2, 3)]

    gb.cheats.add("11A-17B-C49")
    gb.reset()
    assert banks() == [0x11, 0, 0x11] and not gb.frame_callbacks
    gb.cheats.add("22A-17B")
    gb.cheats.remove("11a17bc49")
    assert banks() == [0x22] * 3
    gb.cheats.remove("22A-17B")
    assert banks() == [0xC8, 0, 0xC8]


def test_a_gameshark_writes_in_each_frame_and_in_its_bank(gb):
    for code in ("014000C0", "930700D0", "820900A0"):
        gb.cheats.add(code)
    gb.tick(9)
    assert [gb.memory[place] for place in (0xC000, (3, 0xD000), (2, 0xA000))] == [0x40, 7, 9]
    gb.cheats.remove("014000C0")
    gb.tick(3)
    assert gb.memory[0xC000] == 0x43


@pytest.mark.parametrize("code", ["014000C0", "351-5CF"])  # the second makes it count down
def test_the_timeline_shows_what_happened_under_a_code(gb, code):
    _ = gb.debug
    gb.tick(5)
    gb.cheats.add(code)
    gb.tick(100)
    gb.run_dots(2000)
    then = gb.frame_count, gb.dots
    seen = gb.dump(False)
    gb.tick(100)
    gb.debug.timeline.go(*then)
    assert gb.dump(False) == seen

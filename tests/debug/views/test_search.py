import codecs

import pytest

from gbcore import Error, GameBoy


def test_narrowing_down(gb):
    search = gb.debug.search()
    assert len(search) == (0x8000 if gb.cgb else 0x2000) + 0x7F + 0x8000
    gb.tick(3)
    assert "wLives" in [match.name for match in search.changed()] and not search.changed()
    (match,) = search.undo().undo().fell(3)
    gb.tick()
    assert (match.name, search[0].previous - search[0].value) == ("wLives", 1)
    assert not search.rose() and not search.undo().unchanged() and search.undo().fell().equal(gb.structs.wLives)


def test_bcd_words(gb):
    search = gb.debug.search("u16", bcd=True)
    gb.tick(9)
    assert [match.name for match in search.rose(9 * 25)] == ["wScore"]
    assert search[0].value == int(f"{gb.structs.wScore:X}")


@pytest.mark.parametrize(
    ("kind", "data", "value"), [("i8", [0xAB], -85), ("u16be", [0x12, 0x34], 0x1234), ("i24", [1, 0xAB, 0xFE], -87295)]
)
@pytest.mark.parametrize("place", [(5, 0xDFFD), (3, 0xA000), (0, 0xFF90), (0, 0xCFFF)])
def test_every_bank_and_type(rom, kind, data, value, place):
    gb = GameBoy(rom)
    for offset, byte in enumerate(data):
        gb.memory[place[0], place[1] + offset] = byte
    assert [(match.place, match.value) for match in gb.debug.search(kind).equal(value)] == [(place, value)]


def test_refusals(gb):
    with pytest.raises(Error, match="holds 0 to 255, not 300"):
        gb.debug.search().equal(300)
    with pytest.raises(Error, match="one of u8"):
        gb.debug.search("word")
    with pytest.raises(Error, match="narrow it to one"):
        gb.debug.search().name("hp")


def name(rom, text, place=(2, 0xD123)):
    gb = GameBoy(rom)
    gb.memory[place] = 77
    path = gb.debug.search().equal(77).name(text)
    after = gb.reopened()
    assert after.symbol_lookup(text) == place and path == rom.with_suffix(".layout.toml")
    assert set(after.fields.variables) == {*gb.fields.variables, text}
    return path.read_bytes()


@pytest.mark.parametrize("layout", [None, "", "# mine\n[structs.pair]\nx = 'u8'", "[variables] # none yet\n"])
def test_naming_hides_no_variable_of_the_symbols(rom, layout):
    if layout is not None:
        rom.with_suffix(".layout.toml").write_text(layout, newline="")
    assert name(rom, "coins").decode().startswith(layout or "#")
    name(rom, "tile", (0, 0xC005))


def test_a_name_within_a_variable_is_a_union(rom):
    rom.with_suffix(".layout.toml").write_text("[variables]\nroom = { type = 'u8[90]', at = 0xC100 }", newline="")
    assert name(rom, "door", (0, 0xC105)).endswith(b'\ndoor = { type = "u8", at = "$C105", union = true }\n')


def test_naming_hides_no_ram_of_a_rom_without_symbols(rom):
    rom.with_suffix(".sym").unlink()
    name(rom, "coins")


@pytest.mark.parametrize(
    ("mark", "encoding", "ending"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (b"", "cp1252", "\r"),
    ],
)
def test_naming_keeps_every_byte_of_the_file(rom, mark, encoding, ending):
    def saved(text):
        return mark + text.replace("\n", ending).encode(encoding)

    before, after = "# café\n[ variables ]\nwLives   = 'u8'  # aligned\n", "\n# About enums\n[enums]\nway = ['up']"
    rom.with_suffix(".layout.toml").write_bytes(saved(before + after))
    assert name(rom, "coins") == saved(before + 'coins = { type = "u8", at = "$D123", bank = 2 }\n' + after)


@pytest.mark.parametrize(
    ("layout", "text", "cause"),
    [
        ("[variables]\nwLives = 'u8'", "wLives", "already"),
        ("[variables]\nwLives = 'u8'", "wScore", "wScore"),
        ("[variables]\nwLives = 'u8'", "two words", "not a name"),
        ("variables = { wLives = 'u8' }", "coins", "by hand: coins = "),
    ],
)
def test_a_refused_name_changes_nothing(rom, layout, text, cause):
    rom.with_suffix(".layout.toml").write_text(layout, newline="")
    with pytest.raises(Error, match=cause):
        name(rom, text)
    assert rom.with_suffix(".layout.toml").read_text() == layout

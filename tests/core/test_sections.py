"""A state's sections and fields are found by name, so that a device can change and older states still load."""

import pytest

from gbcore import GameBoy
from gbcore.core._core import decode_sections, encode_section
from gbcore.errors import StateError
from gbcore.files.states.container import decode_state, encode_state
from gbcore.files.states.version1 import migrate


@pytest.fixture
def gb(walker_rom):
    gb = GameBoy(walker_rom)
    gb.tick(10)
    gb.set_fields({"timer.tma": 7, "ppu.obp0": 3})
    return gb


def encode(sections):
    return b"".join(encode_section(name, *section) for name, section in sections.items())


def test_the_order_the_widths_and_what_is_unknown_do_not_matter(gb):
    state, other = gb.dump(), GameBoy(gb.rom)
    sections = {
        name: (version, {"dropped": 5} | dict(reversed(fields.items())))
        for name, (version, fields) in reversed(decode_sections(state).items())
    }
    other.restore(encode({"unknown": (9, {"data": b"abc"})} | sections))
    assert other.dump() == state


def test_a_missing_field_takes_its_power_on_value(gb):
    fields, sections = gb.get_fields(), decode_sections(gb.dump())
    del sections["ppu"][1]["ppu.obp0"]
    gb.restore(encode(sections))
    assert gb.get_fields() == fields | {"ppu.obp0": 0xFF}


def test_any_section_may_be_missing(gb):
    state, new = gb.dump(), decode_sections(GameBoy(gb.rom).dump())
    for name in new.keys() - {"machine"}:
        sections = decode_sections(state)
        del sections[name]
        gb.restore(encode(sections))
        assert gb.frame_count == 10
        if name in ("memory", "cartridge_ram", "cpu"):
            assert decode_sections(gb.dump())[name] == new[name]
        assert gb.tick(2)


@pytest.mark.parametrize(
    ("section", "version", "fields", "cause"),
    [
        ("timer", 200, {}, "newer release"),
        ("screen", 200, {}, "newer release"),
        ("timer", 1, {"timer.tma": 256}, "impossible timer.tma"),
        ("timer", 1, {"timer.tma": -1}, "impossible timer.tma"),
        ("memory", 1, {"wram": bytes(5)}, "impossible wram"),
        ("screen", 1, {"screen.scroll": bytes(5)}, "impossible screen.scroll"),
        ("cartridge_ram", 1, {"cartridge.ram": bytes(5)}, "wrong size for this cartridge"),
        ("machine", 1, {"model": 1}, "saved on a CGB"),
    ],
)
def test_what_cannot_be_understood_is_refused_and_changes_nothing(gb, section, version, fields, cause):
    sections = decode_sections(gb.dump())
    sections[section] = version, sections[section][1] | fields
    gb.tick()
    before = gb.dump()
    with pytest.raises(StateError, match=cause):
        gb.restore(encode(sections))
    assert gb.dump() == before


def test_a_payload_that_is_cut_is_refused(gb):
    for read, payload in (gb.restore, gb.dump()[:-1]), (decode_sections, gb.dump()[:-1]), (migrate, bytes(9000)):
        with pytest.raises(StateError, match="damaged"):
            read(payload)


def test_a_state_file_carries_sections_from_outside_the_core(gb):
    data = encode_state(gb, gb.rom.cartridge, encode_section("notes", 1, {"times": [3, -4], "text": b"ab"}))
    assert decode_state(data, "it").section("notes") == {"times": [3, -4], "text": b"ab"}
    assert decode_state(data, "it").section("others") == {}
    gb.load_state(data)

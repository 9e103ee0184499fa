"""HuC1, HuC3, MBC7, MMM01 and the Camera, driven through the bus as a program would."""

import copy
import io
import struct

import numpy as np
import pytest
from PIL import Image

from gbcore import Error, GameBoy
from gbcore.core import Mapper
from gbcore.files.battery import apply_battery, clock_drift, encode_battery
from tests.rgbds import assemble


def rom(kind, banks=8, ram=3, header_at=0):
    """Each bank holds its number at $2000, and the program only waits."""
    data = bytearray(0x4000 * banks)
    data[0x2000::0x4000] = range(banks)
    data[0x100::0x4000], data[0x101::0x4000] = b"\x18" * banks, b"\xfe" * banks
    data[header_at + 0x147], data[header_at + 0x149] = kind, ram
    return bytes(data)


def write(gb, *pairs):
    for address, value in pairs:
        gb.memory[address] = value


def banks(gb):
    return gb.memory[0x2000], gb.memory[0x6000]


def by_bess(gb):
    gb.save_state(stream := io.BytesIO(), bess=True)
    other = GameBoy(gb.rom)
    other.load_state(bytes(8) + stream.getvalue()[8:])
    return other


def by_state(gb):
    other = GameBoy(gb.rom)
    other.load_state(gb.state_bytes())
    return other


CARRIED = pytest.mark.parametrize("carried", [copy.deepcopy, by_state, by_bess])


@CARRIED
def test_huc1_has_ram_unless_its_infrared_is_selected(carried):
    gb = GameBoy(rom(0xFF))
    write(gb, (0x2000, 5), (0x4000, 2), (0xA000, 7), (0x0000, 0x0E), (0xA000, 1), (0x6000, 1))
    gb = carried(gb)
    assert (banks(gb), gb.memory[0xA000], gb.cartridge_ram()[0x4000]) == ((0, 5), 0xC0, 7)
    write(gb, (0x0000, 0), (0x2000, 0))
    assert (banks(gb), gb.memory[0xA000]) == ((0, 0), 7)


def huc3(gb, *commands):
    for command in commands:
        write(gb, (0, 0x0B), (0xA000, command), (0, 0x0D), (0xA000, 0xFE))
    write(gb, (0, 0x0C))
    return gb.memory[0xA000] & 15


def huc3_time(gb, start=0x00):
    huc3(gb, 0x60, 0x40 | start & 15, 0x50 | start >> 4)
    return divmod(sum(huc3(gb, 0x10) << 4 * place for place in range(6)), 0x1000)


def huc3_set(gb, day, minute):
    huc3(gb, 0x40, 0x50, *(0x30 | (day << 12 | minute) >> 4 * place & 15 for place in range(6)), 0x61)


@CARRIED
def test_huc3_counts_minutes_and_days(carried):
    gb = GameBoy(rom(0xFE))
    huc3_set(gb, 300, 1439)
    assert huc3_time(gb, 0x58) == (300, 1439)  # the event keeps its distance
    gb = carried(gb)
    gb.advance_clock(59)
    assert huc3_time(gb) == (300, 1439)
    gb.tick(60, render=False)
    assert huc3_time(gb) == (301, 0)
    write(gb, (0, 0x0A), (0xA000, 5), (0, 0), (0xA000, 6))
    assert gb.memory[0xA000] == 5


def test_huc3_writes_sameboys_save_and_reads_mgbas_too():
    gb = GameBoy(rom(0xFE))
    huc3_set(gb, 2, 100)
    gb.advance_clock(20)
    save = encode_battery(gb, gb.rom.cartridge, now=5020)
    assert save[0x8000:] == struct.pack("<Q4HB", 5000, 100, 2, 100, 2, 0)
    mgba = save[:0x8000] + struct.pack("<128sQ", bytes(8) + b"\x64\x20\x00", 5000)
    for data in (save, mgba):
        apply_battery(other := GameBoy(gb.rom), gb.rom.cartridge, data, now=5000 + 86400 + 61)
        assert huc3_time(other) == (3, 101)
    gb.advance_clock(500)
    assert [clock_drift(save, encode_battery(gb, gb.rom.cartridge, now=now)) for now in (5520, 5100)] == [0, 420]


def eeprom(gb, bits, start=True):
    """Clock bits in, and give those that come out."""
    if start:
        write(gb, (0x0000, 0x0A), (0x4000, 0x40), (0xA080, 0), (0xA080, 0x80))
    out = ""
    for bit in ("01" * start + bits).replace(" ", ""):
        write(gb, (0xA080, 0x80 | 2 * int(bit)), (0xA080, 0xC0 | 2 * int(bit)))
        out += str(gb.memory[0xA080] & 1)
    return out


def read_words(gb, address, count=1):
    return int(eeprom(gb, f"10 {address:08b}" + "0" * 16 * count)[-16 * count - 1 :], 2)  # after a dummy 0


def test_mbc7_keeps_words_only_while_writing_is_enabled(tmp_path):
    gb = GameBoy(rom(0x22, ram=0))
    eeprom(gb, f"01 00000011 {0x1234:016b}")
    assert read_words(gb, 3) == 0xFFFF
    for bits in ("00 11000000", f"00 01000000 {0x5555:016b}", f"01 00000011 {0x1234:016b}", "11 00000100"):
        eeprom(gb, bits)
    eeprom(gb, "00 00000000")
    eeprom(gb, "00 10000000")
    assert read_words(gb, 2, 3) == 0x5555_1234_FFFF
    gb.save_battery(tmp_path / "a.sav")
    assert (tmp_path / "a.sav").read_bytes() == b"U" * 6 + b"\x34\x12\xff\xff" + b"U" * 246


@CARRIED
def test_mbc7_is_carried_in_the_middle_of_a_read(carried):
    gb = GameBoy(rom(0x22, ram=0))
    gb.cartridge_ram()[:2] = b"\x34\x12"
    first = eeprom(gb, "10 00000000 00000")[-5:]
    assert int(first + eeprom(carried(gb), "0" * 11, start=False), 2) == 0x1234


def test_mbc7_latches_its_tilt_once_for_each_erasing():
    gb = GameBoy(rom(0x22, ram=0))
    gb.tilt = 1, -0.5
    write(gb, (0x0000, 0x0A), (0x4000, 0x40), (0xA000, 0x55), (0xA010, 0xAA))
    gb = by_state(gb)
    assert gb.tilt == (1, -0.5)
    gb.tilt = 0, 0
    write(gb, (0xA010, 0xAA))
    assert struct.unpack("<2H", bytes(gb.memory[0xA020:0xA060:0x10])) == (0x81D0 - 0x70, 0x81D0 + 0x38)
    with pytest.raises(Error, match="from -4 to 4"):
        gb.tilt = float("nan"), 0
    with pytest.raises(Error, match="no accelerometer"):
        GameBoy(rom(0x1B)).tilt = 0, 0


@CARRIED
def test_mmm01_starts_in_its_menu_and_then_keeps_a_game_to_its_part(carried):
    gb = GameBoy(rom(0x0D, banks=64, header_at=62 * 0x4000))
    assert (gb.rom.cartridge.mapper, banks(gb)) == (Mapper.MMM01, (62, 63))
    write(gb, (0x2000, 0x28), (0x6000, 0x30), (0x4000, 0x02), (0x0000, 0x7A))  # 128 KiB from bank 40, RAM bank 2
    gb = carried(gb)
    assert banks(gb) == (40, 41)
    write(gb, (0x2000, 0x7F), (0x4000, 0x7D), (0x0000, 0x0A), (0xA000, 9))
    assert (banks(gb), gb.cartridge_ram()[0x4000]) == ((40, 47), 9)
    gb.reset()
    assert banks(gb) == (62, 63)


def test_mmm01_multiplexed_and_dumped_with_its_menu_first():
    gb = GameBoy(rom(0x0B, banks=128, ram=0))
    assert banks(gb) == (0, 1)
    write(gb, (0x6000, 0x40), (0x0000, 0x40), (0x4000, 2), (0x2000, 3))
    assert (gb.memory.bank_at(0), gb.memory.bank_at(0x4000)) == (0, 0x43)
    write(gb, (0x6000, 1))
    assert gb.memory.bank_at(0) == 0x40


SHOOT = """
Main: ld a, $10
    ld [$4000], a
    ld hl, $A001
    ld a, $80
    ld [hl+], a
    ld a, 8
    ld [hl+], a ; an exposure of $0800
    ld l, 6
    REPT 16
    FOR limit, 64, 256, 64
    ld a, limit
    ld [hl+], a
    ENDR
    ENDR
    ld l, 0
    ld [hl], 3
Wait: bit 0, [hl]
    jr nz, Wait
    xor a
    ld [$4000], a
Done: jr Done
"""


def test_the_camera_takes_the_picture_that_it_is_shown(tmp_path):
    gb = GameBoy(assemble(SHOOT, tmp_path, mapper=0xFC, ram=4))
    bands = np.repeat(np.array([[255, 160, 96, 0]], np.uint8), 64, 1).repeat(224, 0)
    Image.fromarray(bands).convert("RGB").save(tmp_path / "bands.png")
    gb.show_camera(tmp_path / "bands.png")
    gb.reset()
    gb = by_state(gb)
    gb.run_until("Wait")
    start = gb.dots
    assert gb.memory[0xA000:0xA002] == [3, 0]
    gb.run_until("Done")
    assert 0 < gb.dots - start - 4 * (32446 + 16 * 0x800) < 64
    assert [gb.memory.read(0xA100 + 16 * column + 4, 2).hex() for column in (1, 5, 9, 13)] == [
        "0000",
        "ff00",
        "00ff",
        "ffff",
    ]
    write(gb, (0xA100, 1))
    assert gb.memory[0xA100] == 0  # RAM is always readable, but writing must be enabled


@pytest.mark.parametrize("grey", [np.int32(102), np.int64(102), np.uint16(102 * 257), np.float32(0.4), 0.4])
def test_the_camera_sees_the_same_grey_in_any_kind_of_array(grey):
    shown, plain = GameBoy(rom(0xFC)), GameBoy(rom(0xFC))
    shown.show_camera(np.full((8, 8), grey))
    plain.show_camera(Image.new("L", (8, 8), 102))
    assert shown.dump() == plain.dump()


@pytest.mark.parametrize("tilt", [1, (1,), (1, 2, 3), "ab"])
def test_a_tilt_that_is_not_two_numbers_is_refused(tilt):
    with pytest.raises(Error, match="two numbers"):
        GameBoy(rom(0x22)).tilt = tilt


def test_what_is_no_picture_or_no_camera_is_refused(tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    for source in (tmp_path / "notes.png", None, np.zeros((0, 0), np.uint8), np.full((8, 8), 2.0), [[256]]):
        with pytest.raises(Error, match="is not a picture"):
            GameBoy(rom(0xFC)).show_camera(source)
    with pytest.raises(Error, match="not a Game Boy Camera"):
        GameBoy(rom(0x1B)).show_camera(Image.new("L", (1, 1)))

"""The Super Game Boy's commands, sent through P1 as a program sends them."""

import copy
import io
import struct

import numpy as np
import pytest

from gbcore import Error, GameBoy
from gbcore.hardware import Register

RED, GREEN, BLUE, WHITE = 0x001F, 0x03E0, 0x7C00, 0x7FFF
RGB = {RED: (255, 0, 0), GREEN: (0, 255, 0), BLUE: (0, 0, 255), WHITE: (255, 255, 255), 0: (0, 0, 0)}
PALETTE_COLORS = [RGB[color] for color in (RED, GREEN, BLUE, WHITE)]  # of shade 3 in each


def machine(model="sgb", unlocked=True):
    rom = bytearray(0x8000)
    rom[0x100:0x102], rom[0x146], rom[0x14B] = b"\x18\xfe", 3 * unlocked, 0x33
    gb = GameBoy(bytes(rom), model)
    gb.tick()
    gb.memory[Register.BGP] = 0xFF
    return gb


def send(gb, command, *data, stop=0):
    packets = len(data) // 16 + 1
    whole = bytes([command << 3 | packets, *data]).ljust(16 * packets, b"\0")
    for start in range(0, len(whole), 16):
        bits = [byte >> bit & 1 for byte in whole[start : start + 16] for bit in range(8)]
        for lines in (0x00, *(0x10 if bit else 0x20 for bit in (*bits, stop))):
            gb.memory[Register.P1], gb.memory[Register.P1] = lines, 0x30


def transfer(gb, command, data, *arguments):
    gb.memory[0x8000:0x9000] = data.ljust(0x1000, b"\0")
    for tile in range(256):
        gb.memory[0x9800 + tile // 20 * 32 + tile % 20] = tile
    gb.memory[Register.BGP] = 0xE4
    send(gb, command, *arguments)
    gb.tick(5, render=False)
    gb.memory[Register.BGP] = 0xFF


@pytest.fixture
def gb():
    gb = machine()
    send(gb, 0x00, *struct.pack("<7H", 0, 0, 0, RED, 0, 0, GREEN))
    send(gb, 0x01, *struct.pack("<7H", GREEN, 0, 0, BLUE, 0, 0, WHITE))
    return gb


def cells(gb):
    """The palette of each cell, from the picture."""
    gb.tick()
    return np.array([[PALETTE_COLORS.index(tuple(cell[:3])) for cell in row] for row in gb.screen.ndarray[::8, ::8]])


def test_it_starts_as_its_boot_rom_leaves_it_and_is_never_the_default():
    cpu = machine().register_file
    assert (cpu.AF, cpu.BC, cpu.DE, cpu.HL, machine(None).model) == (0x0100, 0x0014, 0, 0xC060, "dmg")


def test_colour_0_is_shared_and_a_bad_or_locked_packet_does_nothing(gb):
    send(gb, 0x02, *struct.pack("<H", RED), stop=1)
    gb.memory[Register.BGP] = 0
    gb.tick()
    assert tuple(gb.screen.ndarray[0, 0, :3]) == RGB[GREEN]
    locked = machine(unlocked=False)
    send(locked, 0x17, 2)
    locked.tick()
    assert tuple(locked.screen.ndarray[0, 0, :3]) == (49, 24, 82)


def test_blocks(gb):
    send(gb, 0x04, 3, 7, 0b11_10_01, 1, 1, 4, 3, 1, 0, 10, 10, 12, 12, 2, 0b0100, 19, 17, 19, 17)
    wanted = np.full((18, 20), 3)
    wanted[1:4, 1:5], wanted[2, 2:4], wanted[10:13, 10:13], wanted[17, 19] = 2, 1, 0, 1
    assert (cells(gb) == wanted).all()


def test_lines_halves_and_single_cells(gb):
    send(gb, 0x06, 0b0_11_10_01, 5)
    send(gb, 0x05, 2, 0x80 | 0 << 5 | 2, 3 << 5 | 19)
    send(gb, 0x07, 0, 17, 3, 0, 1, 0b01_11_00_00)
    wanted = np.full((18, 20), 1)
    wanted[:, :5], wanted[:, 5], wanted[2], wanted[:, 19] = 2, 3, 0, 3
    wanted[17, 0], wanted[0, 1], wanted[1, 1] = 1, 3, 0
    assert (cells(gb) == wanted).all()


def test_palettes_and_attribute_files_sent_as_pictures_under_a_mask(gb):
    before = cells(gb)
    send(gb, 0x17, 1)
    transfer(gb, 0x0B, bytes(8 * 510) + struct.pack("<8H", 0, 0, 0, WHITE, 0, 0, 0, BLUE))
    transfer(gb, 0x15, bytes(90 * 44) + b"\x40")
    assert (cells(gb) == before).all()
    send(gb, 0x0A, *struct.pack("<4HB", 510, 511, 0, 0, 0xC0 | 44))
    assert list(cells(gb)[0, :3]) == [2, 3, 3]
    for mask, color in (2, 0), (0, BLUE):
        send(gb, 0x17, mask)
        gb.tick()
        assert tuple(gb.screen.ndarray[0, 0, :3]) == RGB[color]
    gb.memory[Register.LCDC] = 0
    assert cells(gb)[0, 0] == 2  # with the LCD off, the last picture stays


def give_border(gb):
    tile = b"\x80\x00" + bytes(14) + b"\x00\x80"  # colour 9 in its top left corner
    transfer(gb, 0x13, bytes(32) + tile, 1)
    entries = struct.pack("<2H", 0x1081, 0xD481).ljust(0x800, b"\0")
    transfer(gb, 0x14, entries + struct.pack("<32H", *[0] * 9, RED, *[0] * 15, BLUE, *[0] * 6))


def test_the_border_is_offered_beside_the_screen(gb):
    assert gb.screen.border is None and gb.screen.bordered.size == (160, 144)
    give_border(gb)
    gb.tick()
    border = gb.screen.border
    assert [tuple(border[at][:3]) for at in ((0, 0), (7, 15), (0, 1))] == [RGB[RED], RGB[BLUE], RGB[GREEN]]
    assert (border[..., 3] == 0).sum() == 160 * 144 and gb.screen.ndarray.shape == (144, 160, 4)
    assert gb.screen.bordered.getpixel((48, 40)) == (255, 0, 0, 255)


def test_four_controllers_are_read_in_turn(gb):
    send(gb, 0x11, 3)
    gb.buttons, gb.other_buttons = 0x10, (0x20, 0x40, 0x80)
    seen = []
    for _ in range(5):
        player = gb.memory[Register.P1] & 15
        gb.memory[Register.P1] = 0x10
        seen.append((player, ~gb.memory[Register.P1] & 15))
        gb.memory[Register.P1] = 0x30
    assert seen == [(15, 1), (14, 2), (13, 4), (12, 8), (15, 1)]
    with pytest.raises(Error, match="sgb"):
        machine("dmg").other_buttons = [1]


@pytest.mark.parametrize("way", ["copy", "state", "bess"])
def test_states_hold_it_all(gb, way):
    give_border(gb)
    send(gb, 0x06, 0b1_11_10_01, 5)
    send(gb, 0x11, 1)
    gb.save_state(stream := io.BytesIO(), bess=True)
    other = copy.deepcopy(gb) if way == "copy" else machine()
    if way != "copy":
        other.load_state(stream.getvalue() if way == "state" else bytes(8) + stream.getvalue()[8:])
    for each in (gb, other):
        each.tick(2)
    assert other.screen.bordered == gb.screen.bordered and other.get_fields()["sgb.player_mask"] == 1


def test_the_further_controllers_need_a_list():
    with pytest.raises(Error, match="each further controller"):
        GameBoy(bytes(0x8000), "sgb").other_buttons = 0x10

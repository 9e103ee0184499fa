"""Where the two kinds of DMA meet the PPU, the LCD's switch and each other."""

import pytest

from tests.core.test_video import in_hram

SOURCE = 'SECTION "Data", ROM0[$1000]\n FOR n, 255\n db n + 1\n ENDR'
FROM_ROM = "put $FF51, $10\n put $FF52, 0\n put $FF53, $0C\n put $FF54, 0\n"


def test_hblank_dma_moves_one_block_while_the_lcd_is_off(reports):
    assert reports(FROM_ROM + "put rHDMA5, $85\n nops 500\n report_at rHDMA5", "cgb") == [4]


@pytest.mark.parametrize(("wait", "left"), [(0, 4), (114, 5)])
def test_hblank_dma_starts_at_once_on_the_first_line_which_has_no_mode_2(reports, wait, left):
    assert reports(FROM_ROM + f"put rLCDC, $91\n nops {wait}\n put rHDMA5, $85\n report_at rHDMA5", "cgb") == [left]


def test_general_dma_in_mode_3_loses_the_bytes_that_meet_a_fetch(program):
    gb = program(FROM_ROM + "put rLCDC, $91\n nops 110\n put rHDMA5, 11", "cgb", sections=SOURCE)
    arrived = [value == index + 1 for index, value in enumerate(gb.memory[0x8C00:0x8CC0])]
    assert all(arrived[:32]) and all(arrived[128:])
    assert arrived[40:104] == [False, False, False, True] * 16


def test_general_dma_takes_the_bus_from_oam_dma(program):
    sections = SOURCE + '\nSECTION "Objects", ROM0[$1100]\n ds 160, $77'
    gb = program(FROM_ROM + in_hram("put rDMA, $11\n put rHDMA5, 0"), "cgb", sections=sections)
    assert gb.memory[0x8C00:0x8C10] == list(range(1, 17))
    assert gb.memory[0xFE00:0xFE10] == [0x77, 2, 0x77, 4, 0x77, 6, 0, 8, 0, 10, 0, 12, 0, 0x77, 0x77, 0x77]


@pytest.mark.parametrize(("register", "mode"), [("rDMA", 0), ("rSCX", 2)])
def test_mode_2_reads_as_0_during_oam_dma(program, register, mode):
    source = f"put rLCDC, $91\n nops 20\n put {register}, 0\n ld a, 22\n: dec a\n jr nz, :-\n ldh a, [rSTAT]\n ld b, a"
    assert mode == program(in_hram(source)).register_file.B & 3

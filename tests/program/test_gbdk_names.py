"""GBDK's library has its own ways of naming routines and of calling into other banks."""

from gbcore import GameBoy
from tests.rgbds import assemble

SOURCE = """
Main:
    ld e, BANK(_far)
    ld hl, _far
    call ___sdcc_bcall_ehl
    jr Main
___sdcc_bcall_ehl:
    call Library
    ret
Library:
    ret
SECTION "Mapped", ROMX[$4000], BANK[1]
_near: ret
SECTION "Far", ROMX[$4000], BANK[2]
_far: ret
"""


def test_a_far_call_is_named_from_the_bank_that_it_goes_to(tmp_path):
    gb = GameBoy(assemble(SOURCE, tmp_path, mapper=0x19))
    assert gb.debug.disassemble("Main", 2)[1].text == "ld hl, _far"


def test_a_label_that_begins_with_a_dot_is_a_routine(tmp_path):
    rom = assemble(SOURCE, tmp_path, mapper=0x19)
    sym = rom.with_suffix(".sym")
    sym.write_text(sym.read_text().replace("Library", ".memset"))
    gb = GameBoy(rom)
    gb.debug.start_profile()
    gb.tick(1)
    assert gb.debug.profile().routines[".memset"].calls > 100

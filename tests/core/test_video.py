"""The PPU and both kinds of DMA, on programs of our own."""

import numpy as np
import pytest

from gbcore.core import FRAME_DOTS

WINDOW = "put rWY, 0\n put rWX, 47"
SOLID_TILE_0 = "ld hl, $8000\n ld a, $FF\n REPT 16\n ld [hl+], a\n ENDR"


def objects_at(*xs):
    return "\n".join(f"put $FE00 + {4 * slot}, 16\n put $FE01 + {4 * slot}, {x}" for slot, x in enumerate(xs))


def in_hram(source):
    """Runs `source` from HRAM, as code must during OAM DMA."""
    return f"""
        ld hl, Routine
        ld de, $FF80
        ld b, Routine.end - Routine
    :   ld a, [hl+]
        ld [de], a
        inc e
        dec b
        jr nz, :-
        call $FF80
        jr Routine.end
    Routine:
        {source}
        ld a, 41
    :   dec a
        jr nz, :-
        ret
    .end
    """


def dots_in_mode(gb, line, mode):
    """To the four dots that the halted CPU resolves."""
    while gb.memory[0xFF44] != line:
        gb.run_dots(4)
    dots = 0
    while gb.memory[0xFF44] == line:
        dots += 4 * (gb.memory[0xFF41] & 3 == mode)
        gb.run_dots(4)
    return dots


@pytest.mark.parametrize("fast_paths", [255, 0])
@pytest.mark.parametrize(
    ("setup", "dots"),
    [
        ("", 172),
        ("put rSCX, 4", 172 + 4),
        (f"{WINDOW}\n put rSCX, 2", 172 + 2 + 6),
        (f"{objects_at(8)}\n put rSCX, 0", 172 + 11),
        (objects_at(13, 14), 172 + 6 + 6),
        (objects_at(*[0] * 11), 172 + 11 + 9 * 6),
        (objects_at(168), 172),
    ],
)
def test_the_length_of_mode_3(program, setup, dots, fast_paths):
    gb = program(f"put rWY, 200\n {setup}\n put rLCDC, $B3")
    gb.fast_paths = fast_paths
    assert dots_in_mode(gb, 3, 3) == dots // 4 * 4


@pytest.mark.parametrize(("model", "edge"), [("dmg", [1, 3, 2]), ("cgb", None)])
def test_a_write_in_mid_line_shows_from_its_pixel(program, model, edge):
    gb = program(
        f"""
        {SOLID_TILE_0}
        put rLYC, 100
        put rSTAT, $40
        put rIE, 2
        put rLCDC, $91
    Frame:
        put rBGP, $40
        put rSCX, 0
        put rIF, 0
        halt
        nops 36
        put {"rBGP, $80" if edge else "rLCDC, $81"}
        wait_line 101
        put rLCDC, $91
        jr Frame
        """,
        model,
    )
    rows = gb.screen.indices
    assert len(set(rows[99])) == 1
    changes = np.flatnonzero(np.diff(rows[100].astype(int))) + 1
    if edge:  # one pixel sees both palettes
        assert list(rows[100, changes[0] - 1 : changes[0] + 2]) == edge
    else:  # the fetcher reads LCDC, so the change starts with a tile
        assert changes[0] % 8 == 0
    assert 64 <= changes[0] <= 96


def test_hblank_interrupt_comes_sooner_when_a_late_write_shortens_the_line(program):
    """The end of mode 3 is predicted with ten objects, and then they are switched off."""
    source = f"""
        {objects_at(*[160] * 10)}
        put rLYC, 2
        put rSTAT, $40
        put rIE, 2
        put rLCDC, $93
        put rIF, 0
        halt
        put rSTAT, $08
        put rIF, 0
        nops 50
        put rLCDC, $91
        nops 2
        report_at rIF
    """
    assert program(source).take_serial()[0] & 2


@pytest.mark.parametrize(("model", "requested"), [("dmg", 2), ("cgb", 0)])
def test_writing_stat_interrupts_a_dmg(reports, model, requested):
    source = "put rLYC, 200\n put rLCDC, $91\n wait_line 146\n put rIF, 0\n put rSTAT, 0\n report_at rIF"
    assert reports(source, model) == [0xE0 | requested]


def test_ly_is_zero_for_most_of_line_153(program):
    assert dots_in_mode(program("put rLCDC, $91"), 0, 1) == 456 - 8 + 4


def test_video_memory_is_locked_in_mode_3(reports):
    source = """
        put $8000, $12
        put rLCDC, $91
        wait_line 5
        nops 20
        ld a, [$8000]
        ld b, a
        put $8000, $34
        ld a, b
        report
        wait_line 145
        report_at $8000
    """
    assert reports(source) == [0xFF, 0x12]


@pytest.mark.parametrize(("model", "garbled"), [("dmg", True), ("cgb", False)])
def test_stepping_a_pointer_through_oam_garbles_it_on_a_dmg(program, model, garbled):
    fill = "ld hl, $FE00\n: ld [hl], l\n inc l\n jr nz, :-"
    gb = program(f"{fill}\n put rLCDC, $91\n wait_line 5\n inc hl", model)
    assert (gb.memory[0xFE00:0xFEA0] != list(range(160))) == garbled


def test_a_frame_with_the_lcd_off_is_white_and_of_the_usual_length(program):
    gb = program(f"{SOLID_TILE_0}\n put rLCDC, $91\n REPT 2\n wait_line 144\n wait_line 70\n ENDR\n put rLCDC, 0")
    dots = gb.dots
    gb.tick()
    assert gb.dots - dots == FRAME_DOTS
    assert (gb.screen.ndarray == 255).all()


def test_objects_show_on_a_cgb_whose_game_sets_no_palette(program):
    gb = program(f"{SOLID_TILE_0}\n {objects_at(8)}\n put rLCDC, $83", "cgb")
    assert (gb.screen.ndarray[0, 0, :3] != 255).any()


def test_oam_dma_takes_the_bus_from_the_cpu(program):
    source = "put rDMA, 2\n nop\n ld a, [$0000]\n ld b, a\n put $2000, $77"
    gb = program(in_hram(source), sections='SECTION "Data", ROM0[$200]\n FOR n, 160\n db n\n ENDR')
    assert gb.register_file.B == 3
    assert gb.memory[0xFE00:0xFEA0] == [0x77 if index == 10 else index for index in range(160)]


def test_oam_dma_waits_while_the_cpu_is_halted(program):
    gb = program(in_hram("put rDMA, 2\n nops 10\n halt"), sections='SECTION "Data", ROM0[$200]\n ds 160, 7')
    assert 10 <= gb.memory[0xFE00:0xFEA0].count(7) <= 12


def test_general_dma_holds_the_cpu_for_eight_cycles_a_block(program):
    source = "FOR n, 4\n put $FF51 + n, 0\n ENDR\n"
    source += "ldh [rDIV], a\n put rHDMA5, $7F\n report_at rDIV\n report_at rHDMA5"
    gb = program(source, "cgb")
    assert list(gb.take_serial()) == [128 * 8 // 64, 0xFF]
    assert gb.memory[0x8000:0x8800] == gb.memory[0:0x800]


def test_hblank_dma_moves_a_block_a_line_until_it_is_cancelled(reports):
    source = """
        put rLCDC, $91
        wait_line 10
        put rHDMA5, $80 | 20
        wait_line 15
        report_at rHDMA5
        put rHDMA5, 0
        wait_line 20
        ldh a, [rHDMA5]
        and $80
        report
    """
    assert reports(source, "cgb") == [15, 0x80]


def test_a_push_whose_writes_land_out_of_order_draws_the_line_once(program):
    """On a CGB the write to WY lands after the one to OBP1 that follows it."""
    gb = program("ld de, $5555\n ld sp, $FF4B\n put rLCDC, $91\n nops 59\n push de\n ld b, b", "cgb", frames=0)
    while gb.memory[gb.register_file.PC] != 0x40:
        gb.step()
    gb.run_dots(12)
    assert gb.get_fields()["pipeline.dot"] == 0


def test_a_dmg_shows_no_half_frame_after_stop(program):
    gb = program(f"{SOLID_TILE_0}\n put rLCDC, $91\n wait_line 144\n wait_line 70\n put rP1, 0\n stop")
    gb.button("a")
    gb.tick()
    assert not gb.screen.indices.any()
    gb.tick()
    assert gb.screen.indices[0].all() and gb.screen.indices[143].all()


def test_oam_dma_keeps_the_bytes_that_it_took_before_vram_dma_changed_them(program):
    transfers = "put $FF51, $C0\n put $FF52, 0\n put $FF53, 0\n put $FF54, 0\n put rDMA, $80\n nops 20\n put rHDMA5, 0"
    gb = program(f"put $8000, 1\n put $C000, 2\n {transfers}\n nops 160", "cgb")
    assert (gb.memory[0xFE00], gb.memory[0x8000]) == (1, 2)


@pytest.mark.parametrize(("x", "requested"), [(166, 0), (167, 2)])
def test_hblank_interrupt_does_not_wait_for_an_object_on_the_last_pixel(reports, x, requested):
    source = f"{objects_at(x, x, x)}\n put rSTAT, 8\n put rLCDC, $83\n nops 114\n put rIF, 0\n nops 56\n"
    source += "ldh a, [rIF]\n and 2\n report"
    assert reports(source) == [requested]


def test_reading_oam_during_the_scan_garbles_the_row_before_too(program):
    fill = "FOR n, 160\n put $FE00 + n, (n * 37) & 255\n ENDR\n"
    gb = program(fill + "ld hl, $FE00\n put rLCDC, $91\n nops 112\n ld a, [hl]\n put rLCDC, 0")
    before, after = bytes(n * 37 & 255 for n in range(160)), gb.memory.read(0xFE00, 160)
    garbled = bytes(before[n] | before[n + 4] & before[n + 8] for n in range(2)) + before[2:8]
    assert after == garbled * 2 + before[16:]

import pytest

from gbcore import Error, GameBoy
from tests.rgbds import assemble


def split_of(events):
    return next(event for event in events.of("scroll") if event.line == 60)


def test_a_write_has_its_place_value_and_source(gb):
    events = gb.debug.events()
    split = split_of(events)
    assert events.frame == gb.frame_count - 1 and events.reached is None
    assert (split.name, split.value, split.where, split.mode) == ("SCX", gb.structs.wLives, "Split.scroll", 2)
    assert "the split" in split.source.path.read_text().splitlines()[split.source.line - 1]
    assert (events.picture == gb.screen.ndarray).all()
    assert events.hblanks[0] == 253 and events.hblanks[61] == 253 + split.value % 8


def test_interrupts_and_halts_last_until_they_end(gb):
    vblank, first, stat, second = gb.debug.events().of("interrupt", "halt")
    assert [each.name for each in (vblank, first, stat)] == ["VBlank interrupt", "HALT", "STAT interrupt"]
    assert (vblank.line, stat.line, first.where) == (144, 60, "Loop")
    assert first.began + first.length == stat.began
    assert second.began - (stat.began + stat.length) == (6 if gb.cgb else 12)  # the `jr`


def test_reads_see_the_mode_that_the_event_gives(gb):
    reads = gb.debug.events().of("read")
    assert {each.mode for each in reads} == {each.value & 3 for each in reads} <= {2, 3}
    assert all(each.mode == each.value & 3 for each in reads)
    (write,) = gb.debug.events().of("vram")
    assert write.refused and write.detail == "Map $9800, column 1, row 0"


def test_vram_dma_is_one_event(gb):
    transfers = [each for each in gb.debug.events().of("dma") if each.length]
    assert [(each.detail, each.length) for each in transfers] == [("32 bytes from $C000 to $8000", 66)] * gb.cgb


def test_any_frame_is_the_same_however_it_is_reached(gb):
    live = []
    for frame in range(130):
        if frame % 50 == 7:
            gb.run_dots(9000)
            gb.structs.wLives = frame
            gb.register_file.D = frame  # which takes a keyframe
        gb.tick()
        live.append(gb.debug.events())
    state = gb.dump()
    for events in live[::-1]:
        assert list(gb.debug.events(events.frame)) == list(events)
    assert [split_of(events).value for events in live[7:9]] == [7, 6] and gb.dump() == state


def test_seeking_goes_to_just_before_the_instruction(gb):
    events = gb.debug.events(7)
    gb.debug.seek(split := split_of(events))
    assert (gb.frame_count, gb.register_file.PC, gb.register_file.A) == (7, split.pc, split.value)
    assert list(gb.debug.events()) == list(events)
    gb.debug.step_into()
    assert gb.debug.events().reached == (60, split.dot + (2 if gb.cgb else 4)) and gb.debug.events()[-1] == split
    gb.debug.seek(5)
    assert gb.debug.events().frame == 4


def test_the_lcd_off(rom):
    gb = GameBoy(rom, model="dmg")
    assert not gb.debug.events()
    gb.tick(3)
    writes = [each for frame in range(3) for each in gb.debug.events(frame).of("lcd", "vram")][:3]
    assert [(each.text, each.mode) for each in writes] == [
        ("LCDC = $00", 1),
        ("VRAM $8000 = $00", None),
        ("LCDC = $91", None),
    ]
    assert writes[0].dot < writes[1].dot and not writes[1].refused


def test_oam_dma_mapper_writes_and_a_long_sleep(tmp_path):
    source = "Main:\n ld hl, $FF80\n ld a, $C9\n ld [$2000], a\n ld a, $80\n ldh [$FF46], a\n di\nSleep:\n halt"
    gb = GameBoy(assemble(source, tmp_path), model="cgb")
    gb.debug.events()
    gb.tick(3)
    mapper, dma, _ = gb.debug.events(0)
    assert (mapper.kind, dma.detail, dma.length) == ("bank", "OAM DMA from $8000", 640)
    (sleep,) = gb.debug.events()
    assert (sleep.where, sleep.length) == ("Sleep", 70224)


def test_refusals(gb):
    with pytest.raises(Error, match="runs from frame 0 to 10"):
        gb.debug.events(11)
    with pytest.raises(Error, match="the kinds are lcd"):
        gb.debug.events().of("writes")
    event = gb.debug.events()[0]
    gb.load_state(gb.state_bytes())
    with pytest.raises(Error, match="no longer on the timeline"):
        gb.debug.seek(event)

"""Every public way to change a machine is on its timeline."""

import pytest

from gbcore import GameBoy
from tests.rgbds import assemble

SOURCE = """
Main:
    ld a, $0A
    ld [0], a
.loop
    ld hl, $A000
    ld a, [$A001]
    add [hl]
    ld [hl], a
    ldh a, [$FF44]
    jr .loop
Bump:
    ld hl, wCount
    inc [hl]
    ret
SECTION "Variables", WRAM0
wCount: db
"""


def through_an_old_view(gb):
    view = gb.cartridge_ram()
    gb.tick(3)
    view[1] = 7
    gb.tick(3)
    view[1:3] = b"ab"


def from_a_hook(gb):
    view = gb.cartridge_ram()
    gb.frame_callbacks.append(lambda: view.__setitem__(1, gb.frame_count))
    gb.tick(4)
    gb.frame_callbacks.clear()


def load_battery(gb):
    path = gb.rom.path.with_name("other.sav")
    path.write_bytes(bytes(range(256)) * 128)
    gb.load_battery(path)


def view_then_poke(gb):
    gb.cartridge_ram()[1] = 3
    gb.memory[0xA001] = 4
    gb.cartridge_ram()[2] = 5


EDITS = [
    lambda gb: gb.cartridge_ram().__setitem__(0x6001, 9),
    through_an_old_view,
    from_a_hook,
    load_battery,
    view_then_poke,
    lambda gb: gb.memory.__setitem__((2, 0xA005), 1),
    lambda gb: setattr(gb.structs, "wCount", 3),
    lambda gb: setattr(gb.register_file, "B", 3),
    lambda gb: gb.set_fields({"cartridge.ram": bytes(0x8000)}),
    lambda gb: gb.set_clock(bytes(range(5)), bytes(5)),
    lambda gb: gb.advance_clock(1000),
    lambda gb: gb.button("a", 50),
    lambda gb: gb.call("Bump"),
]


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return assemble(SOURCE, tmp_path_factory.mktemp("edits"), mapper="MBC3+TIMER+RAM+BATTERY", ram=3)


@pytest.mark.parametrize("edit", EDITS)
def test_a_rewind_to_after_an_edit_keeps_it(rom, edit):
    gb = GameBoy(rom)
    _ = gb.debug
    gb.tick(5)
    before = gb.dump(False)
    gb.tick()
    edit(gb)
    gb.tick(3)
    after = gb.dump(False)
    gb.tick(4)
    gb.debug.rewind(4)
    assert gb.dump(False) == after
    gb.debug.seek(5)
    assert gb.dump(False) == before


def test_a_write_through_the_view_is_an_edit_and_the_programs_are_not(rom):
    gb = GameBoy(rom)
    debug, view = gb.debug, gb.cartridge_ram()
    gb.tick(70)
    assert not debug.timeline.recording().edited
    view[9] = 1
    write = debug.last_write(0xA009)
    assert (write.label, write.old, write.new) == ("(edit)", 0xFF, 1) and debug.timeline.recording().edited
    debug.rewind(10)
    view[9] = 2
    assert debug.timeline.last_frame == 60

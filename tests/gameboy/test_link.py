"""`Link` and `Printer`, with small programs that use the port as games do."""

import copy
import io
import os
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from gbcore import Error, GameBoy, Link, Printer, Replay
from gbcore.errors import StateError
from tests.commands import gbcore, refusal
from tests.rgbds import assemble

# Whoever presses Start leads. Then the two swap their D-pads once a frame, and add up what the other held.
DUEL = """
SECTION "Variables", WRAM0
wLeads:: db
wPad:: db
wTheirs:: db
wTotal:: db
wBytes:: db
wFrames:: db
SECTION "VBlank", ROM0[$40]
    reti
SECTION "Serial", ROM0[$58]
    jp Received
SECTION "Code", ROM0
Main:
    xor a
    ld hl, wLeads
    REPT 6
    ld [hl+], a
    ENDR
    ldh [$FF01], a
    ldh [$FF0F], a
    ld a, $80
    ldh [$FF02], a
    ld a, 9
    ldh [$FFFF], a
    ei
.frame
    halt
    ldh a, [$FF44]
    cp 144
    jr nz, .frame
    ld hl, wFrames
    inc [hl]
    ld a, [hl]
    rrca
    sbc a
    ldh [$FF47], a ; black and white in turn
    ld a, $20
    ldh [$FF00], a
    ldh a, [$FF00]
    cpl
    and 15
    ld [wPad], a
    ld a, $10
    ldh [$FF00], a
    ldh a, [$FF00]
    ld hl, wLeads
    bit 3, a
    jr nz, :+
    ld [hl], 1
:   bit 0, [hl]
    jr z, .frame
    ld a, $81
    ldh [$FF02], a
    jr .frame
Received:
    push af
    push hl
    ld hl, $FF01
    ld b, [hl]
    ld a, [wPad]
    ld [hl+], a
    ld [hl], $80
    ld hl, wTheirs
    ld a, b
    ld [hl+], a
    add [hl]
    ld [hl+], a
    inc [hl]
    pop hl
    pop af
    reti
"""


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return assemble(DUEL, tmp_path_factory.mktemp("duel"))


def duel(rom, models=("dmg", "dmg"), lead=30_000, **options):
    """The second is switched on earlier, so that their frames are out of step."""
    first, second = (GameBoy(rom, model) for model in models)
    second.run_dots(lead)
    link = Link(first, second, **options)
    link.tick(5)
    first.button("start")
    link.tick(5)
    return link


def everything(link):
    return [(gb.dump(False), gb.screen.ndarray.tobytes()) for gb in (link.first, link.second)]


@pytest.mark.parametrize("models", [("dmg", "dmg"), ("dmg", "cgb"), ("cgb", "dmg")])
@pytest.mark.parametrize("lead", [0, 30_000])
def test_each_gets_what_the_other_holds(rom, models, lead):
    link = duel(rom, models, lead)
    link.first.button("left", 10)
    link.second.button("up")
    link.tick(20)
    assert (link.first.structs.wTotal, link.second.structs.wTotal) == (4, 2 * 10)
    assert link.first.structs.wBytes == link.second.structs.wBytes > 20


def test_the_second_may_lead(rom):
    link = Link(GameBoy(rom), GameBoy(rom))
    link.second.button("start", 5)
    link.first.button("down", 8)
    link.tick(12)
    assert link.second.structs.wTotal > 0 == link.first.structs.wLeads


def test_the_second_shows_whole_pictures(rom):
    link, whole = duel(rom), []
    link.second.frame_callbacks.append(lambda: whole.append(link.second.screen.ndarray.copy()))
    for count in (1, 1, 1, 2, 7):
        link.tick(count)
        link.second.dump()
        assert (link.second.screen.ndarray == whole[-1]).all() and len(np.unique(whole[-1][..., 0])) == 1
    link.second.tick(2)
    assert len(np.unique(link.second.screen.indices)) == 1


def test_a_state_a_copy_and_a_pickle_go_on_as_the_original(rom, tmp_path):
    link = duel(rom)
    link.second.button("right", 9)
    link.first.add_hook(*link.first.symbol_lookup("Received"), link.first.request_stop)
    assert not link.tick(3)
    link.save_state(tmp_path / "pair.state")
    link.save_state(stream := io.BytesIO())
    stream.seek(0)
    others = [copy.deepcopy(link), copy.copy(link), pickle.loads(pickle.dumps(link))]
    for source in (tmp_path / "pair.state", stream, link.state_bytes()):
        others.append(Link(GameBoy(rom), GameBoy(rom)))
        others[-1].load_state(source)
    link.first.remove_hook(*link.first.symbol_lookup("Received"), link.first.request_stop)
    for count in (1, 10):
        link.tick(count)
        for other in others:
            other.tick(count)
            assert everything(other) == everything(link)


def test_a_state_that_is_not_this_pairs_changes_nothing(rom):
    link = duel(rom)
    state, before = duel(rom, ("dmg", "cgb")).state_bytes(), everything(link)
    for data, cause in (state, "saved on a CGB"), (state[:-1], "cut short"), (link.first.state_bytes(), "one machine"):
        with pytest.raises(StateError, match=cause):
            link.load_state(data)
    assert everything(link) == before


@pytest.mark.parametrize("hooked", [False, True])
def test_rewinding_brings_back_any_frame(rom, hooked):
    link, past = duel(rom, history=100), {}
    if hooked:
        link.second.frame_callbacks.append(lambda: link.second.memory.__setitem__(0xD000, link.frame_count))
    for step in range(50):
        link.second.buttons = step % 16
        link.first.memory[0xD100] = step
        link.tick(3)
        past[link.frame_count] = link.snapshot(), link.second.memory[0xD000], link.second.screen.ndarray.tobytes()
    for back in (3, 9, 63):
        assert link.rewind(back) == back
        assert (link.snapshot(), link.second.memory[0xD000], link.second.screen.ndarray.tobytes()) == past[
            link.frame_count
        ]
    assert link.rewind(1) == 1 and link.rewind(1000) == 24 and link.rewind(1) == 0
    with pytest.raises(Error, match="history"):
        duel(rom).rewind(1)


def test_replays_give_the_same_run_again(rom, tmp_path):
    start = duel(rom)
    Replay(Replay.parse("2-6 left").buttons, state=start.state_bytes()).save(tmp_path / "first.replay")
    links = [Link(GameBoy(rom), GameBoy(rom)) for _ in range(2)]
    links[0].play(tmp_path / "first.replay", Replay.parse("0-1 right\nframes 12"))
    assert list(links[1].play_frames(tmp_path / "first.replay", Replay.parse("0-1 right\nframes 12")))[-1] == 22
    assert everything(links[0]) == everything(links[1])
    assert [snapshot["wTotal"] for snapshot in links[0].snapshot("wTotal")] == [2, 10]


def test_the_snapshots_of_every_frame_are_of_the_machines_themselves(rom):
    link = Link(GameBoy(rom), GameBoy(rom))
    link.second.cheats.add("0109" + link.second.symbol_lookup("wBytes")[1].to_bytes(2, "little").hex())
    first, second = link.snapshots(Replay.parse("frames 5"), Replay.parse("frames 5"))
    assert (first[-1], second[-1]) == link.snapshot()
    assert (first[-1]["wBytes"], second[-1]["wBytes"]) == (0, 9)


def test_a_test_of_every_frame_names_the_first_that_differs(rom, tmp_path):
    (tmp_path / "test_duel.py").write_text(f"""
import os
from gbcore import GameBoy, Link, Replay

def test_duel(wram):
    link = Link(GameBoy({str(rom)!r}), GameBoy({str(rom)!r}))
    host, guest = link.snapshots(Replay.parse(os.environ["HOST"]), Replay.parse("frames 9"), only="wTotal")
    assert len(host) == len(guest) == 20
    assert host == wram(name="host")
    assert guest == wram(name="guest")
""")

    def run(presses, *options):
        command = [sys.executable, "-m", "pytest", "-q", *options]
        host = os.environ | {"HOST": f"3 start\n{presses}\nframes 20"}
        return subprocess.run(command, cwd=tmp_path, env=host, capture_output=True, text=True)

    assert run("10 left", "--snapshot-update").returncode == 0
    failed = run("10 up").stdout
    assert (
        re.search(r"guest.*first in frame 1\d", failed) and "expected 2, actual 4" in failed and "Received" in failed
    ), failed


def test_the_debugger_of_a_linked_machine_goes_back_to_what_happened(rom):
    link, past = duel(rom), {}
    debug = link.second.debug
    link.second.frame_callbacks.append(lambda: past.update({link.second.frame_count: link.second.snapshot()}))
    link.first.button("down", 6)
    link.tick(12)
    for frame in sorted(past, reverse=True)[1:]:
        debug.seek(frame)
        assert link.second.snapshot() == past[frame]


def test_what_cannot_be_linked_is_refused(rom):
    gb = GameBoy(rom)
    Printer(printing := GameBoy(rom))
    for other, cause in (
        (gb, "itself"),
        (GameBoy(rom, "sgb"), "no link port"),
        (rom, "two GameBoys"),
        (printing, "printer"),
    ):
        with pytest.raises(Error, match=cause):
            Link(gb, other)
    with pytest.raises(Error, match="plugs into a GameBoy"):
        Printer(duel(rom))


def test_a_pair_is_still_copied_after_one_is_given_a_printer(rom):
    link = duel(rom, history=np.int64(5))
    Printer(link.first)
    twin = copy.deepcopy(link)
    for each in (link, twin):
        each.tick(9)
        assert each.rewind(9) == 5
    assert everything(twin) == everything(link)


@pytest.mark.parametrize("mapper", [0xFF, 0xFE])
def test_a_cartridges_light_reaches_a_sensor_that_is_polled_in_any_way(tmp_path, mapper):
    """The receiver times a pulse of 100 turns of its own loop's length, with an instruction that is no load."""
    sender = """Main: ld a, $0E\n ld [0], a\n ld bc, 3000\n: dec bc\n ld a, b\n or c\n jr nz, :-
        ld a, 1\n ld [$A000], a\n ld b, 100\n: nop\n nop\n nop\n dec b\n jr nz, :-\n xor a\n ld [$A000], a\n jr @"""
    receiver = """Main: ld hl, $FF56\n ld [hl], $C0\n: bit 1, [hl]\n jr nz, :-
        ld b, 0\n: inc b\n bit 1, [hl]\n jr z, :-\n jr @"""
    machines = (
        GameBoy(assemble(sender, tmp_path, mapper=mapper, ram=2)),
        GameBoy(assemble(receiver, tmp_path, "eye", cgb=True)),
    )
    Link(*machines).tick(4)
    assert machines[1].register_file.B in (100, 101)


def test_a_program_may_run_from_its_own_sensor(tmp_path):
    rom = assemble("Main: ld a, $0E\n ld [0], a\n xor a\n jp $A000", tmp_path, mapper=0xFF, ram=2)
    assert (link := Link(GameBoy(rom), GameBoy(rom))).tick(2) and link.frame_count == 2


SEND = """
Main: ld hl, Packets
    ld de, $C000
    ld bc, Packets.end - Packets
.byte
    ld a, [hl+]
    ldh [$FF01], a
    ld a, $81
    ldh [$FF02], a
:   ldh a, [$FF02]
    add a
    jr c, :-
    ldh a, [$FF01]
    ld [de], a
    inc de
    dec bc
    ld a, b
    or c
    jr nz, .byte
Done: jr Done
Packets: db {}
.end
"""


def packet(command, data=b"", compressed=0, error=0):
    body = bytes([command, compressed]) + len(data).to_bytes(2, "little") + data
    return b"\x88\x33" + body + (sum(body) + error & 0xFFFF).to_bytes(2, "little") + bytes(2)


def sending(folder, *packets):
    return GameBoy(assemble(SEND.format(",".join(map(str, b"".join(packets)))), folder))


def replies(gb, packets):
    ends = np.cumsum(list(map(len, packets)))
    return [gb.memory.read(0xC000 + end - 2, 2).hex() for end in ends]


STRIPES = (b"\xff\x00" * 8 + b"\xff\xff" * 8) * 20  # light and black tiles in turn
RUNS = b"\xff\x00" * 4 + b"\x03\xff\x00\xff\x00" + b"\xf6\xff"  # 516 zeros, two light rows, then black


def test_the_printer_answers_and_prints_pages(tmp_path):
    packets = [packet(1), packet(4, STRIPES), packet(15), packet(4, STRIPES, error=1), packet(4)]
    packets += [packet(2, b"\x01\x10\xe4\x40"), packet(15), packet(4, RUNS, compressed=1), packet(4)]
    packets += [packet(2, b"\x01\x03\x00\x40"), packet(4, STRIPES), packet(4), packet(2, b"\x02\x13\x1b\x40")]
    gb = sending(tmp_path, *packets)
    (tmp_path / "prints").mkdir()
    (tmp_path / "prints" / "print-1.png").write_text("an earlier print")
    with Printer(gb, tmp_path / "prints") as printer:
        gb.run_until("Done")
    assert replies(gb, packets)[:7] == ["8100", "8100", "8108", "8109", "8108", "8108", "8106"]
    joined, turned = map(np.asarray, printer.pages)
    assert (joined.shape, turned.shape) == ((32, 160), (32, 160))
    assert list(joined[0, :24:8]) == [170, 0, 170] and list(turned[31, :16:8]) == [85, 255]
    assert (joined[16:24] == 255).all() and list(joined[24:27, 96]) == [255, 255, 170] and joined[31, 159] == 0
    assert [path.name for path in printer.paths] == ["print-2.png", "print-3.png"]
    assert (np.asarray(Image.open(printer.paths[0])) == joined).all()
    assert "printer.plugged" not in gb.get_fields()


def test_run_prints_to_a_folder(tmp_path):
    gb = sending(tmp_path, packet(4, STRIPES), packet(4), packet(2, b"\x01\x13\xe4\x40"))
    assert gbcore("run", gb.rom.path, "--printer", tmp_path / "prints").exit_code == 0
    assert Image.open(tmp_path / "prints" / "print-1.png").size == (160, 16)
    assert "not a Game Boy Camera" in refusal("run", gb.rom.path, "--camera", tmp_path / "prints" / "print-1.png")


def test_a_state_holds_a_print_that_is_half_sent(tmp_path):
    gb = sending(tmp_path, packet(4, STRIPES), packet(4), packet(2, b"\x01\x13\xe4\x40"))
    other, early = copy.deepcopy(gb), gb.state_bytes()
    printers = [Printer(gb), Printer(other)]
    gb.load_state(early)  # from before there was a printer, which stays plugged in
    gb.tick(20)
    other.load_state(gb.state_bytes())
    for machine in (gb, other):
        machine.run_until("Done")
    assert printers[0].pages == printers[1].pages and printers[0].pages[0].size == (160, 16)

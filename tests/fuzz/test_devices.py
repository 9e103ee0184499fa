"""Nothing that a program sends or a file holds can crash or hang a link, the printer, an SGB or a rare cartridge."""

import contextlib
import io
import zlib

import pytest
from PIL import Image

from gbcore import Error, GameBoy, Link, Printer
from gbcore.errors import StateError
from gbcore.files.battery import apply_battery, clock_drift, encode_battery
from gbcore.files.states.container import state_size
from gbcore.hardware import Register
from tests.core.test_sgb import machine, send
from tests.fuzz.inputs import exercise, random_rom
from tests.fuzz.seeds import fuzz
from tests.fuzz.test_core import altered_bytes, altered_field, load_or_refuse
from tests.gameboy.test_link import packet

pytestmark = pytest.mark.filterwarnings("ignore::gbcore.LockUpWarning")


def talkative(rng):
    """A random program that keeps touching its ports."""
    rom = bytearray(random_rom(rng, 0x8000))
    for start in range(0x150, 0x1000, rng.choice([7, 30, 200])):
        port = rng.choice([Register.SB, Register.SC, Register.SC, Register.RP]) & 0xFF
        put = [0x3E, rng.choice([0x80, 0x81, 0x83, 0xC1, 0]), 0xE0, port]
        rom[start : start + 4] = rng.choice([put, put, [0xF0, port, 0, 0], [0x21, port, 0xFF, 0xBE]])
    rom[0x143], rom[0x147], rom[0x149] = 0x80, rng.choice([0, 0xFE, 0xFF]), 2
    return GameBoy(bytes(rom), rng.choice(["dmg", "cgb"]))


def alter_fields(gb, rng, device):
    fields = gb.get_fields()
    for name in rng.choices([name for name in fields if name.startswith(device) and name != "printer.plugged"], k=6):
        load_or_refuse(gb, gb.set_fields, {name: altered_field(rng, fields[name], gb.dots)})


def test_linked_pairs_and_their_altered_states():
    def case(rng):
        link = Link(talkative(rng), talkative(rng), history=10)
        for _ in range(4):
            frame = link.frame_count
            link.tick(2, rng.random() < 0.5)
            assert link.frame_count == frame + 2
            link.rewind(rng.randrange(3))
            exercise(rng.choice([link.first, link.second]), rng, rng.choice([0, 0, 2]))
            link.load_state(state := link.state_bytes())
            end = state_size(state) - 4
            body = altered_bytes(rng, state[:end], start := state.index(b"first_plug"), min(end, start + 2000))
            with contextlib.suppress(StateError):
                link.load_state(body + zlib.crc32(body).to_bytes(4, "little") + state[end + 4 :])

    fuzz(case, 15)


def test_any_packets_to_the_printer():
    def case(rng):
        printer = Printer(gb := machine("cgb"))
        gb.set_fields({"cgb_mode": 1})
        for _ in range(8):
            command, size = rng.choice([(1, 0), (2, 4), (2, 9), (4, 0), (4, 0), (4, 150), (rng.randrange(256), 3)])
            data = packet(command, rng.randbytes(size), rng.randrange(2))
            for byte in altered_bytes(rng, data) if rng.random() < 0.1 else data:
                gb.memory[Register.SB], gb.memory[Register.SC] = byte, 0x83
                gb.run_dots(140, False, False)
            if rng.random() < 0.2:
                alter_fields(gb, rng, "printer.")
        assert all(page.width == 160 for page in printer.pages)

    fuzz(case, 10)


def test_any_commands_to_a_super_game_boy():
    def case(rng):
        gb = machine()
        gb.memory[0x8000:0xA000], gb.memory[Register.BGP] = rng.randbytes(0x2000), 0xE4
        for _ in range(8):
            data = [rng.choice([byte, byte & 31]) for byte in rng.randbytes(rng.choice([15, 15, 31, 111]))]
            send(gb, rng.choice([rng.randrange(8), rng.randrange(32), 0x14]), *data)
            gb.tick(rng.randrange(3))
        alter_fields(gb, rng, "sgb.")
        gb.save_state(stream := io.BytesIO(), bess=True)
        state = bytes(8) + stream.getvalue()[8:]
        load_or_refuse(gb, gb.load_state, altered_bytes(rng, state, len(state) - 80))
        exercise(gb, rng, 4)
        assert gb.screen.bordered.size in ((160, 144), (256, 224))

    fuzz(case, 8)


def test_rare_cartridges_under_any_writes_and_saves():
    def case(rng):
        for kind, device in (0x0D, "mmm01."), (0x22, "mbc7."), (0xFC, "camera."), (0xFE, "huc3."), (0xFF, "cartridge."):
            gb = GameBoy(b"\x18\xfe" * 0xA3 + bytes([0, kind, 0, rng.randrange(6)]) + bytes(6))
            for _ in range(300):
                address = rng.choice([0, 0x4000, 0xA000, 0xA080, 0xA080, rng.randrange(0xC000)])
                gb.memory[address] = rng.choice([0x0A, 0x0B, 0x0D, 0x10, 0x40, 0x80, 0xC0, 0xC2, rng.randrange(256)])
                gb.memory[0xA000 + rng.randrange(0x100)]
                if rng.random() < 0.01:
                    alter_fields(gb, rng, device)
            before = encode_battery(gb, cartridge := gb.rom.cartridge)
            apply_battery(gb, cartridge, rng.randbytes(rng.choice([0, 256]) + rng.choice([17, 48, 136])), 2e9)
            assert not cartridge.clock or clock_drift(before, encode_battery(gb, cartridge)) >= 0
            gb.save_state(stream := io.BytesIO(), bess=True)
            state = bytes(8) + stream.getvalue()[8:]
            load_or_refuse(gb, gb.load_state, altered_bytes(rng, state, len(state) - 60))
            exercise(gb, rng, 2)

    fuzz(case, 4)


def test_altered_pictures_for_the_camera(tmp_path):
    gb, path = GameBoy(b"\x18\xfe" * 0xA3 + bytes([0, 0xFC, 0, 4]) + bytes(6)), tmp_path / "picture"

    def case(rng):
        Image.frombytes("RGB", (9, 7), rng.randbytes(189)).save(path, rng.choice(["PNG", "JPEG", "GIF", "BMP"]))
        path.write_bytes(altered_bytes(rng, path.read_bytes()))
        before = gb.dump()
        try:
            gb.show_camera(path)
        except Error:
            assert gb.dump() == before

    fuzz(case, 30)

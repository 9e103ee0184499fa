"""The link, the printer and the Super Game Boy, through PyBoy's interface."""

import io
import multiprocessing
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import BrokenBarrierError

import numpy as np
import pytest

from gbcore import PyBoy
from gbcore.pyboy.core.serial import SerialSharedMemoryBuffer
from gbcore.pyboy.utils import PyBoyException
from tests.core.test_sgb import give_border, machine
from tests.rgbds import assemble

# Sends the bytes at $C100, as many as $C001 says, with $C000 as SC, and keeps the answers at $C200.
SENDER = """
Main: ld a, [$C000]
    and a
    jr z, Main
    ld hl, $C100
.byte ld a, [hl]
    ldh [$FF01], a
    ld a, [$C000]
    ldh [$FF02], a
.wait ldh a, [$FF02]
    add a
    jr c, .wait
    ldh a, [$FF01]
    inc h
    ld [hl+], a
    dec h
    ld a, [$C001]
    cp l
    jr nz, .byte
.end jr .end
"""


def sending(rom, control, data, **options):
    pyboy = PyBoy(rom, window="null", **options)
    pyboy.tick(66 + (control & 1))
    pyboy.memory[0xC100 : 0xC100 + len(data)] = data
    pyboy.memory[0xC000:0xC002] = [control, len(data)]
    return pyboy


def test_two_emulators_swap_bytes_and_either_runs_on_alone(tmp_path):
    rom, cable = assemble(SENDER, tmp_path), SerialSharedMemoryBuffer()

    def run(control, data, frames):
        with sending(rom, control, data, serial_shared_memory=cable) as pyboy:
            pyboy.tick(frames)
            assert pyboy.frame_count == pyboy.gameboy.frame_count and 800 <= len(pyboy.sound.ndarray) <= 806
            return bytes(pyboy.memory[0xC200:0xC228]), pyboy._serial()

    with ThreadPoolExecutor(2) as pool:
        host, guest = pool.map(run, (0x81, 0x80), (b"ping" * 10, b"PONG" * 10), (5, 20))
    assert (host, guest) == ((b"PONG" * 10, "ping" * 10), (b"ping" * 10, "")) and not cable.connected


def run_until_killed(rom, cable, ticks):
    pyboy = PyBoy(rom, window="null", serial_shared_memory=cable)
    pyboy.tick(70)
    while ticks:
        pyboy.tick()
    time.sleep(60)


@pytest.mark.skipif(sys.platform == "darwin", reason="The other process is not watched there.")
@pytest.mark.timeout(30)
@pytest.mark.parametrize("ticks", [True, False], ids=["killed while it waits", "killed while it is waited for"])
def test_a_side_runs_on_alone_once_the_others_process_has_died(tmp_path, capsys, ticks):
    rom, cable = assemble(SENDER, tmp_path), SerialSharedMemoryBuffer()
    other = multiprocessing.Process(target=run_until_killed, args=(rom, cable, ticks), daemon=True)
    other.start()
    pyboy = PyBoy(rom, window="null", serial_shared_memory=cable)
    pyboy.tick(70)
    time.sleep(0.3)
    assert cable.connected
    other.kill()  # and not joined, so its number stays in use
    pyboy.memory[0xC000:0xC002] = [0x81, 1]
    pyboy.tick(5)
    assert (pyboy.frame_count, pyboy.memory[0xC200], cable.connected) == (75, 0xFF, False)
    assert "ended without calling stop()" in capsys.readouterr().out
    other.join()


def test_a_slow_side_is_waited_for_until_the_cable_is_closed():
    cable = SerialSharedMemoryBuffer()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(cable.synchronize)
        time.sleep(0.3)
        assert not waiting.done()
        cable.synchronize()
        waiting.result()
        waiting = pool.submit(cable.synchronize)
        time.sleep(0.05)
        cable.close()
        assert isinstance(waiting.exception(), BrokenBarrierError)


def test_the_printer_stays_plugged_in_after_a_state(tmp_path):
    def packet(command, data=b""):
        body = bytes([command, 0]) + len(data).to_bytes(2, "little") + data
        return b"\x88\x33" + body + (sum(body) & 0xFFFF).to_bytes(2, "little") + bytes(2)

    rom, state = assemble("Main: jr Main", tmp_path), io.BytesIO()
    with PyBoy(rom, window="null") as without:
        without.tick(70)
        without.save_state(state)
    pyboy = PyBoy(rom, window="null", printer=True, printer_output=str(tmp_path / "out"))
    pyboy.load_state(io.BytesIO(state.getvalue()))
    assert pyboy.printer_image() is None
    for byte in packet(1) + packet(4, b"\xff\x00" * 320) + packet(4) + packet(2, b"\x01\x13\xe4\x40"):
        pyboy.memory[0xFF01:0xFF03] = [byte, 0x81]
        pyboy.tick(1, False, False)
    assert np.array_equal(pyboy.printer_image(), np.full((16, 160), 170))
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["print-1.png"]


def test_the_border():
    rom = machine().rom.cartridge.data
    assert PyBoy(io.BytesIO(rom), window="null").sgb.border_data == (None, None, None)
    pyboy = PyBoy(io.BytesIO(rom), window="null", sgb_border=True)
    pyboy.tick(70)
    assert pyboy.sgb.enabled and pyboy.sgb_border and len(pyboy.sgb.get_composited_frame()) == 4 * 256 * 224
    give_border(bordered := machine())
    pyboy.gameboy.restore(bordered.dump())
    pyboy.tick(2)
    assert [len(part) for part in pyboy.sgb.border_data] == [8192, 2048, 128]
    frame = np.reshape(pyboy.sgb.get_composited_frame(), (224, 256, 4))
    assert list(frame[0, 0]) == list(pyboy.sgb.get_border_buffer()[:4]) == [255, 0, 0, 255]
    assert np.array_equal(frame[40:184, 48:208], pyboy.screen.ndarray)


def test_a_state_of_another_model_names_pyboys_argument(ours):
    state = io.BytesIO()
    ours.start(cgb=True).save_state(state)
    with pytest.raises(PyBoyException, match="on a CGB; make the PyBoy with cgb=True"):
        ours.start().load_state(io.BytesIO(state.getvalue()))

"""A server's thread reads and presses buttons while another ticks."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gbcore import PyBoy
from tests.rgbds import assemble

COUNTS_PRESSES = """
Main:
    xor a
    ld [wPresses], a
    ld a, $10
    ldh [$FF00], a
.released
    ldh a, [$FF00]
    rra
    jr c, .released
    ld hl, wPresses
    inc [hl]
.held
    ldh a, [$FF00]
    rra
    jr nc, .held
    jr .released
SECTION "Variables", WRAM0[$C000]
wPresses: db
"""


@pytest.mark.parametrize("count", [1, 5000])
def test_nothing_raises_and_no_press_is_lost(tmp_path, count):
    pyboy = PyBoy(assemble(COUNTS_PRESSES, tmp_path), window="null")
    pyboy.tick(100)

    def play():
        while pyboy.tick(count):
            pass

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(play)
        try:
            for _ in range(20):
                pyboy.button("a")
                frame = pyboy.gameboy.frame_count
                while pyboy.gameboy.frame_count < frame + 4:
                    assert pyboy.screen.image.size == (160, 144) and pyboy.game_area().shape == (32, 32)
                    assert len(pyboy.memory[0xC000:0xC100]) == 256 and pyboy.register_file.PC
                    time.sleep(0.0005)
        finally:
            pyboy.send_input(0)  # quit
    running.result()
    assert pyboy.memory[0xC000] == 20 and pyboy.frame_count % count == 100 % count

import random

import numpy as np
import pytest

from gbcore import GameBoy
from tests.rgbds import assemble


@pytest.fixture(params=[("dmg", False), ("cgb", False), ("cgb", True)])
def noisy(tmp_path, request):
    """A machine whose tiles, maps and palettes are random."""
    model, color = request.param
    gb, chance = GameBoy(assemble("Main: jr @", tmp_path, cgb=color), model=model), random.Random(1)
    for bank in range(1 + color):
        gb.memory[bank, 0x8000:0xA000] = chance.randbytes(0x2000)
    gb.memory[0xFE00:0xFEA0] = 0
    gb.memory[0xFF47:0xFF4A] = [0x1B, 0x6C, 0xC6]
    for index in (0xFF68, 0xFF6A) if color else ():
        gb.memory[index] = 0x80
        for byte in chance.randbytes(64):
            gb.memory[index + 1] = byte
    return gb


@pytest.mark.parametrize("lcdc", [0x91, 0x89])
def test_a_map_is_what_the_ppu_draws(noisy, lcdc):
    noisy.memory[0xFF40] = lcdc
    noisy.tick(3)
    video = noisy.debug.video()
    assert np.array_equal(video.map_picture(video.map_address())[:144, :160], noisy.screen.ndarray[..., :3])
    assert video.tile_sheet().shape == (192, 128, 3)


@pytest.mark.parametrize(("lcdc", "attributes"), [(0x82, 0x3D), (0x86, 0x42)])
def test_a_sprite_is_what_the_ppu_draws(noisy, lcdc, attributes):
    noisy.memory[0xFF40] = lcdc
    noisy.memory[0xFE04:0xFE08] = [16, 8, 7, attributes]
    noisy.tick(3)
    video = noisy.debug.video()
    assert [sprite.index for sprite in video.sprites if sprite.on_screen] == [1]
    picture = video.sprite_picture(video.sprites[1])
    shown = picture[..., 3] > 0
    assert shown.any() and np.array_equal(picture[shown], noisy.screen.ndarray[: len(picture), :8][shown])

"""Seeded buttons."""

import random

from gbcore.files.replay import BUTTON_BITS


def random_buttons(seed: int, frames: int, allowed: int = 0xFF) -> bytes:
    """Buttons as a restless player would press them: a byte a frame, and never two opposite directions."""
    chance = random.Random(seed).random  # the one method whose numbers Python keeps from release to release
    buttons = bytearray()
    while len(buttons) < frames:
        held = (0, BUTTON_BITS["left"], BUTTON_BITS["right"])[int(chance() * 3)]
        held |= (0, BUTTON_BITS["up"], BUTTON_BITS["down"])[int(chance() * 3)]
        held |= BUTTON_BITS["a"] * (chance() < 0.4) | BUTTON_BITS["b"] * (chance() < 0.2)
        buttons += bytes([held & allowed]) * (1 + int(chance() ** 3 * 90))
        if chance() < 0.15:  # mostly two taps, so that a pause or a menu is left again
            tap = BUTTON_BITS["start" if chance() < 0.7 else "select"] & allowed
            buttons += (bytes([tap]) * 2 + bytes(2 + int(chance() * 14))) * (1 if chance() < 0.25 else 2)
    return bytes(buttons[:frames])

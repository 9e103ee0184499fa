"""Whatever is pressed, clicked and typed, the window refuses or obeys, and never fails."""

import random

import pygame
import pytest

from gbcore import GameBoy
from gbcore.ui.actions import ACTIONS, is_pad
from gbcore.ui.screens.picker import RomPicker

KEYS = [name for binding in ACTIONS.values() for name in binding.inputs if not is_pad(name) and name != "f11"]
KEYS += ["f6", "f7", "f8", "f9", "page down", "2"]
ANSWERS = ["", "0", "-1", "3", "$FFFF", "1e999", "< 3", "Spikes", "hero.hp", "ü 日本", "(", "9" * 50]
SIZES = [(800, 440), (1240, 680), (1001, 777)]


def use_at_random(user, seed, steps):
    choice, app = random.Random(seed).choice, user.app
    app.quit = lambda: None
    for _ in range(steps):
        places = [region.rect.center for region in app.canvas.regions if region.rect] or [(0, 0)]
        if isinstance(app.stack.top, RomPicker):  # it would wander out of the test's folder
            user.press("escape")
        match choice(["key"] * 5 + ["click"] * 12 + ["hold", "wheel", "answer", "answer", "resize"]):
            case "key":
                user.press(choice(KEYS))
            case "hold":
                user.hold(choice(KEYS), 4)
            case "click":
                user.click(choice(places))
            case "wheel":
                user.move(choice(places))
                user.send(pygame.MOUSEWHEEL, y=choice([-50, -1, 1, 50]))
            case "answer" if app.stack.top.typing:
                user.answer(choice(ANSWERS))
            case "resize":
                app.display.sdl.size = choice(SIZES)
                app.game.panel.shown = True
        user.wait()


@pytest.mark.filterwarnings("ignore::gbcore.LockUpWarning")
@pytest.mark.parametrize("known", ["layout", "symbols", "nothing"])
def test_random_use(open_window, rom, known):
    if known == "symbols":
        rom.with_suffix(".layout.toml").unlink()
    user = open_window(GameBoy(rom.read_bytes() if known == "nothing" else rom))
    use_at_random(user, known, 120)
    assert user.app.stack.screens[0] is user.app.game

"""What the debugger costs while it records, and how soon it answers."""

import copy
import random
import tempfile
from functools import partial

import isaac
from gbcore import GameBoy
from gbcore.core import BUTTONS
from tests.benchmarks.harness import Row, race
from tests.rgbds import assemble

FRAMES = 1800
FIVE_MINUTES = 5 * 60 * 60
SCREEN_FRAME = 1 / 59.73
STUDIES = {
    "the check for unwritten RAM": (lambda debug: debug.enable_checks("unwritten"), 1 / 1.5),
    "all checks": (lambda debug: debug.enable_checks(), 1 / 2.5),
    "the profiler": (lambda debug: debug.start_profile(), 1 / 2.5),
}
TIGHT_LOOP = "Main: ld hl, .loop\n.loop: nop\n jp hl"


def fight(model):
    """The game in a room with enemies, where Isaac cannot die."""
    gb = isaac.new_game(seed=7, model=model)
    gb.button("right", 110)
    gb.tick(150)
    gb.structs.global_.isaac.dmg = 0
    return gb


def play(gb, frames):
    """Headless play, one `tick` a frame, shooting and turning."""
    chance, hero = random.Random(1), gb.structs.global_.isaac
    for _ in range(frames // 30):
        gb.buttons = 1 << BUTTONS.index("a") | 1 << chance.randrange(4)
        hero.hp = 6
        for _ in range(30):
            gb.tick(1, False, False)


def rows():
    for model in ("dmg", "cgb"):
        start = fight(model)
        plain, recorded = copy.deepcopy(start), copy.deepcopy(start)
        debug = recorded.debug
        off, on = race(partial(play, plain, FRAMES), partial(play, recorded, FRAMES))
        yield Row(
            f"A headless frame, recording writers and timeline, {model.upper()}",
            on / FRAMES,
            "not recording",
            off / FRAMES,
            0.5,
        )

    play(recorded, FIVE_MINUTES)
    line = debug.timeline
    size = line.size * FIVE_MINUTES / (line.last_frame - line.first_frame) / (1 << 20)
    yield Row("Five minutes of timeline, CGB", size, "the limit", 100, 1, "MiB")

    chance = random.Random(2)
    questions = {
        "Seek to any frame": lambda: debug.seek(chance.randint(line.first_frame + 1, line.last_frame)),
        "last_write of a bit-field": partial(debug.last_write, "global_.isaac.speed.x"),
        "Step back": debug.step_back,
        "Step over a line, and back": lambda: (debug.step_line(), debug.step_line(back=True)),
        "Call stack": debug.call_stack,
    }
    for work, ask in questions.items():
        yield Row(work, race(ask, calls=20)[0], "a screen's frame", SCREEN_FRAME, 1)

    for work, (switch_on, target) in STUDIES.items():
        plain, studied = copy.deepcopy(start), copy.deepcopy(start)
        switch_on(studied.debug)
        off, on = race(partial(play, plain, 300), partial(play, studied, 300))
        yield Row(f"A headless frame with {work}", on / 300, "not recording", off / 300, target)

    with tempfile.TemporaryDirectory() as folder:
        gb = GameBoy(assemble(TIGHT_LOOP, folder))
    gb.debug.break_at("Main.loop", "a == 3 && [hl] > 2 || rSCX")
    gb.debug.break_at("Main.loop+1", "hits < 0")
    yield Row("A frame with 17,556 false hits", race(gb.tick, calls=20)[0], "a screen's frame", SCREEN_FRAME, 1)

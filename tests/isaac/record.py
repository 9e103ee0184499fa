"""Records a run that the bot wins, from power-on. Run as `python -m tests.isaac.record` after changing the rules."""

import itertools
from pathlib import Path

import isaac
from gbcore import GameBoy, Replay
from gbcore.core import BUTTONS
from isaac.bot import Run

REPLAYS = Path(__file__).with_name("replays")
WINNING_RUN = REPLAYS / "winning_run.replay"
FIRST_FIGHT = REPLAYS / "first_fight.replay"


def attempt(start):
    """The bot's buttons by `game.frame`, or None if it loses. The seed follows from when Start is pressed."""
    gb, buttons = GameBoy(isaac.ROM, model="dmg"), {}
    game, run = gb.structs.game, None
    while True:
        if run is None and game.scene.name == "play":
            run = Run(gb)
        if run is None:
            gb.buttons = (game.frame == start) << BUTTONS.index("start")
        elif not run.drive():
            return bytes(buttons.get(frame, 0) for frame in range(game.frame)) if run.result.outcome == "won" else None
        buttons[game.frame] = gb.buttons
        gb.tick(1, False, False)


if __name__ == "__main__":
    won = next(filter(None, map(attempt, itertools.count(20))))
    Replay(won, counter="game.frame").save(WINNING_RUN)
    print(f"Recorded {len(won):,} frames. Now run: pytest tests/isaac --snapshot-update")

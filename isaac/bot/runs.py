"""Whole runs played by the bot, and how each ended."""

from dataclasses import dataclass, field
from typing import Literal

import isaac
from gbcore import GameBoy
from isaac.bot.player import Bot

Outcome = Literal["won", "died", "stuck"]

STUCK_FRAMES = 3 * 60 * 60
"""A run is stuck once it has gone this long without clearing a room or reaching a new floor."""

_OUTCOMES: dict[str, Outcome] = {"victory": "won", "death": "died"}


@dataclass
class Fight:
    """A fight with a boss."""

    name: str
    frames: int
    """From the end of its entrance to the last blow, its or Isaac's."""


@dataclass(frozen=True)
class Result:
    """How a run ended."""

    seed: int
    outcome: Outcome
    floor: int
    frames: int
    rooms: list[str] = field(default_factory=list)
    """The names of the designs of the fights that it entered, in order."""
    bosses: list[Fight] = field(default_factory=list)


class Run:
    """The bot at the controls of a machine that has just begun a run."""

    def __init__(self, gb: GameBoy) -> None:
        self.result: Result | None = None
        self._gb, self._bot = gb, Bot(gb.structs)
        self._game, self._run = gb.structs.game, gb.structs.run
        self._start = self._progressed = gb.frame_count
        self._progress = (0, 0)
        self._room, self._duel = gb.structs.room, gb.structs.duel
        self._fought: tuple[int, int] | None = None
        self._rooms: list[str] = []
        self._bosses: list[Fight] = []

    def drive(self) -> bool:
        """Set the buttons for the next frame; or set `result` and return False, if the run is over."""
        game, frame = self._game, self._gb.frame_count
        if (progress := (game.floor, self._run.rooms)) != self._progress:
            self._progress, self._progressed = progress, frame
        outcome = "stuck" if frame - self._progressed > STUCK_FRAMES else _OUTCOMES.get(game.scene.name)
        if self._room.enemies and game.scene.name == "play":
            self._note_fight()
        if outcome:
            self.result = Result(game.seed, outcome, game.floor, frame - self._start, self._rooms, self._bosses)
        self._gb.buttons = 0 if outcome else self._bot.buttons()
        return not outcome

    def _note_fight(self) -> None:
        if (place := (self._game.floor, self._run.room)) != self._fought:
            self._fought = place
            if self._duel.lives:
                self._bosses.append(Fight(self._gb.structs.dungeon.boss.name, 0))
            else:
                self._rooms.append(bytes(self._gb.structs.room_name).decode().strip())
        if self._duel.act.name not in ("entrance", "death"):
            self._bosses[-1].frames += 1


def play(seed: int) -> Result:
    """Let the bot play the run with this seed to its end."""
    gb = isaac.new_game(seed)
    run = Run(gb)
    while run.drive():
        gb.tick(1, False, False)
    assert run.result
    return run.result

"""The bot's buttons, frame by frame."""

from typing import Any

from gbcore.files.replay import BUTTON_BITS
from isaac.bot import combat, errands
from isaac.bot.senses import Senses
from isaac.bot.terrain import CELL, CENTRE, COLUMNS, ROWS, SIDES, Point, Terrain

_ACROSS = (0, BUTTON_BITS["right"], BUTTON_BITS["left"])  # by -1, 0 or 1
_DOWN = (0, BUTTON_BITS["down"], BUTTON_BITS["up"])
_FIRE = BUTTON_BITS["a"]

_FRAMES_PER_DECISION = 4
_WALKING, _OTTO_WALKING, _SKATES = 1.25, 1.0, 0.5  # pixels a frame
_FULL_CHARGE = 96
_STALEMATE = 75  # decisions in which no enemy is hurt, after which it closes in now and then
_LOOT_PATIENCE = 250  # decisions spent on a room's loot before it is left


def _pad(move: combat.Move) -> int:
    return _ACROSS[move[0]] | _DOWN[move[1]]


class Bot:
    """Chooses buttons from a machine's `structs`, which it never writes."""

    def __init__(self, structs: Any) -> None:
        self._senses = Senses(structs)
        self._plan: list[int] = []
        self._situation = (0, 0, 0, 0)
        self._decisions = 0  # since the situation changed

    def buttons(self) -> int:
        """The buttons to hold in the next frame, as the bits of `gb.buttons`."""
        if self._senses.game.scene.name != "play":
            self._plan = []
            return 0
        if not self._plan:
            self._plan = self._decide()
        return self._plan.pop(0)

    def _decide(self) -> list[int]:
        senses = self._senses
        situation = (senses.game.floor, senses.run.room, senses.total_hp(), senses.run.rooms)
        self._decisions = self._decisions + 1 if situation == self._situation else 0
        self._situation = situation

        terrain, (x, y), threats = senses.terrain(), senses.feet(), senses.threats()
        pace = _OTTO_WALKING if senses.run.character.name == "otto" else _WALKING
        pace += _SKATES * senses.isaac.upgrades.skates
        enemies = [threat for threat in threats if threat.target]
        if not enemies:
            goal, way_out = self._errand(terrain, x, y)
            move = way_out or combat.choose_move(terrain, x, y, pace, goal, threats, 1)
            return [_pad(move)] * _FRAMES_PER_DECISION

        bold = not senses.duel.lives and self._decisions > _STALEMATE and self._decisions % 60 < 20
        care = 0.05 if senses.isaac.recover > 30 else 0.2 if bold else 1
        goal = combat.choose_goal(terrain, x, y, enemies, charge=bold)
        pad = _pad(combat.choose_move(terrain, x, y, pace, goal, threats, care))
        plan = [pad | _FIRE] * _FRAMES_PER_DECISION
        side = combat.choose_side(x, y, senses.hero.facing, enemies)
        if side != senses.hero.facing or not senses.isaac.tears.a_pressed or senses.knack.charge >= _FULL_CHARGE:
            turn = _pad(SIDES[side])
            plan[:2] = pad & ~turn, turn | _FIRE  # he faces the way pressed as A goes down
        return plan

    def _errand(self, terrain: Terrain, x: int, y: int) -> tuple[Point, combat.Move | None]:
        """The point to head for in a quiet room and, once he is at the right door, the move through it."""
        senses = self._senses
        if self._decisions < _LOOT_PATIENCE:
            points = [point for kind, point in senses.loot() if errands.wants(senses, kind)]
            for point in sorted(points, key=lambda each: abs(each[0] - x) + abs(each[1] - y)):
                if terrain.reaches(point, x, y):
                    return terrain.towards(point, x, y), None
        side = errands.choose_door(senses)
        if side is None:
            # A trapdoor that opened under him waits until he has stepped off it.
            return terrain.towards(CENTRE if senses.room.trapdoor_armed else (CENTRE[0], 2 * CELL), x, y), None
        dx, dy = SIDES[side]
        door = (CENTRE[0] + dx * (COLUMNS // 2) * CELL, CENTRE[1] + dy * (ROWS // 2) * CELL)
        across, beyond = (door[0] - x) * abs(dy) + (door[1] - y) * abs(dx), (x - door[0]) * dx + (y - door[1]) * dy
        if abs(across) > 4 or beyond < -4:
            return terrain.towards(door, x, y), None
        nudge = int(across / 4)  # clear of the posts
        return door, (dx or nudge, dy or nudge)

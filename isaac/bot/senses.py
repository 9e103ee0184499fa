"""What the bot sees, read from `gb.structs` into plain values."""

import math
from typing import Any, NamedTuple

from isaac.bot.terrain import CELL_OF_TILE, COLUMNS, ROWS, Point, Terrain, terrain_of

_SHOT_REACH, _TOUCH_REACH = 5, 5
_BODY_ABOVE_FEET = 2
_CHARGE_PATH = range(20, 140, 20)  # the distances along a charge that is coming at which it keeps clear


class Threat(NamedTuple):
    """Something that hurts. It touches Isaac when his feet are within `reach` of `x`, `y` along both axes."""

    x: float
    y: float
    speed_x: float
    """Pixels a frame."""
    speed_y: float
    reach: float
    target: bool
    """Whether it is an enemy, and not a shot."""
    exposed: bool
    """Whether tears hurt it now."""


class Senses:
    """Live views of one machine's game."""

    def __init__(self, structs: Any) -> None:
        memory = structs.global_
        self.game, self.run, self.hero, self.isaac = structs.game, structs.run, structs.hero, memory.isaac
        self.sites = [site.flags for site in structs.dungeon.map]
        self.room, self.duel, self.knack = structs.room, structs.duel, structs.knack
        self._elements = list(zip(memory.elements, structs.minds, strict=True))
        self._shots = [(tear, tear.direction, structs.origins[index]) for index, tear in enumerate(memory.ennemy_tears)]
        self._rows = [structs.background[1 + 2 * row] for row in range(ROWS)]
        self._sizes: list[tuple[int, int]] = [(box.width, box.height) for box in structs.size_table]
        first, size = len(bytes(memory)), len(bytes(memory.sheets[0]))
        self._sheets: dict[int, Any] = {
            first + index * size: sheet.size for index, sheet in enumerate(structs.extra_sheets)
        }
        self._sheets[0] = memory.sheets[0].size

    def feet(self) -> Point:
        """Where Isaac stands."""
        return self.isaac.x + 8, self.isaac.y + 11

    def terrain(self) -> Terrain:
        """The room's cells as they are now."""
        tiles = b"".join([bytes(row)[1 : 2 * COLUMNS : 2] for row in self._rows])
        return terrain_of(tiles.translate(CELL_OF_TILE), self.isaac.upgrades.propeller)

    def _size(self, element: Any) -> tuple[int, int]:
        return self._sizes[int(self._sheets[element.sheet].index)]

    def threats(self) -> list[Threat]:
        """The enemies and their shots."""
        threats = []
        for element, mind in self._elements:
            if element.hp and mind.traits.enemy:
                (width, height), speed, pose = self._size(element), element.speed, mind.pose
                scale = 0.5 if pose.dashing else 0.25
                x, y = element.x + width / 2, element.y + height / 2 + _BODY_ABOVE_FEET
                reach, exposed = max(width, height) / 2 + _TOUCH_REACH, not (pose.shielded or pose.away)
                threats.append(Threat(x, y, speed.x * scale, speed.y * scale, reach, True, exposed))
                if mind.traits.boss and self.duel.marked and not self.duel.altitude:
                    turn = self.duel.angle * math.tau / 16
                    path = [(x + way * math.cos(turn), y + way * math.sin(turn)) for way in _CHARGE_PATH]
                    threats += [Threat(*point, 0, 0, reach + 2, False, False) for point in path]
        for tear, direction, origin in self._shots:
            if direction.alive:
                scale = 1 if direction.upgraded else 0.5
                dx, dy, fuse = direction.x * scale, direction.y * scale, origin.fuse
                x, y = tear.x + 4 - dx * fuse, tear.y + 4 + _BODY_ABOVE_FEET - dy * fuse
                threats.append(Threat(x, y, dx, dy, _SHOT_REACH + 1, False, False))
        return threats

    def total_hp(self) -> int:
        """The health of all elements together, which changes when one is hurt, taken or added."""
        return sum([element.hp for element, _ in self._elements])

    def loot(self) -> list[tuple[str, Point]]:
        """The kind of each thing that lies in the room, and where to stand to touch it."""
        found = []
        for element, mind in self._elements:
            if element.hp and self._sheets[element.sheet].reacts_to_touch:
                width, height = self._size(element)
                found.append((mind.kind.name, (element.x + width // 2, element.y + height // 2)))
        return found

"""Where Isaac can stand in a room, and the ways across it.

A point is the middle of his feet, in OAM coordinates. Routes run over nodes half a cell apart.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

Point = tuple[int, int]

COLUMNS, ROWS, CELL, STEP = 9, 7, 16, 8
LEFT, TOP = 16, 24
CENTRE = (LEFT + COLUMNS * CELL // 2, TOP + ROWS * CELL // 2)
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))  # in the order of the layout's `side`
FEET = 5  # half the side of the square that tiles stop

FLOOR, SPIKES, TRAPDOOR, PIT, POT, ROCK = range(6)
CELL_OF_TILE = bytes([FLOOR] * 12 + [SPIKES] * 4 + [TRAPDOOR] * 4 + [PIT] * 8 + [POT] * 4 + [ROCK] * 60).ljust(
    256, b"\0"
)

_FIRING_STEPS = (range(4, 9), range(2, 11))  # the distances from which to shoot: the best, then any


def nearest_node(x: int, y: int) -> Point:
    """The node nearest to a point. Isaac can stand on it if he can stand on the point."""
    return x + 4 - (x % CELL == 4) & -STEP, y + 4 - (y % CELL == 12) & -STEP


def _around(node: Point, steps: int) -> list[Point]:
    offsets = range(-steps * STEP, steps * STEP + 1, STEP)
    return [(node[0] + dx, node[1] + dy) for dx in offsets for dy in offsets]


class Terrain:
    """One state of a room's cells. The masks hold a byte for each point, at `y << 8 | x`."""

    def __init__(self, cells: bytes, flying: bool) -> None:
        self._cells = cells
        hazards = {TRAPDOOR} if flying else {TRAPDOOR, SPIKES}
        obstacles = {POT, ROCK} if flying else {PIT, POT, ROCK}
        self.blocked = self._mask(obstacles, FEET)
        self.spiked = self._mask(hazards - {TRAPDOOR}, 2)
        self._opaque = self._mask({ROCK}, 0)
        self._grazing = self._mask({ROCK}, 4)
        avoided = self._mask(obstacles | hazards, FEET)
        self._nodes = {(x, y) for x in range(0, 256, STEP) for y in range(0, 256, STEP) if not avoided[y << 8 | x]}
        self._links = {
            (x, y): [node for dx, dy in SIDES if (node := (x + dx * STEP, y + dy * STEP)) in self._nodes]
            for x, y in self._nodes
        }
        self._routes: dict[tuple[Point, int], dict[Point, int]] = {}

    def _mask(self, kinds: set[int], margin: int) -> bytes:
        """The points within `margin` of the walls or of a cell of those kinds."""
        mask = np.ones((256, 256), np.uint8)
        inset = max(margin - 1, 0)
        mask[TOP + margin : TOP + ROWS * CELL - inset, LEFT + margin : LEFT + COLUMNS * CELL - inset] = 0
        for index, kind in enumerate(self._cells):
            if kind in kinds:
                x, y = LEFT + index % COLUMNS * CELL, TOP + index // COLUMNS * CELL
                mask[y - inset : y + CELL + margin, x - inset : x + CELL + margin] = 1
        return mask.tobytes()

    def _spread(self, goals: Iterable[Point]) -> dict[Point, int]:
        steps = {goal: 0 for goal in goals if goal in self._nodes}
        frontier = list(steps)
        for node in frontier:
            further = steps[node] + 1
            for neighbour in self._links[node]:
                if neighbour not in steps:
                    steps[neighbour] = further
                    frontier.append(neighbour)
        return steps

    def _route_to(self, point: Point) -> dict[Point, int]:
        """The steps from each node to `point`, or to beside it. Nodes with no way there are absent."""
        node = nearest_node(*point)
        if (node, -1) not in self._routes:
            self._routes[node, -1] = self._spread(
                [node] if node in self._nodes else _around(node, 1 + (node == CENTRE))
            )
        return self._routes[node, -1]

    def reaches(self, point: Point, x: int, y: int) -> bool:
        """Whether there is a safe way to `point` from `x`, `y`."""
        return not self._route_to(point).keys().isdisjoint(_around(nearest_node(x, y), 1))

    def towards(self, point: Point, x: int, y: int) -> Point:
        """Where to head from `x`, `y` on the way to `point`."""
        if max(abs(point[0] - x), abs(point[1] - y)) <= CELL and point == CENTRE:
            return point
        return self.next_node(self._route_to(point), x, y) or point

    def route_to_shoot(self, target: Point, start: Point) -> dict[Point, int]:
        """The steps from each node to one with a clear shot at `target`."""
        target = nearest_node(*target)
        for choice, distances in enumerate(_FIRING_STEPS):
            if (target, choice) not in self._routes:
                self._routes[target, choice] = self._spread(self._firing_nodes(target, distances))
            if start in self._routes[target, choice]:
                break
        return self._routes[target, choice]

    def _firing_nodes(self, target: Point, distances: range) -> Iterable[Point]:
        for dx, dy in SIDES:
            for distance in range(1, distances.stop):
                x, y = target[0] + dx * distance * STEP, target[1] + dy * distance * STEP
                if self._opaque[(y - 1 & 255) << 8 | x & 255]:
                    break
                if distance in distances:
                    yield x, y

    def line_up(self, x: int, y: int, target: Point) -> Point:
        """The point level with `x`, `y` that is best in line with `target` and leaves tears room to pass rocks."""
        level = abs(target[0] - x) > abs(target[1] - y)
        for aside in (0, -3, 3, -6, 6):
            to_x, to_y = (x, target[1] + aside) if level else (target[0] + aside, y)
            start, end = sorted((to_y << 8 | to_x, to_y << 8 | target[0] if level else target[1] << 8 | to_x))
            if 1 not in self._grazing[start : end : 1 if level else 256]:
                return to_x, to_y
        return self.towards(target, x, y)

    def next_node(self, route: dict[Point, int], x: int, y: int) -> Point | None:
        """Where to head from a point to follow `route`; None at its end or with no way."""
        node = nearest_node(x, y)
        if node not in route:  # he is beside spikes or the trapdoor
            near = (each for each in _around(node, 2) if each in route)
            return min(near, key=lambda each: abs(each[0] - x) + abs(each[1] - y) + route[each], default=None)
        if not route[node]:
            return None
        return min(self._links[node], key=route.__getitem__)


@lru_cache(maxsize=8)
def terrain_of(cells: bytes, flying: bool) -> Terrain:
    """The terrain of these cells, which keeps the routes found so far."""
    return Terrain(cells, flying)

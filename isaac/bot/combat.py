"""Fighting: where to stand, which way to face, and which step is safest."""

from isaac.bot.senses import Threat
from isaac.bot.terrain import CENTRE, SIDES, Point, Terrain, nearest_node

Move = tuple[int, int]

_MOVES = ((0, 0), *SIDES, (1, 1), (-1, 1), (1, -1), (-1, -1))
_LEGS = ((4, 1.0), (4, 0.8), (4, 0.6), (6, 0.4))  # the frames of each leg looked ahead, and how much it counts
_TEAR_SPEED = 3
_DANGER = 1.2  # the worth of a squared pixel inside a threat's margin, in pixels of progress
_ENEMY_MARGIN, _SHOT_MARGIN = 12, 4
_SPIKES_COST = 150


def choose_goal(terrain: Terrain, x: int, y: int, enemies: list[Threat], charge: bool) -> Point:
    """The point to head for, so as to line up on the nearest enemy or, with `charge`, to close in on it."""
    enemy = min(enemies, key=lambda each: abs(each.x - x) + abs(each.y - y) + 60 * (not each.exposed))
    target_x, target_y = round(enemy.x + 6 * enemy.speed_x), round(enemy.y + 6 * enemy.speed_y)
    if charge:
        return terrain.towards((target_x, target_y), x, y)
    node = nearest_node(x, y)
    route = terrain.route_to_shoot((target_x, target_y), node)
    if route.get(node) == 0:
        return terrain.line_up(x, y, (target_x, target_y))
    return terrain.next_node(route, x, y) or terrain.towards(CENTRE, x, y)


def choose_side(x: int, y: int, facing: int, enemies: list[Threat]) -> int:
    """The side on which a tear is likeliest to hit. Turning costs a frame, so the present one is favoured."""
    best, least = facing, 200.0
    for enemy in enemies:
        flight = max(abs(enemy.x - x), abs(enemy.y - y)) / _TEAR_SPEED / 2
        dx, dy = enemy.x + enemy.speed_x * flight - x, enemy.y + enemy.speed_y * flight - y
        side = (0 if dx > 0 else 2) if abs(dx) > abs(dy) else (1 if dy > 0 else 3)
        across, along = sorted((abs(dx), abs(dy)))
        cost = along + 6 * max(0, across - enemy.reach + 4) + 60 * (not enemy.exposed) - 12 * (side == facing)
        if cost < least:
            best, least = side, cost
    return best


def choose_move(terrain: Terrain, x: int, y: int, pace: float, goal: Point, threats: list[Threat], care: float) -> Move:
    """The step that best trades nearing `goal` against the `threats`, which weigh as much as `care`."""
    ahead = _forecast(x, y, pace, threats, care) if care else []
    blocked, spiked = terrain.blocked, terrain.spiked
    best, least = _MOVES[0], float("inf")
    for move in _MOVES:
        speed = pace * 0.8 if all(move) else pace
        at_x, at_y = _walk(blocked, x, y, move, round(4 * speed))
        cost = ((at_x - goal[0]) ** 2 + (at_y - goal[1]) ** 2) ** 0.5 + _SPIKES_COST * spiked[at_y << 8 | at_x]
        for leg, (frames, near) in enumerate(ahead):
            if cost >= least:
                break
            if leg:
                at_x, at_y = _walk(blocked, at_x, at_y, move, round(frames * speed))
            for threat_x, threat_y, margin, weight in near:
                if (across := margin - abs(threat_x - at_x)) > 0 and (down := margin - abs(threat_y - at_y)) > 0:
                    cost += weight * min(across, down) ** 2
        if cost < least:
            best, least = move, cost
    return best


def _walk(blocked: bytes, x: int, y: int, move: Move, pixels: int) -> Point:
    """Where a move ends; an obstacle stops each axis on its own."""
    dx, dy = move
    to_x, to_y = x + dx * pixels, y + dy * pixels
    while to_x != x and blocked[y << 8 | to_x]:
        to_x -= dx
    while to_y != y and blocked[to_y << 8 | to_x]:
        to_y -= dy
    return to_x, to_y


def _forecast(
    x: int, y: int, pace: float, threats: list[Threat], care: float
) -> list[tuple[int, list[tuple[float, float, float, float]]]]:
    """For each leg, its frames, and the place, margin and weight of each threat that Isaac could meet by its end."""
    legs, time = [], 0
    for frames, weight in _LEGS:
        time += frames
        near = []
        for threat_x, threat_y, speed_x, speed_y, reach, target, _ in threats:
            then_x, then_y = threat_x + speed_x * time, threat_y + speed_y * time
            margin = reach + (_ENEMY_MARGIN if target else _SHOT_MARGIN)
            if max(abs(then_x - x), abs(then_y - y)) < margin + pace * time:
                near.append((then_x, then_y, margin, weight * care * _DANGER * (0.25 if target else 1)))
        legs.append((frames, near))
    while legs and not legs[-1][1]:
        legs.pop()
    return legs

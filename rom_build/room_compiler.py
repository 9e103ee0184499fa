"""Room designs: text that a person edits, checked and compiled to assembly."""

import re
from dataclasses import dataclass
from pathlib import Path

from rom_build.tools import BuildError, source_lines

Cell = tuple[int, int]
"""A column and a row."""

COLUMNS, ROWS = 9, 7
CELLS = [(column, row) for row in range(ROWS) for column in range(COLUMNS)]
CENTRE = (4, 3)
DOORS = {"top": (4, 0), "bottom": (4, 6), "left": (0, 3), "right": (8, 3)}
TERRAIN = ".o_^#u"  # floor, rock, pit, spikes, block, pot: the position is the cell's byte
LOOK_POOLS = ("garden", "works", "forge")
FIGHT_POOLS = (*LOOK_POOLS, "trial")
POOLS = (*LOOK_POOLS, "start", "treasure", "shop", "secret", "boss", "trial")
ROLES = ("walks", "flies", "bait")
MAX_THINGS, MAX_ENEMY_KINDS, MAX_BAIT, MAX_DESIGNS = 7, 4, 2, 127
MAX_NAME = 17

_HEADING = re.compile(r"(hard\s+)?room\b\s*(.*)", re.IGNORECASE)
_NAME = re.compile(rf"[ !#-Za-z]{{1,{MAX_NAME}}}")


@dataclass(frozen=True)
class Thing:
    """What a character of the legend stands for."""

    kind: str
    role: str


@dataclass(frozen=True)
class Room:
    """One design. A thing stands on floor."""

    name: str
    hard: bool
    """Whether it is for the second floor of its look."""
    path: Path
    line: int
    terrain: dict[Cell, str]
    things: dict[Cell, Thing]

    def refusal(self, cause: str, cell: Cell | None = None) -> BuildError:
        place = f"row {cell[1] + 1}, column {cell[0] + 1}: " if cell else ""
        return BuildError(f'{self.path}:{self.line}: room "{self.name}": {place}{cause}')

    def reachable(self) -> set[Cell]:
        """The floor that can be walked to from the top door, with no harm taken and nothing broken."""
        found, frontier = {DOORS["top"]}, [DOORS["top"]]
        for x, y in frontier:
            for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if self.terrain.get(cell) == "." and cell not in found:
                    found.add(cell)
                    frontier.append(cell)
        return found


def read_legend(path: Path) -> dict[str, Thing]:
    """The characters that stand for enemies and bait."""
    legend: dict[str, Thing] = {}
    for number, line in source_lines(path):
        match line.split():
            case [char, kind, role] if len(char) == 1 and kind.isidentifier() and role in ROLES:
                if char in legend or char in TERRAIN:
                    raise BuildError(f"{path}:{number}: {char!r} already has a meaning; choose another character")
                legend[char] = Thing(kind.upper(), role)
            case _:
                raise BuildError(f"{path}:{number}: expected a character, a kind, and one of {', '.join(ROLES)}")
    return legend


def read_pool(path: Path, legend: dict[str, Thing]) -> list[Room]:
    """The designs of one file, each checked."""
    rooms: list[Room] = []
    for number, line in source_lines(path):
        if heading := _HEADING.fullmatch(line):
            rooms.append(Room(heading[2], bool(heading[1]), path, number, {}, {}))
            continue
        if not rooms:
            raise BuildError(f'{path}:{number}: a design starts with a line such as "room Four stones"')
        room, chars = rooms[-1], "".join(line.split())
        if len(chars) != COLUMNS:
            raise BuildError(f"{path}:{number}: this row has {len(chars)} cells, and a room is {COLUMNS} wide")
        row = len(room.terrain) // COLUMNS
        for column, char in enumerate(chars):
            if char in legend:
                room.things[column, row] = legend[char]
            elif char not in TERRAIN:
                raise BuildError(f"{path}:{number}: {char!r} is neither terrain ({TERRAIN}) nor in legend.txt")
            room.terrain[column, row] = char if char in TERRAIN else "."
    if not 1 <= len(rooms) <= MAX_DESIGNS:
        raise BuildError(f"{path}: it has {len(rooms)} designs, and a pool holds 1 to {MAX_DESIGNS}")
    for room in rooms:
        if not _NAME.fullmatch(room.name):
            raise room.refusal(f"the status bar shows its name, so use 1 to {MAX_NAME} English letters and signs")
        _check_paths(room)
        if path.stem in FIGHT_POOLS:
            _check_fight(room)
        else:
            _check_special(room, path.stem)
    return rooms


def _check_paths(room: Room) -> None:
    if len(room.terrain) != len(CELLS):
        raise room.refusal(f"it has {len(room.terrain) // COLUMNS} rows, and a room is {ROWS} high")
    for side, cell in DOORS.items():
        if room.terrain[cell] != "." or cell in room.things:
            raise room.refusal(f"the cell at the {side} door must be bare floor", cell)
    reachable = room.reachable()
    for side, cell in DOORS.items():
        if cell not in reachable:
            raise room.refusal(f"no path of floor joins the top door to the {side} door; open one")


def _check_fight(room: Room) -> None:
    enemies = {cell: thing for cell, thing in room.things.items() if thing.role != "bait"}
    if not enemies:
        raise room.refusal("it has no enemy; add one from legend.txt")
    for what, count, limit in (
        ("enemies and bait", len(room.things), MAX_THINGS),
        ("kinds of enemy", len({thing.kind for thing in enemies.values()}), MAX_ENEMY_KINDS),
        ("pieces of bait", len(room.things) - len(enemies), MAX_BAIT),
    ):
        if count > limit:
            raise room.refusal(f"it has {count} {what}, and the most is {limit}")
    reachable = room.reachable()
    for cell, thing in enemies.items():
        if thing.role == "walks" and cell not in reachable:
            raise room.refusal(f"the {thing.kind} is walled in, so the room could not be cleared", cell)
        for side, door in DOORS.items():
            if max(abs(cell[0] - door[0]), abs(cell[1] - door[1])) < 2:
                raise room.refusal(f"the {thing.kind} is next to the {side} door; keep it two cells away", cell)


def _check_special(room: Room, pool: str) -> None:
    if room.things:
        raise room.refusal(f"the game fills a {pool} room itself; leave only terrain", min(room.things))
    reachable = room.reachable()
    for column, row in CELLS:
        used = abs(row - CENTRE[1]) <= 1 and (pool == "shop" or abs(column - CENTRE[0]) <= 1)
        if used and (column, row) not in reachable:
            raise room.refusal(f"the middle of a {pool} room must be floor that a door leads to", (column, row))


def _assemble(room: Room) -> list[str]:
    prize = min(room.reachable(), key=lambda cell: (abs(cell[0] - CENTRE[0]) + abs(cell[1] - CENTRE[1]), cell))
    return [
        f'\tdb "{room.name:{MAX_NAME}}"',
        "\tdb " + ", ".join(str(TERRAIN.index(room.terrain[cell])) for cell in CELLS),
        f"\tdb {CELLS.index(prize)}, {len(room.things)}",
        *(f"\tdb KIND_{thing.kind}, {CELLS.index(cell)}" for cell, thing in room.things.items()),
    ]


def compile_rooms(folder: Path) -> str:
    """Assembly for the table of pools, each floor's list of fights, and every design in `folder`."""
    legend = read_legend(folder / "legend.txt")
    table, fights, designs = ["RoomPools::"], [], []
    for pool in POOLS:
        rooms, label = read_pool(folder / f"{pool}.txt", legend), f"{pool.title()}Rooms"
        table += [f"\tdb {len(rooms)}, BANK({label})", f"\tdw {label}", f"DEF {pool.upper()}_ROOMS EQU {len(rooms)}"]
        designs += [f'SECTION "{label}", ROMX', f"{label}::", *(f"\tdw .room{index}" for index in range(len(rooms)))]
        for index, room in enumerate(rooms):
            designs += [f".room{index}", *_assemble(room)]
        if pool in LOOK_POOLS:
            fights += [[index for index, room in enumerate(rooms) if room.hard == hard] for hard in (False, True)]
    table += ["FloorFights::", *(f"\tdw .floor{floor}" for floor in range(1, len(fights) + 1))]
    for floor, indices in enumerate(fights, 1):
        table += [f".floor{floor}", f"\tfights {floor}, " + ", ".join(map(str, [len(indices), *indices]))]
    return "\n".join([*table, *designs, ""])

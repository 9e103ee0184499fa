"""A game in play, with the means to set a scene in it through the game's own routines."""

import copy
import functools

import numpy

import isaac

TILES = {"floor": 0, "spikes": 12, "trapdoor": 16, "pit": 20, "pot": 28, "rock": 32, "block": 36}
STAGE = 92
DOOR_TILES = {"wall": 44, "open": 52, "hole": 60, "shut": 68, "locked": 76, "crack": 88, "fallen": 89}
STEPS = {"right": 1, "down": 8, "left": -1, "up": -8}
DOOR_PLACES = {"right": (7, 19), "down": (15, 9), "left": (7, 0), "up": (0, 9)}
ENEMIES = "bee spider drip shambler bat spitter slime beetle hopper clam wisp hive".split()  # noqa: SIM905
BOSSES = {"gloop": 1, "queen_bee": 2, "borer": 3, "weaver": 4, "bellows": 5, "anvil": 5, "furnace": 6}
"""Each with a floor on which it is met."""


@functools.cache
def _first_frame(seed, model):
    return isaac.new_game(seed, model)


def middle(column, row):
    """The middle of a cell, in OAM coordinates."""
    return 24 + 16 * column, 32 + 16 * row


def directions(tears):
    return sorted((tear.direction.x, tear.direction.y) for tear in tears)


class Arena:
    def __init__(self, seed=7, model="dmg", start=None):
        self.gb = gb = copy.deepcopy(start or _first_frame(seed, model))
        self.structs = structs = gb.structs
        self.global_, self.isaac = structs.global_, structs.global_.isaac
        self.game, self.run, self.room, self.hero = structs.game, structs.run, structs.room, structs.hero
        self.dungeon, self.minds = structs.dungeon, structs.minds
        self.kinds, self.items = type(self.minds[0].kind), type(self.room.item)

    def play(self, frames=1, buttons=""):
        for name in buttons.split():
            self.gb.button(name, frames)
        self.gb.tick(frames, sound=False)

    def until(self, done, buttons="", frames=600):
        """Play until `done()`, and return how many frames that took."""
        for count in range(frames):
            if done():
                return count
            self.play(1, buttons)
        assert done(), f"not within {frames} frames"
        return frames

    def record(self, frames, read, buttons=""):
        """`read()` after each frame."""
        return [self.play(1, buttons) or read() for _ in range(frames)]

    @functools.cached_property
    def duel(self):
        return self.structs.duel

    @property
    def scene(self):
        return self.game.scene.name

    @property
    def position(self):
        return self.isaac.x, self.isaac.y

    def stand(self, column, row):
        self.isaac.x, self.isaac.y = (each - 8 for each in middle(column, row))

    def protect(self):
        self.isaac.hp = 200

    def give(self, *items):
        """Set the items' bits, and play the frame that grants them."""
        for item in items:
            setattr(self.isaac.upgrades, item, True)
        self.play()

    def call(self, routine, **registers):
        """Run a routine in no time, so that the next frame still starts with its VBlank."""
        scratch = copy.deepcopy(self.gb)
        result = scratch.call(routine, **registers)
        for start, size in (0xC000, 0x2000), (0xFF80, 0x7F):
            old, new = (numpy.frombuffer(each.memory.read(start, size), "u1") for each in (self.gb, scratch))
            for offset in numpy.flatnonzero(old != new):
                self.gb.memory[start + offset] = int(new[offset])
        return result

    def paint(self, name, column, row):
        x, y = middle(column, row)
        self.call("ChangeCell", b=x, c=y, d=TILES[name])

    def sweep(self):
        """Make the room's every cell floor."""
        for row in range(7):
            for column in range(9):
                if self.cell(column, row) != "floor":
                    self.paint("floor", column, row)
        return self

    def cell(self, column, row):
        tile = self.structs.background[1 + 2 * row][1 + 2 * column]
        return "floor" if tile >= STAGE else _named(TILES, tile)

    def door(self, side):
        row, column = DOOR_PLACES[side]
        return _named(DOOR_TILES, self.structs.background[row][column])

    def spawn(self, kind, column, row):
        """The new element, or None if there was no slot for it."""
        x, y = middle(column, row)
        result = self.call("Spawn", a=self.kinds[kind], b=x, c=y)
        return None if result.carry else self.global_.elements[(result.l - 17) // 7]

    def dummy(self, column, row, hp=100):
        """An enemy that does nothing."""
        element = self.spawn("shambler", column, row)
        self.sheet(element).function = self.gb.symbol_lookup("GrantNothing")[1]
        element.hp = hp
        return element

    def sheet(self, element):
        offset = int(element.sheet)
        return self.structs.extra_sheets[(offset - 159) // 6] if offset else self.global_.sheets[0]

    def mind(self, element):
        return self.minds[int(element.state) - self.gb.symbol_lookup("global_.states")[1]]

    def alive(self, *kinds):
        pairs = zip(self.global_.elements, self.minds, strict=True)
        return [element for element, mind in pairs if element.hp and (not kinds or mind.kind.name in kinds)]

    def empty(self):
        for element in self.global_.elements:
            element.hp = 0

    @property
    def tears(self):
        return [tear for tear in self.global_.isaac_tears if tear.direction.alive]

    @property
    def shots(self):
        return [tear for tear in self.global_.ennemy_tears if tear.direction.alive]

    def next_volley(self, frames=600):
        """The enemy tears that are fired together next."""
        ring = self.global_.ennemy_tears
        for _ in range(frames):
            free = [tear for tear in ring if not tear.direction.alive]
            self.play()
            if fired := [tear for tear in free if tear.direction.alive]:
                return fired
        raise AssertionError(f"nothing was fired within {frames} frames")

    def hit(self, element, dmg=3):
        """Put one of Isaac's tears on an element, and play the frame in which it lands."""
        self.isaac.dmg = dmg
        tear = self.global_.isaac_tears[9]
        tear.x, tear.y = element.x, element.y + 1
        tear.direction.x, tear.direction.y, tear.direction.alive = 3, 0, True
        self.play()

    def sites(self, place):
        return [index for index, site in enumerate(self.dungeon.map) if site.flags.kind.name == place]

    def chamber(self, site):
        return self.dungeon.chambers[self.dungeon.chamber_of[site]]

    def _jump(self, label):
        """Leave the main loop, which is waiting in NextFrame, for another of its scenes."""
        cpu = self.gb.register_file
        cpu.PC, cpu.SP, cpu.halted = self.gb.symbol_lookup(label)[1], cpu.SP + 2, False
        self.game.scene = type(self.game.scene).dissolve
        self.until(lambda: self.scene == "play")

    def warp(self, place):
        """Arrive at the left door of a site, or of the first room of a kind."""
        self.run.room = self.sites(place)[0] if isinstance(place, str) else place
        self.run.entry_x, self.run.entry_y = 16, 72
        self._jump("Arrive")
        return self

    def descend_to(self, floor):
        self.game.floor = floor - 1
        self._jump("Descend")
        return self

    def meet(self, boss, floor=None):
        """Arrive in that boss's room, on its usual floor, and return its element."""
        if (floor := floor or BOSSES[boss]) != self.game.floor:
            self.descend_to(floor)
        self.dungeon.boss = self.kinds[boss]
        self.warp("boss")
        return self.global_.elements[0]

    def skip_to(self, act):
        """Let the boss make its entrance, and beat its phases until that act begins."""
        self.until(lambda: self.duel.act.name != "entrance")
        while self.duel.act.name != act:
            self.gb.memory["hElement"] = 17
            self.call("EndPhase")
        return self

    @property
    def caption(self):
        return "".join(chr(tile - 160) if tile >= 192 else " " for tile in self.gb.memory[0x9C20:0x9C34]).strip()

    def beside(self, place):
        """Arrive in a cleared room next to one of that kind, and return the side that it is on."""
        target = self.sites(place)[0]
        ordinary = self.sites("start") + self.sites("fight")
        side = next(side for side, step in STEPS.items() if target - step in ordinary)
        self.dungeon.map[target - STEPS[side]].flags.cleared = True
        self.chamber(target - STEPS[side]).prize = 255
        self.warp(target - STEPS[side]).empty()
        self.face_door(side)
        return side

    def face_door(self, side):
        self.stand(*{"right": (8, 3), "down": (4, 6), "left": (0, 3), "up": (4, 0)}[side])

    def leave(self, side):
        self.face_door(side)
        self.until(lambda: self.scene == "slide", side, 30)
        self.until(lambda: self.scene == "play")


def _named(first_tiles, tile):
    return max((first, name) for name, first in first_tiles.items() if first <= tile)[1]

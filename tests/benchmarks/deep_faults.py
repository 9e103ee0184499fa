"""Guided against blind `explore`, on faults planted several rooms deep in Isaac. Run by `make deep-faults`.

Each fault is an illegal opcode that runs in one room. Both searches get the same CPU time, in one
process. The rooms are found by letting the bot play, and the fault is patched into the built ROM, so this follows the
game as it changes.
"""

import argparse
import time

import isaac
from gbcore import GameBoy
from gbcore.explore import Explorer
from isaac.bot import Run

BUTTONS = ["left", "right", "up", "down", "a", "b"]
FIELDS = ["game.floor", "run.room", "room.enemies", "global_.elements[0].hp"]
DEPTHS = (3, 4, 6)
VBLANK, JUMP, PUSH_AF, ILLEGAL = 0x40, 0xC3, 0xF5, 0xDD


def rooms_by_depth(seed):
    """For each number of doors and stairs from the start, the first floor and room that the bot found there."""
    gb = isaac.new_game(seed)
    game, run, bot = gb.structs.game, gb.structs.run, Run(gb)
    depths = {(before := (game.floor, run.room)): 0}
    while bot.drive() and max(depths.values()) <= max(DEPTHS):
        gb.tick(1, False, False)
        if game.scene.name == "play" and (now := (game.floor, run.room)) != before:
            depths[now], before = min(depths.get(now, 99), depths[before] + 1), now
    return {depth: place for place, depth in reversed(depths.items())}


def planted(seed, floor, room):
    """A machine in the first room of that seed's run, whose VBlank handler locks up in that room."""
    sound, rom = isaac.new_game(seed), bytearray(isaac.ROM.read_bytes())
    wanted = {sound.fields["game.floor"].address: floor, sound.fields["run.room"].address: room}
    field = sound.fields["game.seed"]  # after a death, another run may begin
    wanted |= {address: sound.memory[address] for address in range(field.address, field.address + field.size)}
    jump = rom.index(JUMP, VBLANK, VBLANK + 8)
    handler = rom[jump + 1 : jump + 3]
    # For each byte: ld a, [address] / cp value / jp nz, handler
    tests = (b"\xfa%b\xfe%c\xc2%b" % (at.to_bytes(2, "little"), value, handler) for at, value in wanted.items())
    code = b"".join(tests) + bytes([ILLEGAL])
    start = 0x4000 - len(code)
    assert rom[VBLANK] == PUSH_AF and set(rom[start:0x4000]) == {0xFF}, "there is no place for the fault"
    rom[start:0x4000], rom[jump + 1 : jump + 3] = code, start.to_bytes(2, "little")
    gb = GameBoy(bytes(rom), "dmg", isaac.ROM.with_suffix(".sym"), isaac.ROM.with_suffix(".layout.toml"))
    isaac.start_run(gb, seed)
    return gb


class Over(Exception):
    """The search has met the fault after that many seconds, or with None has run out of time."""


def seconds_to_find(explorer, limit):
    def watch(results, total, label):
        start = time.process_time()
        for result in results:
            if (spent := time.process_time() - start) > limit or result.breaches:
                raise Over(spent if spent <= limit else None)
            yield result

    try:
        explorer.explore(range(1, 100_000), workers=1, progress=watch)
    except Over as over:
        return over.args[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="of CPU time for each search")
    parser.add_argument("--dungeons", type=int, default=3, help="how many of the game's seeds, from --first")
    parser.add_argument("--first", type=int, default=11)
    options = parser.parse_args()
    ways = {"blind": {"blind": True}, "default": {}, "with fields": {"fields": FIELDS}}
    found, faults = dict.fromkeys(ways, 0), 0
    print(f"{'seed':>4} {'doors':>5} {'floor':>5}", *(f"{way:>20}" for way in ways))
    for seed in range(options.first, options.first + options.dungeons):
        rooms = rooms_by_depth(seed)
        for depth in (depth for depth in DEPTHS if depth in rooms):
            gb, cells, faults = planted(seed, *rooms[depth]), [], faults + 1
            for way, arguments in ways.items():
                seconds = seconds_to_find(Explorer(gb, buttons=BUTTONS, **arguments), options.seconds)
                found[way] += seconds is not None
                cells.append("-" if seconds is None else f"{seconds:.1f} s")
            print(f"{seed:4} {depth:5} {rooms[depth][0]:5}", *(f"{cell:>20}" for cell in cells), flush=True)
    print(f"Of {faults} faults, in {options.seconds:g} s each:", ", ".join(f"{way} {n}" for way, n in found.items()))


if __name__ == "__main__":
    main()

"""Run every ROM of gbdev/database, and list those that stay blank or lock up here but not on gambaterm."""

import multiprocessing
import sys
import warnings
from collections import Counter

from gbcore import Error
from tests.benchmarks.bench_frames import common_script
from tests.benchmarks.players import Gambaterm, Ours
from tests.outside import ROMS

FRAMES = 1200
STRIDE = 5  # frames between looks at the picture


def shows_something(player):
    buttons = common_script()[0]
    seen = False
    for frame in range(0, FRAMES, STRIDE):
        player.run(buttons[frame], STRIDE)
        seen = seen or player.picture().getcolors(1) is None
    return seen


def judge(rom):
    warnings.simplefilter("ignore")
    try:
        ours = Ours(rom)
    except Error as error:
        return "refused", str(error)
    if shows_something(ours) and ours.gb.illegal_opcode is None:
        return "runs", ""
    fault = ours.gb.lock_up or "stays blank"
    try:
        peer = Gambaterm(rom)
    except ValueError:
        return "fails on both", fault
    if not shows_something(peer):
        return "fails on both", fault
    # gambaterm does not say when it has locked up, so its picture is all there is to go by.
    return ("locks up" if ours.gb.lock_up else "blank here only"), fault


def main():
    entries = ROMS / "database" / "entries"
    roms = sorted(path for path in entries.rglob("*") if path.suffix.lower() in (".gb", ".gbc"))
    if not roms:
        sys.exit(f"There are no ROMs in {entries}. `make roms` downloads them.")
    outcomes = Counter()
    with multiprocessing.Pool() as pool:
        for rom, (outcome, detail) in zip(roms, pool.imap(judge, roms, 8), strict=True):
            outcomes[outcome] += 1
            if detail:
                print(f"{outcome}: {rom.relative_to(entries)}: {detail}")
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()), f"of {len(roms)}")


if __name__ == "__main__":
    main()

"""Run the benchmarks, ours and the peers' in turn, and print each ratio."""

import argparse
import importlib
from dataclasses import replace
from pathlib import Path

from tests.benchmarks import earlier

NO_SLOWER = 0.95  # which leaves room for the noise of two runs


def rows(name, options):
    module = importlib.import_module(f"tests.benchmarks.bench_{name}")
    if name == "frames":
        release = earlier.LAST_RELEASE if earlier.find(earlier.LAST_RELEASE) else None
        yield from module.rows(options.against or release, options.quick)
        return
    before = earlier.costs(options.against, name) if options.against else {}
    for row in module.rows():
        yield row
        if row.work in before:
            yield replace(row, peer=options.against, theirs=before[row.work], target=NO_SLOWER)


def main():
    names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument(
        "--against",
        metavar="COMMIT",
        help="compare every row with this commit too; without it, only the frames are compared, with the last release",
    )
    parser.add_argument("--quick", action="store_true", help="time only the frames, and leave the peers out")
    options = parser.parse_args()
    chosen = ["frames"] if options.quick else options.names or names
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    if options.against and not earlier.find(options.against):
        parser.error(f"Git knows no commit {options.against} here")
    missed = []
    for name in chosen:
        print(f"\n{name}", flush=True)
        for row in rows(name, options):
            print(row, flush=True)
            missed += [f"{row.work.strip()} against {row.peer}"] * row.missed
    print(f"\nMissed: {'; '.join(missed) or 'nothing'}")


if __name__ == "__main__":
    main()

"""Run the benchmarks, ours and the peers' in turn, and print each ratio."""

import argparse
import importlib
from pathlib import Path


def main():
    names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(names)}; all by default")
    chosen = parser.parse_args().names or names
    if unknown := set(chosen) - set(names):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    missed = []
    for name in chosen:
        print(f"\n{name}", flush=True)
        for row in importlib.import_module(f"tests.benchmarks.bench_{name}").rows():
            print(row, flush=True)
            missed += [row.work] * row.missed
    print(f"\nMissed: {'; '.join(missed) or 'nothing'}")


if __name__ == "__main__":
    main()

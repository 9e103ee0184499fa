"""Print the score on the shootout by suite. Fails if a case that is not a known failure fails."""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from tests.conformance import shootout
from tests.conformance.known_failures import KNOWN_FAILURES


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.conformance", description=__doc__)
    parser.add_argument("patterns", nargs="*", help="run only the cases whose name holds one of these")
    parser.add_argument("--pictures", type=Path, help="a folder for the last frame of each failure")
    options = parser.parse_args()
    cases = shootout.cases(os.environ.get("GBCORE_ROMS", ""))
    cases = [case for case in cases if any(pattern in case.name for pattern in options.patterns or [""])]
    if not cases:
        sys.exit("No cases: set GBCORE_ROMS as docs/accuracy.md describes.")

    failed = []
    for case in cases:
        passed, picture = case.run()
        if not passed:
            failed.append(case)
            print(f"FAIL {case.name}: {KNOWN_FAILURES.get(case.name, 'not a known failure')}")
            if options.pictures:
                options.pictures.mkdir(parents=True, exist_ok=True)
                picture.save(options.pictures / f"{case.name.replace('/', '_')}.png")
        elif case.name in KNOWN_FAILURES:
            print(f"PASS {case.name}: take it off the known failures")

    failures = Counter(case.suite for case in failed)
    for suite, total in Counter(case.suite for case in cases).items():
        print(f"{suite:24} {total - failures[suite]:3} of {total}")
    print(f"{'total':24} {len(cases) - len(failed):3} of {len(cases)}")
    sys.exit({case.name for case in failed} != {case.name for case in cases} & KNOWN_FAILURES.keys())


main()

"""Run the hardware test suites. A failure that is not listed fails the run, and so does a listed case that passes."""

import argparse
import multiprocessing
import re
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from gbcore import Error
from tests.conformance import known
from tests.conformance.suites import SUITES
from tests.outside import ROMS


def parse(arguments):
    parser = argparse.ArgumentParser(prog="python -m tests.conformance", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", type=re.compile, help="run only the cases whose SUITE/NAME holds one of these regexes")
    add("-j", "--jobs", type=int, help="how many processes to use; by default one for each core")
    add("-v", "--verbose", action="store_true", help="name the known failures too")
    add("--pictures", type=Path, metavar="FOLDER", help="keep the last frame of each failure")
    add("--update", action="store_true", help="take the cases that pass off the known failures")
    add("--accept", metavar="REASON", help="as --update, and list the new failures under this reason")
    add("--if-present", action="store_true", help="succeed if there are no ROMs")
    return parser.parse_args(arguments)


def passes(case, pictures):
    try:
        passed, gb = case.run()
    except Error:  # the cartridge is refused
        return False
    if pictures and not passed:
        pictures.mkdir(parents=True, exist_ok=True)
        gb.screen.save(pictures / (re.sub(r"[/:]", "_", case.name) + ".png"))
    return passed


def review(suite, results, options, lists):
    """Print how the results differ from the known failures, and count the differences that the options leave."""
    reasons = known.read(suite.name, lists)
    revised = dict(reasons)
    surprises = 0
    for name, passed in results.items():
        if passed and name in reasons:
            if options.update or options.accept:
                del revised[name]
            else:
                print(f"NOW PASSES {suite.name}/{name}")
                surprises += 1
        elif not passed and name not in reasons:
            if options.accept:
                revised[name] = options.accept
            else:
                print(f"NEW FAILURE {suite.name}/{name}")
                surprises += 1
        elif not passed and options.verbose:
            print(f"known {suite.name}/{name}: {reasons[name]}")
    if revised != reasons:
        known.write(suite.name, revised, lists)
    return surprises


def row(title, passed, failed, absent=""):
    return f"{title:24}{passed:>8}{failed:>8}{absent:>8}".rstrip()


def main(arguments=None, roms=ROMS, suites=SUITES, lists=known.FOLDER):
    options = parse(arguments)
    table, surprises, total = [row("suite", "passed", "failed", "absent")], 0, 0
    with ExitStack() as stack:
        apply = map if options.jobs == 1 else stack.enter_context(multiprocessing.Pool(options.jobs)).map
        for suite in suites:
            cases = suite.cases(roms)
            absent = suite.size - len(cases)
            if options.patterns:
                cases = [case for case in cases if any(p.search(f"{suite.name}/{case.name}") for p in options.patterns)]
                if not cases:
                    continue
            outcomes = list(apply(partial(passes, pictures=options.pictures), cases))
            results = dict(zip((case.name for case in cases), outcomes, strict=True))
            surprises += review(suite, results, options, lists)
            total += len(cases)
            table.append(row(suite.name, outcomes.count(True), outcomes.count(False), absent))
            parts = Counter((case.part, results[case.name]) for case in cases)
            for part in sorted({case.part for case in cases} - {""}):
                table.append(row(f"  {part}", parts[part, True], parts[part, False]))
    if not total:
        cause = "No case matches" if options.patterns else "Conformance is left out: there are no test ROMs"
        print(f"{cause} in {roms}. `make roms` downloads them.")
        return int(not options.if_present)
    print("\n".join(table))
    if surprises:
        print(f"{surprises} cases differ from the known failures. See --update and --accept.")
    return int(surprises > 0)

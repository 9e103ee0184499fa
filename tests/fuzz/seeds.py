"""Seeds for the core's fuzzers: the same few in CI, and fresh ones for as long as `make fuzz` asks."""

import faulthandler
import itertools
import os
import random
import sys
import time
from pathlib import Path

HANG_SECONDS = 60


def _seeds(count):
    if seed := os.environ.get("GBCORE_FUZZ_SEED"):
        return [int(seed)]
    if seconds := os.environ.get("GBCORE_FUZZ_SECONDS"):
        end = time.monotonic() + float(seconds)
        return itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(random.getrandbits(40)))
    return range(count)


def fuzz(case, count):
    """Call `case(rng)` for each seed. A hang ends the process, as a crash does, so the seed is written down first."""
    log, tried = os.environ.get("GBCORE_FUZZ_LOG"), 0
    for seed in _seeds(count):
        if log:
            Path(log).write_text(str(seed))
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
        try:
            case(random.Random(seed))
        except Exception as error:
            error.add_note(f"Repeat it with GBCORE_FUZZ_SEED={seed}.")
            raise
        finally:
            faulthandler.cancel_dump_traceback_later()
        tried += 1
    print(f" {tried} seeds", end="")

"""What every benchmark shares. A module `bench_NAME.py` here has `rows()`, which yields `Row`s."""

import math
import time
from dataclasses import dataclass

REPEATS = 5


@dataclass(frozen=True)
class Row:
    """One piece of work: our cost and what it is compared with, in seconds unless `unit` says otherwise.

    The ratio is `theirs / ours`, so above 1 we are ahead; it should reach `target`.
    """

    work: str
    ours: float
    peer: str
    theirs: float
    target: float | None = None
    unit: str = "s"

    @property
    def ratio(self):
        return self.theirs / self.ours

    @property
    def missed(self):
        return self.target is not None and self.ratio < self.target

    def __str__(self):
        verdict = "" if self.target is None else f"{'MISSED' if self.missed else 'reaches'} {self.target:.3g}x"
        ours, theirs = self.show(self.ours), self.show(self.theirs)
        return f"{self.work:58} {ours:>10}  {self.peer:18} {theirs:>10} {self.ratio:7.2f}x  {verdict}"

    def show(self, value):
        if self.unit != "s":
            return f"{value:.0f} {self.unit}"
        scale = min(3, max(0, -math.floor(math.log10(value) / 3)))
        return f"{value * 1000**scale:.3g} {('s', 'ms', 'us', 'ns')[scale]}"


def race(*runs, calls=1, repeats=REPEATS):
    """Time each function in turn, several times over, and give the best seconds per call of each.

    Each function is called `calls` times in a row. To time work of under a microsecond, let the function loop itself.
    """
    best = [math.inf] * len(runs)
    for _ in range(repeats):
        for index, run in enumerate(runs):
            start = time.perf_counter()
            for _ in range(calls):
                run()
            best[index] = min(best[index], (time.perf_counter() - start) / calls)
    return best

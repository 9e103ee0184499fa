"""Runs many machines and reads how each stands, into arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gbcore.core import Machine
from gbcore.core._core import Sampler
from gbcore.output import HEIGHT, WIDTH
from gbcore.parallel.threads import thread_pool
from gbcore.structs import FieldTable
from gbcore.structs.views import bit_field

CHANNELS = {"pixels": 3, "grey": 1}
Terms = Sequence[tuple[str, float]]


class Outcome(NamedTuple):
    """How some machines stand, a row for each."""

    observations: NDArray[Any]
    scores: NDArray[np.float64]
    ended: NDArray[np.bool_]


class Observer:
    """The arguments are those of `Sampler`, with paths for fields."""

    def __init__(
        self, table: FieldTable, seen: Sequence[str], scored: Terms, final: Terms, channels: int, shrink: int
    ) -> None:
        terms = ([(bit_field(table[path]), number) for path, number in each] for each in (scored, final))
        self._sampler = Sampler([bit_field(table[path]) for path in seen], next(terms), next(terms), channels, shrink)
        self._arguments = table, seen, scored, final, channels, shrink
        self.shape = (HEIGHT // shrink, WIDTH // shrink, channels) if channels else (len(seen),)
        self._type = np.dtype(np.uint8 if channels else np.float32)

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, self._arguments

    def observe(
        self, machines: Sequence[Machine], frames: Sequence[int], buttons: Sequence[int], render: bool
    ) -> Outcome:
        """Run each machine for its frames, on all cores. With no `buttons` they keep those that they hold."""
        rows, scores, ended = self._sampler.take(machines, thread_pool(), frames, buttons, render)
        observations = np.ndarray((len(machines), *self.shape), self._type, rows)
        return Outcome(observations, np.frombuffer(scores), np.frombuffer(ended, np.bool_))

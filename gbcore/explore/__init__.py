"""Finds bugs by playing seeded buttons, and shrinks each to a short replay."""

from gbcore.explore.buttons import random_buttons
from gbcore.explore.explorer import Explorer
from gbcore.explore.findings import Failure, Findings, Slowest
from gbcore.explore.invariants import Invariant, load_invariants
from gbcore.explore.runs import LOCK_UP

__all__ = ["LOCK_UP", "Explorer", "Failure", "Findings", "Invariant", "Slowest", "load_invariants", "random_buttons"]

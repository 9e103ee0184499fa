"""Finds bugs by playing seeded buttons, and shrinks each to a short replay."""

from gbcore.explore.explorer import LOCK_UP, Explorer, Failure, Invariant, load_invariants, random_buttons

__all__ = ["LOCK_UP", "Explorer", "Failure", "Invariant", "load_invariants", "random_buttons"]

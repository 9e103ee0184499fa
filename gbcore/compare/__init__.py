"""Compares two builds of a game, or two stored snapshots or states."""

from gbcore.compare.builds import Comparison, Parting, compare_builds

__all__ = ["Comparison", "Parting", "compare_builds"]

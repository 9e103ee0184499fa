"""The base of game wrappers."""

from gbcore.pyboy.plugins import base_plugin

__all__ = ["base_plugin"]

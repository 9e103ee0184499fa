"""The one name that scripts import from PyBoy's core."""

from gbcore.pyboy.core import serial

__all__ = ["serial"]

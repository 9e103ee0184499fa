"""PyBoy's interface, over `GameBoy`. The modules have the names of PyBoy's."""

from gbcore.pyboy import api, core, logging, plugins, utils
from gbcore.pyboy.alias import install
from gbcore.pyboy.pyboy import PyBoy, PyBoyMemoryView, PyBoyRegisterFile

__all__ = ["PyBoy", "PyBoyMemoryView", "PyBoyRegisterFile", "api", "core", "install", "logging", "plugins", "utils"]

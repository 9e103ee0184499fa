"""Makes `import pyboy` give this package."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from gbcore.pyboy.utils import PyBoyNotImplementedException


class MissingModuleError(PyBoyNotImplementedException, ModuleNotFoundError):
    """A module of PyBoy's that gbcore lacks."""


class _Alias:
    """Finds `pyboy.x`, and loads it as the very module that `gbcore.pyboy.x` is."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name.partition(".")[0] != "pyboy":
            return None
        if ours := find_spec(f"gbcore.{name}"):
            return ModuleSpec(name, cls, is_package=ours.submodule_search_locations is not None)  # type: ignore[arg-type]
        what = "the wrapper for that game" if ".game_wrapper_" in name else "PyBoy's internals"
        raise MissingModuleError(f"gbcore lacks {name}, for it leaves out {what}.", name=name)

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"gbcore.{module.__name__}")


def install() -> None:
    """From now on, `import pyboy` and its submodules give gbcore's, whether or not PyBoy is installed."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "pyboy"]:
        del sys.modules[name]
    if _Alias not in sys.meta_path:
        sys.meta_path.insert(0, _Alias)

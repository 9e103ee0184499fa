"""The user's checks, which must hold after every frame."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from gbcore.errors import Error, InvalidValueError
from gbcore.files.disk import StrPath
from gbcore.gameboy import GameBoy

Invariant: TypeAlias = Callable[..., object]
"""Called after every frame with the machine and, if it needs two arguments, a dict that lasts for the run."""
Notes: TypeAlias = list[dict[Any, Any] | None]
"""That dict for each invariant, or None for one that takes none."""


class Invariants:
    """An invariant fails by an `assert`, or by returning False."""

    def __init__(self, checks: Iterable[Invariant]) -> None:
        self._checks = list(checks)
        self._with_notes = [_keeps_notes(check) for check in self._checks]
        if self._checks and sys.flags.optimize:
            raise InvalidValueError("Python drops every assert under -O or PYTHONOPTIMIZE; explore without it.")

    def __bool__(self) -> bool:
        return bool(self._checks)

    def new_notes(self) -> Notes:
        return [{} if wanted else None for wanted in self._with_notes]

    def first_broken(self, gb: GameBoy, notes: Notes) -> tuple[str, str] | None:
        """The name of the first that does not hold, and its message."""
        for check, own in zip(self._checks, notes, strict=True):
            try:
                result = check(gb) if own is None else check(gb, own)
                if not (result is None or result):
                    return _name(check), f"it returned {result!r}"
            except AssertionError as error:
                return _name(check), str(error) or f"an assert failed{_place(error)}"
            except (Exception, SystemExit) as error:
                raise _mistake(f"The invariant {_name(check)}", error) from error
        return None


def load_invariants(path: StrPath) -> list[Invariant]:
    """Run a Python file, and give its functions whose names begin with `check_`."""
    Path(path).open("rb").close()  # a missing file is no mistake in its code
    sys.path.append(str(Path(path).resolve().parent))  # as for a script, so that it can import its neighbours
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise _mistake(str(path), error) from error
    checks = [value for name, value in names.items() if name.startswith("check_") and callable(value)]
    if not checks:
        raise Error(f"{path} has no invariant; write one as `def check_health(gb): assert ...`.")
    return checks


def _name(check: Invariant) -> str:
    return getattr(check, "__name__", type(check).__name__)


def _keeps_notes(check: Invariant) -> bool:
    """Whether it needs a second argument. One that has a default keeps it."""
    if inspect.isgeneratorfunction(check) or inspect.iscoroutinefunction(check):
        raise InvalidValueError(f"The invariant {_name(check)} would never run; write it with no yield or async.")
    others = list(inspect.signature(check).parameters.values())[1:]
    return bool(others) and others[0].default is inspect.Parameter.empty and others[0].kind < others[0].VAR_POSITIONAL


def _mistake(subject: str, error: BaseException) -> Error:
    """A refusal for an exception in the user's code."""
    return Error(f"{subject} raised {type(error).__name__}{_place(error)}: {error}")


def _place(error: BaseException) -> str:
    """The line of the user's file. A worker does not know the file's name."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((f" in line {f.lineno}" for f in frames if f.filename != __file__ and "runpy" not in f.filename), "")

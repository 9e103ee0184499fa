"""PyBoy's log: one level for the process, and lines on standard output."""

from functools import partialmethod

_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL", "DISABLE")
DEBUG, INFO, WARNING, ERROR, CRITICAL = range(5)
_level = WARNING


def log_level(level: str) -> None:
    """Print only what is at least as grave as the level of that name."""
    global _level
    if level not in _LEVELS:
        raise ValueError(f"{level!r} is not a log level; use one of {', '.join(_LEVELS)}.")
    _level = _LEVELS.index(level)


def get_log_level() -> int:
    """The level in force."""
    return _level


class Logger:
    """Prints lines under a name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def _log(self, level: int, text: str, *values: object) -> None:
        if level >= _level:
            print(f"{self.name:<30} {_LEVELS[level]:<8} {text % values if values else text}")

    debug = partialmethod(_log, DEBUG)
    info = partialmethod(_log, INFO)
    warning = partialmethod(_log, WARNING)
    error = partialmethod(_log, ERROR)
    critical = partialmethod(_log, CRITICAL)


def get_logger(name: str) -> Logger:
    """A logger that prints under `name`."""
    return Logger(name)

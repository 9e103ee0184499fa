"""The exceptions that gbcore raises when it refuses something."""


class Error(Exception):
    """A refusal: one sentence with the file, the cause and the fix."""


REFUSALS = (Error, OSError)
"""What a command or the window shows as a message, and not as a traceback."""


def explain(error: Exception) -> str:
    """A refusal as one sentence."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


class InvalidValueError(Error, ValueError):
    """An argument or a value that cannot be used."""


class UnknownNameError(Error, KeyError):
    """A symbol or field that does not exist."""

    __str__ = Error.__str__  # KeyError would put the sentence in quotes


class StateError(Error):
    """A saved state that cannot be loaded."""


class TruncatedStateError(StateError):
    """A saved state that ends too soon."""


class LayoutError(Error):
    """A layout file that cannot be used."""


class RomError(Error):
    """A file that is not a ROM that gbcore can run."""


class BatteryError(Error):
    """A battery save that cannot be loaded or kept."""


class ReplayError(Error):
    """A replay that cannot be read or played."""


class LockUpWarning(RuntimeWarning):
    """The program ran an illegal opcode, which stops the CPU for good."""


class SymbolError(Error):
    """A symbol file that cannot be used."""


class SymbolWarning(UserWarning):
    """A line of a symbol file that was left out."""


class SnapshotError(Error):
    """A snapshot file that cannot be used."""


class UnknownFieldError(Error, AttributeError):
    """An attribute that a view of memory does not have."""


class FieldIndexError(Error, IndexError):
    """An index past the end of an array in memory."""


class NotReachedError(Error, TimeoutError):
    """A run that did not come to the place or condition that it was to stop at."""

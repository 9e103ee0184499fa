"""The exceptions that gbcore raises when it refuses something."""


class Error(Exception):
    """A refusal: one sentence with the file, the cause and the fix."""


class InvalidValueError(Error, ValueError):
    """An argument or a value that cannot be used."""


class UnknownNameError(Error, KeyError):
    """A symbol or field that does not exist."""

    __str__ = Error.__str__  # KeyError would put the sentence in quotes


class StateError(Error):
    """A saved state that cannot be loaded."""


class LayoutError(Error):
    """A layout file that cannot be used."""

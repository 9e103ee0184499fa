"""The shared-memory link, which is left out."""

from gbcore.pyboy.utils import left_out


class SerialSharedMemoryBuffer:
    """Can be imported, and raises when it is made."""

    def __init__(self, name: str | None = None) -> None:
        left_out("the shared-memory link")

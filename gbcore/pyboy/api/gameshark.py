"""GameShark codes."""

import re
from collections.abc import Callable

from gbcore.core import Memory
from gbcore.gameboy.cheats import Cheats
from gbcore.pyboy.utils import PyBoyInvalidInputException


class GameShark:
    """Codes of the form `01VVLLHH`, each of which writes VV to $HHLL as every frame starts."""

    def __init__(self, memory: Memory, each_frame: Callable[[Callable[[], object], bool], None]) -> None:
        """`each_frame(action, on)` starts or stops calling `action` before every frame."""
        self._cheats = Cheats(memory, each_frame)

    def add(self, code: str) -> int:
        if not re.fullmatch("01[0-9A-Fa-f]{6}", code):
            raise ValueError(f"{code!r} is not a GameShark code of eight hex digits that starts with 01.")
        if code in self._cheats:
            raise PyBoyInvalidInputException(f"The GameShark code {code} is already in use.")
        self._cheats.add(code)
        return 0

    def remove(self, code: str, restore_value: bool = True) -> int:
        """Stop a code, and put back the byte that was there when it was added."""
        self._cheats.remove(code, restore_value)
        return 0

    def clear_all(self, restore_value: bool = True) -> int:
        for code in reversed(list(self._cheats)):
            self.remove(code, restore_value)
        return 0

    def _apply(self) -> None:
        self._cheats.apply()

"""GameShark codes."""

import re
from collections.abc import Callable

from gbcore.core import Memory
from gbcore.pyboy.utils import PyBoyInvalidInputException


class GameShark:
    """Codes of the form `01VVLLHH`, each of which writes VV to $HHLL as every frame starts."""

    def __init__(self, memory: Memory, each_frame: Callable[[Callable[[], object], bool], None]) -> None:
        """`each_frame(action, on)` starts or stops calling `action` before every frame."""
        self._memory, self._each_frame = memory, each_frame
        self._cheats: dict[str, tuple[int, int, int]] = {}  # address, value, and what was there before

    def add(self, code: str) -> int:
        if not re.fullmatch("01[0-9A-Fa-f]{6}", code):
            raise ValueError(f"{code!r} is not a GameShark code of eight hex digits that starts with 01.")
        if code in self._cheats:
            raise PyBoyInvalidInputException(f"The GameShark code {code} is already in use.")
        _, value, low, high = bytes.fromhex(code)
        if high < 0x80:
            raise ValueError(f"The GameShark code {code} writes to ROM; its address must be $8000 or above.")
        address = high << 8 | low
        self._cheats[code] = address, value, self._memory[address]
        self._each_frame(self._apply, True)
        return 0

    def remove(self, code: str, restore_value: bool = True) -> int:
        """Stop a code, and put back the byte that was there when it was added."""
        if code not in self._cheats:
            raise ValueError(f"The GameShark code {code} is not in use.")
        address, _, original = self._cheats.pop(code)
        if restore_value:
            self._memory[address] = original
        self._each_frame(self._apply, bool(self._cheats))
        return 0

    def clear_all(self, restore_value: bool = True) -> int:
        for code in reversed(list(self._cheats)):
            self.remove(code, restore_value)
        return 0

    def _apply(self) -> None:
        for address, value, _ in self._cheats.values():
            self._memory[address] = value

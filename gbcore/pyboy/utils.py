"""PyBoy's events, exceptions, constants and small helpers."""

from typing import IO, Any, Literal, NoReturn

from gbcore import hardware
from gbcore.core import FRAME_DOTS
from gbcore.errors import Error

STATE_VERSION = 29
"""The newest version of PyBoy's own states that `load_state` opens."""
FRAME_CYCLES = FRAME_DOTS
CLOCK_RATE = hardware.CLOCK_RATE
MAX_CYCLES = 1 << 31
OPCODE_BRK = 0xDB
INTR_VBLANK, INTR_LCDC, INTR_TIMER, INTR_SERIAL, INTR_HIGHTOLOW = (1 << bit for bit in range(5))
cython_compiled = True

ByteOrder = Literal["little", "big"]


class PyBoyException(Error):
    """The base of what this layer raises."""


class PyBoyInternalError(PyBoyException):
    """A fault in the emulator."""


class PyBoyAssertException(PyBoyException):
    """Data that ends too soon."""


class PyBoyOutOfBoundsException(PyBoyException):
    """An address, bank or index past the end."""


class PyBoyNotImplementedException(PyBoyException):
    """A feature that is left out."""


class PyBoyInvalidInputException(PyBoyException):
    """An argument that cannot be used."""


class PyBoyInvalidOperationException(PyBoyException):
    """A call that cannot be made now, or on this model."""


class PyBoyDependencyError(PyBoyException):
    """A package that is not installed."""


class PyBoyFeatureDisabledError(PyBoyException):
    """A feature that the constructor's arguments turned off."""


def left_out(feature: str) -> NoReturn:
    """Refuse a feature of PyBoy's that gbcore lacks."""
    raise PyBoyNotImplementedException(f"gbcore leaves out {feature}; run this script on PyBoy itself.")


class AccessError:
    """Stands in for a value that is not available: it is false, and raises when it is used."""

    _error: type[PyBoyException] = PyBoyException
    _message = "This value is not available."

    def __bool__(self) -> bool:
        return False

    def _refuse(self, *_: object) -> NoReturn:
        raise self._error(self._message)

    __getattr__ = __getitem__ = __setitem__ = __call__ = __len__ = __iter__ = _refuse


class PillowImportError(AccessError):
    """Stands in for an image where Pillow is missing."""

    _error, _message = PyBoyDependencyError, "Images need Pillow; install it."


class SoundEnabledError(AccessError):
    """Stands in for samples where sound is off."""

    _error, _message = PyBoyFeatureDisabledError, "There are no samples with sound_emulated=False; leave that out."


class WindowEvent:
    """An input for `PyBoy.send_input`. The members are plain ints, and an instance equals its int."""

    QUIT = 0
    PRESS_ARROW_UP, PRESS_ARROW_DOWN, PRESS_ARROW_RIGHT, PRESS_ARROW_LEFT = range(1, 5)
    PRESS_BUTTON_A, PRESS_BUTTON_B, PRESS_BUTTON_SELECT, PRESS_BUTTON_START = range(5, 9)
    RELEASE_ARROW_UP, RELEASE_ARROW_DOWN, RELEASE_ARROW_RIGHT, RELEASE_ARROW_LEFT = range(9, 13)
    RELEASE_BUTTON_A, RELEASE_BUTTON_B, RELEASE_BUTTON_SELECT, RELEASE_BUTTON_START = range(13, 17)
    _INTERNAL_TOGGLE_DEBUG, PRESS_SPEED_UP, RELEASE_SPEED_UP, STATE_SAVE, STATE_LOAD = range(17, 22)
    PASS, SCREEN_RECORDING_TOGGLE, PAUSE, UNPAUSE, PAUSE_TOGGLE = range(22, 27)
    PRESS_REWIND_BACK, PRESS_REWIND_FORWARD, RELEASE_REWIND_BACK, RELEASE_REWIND_FORWARD = range(27, 31)
    WINDOW_FOCUS, WINDOW_UNFOCUS, _INTERNAL_RENDERER_FLUSH, _INTERNAL_MOUSE, _INTERNAL_MARK_TILE = range(31, 36)
    SCREENSHOT_RECORD, DEBUG_MEMORY_SCROLL_DOWN, DEBUG_MEMORY_SCROLL_UP, MOD_SHIFT_ON, MOD_SHIFT_OFF = range(36, 41)
    FULL_SCREEN_TOGGLE, CYCLE_PALETTE, SCREEN_RECORDING_TOGGLE_MP4, DEBUG_GAME_AREA_TOGGLE = range(41, 45)

    def __init__(self, event: int) -> None:
        self._event = int(event)

    def __index__(self) -> int:
        return self._event

    __int__ = __index__

    def __eq__(self, other: object) -> bool:
        return self._event == int(other) if isinstance(other, WindowEvent | int) else NotImplemented

    def __hash__(self) -> int:
        return self._event

    def __str__(self) -> str:
        names = (name for name, number in vars(WindowEvent).items() if name.isupper() and number == self._event)
        return next(names, str(self._event))


class WindowEventMouse(WindowEvent):
    """An event with the place of the mouse."""

    def __init__(
        self,
        event: int,
        *,
        window_id: int = -1,
        mouse_x: int = -1,
        mouse_y: int = -1,
        mouse_scroll_x: int = -1,
        mouse_scroll_y: int = -1,
        mouse_button: int = -1,
    ) -> None:
        super().__init__(event)
        self.window_id, self.mouse_button = window_id, mouse_button
        self.mouse_x, self.mouse_y = mouse_x, mouse_y
        self.mouse_scroll_x, self.mouse_scroll_y = mouse_scroll_x, mouse_scroll_y


def dec_to_bcd(value: int, byte_width: int = 1, byteorder: ByteOrder = "little") -> int:
    """The lowest `2 * byte_width` digits of a number, one in each half-byte."""
    return int.from_bytes(int(str(value % 100**byte_width), 16).to_bytes(byte_width, "little"), byteorder)


def bcd_to_dec(value: int, byte_width: int = 1, byteorder: ByteOrder = "little") -> int:
    """The number whose digits are the half-bytes of `value`."""
    pairs = int(value).to_bytes(byte_width, byteorder)
    return int(sum((10 * (pair >> 4) + (pair & 0x0F)) * 100**place for place, pair in enumerate(pairs)))


class IntIOInterface:
    """Little-endian integers, over the single bytes that a subclass reads and writes."""

    def __init__(self, buf: Any = None) -> None:
        pass

    def _abstract(self) -> NoReturn:
        raise PyBoyNotImplementedException(f"{type(self).__name__} does not implement this.")

    def read(self) -> int:
        self._abstract()

    def write(self, byte: int) -> int:
        self._abstract()

    def _read_bytes(self, size: int) -> int:
        return int.from_bytes([self.read() for _ in range(size)], "little")

    def _write_bytes(self, value: int, size: int) -> int:
        for place in range(size):
            self.write(value >> 8 * place & 0xFF)
        return 0

    def read_16bit(self) -> int:
        return self._read_bytes(2)

    def read_32bit(self) -> int:
        return self._read_bytes(4)

    def read_64bit(self) -> int:
        return self._read_bytes(8)

    def write_16bit(self, value: int) -> int:
        return self._write_bytes(value, 2)

    def write_32bit(self, value: int) -> int:
        return self._write_bytes(value, 4)

    def write_64bit(self, value: int) -> int:
        return self._write_bytes(value, 8)


class IntIOWrapper(IntIOInterface):
    """`IntIOInterface` over a binary stream."""

    def __init__(self, buf: IO[bytes]) -> None:
        self.buffer = buf
        self.seek, self.tell, self.flush = buf.seek, buf.tell, buf.flush

    def read(self) -> int:
        if not (data := self.buffer.read(1)):
            raise PyBoyAssertException("The stream has no more data.")
        return data[0]

    def write(self, byte: int) -> int:
        return self.buffer.write(int(byte).to_bytes(1))

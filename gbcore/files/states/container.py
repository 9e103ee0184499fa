"""The state file: a header that names the ROM, the core's bytes, and a checksum."""

import io
import os
import struct
from typing import IO, Any, NamedTuple, TypeAlias

from gbcore.core import STATE_VERSION, Machine
from gbcore.core._core import decode_sections
from gbcore.errors import InvalidValueError, StateError, TruncatedStateError
from gbcore.files.cartridge import Cartridge
from gbcore.files.disk import MIB, StrPath, read_bytes, read_up_to, write_atomic
from gbcore.hardware import Model

MAGIC = b"GBCSTATE"
FORMAT_VERSION = 1
MAX_STATE_SIZE = 4 * MIB

# Magic, format version, core version, payload size, ROM digest, ROM title, cartridge header $143-$149, model.
_HEADER = struct.Struct("<8sHHI16s16s7sB")
_CHECKSUM_SIZE = 4
_HARDWARE = slice(0x143, 0x14A)
_MODELS = tuple(Model)

StateSource: TypeAlias = StrPath | IO[bytes] | bytes | bytearray | memoryview


class OtherModelError(StateError):
    """A state of another console. Its arguments are the state's name and that model."""

    def __str__(self) -> str:
        name, model = self.args
        return f"{name} was saved on a {model.upper()}; open the ROM with model {model}."


class State(NamedTuple):
    """A state file whose checksum is right."""

    name: str
    digest: bytes
    title: str
    hardware: bytes
    """Bytes $143 to $149 of the ROM, which describe the cartridge."""
    model: Model
    payload: bytes
    """In today's version, whichever the file has."""

    def section(self, name: str) -> dict[str, Any]:
        """The fields of one section of the payload; none if it has no such section."""
        return decode_sections(self.payload).get(name, (0, {}))[1]

    def load_into(self, machine: Machine, cartridge: Cartridge, other_build: bool = False) -> None:
        """Restore `machine`, or raise `StateError` and leave it untouched."""
        if self.digest != cartridge.digest:
            if self.title != cartridge.title:
                raise StateError(
                    f"{self.name} is for another game ({self.title!r}, not {cartridge.title!r}); open it with that ROM."
                )
            if not other_build:
                raise StateError(
                    f"{self.name} is for another ROM with the same title; if that is an earlier build of this game, "
                    "load it with other_build=True or --other-build."
                )
        self.restore(machine)

    def restore(self, machine: Machine) -> None:
        """As `load_into`, whatever the machine's ROM."""
        if self.model != machine.model:
            raise OtherModelError(self.name, self.model)
        try:
            machine.restore(self.payload)
        except StateError as error:
            raise StateError(f"{self.name} cannot be loaded: {error}") from None

    def stand_in_rom(self) -> bytes:
        """An empty ROM on the same kind of cartridge, for looking into the state without its game."""
        return (bytes(_HARDWARE.start) + self.hardware).ljust(0x8000 << min(self.hardware[5], 8), b"\0")


def _checksum(*parts: bytes | memoryview) -> bytes:
    """Their CRC-32. With Python's own zlib, that would be most of the time of saving and loading."""
    from zlib_ng.zlib_ng import crc32

    value = 0
    for part in parts:
        value = crc32(part, value)
    return value.to_bytes(_CHECKSUM_SIZE, "little")


def encode_state(machine: Machine, cartridge: Cartridge, sections: bytes = b"") -> bytes:
    """The bytes of a state file. `sections`, from `encode_section`, hold what is kept outside the machine."""
    payload = machine.dump() + sections
    identity = cartridge.digest, cartridge.title.encode(), cartridge.header[_HARDWARE]
    header = _HEADER.pack(MAGIC, FORMAT_VERSION, STATE_VERSION, len(payload), *identity, _MODELS.index(machine.model))
    return b"".join((header, payload, _checksum(header, payload)))


def state_size(data: bytes) -> int:
    """How many bytes belong to the state file that `data` begins with."""
    size: int = _HEADER.unpack_from(data)[3]
    return _HEADER.size + size + _CHECKSUM_SIZE


def is_of_pair(data: bytes, name: str) -> bool:
    """Whether these are the states of two linked machines."""
    return data.startswith(MAGIC) and bool(decode_state(data, name).section("pair"))


def read_state(source: StateSource) -> tuple[bytes, str]:
    """The bytes of a state of any emulator, and its name for messages. A stream is left at the end of one of ours."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), "the state"
    if isinstance(source, str | os.PathLike):
        return read_bytes(source, MAX_STATE_SIZE, "a state", StateError), os.fspath(source)
    _check_stream(source, "read")
    name = getattr(source, "name", None)
    name = name if isinstance(name, str) else "the state"
    data = read_up_to(source, _HEADER.size)
    if not data and isinstance(source, io.IOBase) and source.seekable() and source.tell():
        raise TruncatedStateError(f"The stream of {name} is at its end; seek to where a state begins.")
    ours = len(data) == _HEADER.size and data.startswith(MAGIC)
    size = state_size(data) - _HEADER.size if ours else MAX_STATE_SIZE
    if type(source) is io.BytesIO:  # read in one piece, it shares its bytes and copies none
        source.seek(-len(data), io.SEEK_CUR)
        return source.read(len(data) + min(size, MAX_STATE_SIZE)), name
    return data + read_up_to(source, min(size, MAX_STATE_SIZE)), name


def named_stream(data: bytes, name: str) -> io.BytesIO:
    """A state that has been read, for `load_state`, with the name that messages are to give it."""
    stream = io.BytesIO(data)
    stream.name = name
    return stream


def write_state(target: StrPath | IO[bytes], data: bytes) -> None:
    """Write the bytes of a state to a path or a stream."""
    if isinstance(target, str | os.PathLike):
        write_atomic(target, data)
        return
    _check_stream(target, "write")
    written = target.write(data)
    while isinstance(target, io.RawIOBase) and (data := data[written or 0 :]):  # with no buffer, it may take a part
        written = target.write(data)


def _check_stream(stream: object, method: str) -> None:
    """Refuse what is not an open binary stream with that method."""
    if hasattr(stream, "encoding") or not hasattr(stream, method):
        raise InvalidValueError(f"A state needs a path or a binary stream, not {type(stream).__name__}.")
    if getattr(stream, "closed", False) is True:
        raise InvalidValueError(f"The state's stream is closed; {method} the state while it is open.")


def decode_state(data: bytes, name: str) -> State:
    """Check the bytes of a state file, or raise `StateError`. What follows the checksum is ignored."""
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise StateError(f"{name} is not a saved state of gbcore's, of PyBoy 1.4 to 2.8, or in BESS; check the file.")
    cut_short = f"{name} is cut short; use another copy of the state."
    if len(data) < _HEADER.size:
        raise TruncatedStateError(cut_short)
    _, version, core_version, size, digest, title, hardware, model = _HEADER.unpack_from(data)
    if version > FORMAT_VERSION or core_version > STATE_VERSION or model >= len(_MODELS):
        raise StateError(f"{name} is from a newer release of gbcore; upgrade gbcore to load it.")
    end = _HEADER.size + size
    if len(data) < end + _CHECKSUM_SIZE:
        raise TruncatedStateError(cut_short)
    if data[end : end + _CHECKSUM_SIZE] != _checksum(memoryview(data)[:end]):
        raise StateError(f"{name} is damaged, for its checksum is wrong; use another copy of the state.")
    title = title.rstrip(b"\0").decode("latin-1")
    payload = data[_HEADER.size : end]
    if core_version == 1:
        from gbcore.files.states.version1 import migrate

        try:
            payload = migrate(payload)
        except StateError as error:
            raise StateError(f"{name} cannot be loaded: {error}") from None
    return State(name, digest, title, hardware, _MODELS[model], payload)

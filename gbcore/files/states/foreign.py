"""The states of other emulators: PyBoy's, and any that ends in BESS."""

from collections import deque
from collections.abc import Callable

from gbcore.core import Machine
from gbcore.errors import StateError, TruncatedStateError
from gbcore.files.cartridge import Cartridge
from gbcore.files.states import bess, pyboy_fields
from gbcore.files.states.container import OtherModelError
from gbcore.files.states.portable import CutShortError, MalformedError, capture
from gbcore.files.states.pyboy_state import decode_pyboy_state
from gbcore.hardware import Model

_recent: deque[tuple[object, bytes]] = deque(maxlen=8)  # training loads the same few states again and again


def is_foreign(data: bytes) -> bool:
    """Whether these bytes look like such a state. PyBoy's have no mark but a version, and then a flag."""
    versions = *pyboy_fields.TOO_OLD, *pyboy_fields.VERSIONS
    return data.endswith(bess.MAGIC) or (len(data) > 1 and data[0] in versions and data[1] <= 1)


def with_bess(data: bytes, machine: Machine, cartridge: Cartridge) -> bytes:
    """A state file of ours, with the blocks that other emulators read."""
    return data + bess.encode_bess(capture(machine, cartridge), cartridge, len(data))


def convert_state(
    data: bytes, name: str, cartridge: Cartridge, blank: Callable[[], Machine], options: object, other_build: bool
) -> bytes:
    """What `Machine.restore` takes, or `StateError`. `blank` makes a scratch machine, the same for equal `options`."""
    key = data, cartridge, options, other_build
    for known, converted in tuple(_recent):
        if known == key:
            return converted
    if data[0] in pyboy_fields.TOO_OLD and not data.endswith(bess.MAGIC):
        raise StateError(
            f"{name} is in PyBoy's format {data[0]}, and the oldest that can be read is {pyboy_fields.VERSIONS[0]}; "
            "load it in PyBoy 1.4 or 1.5, and save it again."
        )
    machine = blank()
    try:
        state = (bess.decode_bess if data.endswith(bess.MAGIC) else decode_pyboy_state)(data, cartridge, other_build)
    except MalformedError as error:
        kind = TruncatedStateError if isinstance(error, CutShortError) else StateError
        raise kind(f"{name} cannot be loaded, for {error}; use a whole state that was saved with this ROM.") from None
    if (state.model == Model.CGB) != machine.cgb:  # a DMG and a Super Game Boy take each other's
        raise OtherModelError(name, state.model)
    try:
        state.apply(machine)
    except StateError as error:
        raise StateError(f"{name} cannot be loaded: {error}") from None
    _recent.append((key, converted := machine.dump()))
    return converted

"""A link cable between two `PyBoy`s in different processes or threads, which share two bytes and a barrier."""

import os
from threading import BrokenBarrierError
from typing import Protocol

from gbcore.gameboy import GameBoy
from gbcore.hardware import Register
from gbcore.pyboy.core.serial import SerialSharedMemoryBuffer
from gbcore.pyboy.utils import INTR_SERIAL, PyBoyNotImplementedException

_SLICE_DOTS = 3 * 456  # less than a byte takes, even in double speed
_LAST_LINES = range(150, 153)  # one slice of each frame ends in these
_CLOCKING, _LISTENING, _FRAME_DONE = 1, 2, 4


class LinkBuffer(Protocol):
    """What `serial_shared_memory` takes."""

    def read(self, slot: int, /) -> int: ...
    def write(self, slot: int, value: int, /) -> object: ...
    def synchronize(self) -> object: ...


class SharedLink:
    """Runs a machine in step with the other side, a few lines at a time, and swaps whole bytes in between."""

    def __init__(self, gb: GameBoy, buffer: LinkBuffer) -> None:
        self._gb, self._buffer = gb, buffer
        self._sent = b""
        self._connected = True
        self._side = 0  # and the number of the slot that this side writes
        self._statuses = 0  # what that slot holds: a status in each half
        self._shift = 0  # of the half that this round uses
        try:
            self._choose_sides()
        except BrokenBarrierError:
            self._connected = False

    def _choose_sides(self) -> None:
        """Both write a random byte to one slot, and the one whose byte stays is side 0. A draw is played again."""
        buffer, decided = self._buffer, False
        while not decided:
            lot = os.urandom(1)[0] | 1
            buffer.write(1, 0)
            buffer.write(0, lot)
            buffer.synchronize()
            self._side = int(buffer.read(0) != lot)
            if self._side:
                buffer.write(1, 1)
            buffer.synchronize()
            decided = bool(buffer.read(1))
            buffer.synchronize()

    def unplug(self) -> None:
        """Let the other side run on alone."""
        self._connected = False
        if isinstance(self._buffer, SerialSharedMemoryBuffer):
            self._buffer.close()

    def take_serial(self) -> bytes:
        """As the machine's own, whose log the link has been reading."""
        sent, self._sent = self._sent + self._gb.take_serial(), b""
        return sent

    def run_frame(self, idle: bool) -> None:
        """Run a frame, unless `idle`, and return when the other side has ended its frame too."""
        gb, frame, done = self._gb, self._gb.frame_count, idle
        try:
            while self._connected:
                if not done:
                    done = not self._run_slice() or gb.frame_count != frame
                if self._meet(done):
                    return
        except BrokenBarrierError:
            self._connected = False
        if not done:
            gb.tick()

    def _run_slice(self) -> bool:
        return self._gb.tick() if self._gb.memory[Register.LY] in _LAST_LINES else self._gb.run_dots(_SLICE_DOTS)

    def _meet(self, done: bool) -> bool:
        """Tell each other what the ports are doing, swap a byte if one is due, and say whether both are done."""
        memory, buffer = self._gb.memory, self._buffer
        sent, control = self._gb.take_serial(), memory[Register.SC]
        self._sent = (self._sent + sent)[-4096:]
        if sent and self._gb.cgb and self._gb.rom.cartridge.cgb and control & 0x03 == 0x03:
            raise PyBoyNotImplementedException("serial_shared_memory lacks a CGB's fast clock; use gbcore.Link.")
        ours = {0x81: _CLOCKING * bool(sent), 0x80: _LISTENING}.get(control & 0x81, 0) | _FRAME_DONE * done
        # The halves of a slot take turns, since the other side may not have read the last round's yet.
        self._shift ^= 4
        self._statuses = self._statuses & ~(15 << self._shift) | ours << self._shift
        buffer.write(self._side, self._statuses)
        buffer.synchronize()
        theirs = buffer.read(1 - self._side) >> self._shift
        if (ours | theirs) & (_CLOCKING | _LISTENING) == _CLOCKING | _LISTENING:
            received = self._swap(sent[-1] if ours & _CLOCKING else memory[Register.SB])
            memory[Register.SC] = control & 0x7F
            memory[Register.SB] = received
            memory[Register.IF] |= INTR_SERIAL
            buffer.synchronize()  # last, since it may raise if the other side stops straight after it
        return bool(ours & theirs & _FRAME_DONE)

    def _swap(self, byte: int) -> int:
        buffer = self._buffer
        buffer.synchronize()
        buffer.write(self._side, byte)
        buffer.synchronize()
        return buffer.read(1 - self._side)

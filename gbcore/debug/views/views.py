"""The part of `gb.debug` that hands out the views."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

from gbcore.core._core import Tracer
from gbcore.debug.history import History
from gbcore.debug.host import Host
from gbcore.debug.stack import Call
from gbcore.debug.timeline import Timeline
from gbcore.debug.views.frames import FrameRunner
from gbcore.debug.views.stack import StackItem, read_stack
from gbcore.debug.views.trace import Steps, TraceLog
from gbcore.files.disk import StrPath

if TYPE_CHECKING:
    from gbcore.debug.views.events import Events
    from gbcore.debug.views.search import RamSearch
    from gbcore.debug.views.sound import SoundChannels


class Views(ABC):
    """Those that need numpy are imported when they are first used."""

    _gb: Host
    _tracer: Tracer
    timeline: Timeline

    @abstractmethod
    def call_stack(self) -> list[Call]: ...

    @cached_property
    def _frames(self) -> FrameRunner:
        return FrameRunner(self._gb, self._tracer, self.timeline)

    def events(self, frame: int | None = None) -> Events:
        """The register writes, interrupts, DMA and HALTs of any frame of the timeline: by default, the latest."""
        from gbcore.debug.views.events import Events

        return Events(self._gb, self._frames, frame)

    def instructions(self, frame: int | None = None) -> Steps:
        """The instructions that ran in any frame of the timeline: by default, the latest."""
        return Steps(self._gb, self._frames, frame)

    def trace(self, path: StrPath, format: str = "labels") -> TraceLog:
        """Write each instruction to a file until the result is closed: with "labels", or in Gameboy Doctor's format.

        With "doctor" the program reads $90 from LY, as that tool wants. "registers" has its lines and the true LY.
        """
        return TraceLog(self._gb, self._tracer, path, format)

    def search(self, type: str = "u8", *, bcd: bool = False) -> RamSearch:
        """Begin to look through all RAM for a number of a layout's type, such as "u8", "i8", "u16" or "u24be"."""
        from gbcore.debug.views.search import RamSearch

        return RamSearch(self._gb, type, bcd)

    def stack(self) -> list[StackItem]:
        """What is on the stack, from SP outwards: return addresses, C variables, and what was pushed."""
        return read_stack(self._gb, self.timeline, self.call_stack())

    @cached_property
    def sound(self) -> SoundChannels:
        """The sound channels' notes, envelopes and waves, with mute and solo."""
        from gbcore.debug.views.sound import SoundChannels

        return SoundChannels(self._gb, History(self._gb, self._tracer, self.timeline), self._frames)

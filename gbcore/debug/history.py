"""What something was in each of the last frames."""

from collections.abc import Callable
from typing import Any, TypeVar

from gbcore.core._core import Tracer
from gbcore.debug.host import Host
from gbcore.debug.timeline import Timeline

_MAX_NAMES = 64
_Value = TypeVar("_Value")


class History:
    """Finds values by running the past again, and keeps them, so that a plot costs one read a frame."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self._known: dict[str, dict[int, Any]] = {}
        self._version = 0

    def values(self, name: str, read: Callable[[Any], _Value], frames: int) -> list[_Value]:
        """`read(machine)` as each frame ended, the oldest first, and last as it is now. They are kept under `name`."""
        timeline, now = self._timeline, self._gb.frame_count
        wanted = range(max(timeline.first_frame, now - frames + 1), now)
        if self._version != timeline.version or len(self._known) > _MAX_NAMES:
            self._known, self._version = {}, timeline.version
        known = self._known.setdefault(name, {})
        if missing := [frame for frame in wanted if frame not in known]:
            for machine in timeline.frames(missing[0], missing[-1], timeline.intervals()):
                known[machine.frame_count] = read(machine)
        current = read(self._gb)
        if self._tracer.at_frame_end:
            known[now] = current
        if len(known) > 4 * frames:
            self._known[name] = {frame: value for frame, value in known.items() if abs(frame - now) <= frames}
        return [*(known[frame] for frame in wanted), current] if frames > 0 else []

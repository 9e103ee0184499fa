"""A field's value in each of the last frames."""

from typing import Any

from gbcore.core._core import Tracer
from gbcore.debug.host import Host
from gbcore.debug.timeline import Timeline
from gbcore.structs.field import Field

_MAX_FIELDS = 64


class History:
    """Finds values by running the past again, and keeps them, so that a plot costs one read a frame."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self._known: dict[str, dict[int, Any]] = {}
        self._version = 0

    def values(self, field: Field, frames: int) -> list[Any]:
        """The value as each frame ended, the oldest first, and last the value now."""
        timeline, now = self._timeline, self._gb.frame_count
        wanted = range(max(timeline.first_frame, now - frames + 1), now)
        if self._version != timeline.version or len(self._known) > _MAX_FIELDS:
            self._known, self._version = {}, timeline.version
        known = self._known.setdefault(field.path, {})
        if missing := [frame for frame in wanted if frame not in known]:
            for machine in timeline.frames(missing[0], missing[-1], timeline.intervals()):
                known[machine.frame_count] = field.read(machine.memory)
        current = field.read(self._gb.memory)
        if self._tracer.at_frame_end:
            known[now] = current
        if len(known) > 4 * frames:
            self._known[field.path] = {frame: value for frame, value in known.items() if abs(frame - now) <= frames}
        return [*(known[frame] for frame in wanted), current] if frames > 0 else []

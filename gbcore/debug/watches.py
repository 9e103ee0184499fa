"""Callbacks on changes to fields."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gbcore.core._core import Tracer
from gbcore.debug.host import Host
from gbcore.debug.timeline import Timeline
from gbcore.debug.writes import JOIN_CYCLES, Hit, Target, Write, joins, masks_of, targets_of
from gbcore.structs.field import Field


@dataclass(eq=False, slots=True)
class Watch:
    """A watch on the field with that path. `condition` is that of a break, as it was given."""

    field: str
    callback: Callable[[Write], object]
    remove: Callable[[], None]
    condition: Callable[[Write], object] | str = ""


class Watches:
    """The watches of one machine."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self.active: dict[Watch, list[Target]] = {}
        self._by_cell: dict[int, list[tuple[Watch, Target]]] = {}
        self._begun: dict[Target, list[Hit]] = {}
        """Writes whose other bytes are about to come."""

    def add(self, field: Field, callback: Callable[[Write], object]) -> Watch:
        def remove() -> None:
            self.active.pop(watch, None)
            self._arm()

        watch = Watch(field.path, callback, remove)
        self.active[watch] = targets_of(self._tracer, field)
        self._arm()
        return watch

    def _arm(self) -> None:
        self._by_cell = {}
        for watch, targets in self.active.items():
            for target in targets:
                for cell in target.cells:
                    self._by_cell.setdefault(cell, []).append((watch, target))
        self._tracer.set_watched(masks_of(target for targets in self.active.values() for target in targets))

    def forget_begun(self) -> None:
        """The machine has jumped to another moment, so no write is under way."""
        self._begun.clear()

    def deliver(self, hits: list[Hit]) -> None:
        """Call the watches whose fields these writes, all by one instruction, have finished changing."""
        touched: dict[Target, Watch] = {}
        for hit in hits:
            for watch, target in self._by_cell.get(hit.cell, ()):
                if target.changed_by(hit):
                    begun = self._begun.get(target, [])
                    self._begun[target] = [*begun, hit] if joins(begun, hit) else [hit]
                    touched[target] = watch
        gb = self._gb
        finished = [
            (watch, target.write(gb, self._begun.pop(target), target.field.read_bytes(gb.memory)))
            for target, watch in touched.items()
            if not self._goes_on(target, self._begun[target])
        ]
        for watch, write in finished:
            if watch in self.active:
                watch.callback(write)

    def _goes_on(self, target: Target, hits: list[Hit]) -> bool:
        """Look a few instructions ahead for the rest of a write, so that no watch sees half of a value."""
        if len(hits) == len(target.masks):
            return False
        spare = self._timeline.spare
        spare.machine.copy_from(self._gb)
        spare.tracer.set_frozen(self._timeline.frozen)
        spare.tracer.set_watched(target.masks)
        spare.machine.run_dots(JOIN_CYCLES, False, False)
        coming = spare.tracer.take_hits()
        spare.tracer.set_watched({})
        return bool(coming) and joins(hits, Hit._make(coming[0]))

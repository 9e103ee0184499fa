"""Callbacks on changes to fields."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gbcore.core._core import Hit, Tracer
from gbcore.debug.host import Host
from gbcore.debug.timeline import Timeline
from gbcore.debug.writes import JOIN_CYCLES, Target, Write, joins, masks_of


@dataclass(eq=False, slots=True)
class Watch:
    """A watch on the field with that path. A `quiet` one hears of writes only when something else stops the run."""

    field: str
    callback: Callable[[Write, Hit], object]
    remove: Callable[[], None]
    quiet: bool


class Watches:
    """The watches of one machine."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self.active: dict[Watch, list[Target]] = {}
        self._by_cell: dict[int, list[tuple[Watch, Target]]] = {}
        self._begun: dict[Target, list[Hit]] = {}
        """Writes whose other bytes are about to come."""

    def add(
        self, path: str, targets: list[Target], callback: Callable[[Write, Hit], object], quiet: bool = False
    ) -> Watch:
        """`callback` takes each write, and the hit that finished it."""

        def remove() -> None:
            self.active.pop(watch, None)
            self._arm()

        watch = Watch(path, callback, remove, quiet)
        self.active[watch] = targets
        self._arm()
        return watch

    def _arm(self) -> None:
        self._by_cell = {}
        for watch, targets in self.active.items():
            for target in targets:
                for cell in target.cells:
                    self._by_cell.setdefault(cell, []).append((watch, target))
        quiet = {cell for cell, watches in self._by_cell.items() if all(watch.quiet for watch, _ in watches)}
        self._tracer.set_watched(masks_of(target for targets in self.active.values() for target in targets), quiet)

    def forget_begun(self) -> None:
        """The machine has jumped to another moment, so no write is under way."""
        self._begun.clear()

    def deliver(self, hits: list[Hit]) -> None:
        """Call the watches whose fields these writes have finished changing."""
        touched: dict[Target, Watch] = {}
        for hit in hits:
            for watch, target in self._by_cell.get(hit.cell, ()):
                if target.changed_by(hit):
                    begun = self._begun.get(target, [])
                    self._begun[target] = [*begun, hit] if joins(begun, hit) else [hit]
                    touched[target] = watch
        gb, finished = self._gb, []
        for target, watch in touched.items():
            if not self.goes_on(target, self._begun[target]):
                parts = self._begun.pop(target)
                finished.append((watch, target.write(gb, parts, target.field.read_bytes(gb.memory)), parts[-1]))
        for watch, write, hit in finished:  # only now, since a callback may edit what the others are read from
            if watch in self.active:
                watch.callback(write, hit)

    def goes_on(self, target: Target, hits: list[Hit]) -> bool:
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
        return bool(coming) and joins(hits, coming[0])

"""Writes to fields: put together from the bytes that the tracer saw, and found again in the past."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gbcore.core._core import ANY_WRITE, Hit, Tracer
from gbcore.debug.host import Host
from gbcore.debug.located import LineFinder, Located
from gbcore.debug.places import label_at, places_of, values_in
from gbcore.debug.rerun import Interval
from gbcore.debug.timeline import Timeline
from gbcore.errors import InvalidValueError
from gbcore.files.symbols.places import Place
from gbcore.structs.field import Field
from gbcore.structs.values import format_value

JOIN_CYCLES = 160
"""Writes to different bytes of a field are one write if each comes within this many CPU clocks of the last."""
NO_CODE = (-1, -1)
_NO_INSTRUCTION = {"edit": "(edit)", "dma": "(DMA)"}
"""The labels of a write from Python or the panel, and of one by VRAM DMA."""


@dataclass(frozen=True, slots=True)
class Write(Located):
    """A write to a field by the instruction at `bank` and `pc`, which comes under `label`.

    `frame` and `cycles` are the machine's counts at that moment. An edit or VRAM DMA has no `pc`.
    `where` is the label with its offset.
    """

    field: str
    frame: int
    label: str
    old: Any
    new: Any
    bank: int
    pc: int | None
    where: str
    cycles: int

    def __str__(self) -> str:
        change = f"{format_value(self.old)} -> {format_value(self.new)}"
        return self._with_source(f"{self.field}: {change} by {self.where} in frame {self.frame}")


class Target:
    """A field that reads as one value, and the bits that it has in each of the tracer's cells."""

    def __init__(self, tracer: Tracer, field: Field) -> None:
        self.field = field
        self.cells = [tracer.cell(*place) for place in places_of(field)]
        if -1 in self.cells:
            raise InvalidValueError(f"{field.path} is not in this machine's RAM or registers, so nothing writes to it.")
        bits = field.mask.to_bytes(field.size, field.order)
        self.masks = {cell: mask for cell, mask in zip(self.cells, bits, strict=False) if mask}

    def changed_by(self, hit: Hit) -> bool:
        return bool((hit.old ^ hit.new) & self.masks.get(hit.cell, 0))

    def write(self, gb: Host, hits: Sequence[Hit], data: bytes) -> Write:
        """The one write that `hits` make, given the field's bytes since."""
        old, new = bytearray(data), bytearray(data)
        for hit in hits:
            index = self.cells.index(hit.cell)
            old[index], new[index] = hit.old, hit.new
        field, last = self.field, hits[-1]
        before, after = (field.decode(field.unpack(bytes(each))) for each in (old, new))
        if label := _NO_INSTRUCTION.get(last.by):
            return Write(field.path, last.frame, label, before, after, 0, None, label, last.cycles)
        at = last.bank, last.pc
        label, where, line = label_at(gb.symbols, *at), gb.symbols.describe(*at), LineFinder.at(gb, *at)
        return Write(field.path, last.frame, label, before, after, *at, where, last.cycles, _find_line=line)


def joins(hits: Sequence[Hit], hit: Hit) -> bool:
    """Whether `hit` goes on with the write to a field that `hits` began."""
    return (
        bool(hits)
        and hit.cycles - hits[-1].cycles <= JOIN_CYCLES
        and hit.by == hits[-1].by
        and all(hit.cell != earlier.cell for earlier in hits)
    )


def targets_of(tracer: Tracer, field: Field) -> list[Target]:
    return [Target(tracer, part) for part in values_in(field)]


def masks_of(targets: Iterable[Target]) -> dict[int, int]:
    """The bits of each cell that any of `targets` has."""
    masks: dict[int, int] = {}
    for target in targets:
        for cell, mask in target.masks.items():
            masks[cell] = masks.get(cell, 0) | mask
    return masks


def _rerun_hits(timeline: Timeline, intervals: list[Interval], masks: Mapping[int, int]) -> list[Hit]:
    spare = timeline.spare
    spare.tracer.set_watched(masks)
    try:
        spare.start(intervals[0])
        spare.finish(intervals)
        return spare.tracer.take_hits()
    finally:
        spare.tracer.set_watched({})


def last_write(gb: Host, timeline: Timeline, targets: Sequence[Target]) -> Write | None:
    """The latest write that changed any of `targets`; failing that, the latest to a byte that is all theirs."""
    found = last_hits(timeline, targets)
    return found and found[0].write(gb, found[1], found[0].field.read_bytes(timeline.spare.machine.memory))


def last_hits(timeline: Timeline, targets: Sequence[Target]) -> tuple[Target, list[Hit]] | None:
    """The bytes of `last_write`. The spare machine is left after them."""
    past = list(timeline.backwards())
    changed = masks_of(targets)
    for masks in (changed, {cell: ANY_WRITE for cell, bits in changed.items() if bits == 0xFF}):
        index = next((index for index, interval in enumerate(past) if interval.log.touches(masks)), None)
        if index is None or not (hits := _rerun_hits(timeline, [past[index]], masks)):
            continue
        target = next(
            t for t in targets if t.changed_by(hits[-1]) or (masks is not changed and hits[-1].cell in t.masks)
        )
        # The first bytes of the write may lie just before the keyframe.
        split = len(target.cells) > 1 and hits[-1].cycles - past[index].cycles <= JOIN_CYCLES * len(target.cells)
        if split and index + 1 < len(past) and past[index + 1].end_dots == past[index].dots:
            hits = _rerun_hits(timeline, [past[index + 1], past[index]], masks)
        group: list[Hit] = []
        for hit in hits:
            if target.changed_by(hit) if masks is changed else hit.cell in target.masks:
                group = [*group, hit] if joins(group, hit) else [hit]
        return target, group
    return None


def latest_writers(
    timeline: Timeline,
    places: Iterable[Place],
    since: Place | None = None,
    ignore: Callable[[Hit], bool] = lambda hit: False,
) -> tuple[dict[Place, Place], bool]:
    """The instruction that last wrote each of some bytes after the last write to `since`, and whether that is known.

    An edit has `NO_CODE` for its instruction.
    """
    cell_of = timeline.spare.tracer.cell
    wanted, marker = {cell_of(*each): each for each in places}, cell_of(*since) if since else -1
    found: dict[Place, Place] = {}
    for interval in timeline.backwards():
        more = True
        while more and interval.log.touches(masks := dict.fromkeys({*wanted, marker} - {-1}, ANY_WRITE)):
            hits = _rerun_hits(timeline, [interval], masks)
            more = len(hits) == Tracer.MOST_HITS  # the bytes that are written most have crowded out the others
            for hit in reversed(hits):
                if hit.cell == marker:
                    return found, True
                if hit.cell in wanted and (more or not ignore(hit)):
                    found[wanted.pop(hit.cell)] = (hit.bank, hit.pc) if hit.by == "cpu" else NO_CODE
                if not wanted:
                    return found, True
    return found, False

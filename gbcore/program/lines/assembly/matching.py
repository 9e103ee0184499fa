"""Lays a routine's pieces over the ROM, and keeps what every way of doing so agrees on.

Places in the ROM are offsets into its file here.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gbcore.files.symbols.places import Place
from gbcore.program.lines.assembly.pieces import Choice, End, Filled, Gap, Label, Load, Loop, Padding, Piece, Use
from gbcore.program.lines.spans import BANK, Span, offset_of, place_of

_HEADER = range(0x104, 0x150)  # rgbfix writes it after linking
_MOST_STATES = 200_000
_START, _FINISH, _LEFT = range(3)  # the first points of a pattern: its two ends, and where `End` leads


class Image:
    """The ROM, and where its labels are."""

    def __init__(self, data: bytes, labels: Iterable[Place]) -> None:
        self.data = data
        self._labels = sorted({0, len(data), *(offset_of(each) for each in labels if each[1] < 2 * BANK)})

    def is_labelled(self, offset: int) -> bool:
        return self._labels[min(bisect_left(self._labels, offset), len(self._labels) - 1)] == offset

    def label_before(self, offset: int) -> int:
        return self._labels[max(0, bisect_right(self._labels, offset - 1) - 1)]


class Fit(NamedTuple):
    """The bytes that a routine accounts for. It is `whole` if none of its source contradicts the ROM."""

    spans: list[Span]
    whole: bool


class _Step(NamedTuple):
    start: int
    end: int
    piece: Piece


def fit(chains: Iterable[list[Piece]], image: Image) -> Fit:
    """Match each stretch from one label to the next by itself, so that an edit loses that stretch alone."""
    spans: list[Span] = []
    whole = True
    for chain in chains:
        steps: list[_Step] = []
        for start, pieces, end in _stretches(chain):
            found = _match(start, pieces, end, image)
            whole &= found is not None
            steps += found or ()
        spans += _spans(steps)
    return Fit(spans, whole)


def _stretches(chain: list[Piece]) -> Iterator[tuple[int | None, list[Piece], int | None]]:
    start: int | None = None
    pieces: list[Piece] = []
    for piece in (*chain, End()):
        if isinstance(piece, End) or (isinstance(piece, Label) and not piece.load):
            offsets = sorted(map(offset_of, piece.places)) if isinstance(piece, Label) else []
            end = next((each for each in offsets if start is not None and each >= start), None)
            if end is None and len(offsets) == 1:
                end = offsets[0]
            if start is not None or end is not None:
                yield start, pieces, end
            start, pieces = end, []
        else:
            pieces.append(piece)


def _match(start: int | None, pieces: list[Piece], end: int | None, image: Image) -> list[_Step] | None:
    """The steps that every fit of a stretch takes, or None if there is no fit."""
    while pieces and isinstance(pieces[-1], Gap):
        pieces, end = pieces[:-1], None
    if start is None:
        while pieces and isinstance(pieces[0], Gap):
            pieces = pieces[1:]
        if end is None or not pieces:
            return []
        starts = range(max(image.label_before(end), end - BANK), end + 1)
    else:
        starts = range(start, start + 1)
    moves: dict[int, list[tuple[Piece | None, int]]] = defaultdict(list)
    _connect(moves, pieces, _START, _FINISH, iter(range(_LEFT + 1, 1 << 62)))
    used = [piece for each in moves.values() for piece, _ in each]
    has_code = any(isinstance(piece, Filled) and piece.is_code for piece in used)
    if not has_code and any(isinstance(piece, Gap | Loop) for piece in pieces):
        return []  # data of unknown size fits in countless ways
    furthest = starts[-1] + BANK * 2 if end is None or any(isinstance(piece, End) for piece in used) else end

    # A state is a point of the pattern and an offset. Go forward to find all, then back from those that end well.
    sources: dict[tuple[int, int], list[tuple[tuple[int, int], Piece | None]]] = {(_START, at): [] for at in starts}
    waiting = list(sources)
    while waiting:
        state = waiting.pop()
        for piece, point in moves.get(state[0], ()):
            for offset in _ends(piece, state[1], image):
                if offset > furthest:
                    continue
                if (point, offset) not in sources:
                    sources[point, offset] = []
                    waiting.append((point, offset))
                sources[point, offset].append((state, piece))
        if len(sources) > _MOST_STATES:
            return []
    waiting = [(point, at) for point, at in sources if point == _LEFT or (point == _FINISH and end in (None, at))]
    if not waiting:
        return None
    last, alive, steps = min(at for _, at in waiting), set(waiting), []
    while waiting:
        state = waiting.pop()
        for source, piece in sources[state]:
            if piece:
                steps.append(_Step(source[1], state[1], piece))
            if source not in alive:
                alive.add(source)
                waiting.append(source)
    first = max(at for point, at in alive if point == _START)
    return [step for step in _undisputed(steps) if first <= step.start and step.end <= last]


def _connect(
    moves: dict[int, list[tuple[Piece | None, int]]], pieces: Sequence[Piece], at: int, to: int, points: Iterator[int]
) -> None:
    """Add the moves that lead from one point to another through some pieces. A move with no piece takes no bytes."""
    for piece in pieces:
        after = next(points)
        if isinstance(piece, Choice):
            for clause in piece.clauses:
                _connect(moves, clause, at, after, points)
        elif isinstance(piece, Loop):
            again = next(points)
            moves[at].append((None, again))
            moves[again].append((None, after))
            _connect(moves, piece.body, again, again, points)
        elif isinstance(piece, Gap):
            inside = next(points)
            moves[at] += [(None, after), (_FIRST_BYTE, inside)]
            moves[inside] += [(None, after), (piece, inside)]
        else:
            moves[at].append((piece, _LEFT if isinstance(piece, End) else after))
        at = after
    moves[at].append((None, to))


_FIRST_BYTE = Gap()  # the only byte of a gap that can have a label


def _ends(piece: Piece | None, offset: int, image: Image) -> Iterable[int]:
    """Where a piece that begins at an offset can end."""
    if isinstance(piece, Filled):
        data, ends = image.data, []
        for size, known, target in piece.forms:
            end = offset + size
            if end > len(data) or not (data.startswith(known, offset) or _in_header(piece, offset, end)):
                continue
            if target is None or piece.use.load or (target - place_of(offset)[1] - size) & 0xFF == data[offset + 1]:
                ends.append(end)
        return ends
    if isinstance(piece, Padding):
        padding = piece.size_at(place_of(offset)[1])
        return [offset + padding] if padding is not None and 0 <= padding <= len(image.data) - offset else []
    if isinstance(piece, Gap):
        inside = offset < len(image.data) and (piece is _FIRST_BYTE or not image.is_labelled(offset))
        return [offset + 1] if inside and (offset + 1) % BANK else []
    if isinstance(piece, Label) and not piece.load and offset not in map(offset_of, piece.places):
        return []
    return [offset]


def _in_header(piece: Filled, start: int, end: int) -> bool:
    return not piece.is_code and start < _HEADER.stop and end > _HEADER.start


def _undisputed(steps: list[_Step]) -> Iterator[_Step]:
    """The steps whose bytes no other line claims, in order, and the labels in RAM that have one place."""
    labelled: dict[int, list[_Step]] = defaultdict(list)
    groups: list[list[_Step]] = []
    reach = -1
    for step in sorted(steps, key=lambda step: step[:2]):
        if isinstance(step.piece, Label) and step.piece.load:
            labelled[id(step.piece)].append(step)
        elif step.end > step.start:
            if step.start >= reach:
                groups.append([])
            groups[-1].append(step)
            reach = max(reach, step.end)
    yield from (found[0] for found in labelled.values() if len(found) == 1)
    for group in groups:
        uses = {step.piece.use if isinstance(step.piece, Filled | Padding) else None for step in group}
        if len(uses) == 1 and None not in uses:
            yield group[0]._replace(end=max(step.end for step in group))


def _spans(steps: list[_Step]) -> Iterator[Span]:
    """One span for each use of a line, and another in RAM where it is in a LOAD block."""
    moved: dict[Load, tuple[int, int]] = {}  # the bank that a block runs in, and its address less its offset
    for start, _, piece in steps:
        if isinstance(piece, Label) and piece.load and len(piece.places) == 1:
            moved[piece.load] = piece.places[0][0], piece.places[0][1] - start
    merged: list[tuple[Use, int, int, int | None]] = []
    for start, end, piece in steps:
        if isinstance(piece, Filled | Padding):
            entry = start if isinstance(piece, Filled) and piece.is_code else None
            if merged and merged[-1][0] is piece.use and merged[-1][2] == start:
                _, start, _, earlier = merged.pop()
                entry = entry if earlier is None else earlier
            merged.append((piece.use, start, end, entry))
    for use, start, end, entry in merged:
        skip = None if entry is None else entry - start
        if use.load in moved:
            bank, shift = moved[use.load]
            yield Span((bank, start + shift), end - start, use.source, skip, copied_from=start)
        yield Span(place_of(start), end - start, use.source, None if use.load else skip)

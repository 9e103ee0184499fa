"""States that share what they have in common."""

from __future__ import annotations

_PIECE = 16384


class Keyframe:
    """A state, in pieces. Those that are as in the last one, such as a picture that was not drawn, are that one's."""

    __slots__ = ("_pieces", "size")

    def __init__(self, state: bytes, last: Keyframe | None = None) -> None:
        self.size = len(state)
        # They are cut from the end, where the largest parts are, since the size of an earlier part varies.
        ends, known = range(len(state), 0, -_PIECE), iter(last._pieces if last else ())
        self._pieces: list[bytes] = []
        for end in ends:
            start, old = max(0, end - _PIECE), next(known, b"")
            self._pieces.append(old if len(old) == end - start and state.startswith(old, start) else state[start:end])

    def __bytes__(self) -> bytes:
        return b"".join(reversed(self._pieces))

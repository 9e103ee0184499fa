"""`Link`: two machines joined by a cable."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any, Self

from gbcore.core._core import Cable
from gbcore.errors import InvalidValueError, StateError
from gbcore.files.disk import StrPath
from gbcore.files.replay import Replay
from gbcore.files.states import container
from gbcore.gameboy.gameboy import GameBoy
from gbcore.gameboy.link_history import History
from gbcore.gameboy.link_pair import Pair
from gbcore.gameboy.link_replays import PairPlayback, PairTake
from gbcore.gameboy.playback import cut_short
from gbcore.gameboy.snapshots import Snapshots
from gbcore.hardware import Model
from gbcore.structs import Snapshot
from gbcore.structs.selection import as_patterns


class Link:
    """Two machines with a cable between their link ports, and their infrared ports facing each other.

    A frame of the pair is a frame of `first`; `second` is brought to the same moment. The cable is in only while the
    pair runs, so a machine that is run by itself finds nothing on its port. `history` is how many frames `rewind` can
    go back.
    """

    def __init__(self, first: GameBoy, second: GameBoy, *, history: int = 0) -> None:
        for gb in (first, second):
            if not isinstance(gb, GameBoy):
                raise InvalidValueError(f"A link joins two GameBoys, not {gb!r}.")
            if gb.model == Model.SGB:
                raise InvalidValueError('A Super Game Boy has no link port; use model="dmg" or "cgb".')
            if "printer.plugged" in gb.get_fields():
                raise InvalidValueError(f"{gb!r} has a printer on its link port; Printer(gb).unplug() removes it.")
        if first is second:
            raise InvalidValueError("A machine cannot be linked to itself; make a second, as with copy.deepcopy.")
        if not hasattr(history, "__index__") or history < 0:
            raise InvalidValueError(f"The history is a number of frames, not {history!r}.")
        self._join(first, second, int(history))

    def _join(self, first: GameBoy, second: GameBoy, history: int) -> None:
        self._pair = Pair(first, second, Cable(first, second))
        self._history = History(self._pair, history) if history else None

    def __repr__(self) -> str:
        return f"<Link {self.first!r} and {self.second!r}>"

    @property
    def first(self) -> GameBoy:
        """The machine whose frames are the pair's."""
        return self._pair.first

    @property
    def second(self) -> GameBoy:
        """The other. Its `screen` is its last whole picture, and its `button` counts the pair's frames."""
        return self._pair.second

    @property
    def frame_count(self) -> int:
        """That of `first`."""
        return self.first.frame_count

    def tick(self, count: int = 1, render: bool = True, sound: bool = True) -> bool:
        """Run both for `count` frames. False if a hook or a break of either cut that short."""
        return (self._history or self._pair.cable).tick(count, render, sound)

    def rewind(self, frames: int) -> int:
        """Go back that many frames, or as far as the history reaches, and return how many that was."""
        if not self._history:
            raise InvalidValueError("This link keeps no history; make it with Link(first, second, history=600).")
        return self._history.rewind(frames)

    # States

    def state_bytes(self) -> bytes:
        """What `save_state` writes: a state file of each machine, the first with the cable in it."""
        first, second, cable = self._pair
        return container.encode_state(first, first.rom.cartridge, cable.dump()) + second.state_bytes()

    def save_state(self, file: StrPath | IO[bytes]) -> None:
        """Save both machines and what is on its way between them, to a path or a binary stream."""
        container.write_state(file, self.state_bytes())

    def load_state(self, file: container.StateSource, *, other_build: bool = False) -> None:
        """Load what `save_state` wrote, or raise `StateError` and change nothing."""
        data, name = container.read_state(file)
        state = container.decode_state(data, name)
        if not state.section("pair"):
            raise StateError(f"{name} is the state of one machine; load it into link.first or link.second.")
        rest = container.read_state(file)[0] if hasattr(file, "read") else data[container.state_size(data) :]
        for pair in (self._pair.linked_copy(), self._pair):  # whatever is wrong shows on the copy
            for gb, part in (pair.first, data), (pair.second, rest):
                gb.load_state(container.named_stream(part, name), other_build=other_build)
            pair.cable.restore(state.payload)

    # Replays

    def play_frames(
        self, first: Replay | StrPath, second: Replay | StrPath, *, other_build: bool = False
    ) -> Iterator[int]:
        """As `play`, yielding `frame_count` after each frame. A break raises `NotReachedError`."""
        for _ in PairPlayback(self._pair, self._replays(first, second, other_build), other_build).buttons():
            if not self.tick():
                raise cut_short("the replays", self.frame_count)
            yield self.frame_count

    def _replays(self, first: Replay | StrPath, second: Replay | StrPath, other_build: bool) -> list[Replay]:
        """If the first starts from the state of a pair, that is loaded here."""
        replay = Replay.of(first)
        if container.is_of_pair(replay.state or b"", replay.state_name):
            self.load_state(replay.state_stream(), other_build=other_build)
            replay = replace(replay, state=None)
        return [replay, Replay.of(second)]

    def play(self, first: Replay | StrPath, second: Replay | StrPath, *, other_build: bool = False) -> bool:
        """Play a replay on each until both are over, then let go of the pads. False if a break cut that short."""
        playback = PairPlayback(self._pair, self._replays(first, second, other_build), other_build)
        return all(self.tick() for _ in playback.buttons())

    def snapshot(
        self, only: str | Iterable[str] = (), *, ignore: str | Iterable[str] = ()
    ) -> tuple[Snapshot, Snapshot]:
        """`GameBoy.snapshot` of each."""
        only, ignore = as_patterns(only), as_patterns(ignore)
        return self.first.snapshot(only, ignore=ignore), self.second.snapshot(only, ignore=ignore)

    def snapshots(
        self,
        first: Replay | StrPath,
        second: Replay | StrPath,
        only: str | Iterable[str] = (),
        *,
        ignore: str | Iterable[str] = (),
        other_build: bool = False,
    ) -> tuple[Snapshots, Snapshots]:
        """As `play`, giving each machine's `snapshot` after every frame."""
        replays, only, ignore = self._replays(first, second, other_build), as_patterns(only), as_patterns(ignore)
        playback = PairPlayback(self._pair, replays, other_build)
        takes = PairTake(self._pair, 0, playback), PairTake(self._pair, 1, playback)
        both = Snapshots(self.first, takes[0], only, ignore), Snapshots(self.second, takes[1], only, ignore)
        for held in playback.frames():
            for snapshots, take in zip(both, takes, strict=True):
                snapshots.record([take.note(held)])
        return both

    # Copies, which have copies of both machines and begin with no history

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __getstate__(self) -> tuple[Any, ...]:
        cable = self._pair.cable.dump()
        return self.first, self.second, cable, self._history.length if self._history else 0

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        first, second, cable, history = pickled
        self._join(first, second, history)
        self._pair.cable.restore(cable)

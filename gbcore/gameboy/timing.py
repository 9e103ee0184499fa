"""`gb.timing`: how a replay's frames used their time, as numbers that can say where they come from."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, Self

from gbcore.debug.places import at_line
from gbcore.errors import InvalidValueError
from gbcore.gameboy.take import Player, Take
from gbcore.hardware import HRAM, WRAM0, WRAMX

if TYPE_CHECKING:
    from gbcore.debug import Profile, RoutineTime

_SHOWN_ROUTINES = 5
_STRETCH = 256  # frames between looks at the profile
_LONG_STRETCH = 8192  # frames, which neither a profile nor a timeline forgets


class WorstFrame(NamedTuple):
    """A frame, counted from the start of its replay, and the routines that were busiest in it, by their own cycles."""

    frame: int
    summary: str
    routines: list[str]
    before: Player
    """A machine that is about to run it."""


def look_into(take: Take, frame: int, summary: str, frames: int = 1) -> WorstFrame:
    """Profile `frames` frames that end with this one."""
    gb = take.machine_before(max(0, frame + 1 - frames))
    before = gb.scratch_copy()
    gb.debug.start_profile()
    take.advance(gb, frame + 1)
    return WorstFrame(frame, summary, costliest_routines(gb), before)


def costliest_routines(gb: Player) -> list[str]:
    """A line for each of the first few routines of a machine's profile."""
    routines = list(gb.debug.profile().routines.values())[:_SHOWN_ROUTINES]
    return [f"{each.own:,} cycles in {each.name}{at_line(gb, each.bank, each.address)}" for each in routines]


class Measure(int):
    """A count or a number of CPU clocks. Its `repr`, and so a failed `assert`, names the worst frame."""

    _find: Callable[[], WorstFrame | None]

    @classmethod
    def of(cls, value: int, find: Callable[[], WorstFrame | None]) -> Self:
        measure = cls(value)
        measure._find = find
        return measure

    @cached_property
    def worst(self) -> WorstFrame | None:
        """The frame that is most to blame, which is found by playing the replay again."""
        return self._find()

    def __str__(self) -> str:
        return str(int(self))

    def __repr__(self) -> str:
        worst = self.worst
        return f"{self} ({worst.summary}: {'; '.join(worst.routines[:3])})" if worst else str(self)


class Timing:
    """A frame counts once the program has started up and read the buttons, if `when()` holds before and after it."""

    def __init__(self, gb: Player, take: Take, when: Callable[[], object] | None) -> None:
        self._take = take
        self._lagged: list[int] = []
        self._counted: list[int] = []
        lag, booting = gb.lag_frames, gb.lag_frames >= gb.frame_count
        wanted = not when or when()
        start, self._edited = gb.dots, _edited_after(gb, gb.dots)  # the first look puts earlier edits behind it
        for frame, _ in enumerate(take.play()):
            if frame % _LONG_STRETCH == _LONG_STRETCH - 1:
                self._edited |= _edited_after(gb, start)
            lagged, lag = gb.lag_frames > lag, gb.lag_frames
            if booting and not lagged:  # it may have started up in this frame too
                booting, wanted = False, False
                self._lagged, self._counted = [], []
            began, wanted = wanted, not when or when()
            if began and wanted:
                self._counted.append(frame)
                self._lagged += [frame] * lagged
        if not self._counted:
            raise InvalidValueError(f"No frame of {take.replay.name} counts, so any budget would hold; check `when`.")
        self._edited |= _edited_after(gb, start)
        self._end = _variables(gb)

    def __repr__(self) -> str:
        return f"<the timing of {len(self._counted):,} frames of {self._take.replay.name}>"

    @cached_property
    def lag_frames(self) -> Measure:
        """How many frames did not read the buttons."""

        def find() -> WorstFrame | None:
            runs = ([frame for _, frame in run] for _, run in groupby(enumerate(self._lagged), lambda n: n[1] - n[0]))
            if not (longest := max(runs, key=len, default=None)):
                return None
            summary = f"frame {longest[0]} lags" + (f", the first of {len(longest)} in a row" * (len(longest) > 1))
            worst = look_into(self._take, longest[-1], summary, len(longest) + 1)  # the work began a frame earlier
            return worst._replace(frame=longest[0])

        return Measure.of(len(self._lagged), find)

    @cached_property
    def busiest_frame(self) -> Measure:
        """The most CPU clocks for which a frame was not halted."""
        busy = self._profiled[0]
        frame = max(self._counted, key=busy.__getitem__)
        return Measure.of(busy[frame], lambda: look_into(self._take, frame, f"frame {frame} is the busiest"))

    def longest_call(self, routine: str) -> Measure:
        """The most CPU clocks that one call took, in any frame, with what it called and without interrupts."""
        _, profile, gb = self._profiled
        place = gb.symbol_lookup(routine)

        def time_in(profile: Profile) -> RoutineTime | None:
            return next((each for each in profile.routines.values() if (each.bank, each.address) == place), None)

        if not ((time := time_in(profile)) and time.calls):
            raise InvalidValueError(f"{self._take.replay.name} never calls a routine {routine}, so any budget holds.")

        def find() -> WorstFrame:
            frame = 0
            for stretch in (_STRETCH, 1):  # each time from the start, since the call may span many frames
                gb = self._take.machine_before(0)
                gb.debug.start_profile()
                for end in range(frame + stretch, len(self._take.buttons) + stretch, stretch):
                    self._take.advance(gb, end)
                    if (so_far := time_in(gb.debug.profile(0))) and so_far.worst >= time.worst:
                        break
                frame = end - stretch
            return look_into(self._take, frame, f"its longest call ends in frame {frame}")

        return Measure.of(time.worst, find)

    @cached_property
    def _profiled(self) -> tuple[list[int], Profile, Player]:
        """Each frame's busy cycles and the whole profile, from a second run, which counting lag does not need."""
        gb, busy, length = self._take.machine_before(0), list[int](), len(self._take.buttons)
        gb.debug.start_profile()
        while len(busy) < length:
            self._take.advance(gb, end := min(length, len(busy) + _LONG_STRETCH))
            busy += (each.busy for each in gb.debug.profile(end - len(busy)).frames)
        if self._edited or _variables(gb) != self._end:
            raise InvalidValueError(
                f"Cycles are measured by playing {self._take.replay.name} again with its buttons alone, and that went "
                "otherwise; remove what changes the program's memory, such as a cheat, a hook or a callback."
            )
        return busy, gb.debug.profile(0), gb


def _edited_after(gb: Player, dots: int) -> bool:
    """Whether anything but the buttons has acted on the program since that time."""
    return any(each.last_edit >= 0 for each in gb.debug.timeline.intervals() if each.end_dots > dots)


def _variables(gb: Player) -> tuple[bytes, ...]:
    return tuple(gb.memory.read(area.start, len(area)) for area in (WRAM0, WRAMX, HRAM))

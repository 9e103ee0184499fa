"""The Profile tab: cycles by frame and by routine, and the routines that have not run."""

from functools import lru_cache, partial
from operator import attrgetter

from pygame import Rect, Surface

from gbcore.debug import Coverage, FrameTime, Profile, RoutineCoverage, RoutineTime
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, below, toolbar
from gbcore.ui.panel.shared import Throttled, link, short_source
from gbcore.ui.panel.tab import Host, Tab

_COLUMNS = {
    "own": "Cycles a frame in its own instructions",
    "total": "Cycles a frame, with what it calls",
    "worst": "Cycles of its longest call",
    "calls": "Calls and jumps to it, in all",
}
_COLUMN = 8 * CHAR
_BAR = 2
_CHART = 3 * LINE


@lru_cache(maxsize=2 * _CHART)
def _bar(height: int) -> Surface:
    """A frame's column of the chart. It is red when the frame is nearly full."""
    bar = Surface((_BAR, _CHART))
    bar.fill(theme.BACKDROP)
    bar.fill(theme.BAD if height > 0.95 * _CHART else theme.ACCENT, (0, max(0, _CHART - max(1, height)), _BAR, _CHART))
    return bar


class ProfileTab(Tab):
    title = "Profile"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._order = "own"
        self._covering = False
        self._runs = 0
        self._profile = Throttled[Profile](host)
        self._coverage = Throttled[Coverage](host)
        self._covered: Coverage | None = None
        self._scroll = Scroll()

    def _toggle(self) -> None:
        debug = self.gb.debug
        self._runs += 1
        (debug.stop_profile if debug.profiling else debug.start_profile)()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        debug = self.gb.debug
        buttons = [
            Button(" Stop " if debug.profiling else "Record", self._toggle, debug.profiling),
            Button("Cycles", partial(setattr, self, "_covering", False), not self._covering),
            Button("Coverage", partial(setattr, self, "_covering", True), self._covering),
        ]
        area = toolbar(canvas, area, buttons)
        slots = area.width // _BAR
        profile = self._profile.get((self._runs, slots), partial(debug.profile, slots))
        if not profile.routines:
            canvas.paragraph(area, "Press Record and play, to count the cycles of each routine and frame.")
        elif self._covering:
            self._draw_coverage(canvas, area)
        else:
            self._draw_routines(canvas, self._draw_frames(canvas, area, profile.frames), profile)

    def _show_frame(self, frame: int) -> None:
        self.gb.debug.seek(frame)
        self.host.paused = True

    def _draw_frames(self, canvas: Canvas, area: Rect, frames: list[FrameTime]) -> Rect:
        if not frames:
            return area
        worst = max(frames, key=attrgetter("busy"))
        mean = sum(frame.busy for frame in frames) // len(frames)
        summary = f"Busy cycles: mean {mean:,}, worst {worst.busy:,} of {worst.cycles:,}"
        canvas.text(area.x, area.y, summary, theme.MUTED, area.width)
        chart = Rect(area.x, area.y + LINE + 2, area.width, _CHART)
        canvas.fill(chart, theme.BACKDROP)
        bars = [_bar(round(frame.busy / max(1, frame.cycles) * _CHART)) for frame in frames]
        canvas.surface.fblits(zip(bars, ((x, chart.y) for x in range(chart.x, chart.right, _BAR)), strict=False))
        if canvas.hovered(chart) and (index := (canvas.mouse[0] - chart.x) // _BAR) < len(frames):
            frame = frames[index]
            canvas.fill(Rect(chart.x + index * _BAR, chart.y, _BAR, _CHART), theme.CHANGED)
            hint = f"Frame {frame.frame}: {frame.busy:,} busy cycles. Click to go back to its start"
            canvas.region(chart, partial(self._show_frame, frame.frame), hint=hint)
        return below(area, chart.bottom + PAD)

    def _draw_routines(self, canvas: Canvas, area: Rect, profile: Profile) -> None:
        left = area.right - PAD - 2 - len(_COLUMNS) * _COLUMN
        canvas.text(area.x, area.y, "Routine", theme.MUTED)
        for index, (name, hint) in enumerate(_COLUMNS.items()):
            cell = Rect(left + index * _COLUMN, area.y, _COLUMN, LINE)
            link(canvas, cell, partial(setattr, self, "_order", name), f"{hint}. Click to sort")
            canvas.text_right(cell.right, cell.y, name.title(), theme.ACCENT if name == self._order else theme.MUTED)
        routines = sorted(profile.routines.values(), key=attrgetter(self._order), reverse=True)
        most = max(1, getattr(routines[0], self._order))
        frames = max(1.0, profile.cycles / profile.frames[-1].cycles) if profile.frames else 1.0
        for index, row in self._scroll.rows(canvas, below(area, area.y + LINE + 2), len(routines)):
            routine = routines[index]
            share = (left - row.x) * getattr(routine, self._order) // most
            canvas.fill(Rect(row.x, row.y + 1, share, LINE - 2), theme.SELECTED)
            self._draw_name(canvas, row, left, routine)
            numbers = round(routine.own / frames), round(routine.total / frames), routine.worst, routine.calls
            for column, number in enumerate(numbers, 1):
                text = f"{number:,}" if number < 1_000_000 else f"{number / 1e6:.1f}M"
                canvas.text_right(left + column * _COLUMN, row.y, text, theme.NUMBER if number else theme.DIM)

    def _read_coverage(self) -> Coverage:
        """Dividing coverage into routines is slow, so the last is kept until something new has run."""
        coverage = self.gb.debug.coverage()
        if self._covered is None or coverage != self._covered:
            self._covered = coverage
        return self._covered

    def _draw_coverage(self, canvas: Canvas, area: Rect) -> None:
        coverage = self._coverage.get(self._runs, self._read_coverage)
        routines = sorted(coverage.routines.values(), key=lambda each: each.executed / each.instructions)
        summary = coverage.summary if routines else "Coverage needs a symbol file."
        canvas.text(area.x, area.y, summary, theme.MUTED, area.width)
        for index, row in self._scroll.rows(canvas, below(area, area.y + LINE + 2), len(routines)):
            routine = routines[index]
            color = theme.GOOD if routine.executed == routine.instructions else theme.CHANGED
            counts = f"{routine.executed}/{routine.instructions}"
            self._draw_name(canvas, row, row.right - (len(counts) + 1) * CHAR, routine)
            canvas.text_right(row.right, row.y, counts, color if routine.executed else theme.BAD)

    def _draw_name(self, canvas: Canvas, row: Rect, right: int, routine: RoutineTime | RoutineCoverage) -> None:
        """Its line follows its name where there is room."""
        line = short_source(self.gb.source_lines.at(routine.bank, routine.address))
        link(canvas, row, partial(self.host.show, "CPU", routine.bank, routine.address), f"{routine.name} {line}")
        x = canvas.text(*row.topleft, routine.name, theme.LABEL, right - row.x) + CHAR
        if x + len(line) * CHAR <= right:
            canvas.text(x, row.y, line, theme.MUTED)

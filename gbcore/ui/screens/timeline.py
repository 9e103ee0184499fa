"""The bar under the game: pause, step, and scrub through what has been played."""

from collections.abc import Mapping

from pygame import Rect

from gbcore.session.session import Session
from gbcore.ui.devices.audio import FRAME_SECONDS
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas, Point
from gbcore.ui.drawing.theme import CHAR, PAD
from gbcore.ui.settings import Settings


def clock(frames: int) -> str:
    """A number of frames as minutes and seconds."""
    minutes, seconds = divmod(int(frames * FRAME_SECONDS), 60)
    return f"{minutes}:{seconds:02}"


def draw_timeline(
    canvas: Canvas, area: Rect, session: Session, settings: Settings, commands: Mapping[str, Action]
) -> None:
    x = area.x
    for label, action, hint in (
        ("◀‖", "step_back", "A frame back"),
        ("▶" if session.paused else "‖", "pause", "Play on from here" if session.paused else "Pause"),
        ("‖▶", "step", "A frame on"),
    ):
        x = canvas.button(x, area.y, label, commands[action], hint=f"{hint} ({settings.key_label(action)})")

    timeline, now = session.gb.debug.timeline, session.gb.frame_count
    first, last = timeline.first_frame, max(now, timeline.last_frame)
    time = clock(now) if now == last else f"-{clock(last - now)}"
    canvas.text_right(area.right, area.y + 2, time, theme.MUTED)
    grip = Rect(x, area.y, area.right - x - max(len(time), 5) * CHAR - 2, area.height)
    track = Rect(grip.x + PAD, area.centery - 2, grip.width - 2 * PAD, 4)

    def scrub(point: Point) -> None:
        session.seek(first + round((point[0] - track.x) / track.width * (last - first)))

    hovered = canvas.region(
        grip, drag=scrub, wheel=lambda notches: session.seek(now - notches), hint="Drag to go back in time"
    )
    done = track.width * (now - first) // (last - first) if last > first else track.width
    canvas.fill(track, theme.BORDER)
    canvas.fill(track.move_to(width=done), theme.ACCENT)
    canvas.fill(Rect(track.x + done - 3, area.y + 3, 7, area.height - 6), theme.TEXT if hovered else theme.ACCENT, 3)

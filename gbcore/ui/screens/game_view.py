"""Lays out and draws the game's screen: the picture, the bars around it, and the panel."""

from dataclasses import dataclass, field
from functools import lru_cache, partial

from pygame import Rect, Surface

from gbcore.session.cheat_list import CheatList
from gbcore.session.reloading import Reloader
from gbcore.session.resuming import Resume
from gbcore.session.session import Session
from gbcore.structs.field import Field
from gbcore.ui.actions import WAYS
from gbcore.ui.devices.display import fill_around, fit_game, game_picture, in_border, inside_border
from gbcore.ui.devices.lcd import Lcd
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas, button_width, wrap
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD, Color
from gbcore.ui.drawing.widgets import Button, below, card, note, toolbar
from gbcore.ui.panel.frame import BAR_HEIGHT, Panel
from gbcore.ui.screens.captures import Captures
from gbcore.ui.screens.overlays import draw_overlays
from gbcore.ui.screens.timeline import draw_timeline
from gbcore.ui.settings import Settings

_PANEL_WIDTH = 460  # the least that the picture leaves it
_TIMELINE_HEIGHT = BUTTON + 2 * PAD
_CONTROLS_HEIGHT = LINE + PAD
_CONTROLS = {
    "a": "A",
    "b": "B",
    "start": "Start",
    "select": "Select",
    "pause": "pause",
    "help": "help",
    "menu": "menu",
    "panel": "panel",
    "rewind": "rewind",
    "fast_forward": "fast",
}
_PLAYER_CONTROLS = {"save_state": "save", "load_state": "load", "undo": "undo"}
_PANEL_CONTROLS = {"step": "step", "overlays": "overlays", "save_test": "save a test"}


@dataclass
class GameView:
    """What the game's screen shows."""

    settings: Settings
    session: Session
    reloader: Reloader
    panel: Panel
    captures: Captures
    commands: dict[str, Action]
    cheats: CheatList
    resume: Resume | None
    motion: str = ""
    """The action that sets the speed, if that is not the usual one."""
    away: bool = False
    """Whether the game waits for the window to have the focus again."""
    lcd: Lcd = field(default_factory=Lcd)

    def picture(self) -> Surface:
        return game_picture(self.session.gb, self.settings)


def draw_game(canvas: Canvas, game: GameView) -> Rect:
    """Draw everything. Returns the area in which messages belong."""
    whole, settings = canvas.surface.get_rect(), game.settings
    above = whole.move_to(height=whole.height - _CONTROLS_HEIGHT)
    picture = in_border(game.session.gb, game.picture())
    width, height = picture.size
    if game.panel.shown:
        room = Rect(PAD, BAR_HEIGHT, whole.width - _PANEL_WIDTH - 2 * PAD, above.height - BAR_HEIGHT - _TIMELINE_HEIGHT)
        screen = fit_game(room, picture.size).move_to(x=PAD)
        side = above.move_to(width=screen.right + PAD)
    else:
        roomy = whole.height % height >= _CONTROLS_HEIGHT or whole.height // height > whole.width // width
        side = above if roomy and not settings.fullscreen else whole
        screen = fit_game(side, picture.size)
    fill_around(canvas.surface, side, screen, theme.BACKDROP)
    game.lcd.draw(picture, game.session.gb.frame_count, canvas.surface, screen, settings)
    if side is not whole:
        controls = _CONTROLS | (_PANEL_CONTROLS if game.panel.shown else _PLAYER_CONTROLS)
        keys = tuple(map(settings.key_label, (*WAYS, *controls)))
        canvas.surface.blit(_controls_bar(whole.width, keys, tuple(controls.values())), above.bottomleft)
    if game.panel.shown:
        canvas.region(side, partial(setattr, game.panel.structs, "searching", False))
        inner = inside_border(screen, picture.size)
        draw_overlays(
            canvas, inner, game.session.gb, settings.overlays, game.panel.structs.selected, partial(_select, game)
        )
        _draw_title(canvas, Rect(screen.x, 0, screen.width, BAR_HEIGHT), game)
        draw_timeline(
            canvas, Rect(screen.x, screen.bottom + PAD, screen.width, BUTTON), game.session, settings, game.commands
        )
        game.panel.draw(canvas, Rect(side.right, 0, whole.width - side.right, above.height))
    if not _draw_notice(canvas, screen, game) and not game.panel.shown and (status := _status(game)):
        note(canvas, *status, screen.width, topright=(screen.right - PAD, screen.y + PAD))
    if game.reloader.problem:
        _draw_problem(canvas, below(above, BAR_HEIGHT).inflate(-2 * PAD, -2 * PAD), game)
    return screen


def _select(game: GameView, chosen: Field) -> None:
    game.panel.turn_to(game.panel.structs)
    game.panel.structs.select(chosen)


def _status(game: GameView) -> tuple[str, Color] | None:
    if game.captures.recording:
        return f"● GIF {game.captures.recording.seconds:.0f} s", theme.BAD
    if game.captures.video:
        return f"● MP4 {game.captures.video.seconds:.0f} s", theme.BAD
    if game.motion in ("rewind", "fast_forward"):
        return "◀◀ Rewind" if game.motion == "rewind" else f"▶▶ Fast {game.settings.fast_forward}×", theme.ACCENT
    if game.reloader.building:
        return "Building…", theme.ACCENT
    if game.session.paused or game.away:
        return "‖ Paused", theme.CHANGED
    if playback := game.session.playback:
        return f"Replay {100 * playback.position // max(playback.length, 1)}%", theme.ACCENT
    return (f"▶ Slow 1/{game.settings.slow_motion}", theme.ACCENT) if game.motion else None


def _draw_title(canvas: Canvas, bar: Rect, game: GameView) -> None:
    session, y = game.session, bar.centery - LINE // 2
    right = bar.right - button_width("Menu")
    canvas.button(right, bar.centery - BUTTON // 2, "Menu", game.commands["menu"])
    labels = (
        _status(game),
        (f"frame {session.gb.frame_count}", theme.MUTED),
        ("Not saving", theme.MUTED) if session.ignores_battery else None,
        ("Muted", theme.MUTED) if game.settings.muted else None,
    )
    shown, room = [], right - PAD - bar.x
    for label in filter(None, labels):  # as many as fit, the most telling first
        if (room := room - (len(label[0]) + 2) * CHAR) >= -2 * CHAR:
            shown.append(label)
    right -= PAD
    for label in sorted(shown, key=lambda label: label is not labels[1]):
        right = canvas.text_right(right, y, *label) - 2 * CHAR
    canvas.text(bar.x, y, session.title, theme.TEXT, right - bar.x)


@lru_cache(maxsize=1)
def _controls_bar(width: int, keys: tuple[str, ...], names: tuple[str, ...]) -> Surface:
    """The keys of the D-pad and then of each of `names`, as many as fit."""
    canvas, ways, x = Canvas(Surface((width, _CONTROLS_HEIGHT))), keys[: len(WAYS)], PAD
    canvas.surface.fill(theme.BACKDROP)
    pad = ("" if max(map(len, ways)) == 1 else " ").join(ways)
    for key, what in zip((pad, *keys[len(WAYS) :]), ("move", *names), strict=True):
        cap = Rect(x, PAD // 2, len(key) * CHAR + 6, LINE)
        if cap.right + (len(what) + 1) * CHAR > width:
            break
        canvas.fill(cap, theme.HOVER, radius=3)
        canvas.text_centered(cap, key)
        x = canvas.text(cap.right + 4, cap.y, what, theme.MUTED) + 12
    return canvas.surface


def _draw_notice(canvas: Canvas, screen: Rect, game: GameView) -> bool:
    """Why the machine has stopped, or an offer to go back to where the player was. Returns whether there is either."""
    if game.reloader.offering:
        text = "Reloaded. Replay your buttons to come back to the same moment?"
        _draw_offer(canvas, screen, game, text, "Replay", game.reloader.decline)
    elif reason := _stop_reason(game.session):
        note(canvas, reason, theme.BAD, screen.width - 2 * PAD, topleft=(screen.x + PAD, screen.y + PAD))
    elif game.resume and game.resume.offering:
        _draw_offer(canvas, screen, game, "Go on from where you closed the game?", "Go on", game.resume.decline)
    else:
        return False
    return True


def _stop_reason(session: Session) -> str | None:
    if lock_up := session.gb.lock_up:
        return f"The CPU is locked: {lock_up}."
    return session.gb.debug.stop_reason if session.paused else None


def _draw_offer(canvas: Canvas, screen: Rect, game: GameView, text: str, yes: str, decline: Action) -> None:
    width = screen.width - 2 * PAD
    area = Rect(screen.x + PAD, screen.y + PAD, width, len(wrap(text, width - 2 * PAD)) * LINE + BUTTON + 20)
    card(canvas, area, theme.ACCENT)
    inner = area.inflate(-2 * PAD, -2 * PAD)
    accept = Button(f"{yes} ({game.settings.key_label('replay')})", game.commands["replay"], active=True)
    toolbar(canvas, below(inner, canvas.paragraph(inner, text, theme.TEXT) + 4), [accept, Button("No", decline)])


def _draw_problem(canvas: Canvas, area: Rect, game: GameView) -> None:
    """A failed build or reload. The game goes on as it was."""
    reloader = game.reloader
    lines = wrap(reloader.problem.expandtabs(4), area.width - 2 * PAD)
    area = area.move_to(height=min(area.height, (len(lines) + 1) * LINE + 3 * PAD))
    card(canvas, area, theme.BAD)
    canvas.region(area, partial(setattr, reloader, "problem", ""))
    inner = area.inflate(-2 * PAD, -2 * PAD)
    canvas.text(inner.x, inner.y, "Not reloaded. Save again to retry, or click to dismiss.", theme.BAD, inner.width)
    canvas.paragraph(below(inner, inner.y + LINE + PAD), "\n".join(lines), theme.TEXT)

"""Every key, as the user has bound it, and what the mouse does."""

from pygame import Rect

from gbcore.core import BUTTONS
from gbcore.ui.actions import ACTIONS, SECOND, input_label, is_pad
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Scroll, heading
from gbcore.ui.panel.tabs import TABS
from gbcore.ui.screens.dialog import Dialog

_COLUMN = 51 * CHAR
_KEY_WIDTH = 26 * CHAR
_PANEL_ACTIONS = ("panel", "previous_tab", "next_tab", "search", "overlays", "save_test")
_MOUSE = (
    ("Click a value", "Edit it"),
    ("Click a name", "Last writer, plot, breaks"),
    ("Rest on a field", "Its description"),
    ("Click in the game", "Select what is there"),
    ("Drag the timeline", "Go back in time"),
    ("Drop a file", "Open a ROM, state, replay"),
)


class Help(Dialog):
    def enter(self) -> None:
        self._scroll = Scroll()
        second = [action for action in ACTIONS if action.startswith(SECOND)]
        others = [action for action in ACTIONS if action not in (*BUTTONS, *_PANEL_ACTIONS, *second)]
        left = [*self._section("Game Boy", [name for name in ACTIONS if name in BUTTONS]), ("", "")]
        left += [*self._section("Window", others), ("1 to 9", "Choose a state slot")]
        right = [*self._section("Panel", list(_PANEL_ACTIONS)), ("", ""), ("", "Mouse"), *_MOUSE]
        for tab in TABS:
            if tab.keys:
                right += [("", ""), ("", f"{tab.title} tab"), *tab.keys]
        self._columns = [left, [*right, ("", ""), *self._section("A second player", second)]]

    def _section(self, title: str, actions: list[str]) -> list[tuple[str, str]]:
        """A heading, which has no key, then each action's keys and description."""
        lines = [("", title)]
        for action in actions:
            keys = " or ".join(input_label(name) for name in self.app.settings.inputs(action) if not is_pad(name))
            lines.append((keys or "(no key)", ACTIONS[action].description))
        return lines

    def command(self, command: str) -> None:
        page = self._scroll.visible
        self._scroll.move({"up": -1, "down": 1, "page up": -page, "page down": page}.get(command, 0))
        if command in ("choose", "help"):
            self.finish()

    def draw(self, canvas: Canvas) -> None:
        left, right = self._columns
        wide = canvas.surface.get_width() >= 2 * _COLUMN + 8 * PAD
        columns = [left, right] if wide else [[*left, ("", ""), *right]]
        count, stride = max(map(len, columns)), _COLUMN + 2 * PAD
        area = self.draw_frame(canvas, len(columns) * stride, count * LINE, "Help", "Keys can be changed in the menu")
        for index, row in self._scroll.rows(canvas, area, count):
            for number, column in enumerate(columns):
                key, text = column[index] if index < len(column) else ("", "")
                x = row.x + number * stride
                if key:
                    canvas.text(x, row.y, key, theme.NUMBER, _KEY_WIDTH - CHAR)
                    canvas.text(x + _KEY_WIDTH, row.y, text, theme.TEXT, stride - _KEY_WIDTH - CHAR)
                elif text:
                    heading(canvas, Rect(x, row.y, _COLUMN, LINE), text)

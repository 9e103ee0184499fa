"""What an editor lists as exceptions: lock-ups, the checks, `ld b,b`, mapper writes and interrupts."""

from gbcore.debug.checks import KINDS
from gbcore.editor.arguments import Arguments
from gbcore.editor.breakpoints import Breakpoints
from gbcore.editor.wire import Json
from gbcore.gameboy import GameBoy

_SWITCHES = {
    "lock-up": "Lock-ups",
    "unwritten": "Reads of RAM that was never written",
    "locked": "Use of locked VRAM or OAM",
    "stack": "The stack reaching a variable",
    "marker": "ld b,b",
}
_DEFAULT = frozenset({"lock-up"})
_BREAKS = {"mapper": "Mapper writes", "interrupt": "Interrupts"}
FILTERS = [
    *({"filter": name, "label": label, "default": name in _DEFAULT} for name, label in _SWITCHES.items()),
    *({"filter": name, "label": label, "supportsCondition": True} for name, label in _BREAKS.items()),
]


class Exceptions:
    """The filters that are on."""

    def __init__(self, breakpoints: Breakpoints) -> None:
        self._breakpoints = breakpoints
        self._chosen = _DEFAULT
        self._gb: GameBoy | None = None

    @property
    def stops_at_lock_ups(self) -> bool:
        return "lock-up" in self._chosen

    def choose(self, arguments: Arguments) -> Json:
        asked = [(name, Arguments(None)) for name in arguments.each("filters", str)]
        asked += [(each.need("filterId", str), each) for each in arguments.parts("filterOptions")]
        self._chosen = frozenset(name for name, _ in asked)
        if self._gb:
            self.move_to(self._gb)
        breaks = [(name, options) for name, options in asked if name in _BREAKS]
        placed = iter(self._breakpoints.set_events(breaks))

        def answer(name: str) -> Json:
            unknown = {"verified": False, "message": f"There is no exception filter {name!r}."}
            return next(placed) if name in _BREAKS else {"verified": True} if name in _SWITCHES else unknown

        return {"breakpoints": [answer(name) for name, _ in asked]}

    def move_to(self, gb: GameBoy) -> None:
        self._gb, debug = gb, gb.debug
        for kind in KINDS:
            if (kind in self._chosen) != (kind in debug.checks):
                (debug.enable_checks if kind in self._chosen else debug.disable_checks)(kind)
        debug.break_on_fault, debug.break_on_marker = True, "marker" in self._chosen

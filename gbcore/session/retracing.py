"""Lets a game that the debugger has taken back run into the same future again."""

from gbcore.gameboy import GameBoy


class Retrace:
    """The recorded buttons of the frames ahead, which the timeline drops as soon as the machine runs."""

    def __init__(self) -> None:
        self._first, self._held = 0, b""

    def forget(self) -> None:
        self._held = b""

    def note(self, gb: GameBoy) -> None:
        """Call it before and after each move of the debugger's."""
        if ahead := gb.debug.timeline.buttons_ahead():
            further = gb.frame_count + len(ahead) - self._first
            self._first, self._held = gb.frame_count, ahead + (self._held[further:] if further >= 0 else b"")

    def buttons(self, gb: GameBoy, held: int) -> int | None:
        """Those of the frame under way. None once they have run out, or the player has held one."""
        if held or not 0 <= gb.frame_count - self._first < len(self._held):
            self.forget()
            return None
        return self._held[gb.frame_count - self._first]

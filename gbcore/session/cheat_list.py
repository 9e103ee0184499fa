"""A player's cheats for one game: lines of codes, each with a name, that are on or off."""

from functools import partial

from gbcore.errors import InvalidValueError
from gbcore.gameboy.cheats import parse_code
from gbcore.session.session import Session


def codes_of(line: str) -> list[str]:
    """The codes that a line such as "010238CD 010339CD Health" begins with."""
    codes: list[str] = []
    for word in line.replace("+", " ").replace(",", " ").split() or [""]:
        try:
            parse_code(word)
        except InvalidValueError:
            if not codes or (len(word) > 7 and word[:2].isdigit()):  # a mistyped code is not a name
                raise
            break
        codes.append(word)
    return codes


class CheatList:
    """Keeps the lines that are `on` applied, also when the session gets another machine. Call `poll` on each pass."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._gb = session.gb
        self.on: list[str] = []

    def choose(self, line: str) -> None:
        """Turn a line on at the player's word. A wrong code can spoil the battery save, so that is backed up."""
        self.turn_on(line)
        self._session.back_up_battery("the cheat")

    def turn_on(self, line: str) -> None:
        """Apply all of a line's codes, or none."""
        cheats = self._session.gb.cheats
        before = set(cheats)
        try:
            for code in codes_of(line):
                cheats.add(code)
        except InvalidValueError:
            for code in set(cheats) - before:
                cheats.remove(code)
            raise
        self.on = list(dict.fromkeys([*self.on, line]))

    def turn_off(self, line: str) -> None:
        self.on = [other for other in self.on if other != line]
        cheats, needed = self._session.gb.cheats, [parse_code(code) for other in self.on for code in codes_of(other)]
        for code in codes_of(line):
            if code in cheats and parse_code(code) not in needed:
                cheats.remove(code)

    def poll(self) -> None:
        """A replay is played without them, since they would change what it does."""
        session = self._session
        if session.gb is not self._gb and not session.playback:
            self._gb, lines, self.on = session.gb, self.on, []
            for line in lines:
                session.messages.attempt(partial(self.turn_on, line))
        if self.on and not session.paused:
            session.gb.cheats.apply()  # a load or a rewind ends before the frame's writes

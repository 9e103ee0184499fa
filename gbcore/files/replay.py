"""Replays: buttons by frame, as text that a person can edit."""

import io
import os
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from gbcore.core import BUTTONS
from gbcore.errors import ReplayError
from gbcore.files.battery import read_battery
from gbcore.files.disk import MIB, StrPath, as_path, write_atomic
from gbcore.files.game_identity import GameIdentity
from gbcore.files.states.container import MAGIC, decode_state, named_stream, read_state
from gbcore.files.text import read_text
from gbcore.hardware import Model

FORMAT_VERSION = 2
MAX_REPLAY_SIZE = 64 * MIB
MAX_FRAMES = 10_000_000

BUTTON_BITS = {name: 1 << bit for bit, name in enumerate(BUTTONS)}
_SETTINGS = ("gbcore", "game", "model", "counter", "frames", "state", "battery")
_HEADINGS = [["replay", str(version)] for version in range(1, FORMAT_VERSION + 1)]
_PRESS = re.compile(r"([0-9]{1,18})(?:\s*[-\u2013]\s*([0-9]{1,18}))?(?:[\s:,]+(.*))?")
_LINE = re.compile(r"([^#;\r\n]*)[^\r\n]*(?:\r\n?|\n|$)")  # its group leaves out the comment
_RUN = re.compile(rb"(.)\1*+", re.DOTALL)


@dataclass(frozen=True)
class Replay:
    """Buttons by frame, and where they begin. `GameBoy.play` plays one."""

    buttons: bytes = field(repr=False)
    """A byte for each frame, with the bits of `GameBoy.buttons`."""
    model: str | None = None
    """The model that it was recorded on, if that matters."""
    state: bytes | None = field(default=None, repr=False)
    """The state file that it starts from. With none, it starts at power-on."""
    battery: bytes | None = field(default=None, repr=False)
    """The battery save that the cartridge holds at the start."""
    counter: str | None = None
    """The game's own frame counter, a field or a RAM label, if that indexes `buttons`."""
    name: str = field(default="the replay", compare=False)
    state_name: str = field(default="the replay's state", compare=False, repr=False)
    game: GameIdentity | None = field(default=None, compare=False, repr=False)
    """The game that it was recorded on. It plays on any build of that game, and on no other game."""

    def __post_init__(self) -> None:
        if not isinstance(self.buttons, bytes):
            try:
                object.__setattr__(self, "buttons", bytes(iter(self.buttons)))  # an array's items, not its memory
            except (TypeError, ValueError):
                raise ReplayError("A Replay takes a byte for each frame; use Replay.load or Replay.parse.") from None

    def __len__(self) -> int:
        return len(self.buttons)

    @classmethod
    def of(cls, source: "Replay | StrPath") -> "Replay":
        """A replay as it is, or the one in a file."""
        return source if isinstance(source, Replay) else cls.load(source)

    @classmethod
    def load(cls, path: StrPath) -> "Replay":
        """Read a replay file, and the state or battery save that it names."""
        text = read_text(path, "replay", ReplayError, MAX_REPLAY_SIZE)
        return cls.parse(text, os.fspath(path), Path(path).parent)

    @classmethod
    def parse(cls, text: str, name: str = "the replay", folder: StrPath = ".") -> "Replay":
        """Read a replay's text. Files that it names are looked for in `folder`."""
        parser = _Parser()
        for number, line in enumerate(_LINE.finditer(text.removeprefix("\ufeff")), 1):
            try:
                parser.read_line(line[1])
            except ReplayError as error:
                raise ReplayError(f"{name}, line {number}: {error}") from None
        settings, buttons = parser.settings, parser.buttons()
        if not settings and not buttons:
            raise ReplayError(f"{name} has no frames; write lines such as '60 start' or '100-160 right a'.")
        battery = read_battery(Path(folder, settings["battery"])) if "battery" in settings else None
        game = GameIdentity.parse(settings["game"]) if "game" in settings else None
        replay = cls(buttons, settings.get("model"), None, battery, settings.get("counter"), name, game=game)
        return replay.starting_from(Path(folder, settings["state"])) if "state" in settings else replay

    def save(self, path: StrPath) -> None:
        """Write the replay, and beside it the state or battery save that it starts from."""
        path = as_path(path, "a replay")
        version, game = (FORMAT_VERSION, str(self.game)) if self.game else (1, None)  # the oldest that can hold it
        settings = {"gbcore": f"replay {version}", "game": game, "model": self.model, "counter": self.counter}
        attachments = {}
        for key, data in (("state", self.state), ("battery", self.battery)):
            if data is not None:
                settings[key] = name = re.sub(r"^\s|[#;\r\n]", "_", f"{path.name}.{key}")
                attachments[path.with_name(name)] = data
        head = "".join(f"{key} {value}\n" for key, value in settings.items() if value)
        text = io.StringIO(f"{head}frames {len(self)}\n\n")
        text.seek(0, io.SEEK_END)
        text.writelines(self._lines())
        if len(self) > MAX_FRAMES or text.tell() > MAX_REPLAY_SIZE:
            raise ReplayError(f"{path} would be over {MAX_FRAMES:,} frames or 64 MiB; start it from a later state.")
        for place, data in attachments.items():
            write_atomic(place, data)
        write_atomic(path, text.getvalue())

    def starting_from(self, path: StrPath) -> "Replay":
        """This replay, from the state in a file."""
        data, name = read_state(path)
        model = self.model or (decode_state(data, name).model if data.startswith(MAGIC) else None)
        return replace(self, state=data, state_name=name, model=model)

    def state_stream(self) -> io.BytesIO:
        """The state, with the name that messages give it."""
        return named_stream(self.state or b"", self.state_name)

    def stretches(self, end: int) -> Iterator[tuple[int, int]]:
        """Up to frame `end`, each stretch with the same buttons: the frame after its last, and the buttons."""
        for run in _RUN.finditer(self.buttons, 0, end):
            yield run.end(), self.buttons[run.start()]
        if end > len(self):
            yield end, 0

    def _lines(self) -> Iterator[str]:
        names = [" ".join(name for name, bit in BUTTON_BITS.items() if mask & bit) for mask in range(256)]
        start = 0
        for stop, mask in self.stretches(len(self)):
            if mask:
                yield f"{start} {names[mask]}\n" if stop == start + 1 else f"{start}-{stop - 1} {names[mask]}\n"
            start = stop


class _Parser:
    """Gathers the settings and presses of a replay, a line at a time."""

    def __init__(self) -> None:
        self.settings: dict[str, str] = {}
        self._in_order = bytearray()
        self._overlaps = array("Q")  # presses that begin before an earlier line ends: start << 32 | end << 8 | buttons
        self._known: dict[str, int] = {}

    def read_line(self, line: str) -> None:
        line = line.strip()
        if press := _PRESS.fullmatch(line):
            self._read_press(int(press[1]), int(press[2] or press[1]), press[3] or "")
        elif line:
            self._read_setting(line)

    def _read_press(self, first: int, last: int, names: str) -> None:
        if last < first:
            raise ReplayError(f"the frames {first}-{last} run backwards; write {last}-{first}.")
        if last >= MAX_FRAMES:
            raise ReplayError(f"frame {last:,} is past the limit of {MAX_FRAMES:,} frames; start from a later state.")
        if (mask := self._known.get(names)) is None:
            mask = 0
            if not (listed := re.findall(r"[^\s,+]+", names.lower())):
                raise ReplayError(f"it names no button; write '{first} a', or 'frames {last}' for the length.")
            for name in listed:
                if name not in BUTTON_BITS:
                    raise ReplayError(f"{name[:40]!r} is not a button; use {', '.join(BUTTONS)}.")
                mask |= BUTTON_BITS[name]
            if len(self._known) < 1024:
                self._known[names] = mask
        if first >= len(self._in_order):
            self._in_order += bytes(first - len(self._in_order)) + mask.to_bytes() * (last + 1 - first)
        else:
            self._overlaps.append(first << 32 | (last + 1) << 8 | mask)

    def _read_setting(self, line: str) -> None:
        key, *rest = line.split(maxsplit=1)
        key, value = key.lower(), "".join(rest)
        if key not in _SETTINGS or not value or "\0" in value:
            raise ReplayError(
                f"{line[:40]!r} is neither a press such as '100-160 right a' "
                f"nor a setting ({', '.join(_SETTINGS[1:])}) with its value."
            )
        if key in self.settings:
            raise ReplayError(f"{key} is given twice; keep one.")
        if key == "gbcore" and value.lower().split() not in _HEADINGS:
            if re.fullmatch(r"replay\s+[0-9]+", value):
                raise ReplayError("it is from a newer release of gbcore; upgrade gbcore to play it.")
            raise ReplayError(f"{line[:40]!r} does not begin a replay; check that it is the right file.")
        if key == "model" and (value := value.lower()) not in tuple(Model):
            raise ReplayError(f"{value[:40]!r} is not a model; use dmg, cgb or sgb.")
        if key == "frames" and not (re.fullmatch("[0-9]{1,18}", value) and int(value) <= MAX_FRAMES):
            raise ReplayError(f"{value[:40]!r} is not a number of frames; give digits, up to {MAX_FRAMES}.")
        self.settings[key] = value

    def buttons(self) -> bytes:
        """A byte a frame, for `frames` or to the last press if that is later. Presses may overlap, in any order."""
        buttons = self._in_order
        length = max([int(self.settings.get("frames", 0)), *(press >> 8 & 0xFFFFFF for press in self._overlaps)])
        buttons += bytes(max(0, length - len(buttons)))
        for bit in BUTTON_BITS.values():
            with_bit, done = bytes(mask | bit for mask in range(256)), 0
            for press in sorted(press for press in self._overlaps if press & bit):
                start, end = max(done, press >> 32), press >> 8 & 0xFFFFFF  # no frame is visited twice
                if start < end:
                    buttons[start:end], done = buttons[start:end].translate(with_bit), end
        return bytes(buttons)

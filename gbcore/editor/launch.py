"""Launch configurations: what one opens, and the one that opens a machine's present moment."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from gbcore.core import FRAME_DOTS
from gbcore.editor.arguments import Arguments
from gbcore.errors import InvalidValueError
from gbcore.files.disk import MIB, write_atomic
from gbcore.files.replay import Replay
from gbcore.files.text import read_text
from gbcore.gameboy import GameBoy
from gbcore.gameboy.playback import Playback
from gbcore.hardware import ROM
from gbcore.recording import replay_of
from gbcore.session.messages import Messages
from gbcore.session.session import Session

_LONGEST_FRAME = 4 * FRAME_DOTS  # with room for a frame in which the LCD was switched


@dataclass(frozen=True)
class Launch:
    """The arguments of `launch`, with their files read."""

    gb: GameBoy
    """At power-on."""
    opening: Replay | None
    """The state and the replay, if there is either."""
    stop_on_entry: bool
    window: bool
    other_build: bool
    dots: int | None
    """The time within the replay's last frame at which it ends."""

    @classmethod
    def read(cls, arguments: Arguments, as_path: Callable[[str], Path]) -> Self:
        program = as_path(arguments.need("program", str))
        if program.suffix.lower() == ".json":
            saved = _saved_configuration(program)
            arguments, program = Arguments(saved | arguments.members), as_path(saved["program"])

        def path(name: str) -> Path | None:
            return as_path(text) if (text := arguments.get(name, "")) else None

        def number(name: str) -> int | None:
            return arguments.count(name) if name in arguments else None

        opening = Replay.load(replay) if (replay := path("replay")) else None
        if state := path("state"):
            opening = (Replay(b"") if opening is None else opening).starting_from(state)
        named = arguments.members.get("sources")
        sources = [as_path(each) for each in ([named] if isinstance(named, str) else arguments.each("sources", str))]
        model = arguments.get("model", "") or (None if opening is None else opening.model)
        options: dict[str, Any] = {"boot_rom": path("bootRom"), "random_ram": number("randomRam")}
        gb = GameBoy(program, model, path("symbols"), path("layout"), sources=sources or None, **options)
        switches = (("stopOnEntry", False), ("window", True), ("otherBuild", False))
        stop_on_entry, window, other_build = (arguments.get(*each) for each in switches)
        return cls(gb, opening, stop_on_entry, window, other_build, number("dots"))

    @property
    def keeps_battery(self) -> bool:
        """A save would change what a replay does, and with no window nobody plays."""
        return self.window and self.opening is None

    def open(self, messages: Messages) -> Session:
        """The game, paused. With `stop_on_entry` its replay has been played, and otherwise it is about to be."""
        opening = self.opening
        start = None
        if opening is not None and (self.stop_on_entry or not len(opening)):
            start = partial(_play, replay=opening, dots=self.dots, other_build=self.other_build)
        session = Session(self.gb, messages, start=start, battery=self.keeps_battery, keep_breaks=False)
        if opening is not None and not start:
            session.follow(Playback(self.gb, opening, self.other_build))
        session.paused = True
        return session


def _play(gb: GameBoy, replay: Replay, dots: int | None, other_build: bool = False) -> None:
    if dots is None or not len(replay):
        gb.play(replay, other_build=other_build)
        return
    Playback(gb, replay, other_build, len(replay) - 1).finish()
    gb.buttons = replay.buttons[-1]
    if dots > gb.dots:
        gb.run_dots(min(dots - gb.dots, _LONGEST_FRAME))


def _saved_configuration(path: Path) -> dict[str, Any]:
    try:
        saved = Arguments(json.loads(read_text(path, "launch", InvalidValueError, MIB))).parts("configurations")[0]
        saved.need("program", str)
    except (ValueError, IndexError, RecursionError) as error:
        cause = "it has no configurations" if isinstance(error, IndexError) else str(error).rstrip(".")
        raise InvalidValueError(f"{path} is not the launch file of a failed test: {cause}.") from None
    return saved.members


def save_launch(gb: GameBoy, rom: Path, stem: Path, title: str) -> Path:
    """Write a launch.json that opens a machine's present moment, and the replay that leads there."""
    _route_to_now(gb).save(played := stem.with_name(f"{stem.name}.launch.replay"))
    files = {"program": rom, "replay": played, "symbols": gb.files.symbols, "layout": gb.files.layout}
    configuration: dict[str, object] = {"name": title, "type": "gbcore", "request": "launch"}
    configuration |= {name: str(path.absolute()) for name, path in files.items() if path}
    configuration |= {"sources": list(map(str, gb.files.sources))} if gb.files.sources else {}
    configuration |= {"model": gb.model, "dots": gb.dots, "stopOnEntry": True}
    text = json.dumps({"version": "0.2.0", "configurations": [configuration]}, indent=2)
    write_atomic(path := stem.with_name(f"{stem.name}.launch.json"), f"{text}\n")
    return path


def _route_to_now(gb: GameBoy) -> Replay:
    """The longest replay that is seen to lead to this moment, which lies in its last frame. At worst, just a state."""
    now, last = (gb.dots, _ram(gb)), bytes([gb.buttons])
    for route in _routes(gb):
        twin = gb.scratch_copy()
        twin.copy_from(gb.blank_machine())
        _play(twin, route := replace(route, buttons=route.buttons + last), gb.dots)
        if (twin.dots, _ram(twin)) == now:
            return route
    return Replay(last, gb.model, gb.state_bytes())


def _routes(gb: GameBoy) -> Iterator[Replay]:
    """Buttons cannot redo an edit. `gb.call` ends with one, but its run begins at a keyframe."""
    if len(replay := replay_of(gb)) or replay.state is None:
        yield replay
    if ran := [interval for interval in gb.debug.timeline.intervals() if interval.end_dots > interval.dots]:
        start = gb.scratch_copy()
        start.restore(ran[-1].state)
        yield replace(replay, buttons=ran[-1].log.buttons, state=start.state_bytes(), battery=None)


def _ram(gb: GameBoy) -> bytes:
    return gb.memory.read(ROM.stop, 0x10000 - ROM.stop)

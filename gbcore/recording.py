"""Turns the play so far into a replay, or into a test that passes."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from gbcore.compare.frames_file import encode_frames, pack
from gbcore.errors import InvalidValueError
from gbcore.files.battery import encode_battery
from gbcore.files.disk import StrPath, write_atomic
from gbcore.files.game_identity import GameIdentity
from gbcore.files.replay import Replay

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy

_LONGEST_TEXT = 1 << 20
_TEST = '''\
"""Plays a recorded replay, and compares the memory in every frame with what was recorded."""

from pathlib import Path

from gbcore import GameBoy

HERE = Path(__file__).parent


def {name}(wram):
    gb = GameBoy({machine})
    assert gb.snapshots({replay}) == wram{form}
'''


def replay_of(gb: GameBoy, *, exact: bool = True) -> Replay:
    """The buttons that `gb.debug` has recorded, and what they start from.

    Buttons cannot redo an edit of memory, so an `exact` replay starts from the state after the last one.
    """
    recording = gb.debug.timeline.recording(since_edit=exact)
    start: GameBoy = recording.start
    changes = [(start.frame_count, 0), *recording.buttons, (recording.end_frame, 0)]
    buttons = b"".join(bytes([bits]) * (end - frame) for (frame, bits), (end, _) in pairwise(changes))
    game = GameIdentity.of(gb.rom)
    if not (recording.from_power_on and _is_plain(start)):
        return Replay(buttons, gb.model, state=start.state_bytes(), game=game)
    cartridge = gb.rom.cartridge
    battery = encode_battery(start, cartridge, now=0)
    blank = battery == encode_battery(gb.blank_machine(), cartridge, now=0)
    return Replay(buttons, gb.model, battery=None if blank else battery, game=game)


def _plain_machine(gb: GameBoy) -> GameBoy:
    """The same program at power-on, with no boot ROM and no random RAM, which is what a replay expects."""
    return type(gb)(gb.rom, gb.model, gb.files.symbols, gb.files.layout)


def _is_plain(gb: GameBoy) -> bool:
    return gb.blank_machine().dump(False) == _plain_machine(gb).dump(False)


def save_test(gb: GameBoy, folder: StrPath) -> Path:
    """Write a pytest file into `folder`, with the replay of the play so far and its snapshots. Returns its path."""
    if gb.rom.path is None:
        raise InvalidValueError("A test has to open its ROM, so make the GameBoy from a file and not from bytes.")
    if gb.cheats:
        raise InvalidValueError("A test replays buttons alone, so turn the cheats off first.")
    folder, stem = Path(folder), re.sub(r"[^a-z0-9]+", "_", gb.rom.path.stem.lower())[:40].strip("_") or "rom"
    names = (f"test_{stem}_{number}" for number in count(1))
    name = next(name for name in names if not any(folder.glob(f"{name}.*")))
    replay, replay_path = replay_of(gb), folder / f"{name}.replay"
    replay = replace(replay, buttons=replay.buttons or bytes(1))  # just after an edit or a load, none has been played

    # They are taken as the test will take them: after whole frames, on a machine that has only seen the replay.
    fresh = _plain_machine(gb)
    data = encode_frames(fresh.snapshots(replay))
    if compact := len(data) > _LONGEST_TEXT:
        data = pack(data)

    def locate(path: Path) -> str:
        try:
            return f"HERE / {Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()!r}"
        except ValueError:  # on another drive
            return repr(str(path))

    named = {"symbols": gb.files.symbols, "layout": gb.files.layout, "patch": gb.rom.patch}
    options = [f"{option}={locate(path)}" for option, path in named.items() if path]
    machine = ", ".join([locate(gb.rom.path), f"model={gb.model!r}", *options])
    played = locate(replay_path) + (", other_build=True" if replay.state else "")
    snapshots = folder / "__snapshots__" / name
    snapshots.mkdir(parents=True, exist_ok=True)
    replay.save(replay_path)
    write_atomic(snapshots / f"{name}.wram{'z' * compact}", data)
    form = "(compact=True)" * compact
    write_atomic(path := folder / f"{name}.py", _TEST.format(name=name, machine=machine, replay=played, form=form))
    return path

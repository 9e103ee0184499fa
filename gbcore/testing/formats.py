"""How each kind of snapshot is stored, and how it is compared with its file."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from gbcore.compare.aliases import without_aliases
from gbcore.errors import InvalidValueError
from gbcore.files.text import decode_text
from gbcore.gameboy.snapshots import Snapshots
from gbcore.structs.diff import Change
from gbcore.structs.snapshot import Snapshot
from gbcore.testing.failures import Mismatch


class Format(NamedTuple):
    """`compare` takes what the test has, and the bytes and the path of its file."""

    suffix: str
    encode: Callable[[Any], bytes]
    compare: Callable[[Any, bytes, str], Mismatch | None]
    is_outdated: Callable[[Any, bytes], bool] = lambda actual, stored: False
    """Whether a file that agrees is still to be recorded again."""


def wram(actual: object, compact: bool) -> Format:
    """Fields as sorted text, for one frame or for each."""
    if isinstance(actual, Snapshot) and not compact:
        return _FIELDS
    if not isinstance(actual, Snapshots):
        wanted = "wram(compact=True) is compared with" if compact else "wram is compared with gb.snapshot() or"
        raise InvalidValueError(f"{wanted} gb.snapshots(replay), not with {type(actual).__name__}.")
    from gbcore.compare.frames_file import encode_frames, pack

    if compact:
        return Format(".wramz", lambda actual: pack(encode_frames(actual)), _compare_frames)
    return Format(".wram", encode_frames, _compare_frames)


def picture(actual: object, compact: bool) -> Format:
    """Pictures, as PNG files that are compared by their pixels."""
    from gbcore.testing import pictures

    return Format(".png", pictures.encode, pictures.compare)


def sound(actual: object, compact: bool) -> Format:
    """Sound, as WAV files."""
    return Format(".wav", lambda actual: _clip(actual).wav(with_channels=True), _compare_sounds)


def _compare_fields(actual: Snapshot, stored: bytes, location: str) -> Mismatch | None:
    if stored == actual.dumps().encode():
        return None
    if not (changes := without_aliases(Snapshot.decode(stored, location).diff(actual), actual.machine)):
        return None
    return Mismatch.about(actual, f"{_differing(changes)} from {location}", changes)


def _differing(changes: list[Change]) -> str:
    return f"{changes[0].field} {f'and {len(changes) - 1} more differ' if len(changes) > 1 else 'differs'}"


_FIELDS = Format(
    ".wram",
    lambda snapshot: snapshot.dumps().encode(),
    _compare_fields,
    lambda actual, stored: actual.version > 1 and decode_text(stored).split()[:4] == ["#", "gbcore", "snapshot", "1"],
)


def _compare_frames(actual: Snapshots, stored: bytes, location: str) -> Mismatch | None:
    from gbcore.compare.frames import first_departure
    from gbcore.compare.frames_file import FramesFile

    if not (found := first_departure(FramesFile(stored, location), actual)):
        return None
    take, counter = actual.take, actual.take.replay.counter
    gb: Any = take.machine_before(found.since, recorded=True)
    before = gb.scratch_copy()
    before.buttons = take.buttons[found.since]
    take.advance(gb, found.frame + 1, render=True)
    diff = found.expected.diff(actual[found.frame])
    changes = without_aliases((change for change in diff if change.field in found.fields), gb)
    when = f"frame {found.frame}" + (f", where {counter} is {found.step.number}" if counter else "")
    headline = f"{_differing(changes)} from {location}, first in {when}"
    return Mismatch(headline, gb, changes, (gb.frame_count, gb.dots), before)


def _clip(actual: object) -> Any:
    from gbcore.output import Clip, Sound

    if not isinstance(actual, Clip | Sound):
        raise InvalidValueError(f"sound is compared with gb.sounds() or gb.sound, not with {type(actual).__name__}.")
    return actual if isinstance(actual, Clip) else actual.clip()


def _compare_sounds(actual: object, stored: bytes, location: str) -> Mismatch | None:
    clip = _clip(actual)
    if not (headline := clip.difference_from(stored, location)):
        return None
    return Mismatch(headline, clip.machine, files=[("The sound that was made", ".wav", clip.wav)])

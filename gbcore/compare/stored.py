"""Compares two files that are snapshots or states."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from gbcore.compare.aliases import without_aliases
from gbcore.compare.builds import unlike_lock_ups
from gbcore.compare.spellings import with_spellings_joined
from gbcore.errors import Error, RomError
from gbcore.files.cartridge import ROM_BANK, has_logo
from gbcore.files.disk import read_up_to
from gbcore.files.replay import Replay
from gbcore.files.rom import ROM_SUFFIXES, Rom, load_rom, looks_like_text
from gbcore.files.states.container import MAGIC, MAX_STATE_SIZE, State, decode_state, read_state
from gbcore.files.states.foreign import is_foreign
from gbcore.gameboy import GameBoy
from gbcore.structs import Snapshot


def kind_of(path: Path) -> Literal["snapshot", "state", "foreign state", "ROM"]:
    """What a file is meant to be. What is none of these is left for the reader of ROMs to refuse."""
    if path.is_fifo():  # it can be read only once
        return "snapshot"
    with path.open("rb") as file:
        data = read_up_to(file, MAX_STATE_SIZE)
    if not data:
        raise Error(f"{path} is empty; give a snapshot, a state or a ROM.")
    if data.startswith(MAGIC):
        return "state"
    if looks_like_text(data):  # under a ROM's name it may be a Git LFS pointer
        return "ROM" if path.suffix.lower() in ROM_SUFFIXES else "snapshot"
    return "foreign state" if is_foreign(data) and len(data) % ROM_BANK and not has_logo(data) else "ROM"


def compare_stored(
    old: Path, new: Path, rom: Path | None, model: str | None, only: Sequence[str], ignore: Sequence[str]
) -> str:
    """How two snapshots or states differ, or "" if they do not."""
    kinds = {path: kind_of(path) for path in (old, new)}
    for path, kind in kinds.items():
        if kind == "ROM":
            load_rom(path)  # which says what it is, if it is no ROM either
            raise Error(f"{path} is a ROM; give two ROMs and no --rom, or else two snapshots or states.")
        if kind == "foreign state" and not rom:
            raise Error(f"{path} is another emulator's state, which does not name its ROM; give that with --rom.")
    states = [path for path, kind in kinds.items() if kind != "snapshot"]
    machines = {path: _loaded(path, rom, model) for path in states} if rom else _machines(states)
    before, after = (machines[path].snapshot() if path in machines else Snapshot.load(path) for path in (old, new))
    if len(machines) == 1 and not before.keys() & after.keys():
        raise Error(f"{old} and {new} have no field in common; give the ROM of {states[0]} with --rom.")
    changes = list(before.diff(after))
    if only or ignore:
        # Patterns are matched on both at once, for a field that was added or removed is in one alone.
        chosen = Snapshot.of({**before, **after}).select(only, ignore=ignore)
        changes = [change for change in changes if change.field in chosen]
    changes = without_aliases(with_spellings_joined(changes), machines.get(new) or machines.get(old))
    lines = [str(change) for change in changes]
    if len(machines) == 2:
        lines += filter(None, [unlike_lock_ups(machines[old], machines[new], "state")])
        if not (lines or only or ignore):
            return _other_differences(machines[old], machines[new])
    return "\n".join(lines)


def _loaded(path: Path, rom: Path, model: str | None) -> GameBoy:
    opening = Replay(b"", model).starting_from(path)
    gb = GameBoy(rom, opening.model)
    gb.load_state(opening.state_stream(), other_build=True)
    return gb


def _machines(paths: Sequence[Path]) -> dict[Path, GameBoy]:
    """Each state on its own ROM if all of those are found; else on empty ROMs, so that all go by address."""
    states = [decode_state(*read_state(path)) for path in paths]
    roms = [found for path, state in zip(paths, states, strict=True) if (found := _find_rom(state, path))]
    machines = {}
    for number, (path, state) in enumerate(zip(paths, states, strict=True)):
        machines[path] = GameBoy(roms[number] if len(roms) == len(states) else state.stand_in_rom(), state.model)
        state.restore(machines[path])
    return machines


def _find_rom(state: State, path: Path) -> Rom | None:
    """The very build that a state was saved from, if it is beside it or in the current folder."""
    for folder in (path.parent, Path()):
        for other in sorted(folder.iterdir()):
            if other.suffix.lower() in ROM_SUFFIXES:
                with contextlib.suppress(RomError, OSError):
                    if (rom := load_rom(other)).cartridge.digest == state.digest:
                        return rom
    return None


def _other_differences(old: GameBoy, new: GameBoy) -> str:
    """Where two states of one build differ that agree in every field. Between builds, moved code would count."""
    if old.rom.cartridge is not new.rom.cartridge:
        return ""
    was, now = old.get_fields(), new.get_fields()
    parts = list(dict.fromkeys(name.partition(".")[0] for name in was if was[name] != now[name]))
    return f"No field differs, but the machines do, in: {', '.join(parts)}." if parts else ""

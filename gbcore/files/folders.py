"""Where saves go that do not lie beside their ROM."""

import glob
import os
import zlib
from pathlib import Path

from gbcore.files.disk import write_atomic

_INSTALL_FOLDERS = ("site-packages", "dist-packages")
_PROGRESS = (".sav", ".backup-*.sav", ".other-*.sav", ".slot?.state")


def data_folder() -> Path:
    """gbcore's folder among the user's data."""
    from platformdirs import user_data_path

    return user_data_path("gbcore")


def spare_folder(kind: str, identity: bytes) -> Path:
    """A folder among the user's data, for files of a `kind` ("saves") that cannot be put beside their ROM."""
    return data_folder() / kind / f"{zlib.crc32(identity):08x}"


def package_folder(package: str | Path) -> Path:
    """Where the progress in a game that is installed as a Python package is kept, so that it outlasts the package."""
    return data_folder() / "games" / package


def installed_game_folder(rom: Path) -> Path | None:
    """The `package_folder` of a ROM that pip has installed."""
    root = next((parent for parent in rom.parents if parent.name in _INSTALL_FOLDERS), None)
    return package_folder(rom.parent.relative_to(root)) if root else None


def carry_over(name: str, source: Path, target: Path) -> None:
    """Copy a game's saves and slots to a folder that lacks them. They keep their dates, and the originals stay."""
    target.mkdir(parents=True, exist_ok=True)
    for pattern in _PROGRESS:
        for old in source.glob(glob.escape(name) + pattern):
            if not (new := target / old.name).exists():
                write_atomic(new, old.read_bytes())
                os.utime(new, ns=(old.stat().st_mtime_ns,) * 2)

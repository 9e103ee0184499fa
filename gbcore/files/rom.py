"""ROM files as users bring them: plain or packed, or something else by mistake."""

import contextlib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, TypeAlias

from gbcore.errors import InvalidValueError, RomError
from gbcore.files.cartridge import HEADER_END, MAX_ROM_SIZE, Cartridge, has_logo, parse_cartridge
from gbcore.files.disk import MIB, UNPACKING_ERRORS, StrPath, as_path, open_member, read_bytes, real_path
from gbcore.files.patches import patch_image
from gbcore.files.states.container import MAGIC
from gbcore.hardware import Model

_MAX_ZIP_SIZE = 32 * MIB
_ZIP_START = b"PK\x03\x04"
ROM_SUFFIXES = (".gb", ".gbc", ".sgb", ".cgb")
_SAVE_SUFFIXES = (".sav", ".srm", ".ram", ".state")
_ENTRY_POINT = 0x100
_BOOT_ROM_MODELS = {0x100: Model.DMG, 0x900: Model.CGB}

# Offset, signature, and what a file that has it is.
_SIGNATURES = (
    (0, b"version https://git-lfs", "a Git LFS pointer, not a ROM; fetch the ROM with `git lfs pull`"),
    (4, b"\x24\xff\xae\x51", "a Game Boy Advance (GBA) ROM; gbcore runs Game Boy and Game Boy Color ROMs"),
    (0, b"NES\x1a", "an NES ROM; gbcore runs Game Boy and Game Boy Color ROMs"),
    (0, MAGIC, "a saved state, not a ROM; give the ROM that it was made with"),
    (0, b"RGB9", "an RGBDS object file, not a ROM; link it with rgblink"),
    (0, b"7z\xbc\xaf", "a 7z archive; unpack the ROM first"),
    (0, b"Rar!\x1a", "a RAR archive; unpack the ROM first"),
    (257, b"ustar", "a tar archive; unpack the ROM first"),
    (0, b"\x89PNG", "a picture, not a ROM; give a .gb or .gbc file"),
    (0, b"%PDF-", "a PDF document, not a ROM; give a .gb or .gbc file"),
    (0, b"\x7fELF", "a program for another machine, not a ROM; give a .gb or .gbc file"),
)
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x19\xff]")


class Rom(NamedTuple):
    """A cartridge and where it came from."""

    cartridge: Cartridge
    path: Path | None = None
    patch: Path | None = None
    """The IPS or BPS file that has been applied to it."""

    @property
    def name(self) -> str:
        """What messages call it."""
        return str(self.path) if self.path else "the ROM"

    def beside(self, suffix: str) -> Path | None:
        """The `companion` of its file, if it has a file."""
        return companion(self.path, suffix) if self.path else None


def companion(rom: StrPath, suffix: str) -> Path:
    """The place of a file that goes with a ROM: `game.sav` for `game.gb`, `game.zip`, `game.gb.gz` or `game`."""
    stem = re.sub(r"(?i)(?<=.)(\.[a-z]{2,4})?(\.gz|\.zip)?$", "", Path(rom).name, count=1)
    return Path(rom).with_name(stem + suffix)


def find_companions(rom: StrPath, *suffixes: str) -> dict[str, Path]:
    """The files that describe a ROM, by suffix: `game.sym` or `game.gb.sym` for ".sym", in any case.

    They are looked for beside the ROM, then beside the file that it is a link to, then in its .zip. The path of
    one in there, `game.zip/game.sym`, is one that `read_text` and `open_file` take.
    """
    found: dict[str, Path] = {}
    for place, names in _neighbours(Path(rom)):
        stems = (companion(place, "").name, place.name)
        start = stems[0].casefold()
        alike = {name.casefold(): name for name in sorted(name for name in names if name.casefold().startswith(start))}
        for suffix in suffixes:
            for wanted in (stem + suffix for stem in stems):
                path = place.with_name(wanted if wanted in names else alike.get(wanted.casefold(), wanted))
                if os.path.isfile(path) or (path.name in names and not os.path.isdir(place.parent)):
                    found.setdefault(suffix, path)
    return found


def _neighbours(rom: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each place that a ROM has, with the names of the files around it there."""
    for place in (rom, real_path(rom)) if os.path.islink(rom) else (rom,):
        names = []
        with contextlib.suppress(OSError):  # a folder that cannot be listed may still be read
            names = os.listdir(place.parent)
        yield place, names
    if members := _archive_members(rom):
        with contextlib.suppress(RomError):
            inner = PurePosixPath(_only_rom(members, rom.name))
            names = [path.name for path in map(PurePosixPath, members) if path.parent == inner.parent]
            yield rom / inner, names


def _archive_members(path: Path) -> list[str]:
    """The names in a .zip that stay inside it. Any other file has none."""
    if os.path.isfile(path):
        with contextlib.suppress(OSError, *UNPACKING_ERRORS), path.open("rb") as file:
            if file.read(len(_ZIP_START)) == _ZIP_START:
                import zipfile

                with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
                    return [name for name in archive.namelist() if not re.search(r"^/|:|(^|/)\.\./", name)]
    return []


RomSource: TypeAlias = StrPath | bytes | bytearray | memoryview | Rom


def load_rom(source: RomSource, patch: StrPath | None = None) -> Rom:
    """Read a ROM from a path or bytes, unpacking .zip and .gz and applying a patch, or raise `RomError`."""
    if isinstance(source, Rom):
        return source if patch is None else load_rom(source.path or source.cartridge.data, patch)
    patch = None if patch is None else as_path(patch, "a patch").absolute()
    if isinstance(source, bytes | bytearray | memoryview):
        return Rom(_read(io.BytesIO(source), "the ROM", patch), None, patch)
    if not isinstance(source, str | os.PathLike):
        raise InvalidValueError(f"A ROM is a path or bytes, not {type(source).__name__}.")
    if os.path.isdir(source):
        raise RomError(f"{source} is a folder, not a ROM; give the .gb or .gbc file itself.")
    with open(source, "rb") as file:
        return Rom(_read(file, os.fspath(source), patch), Path(source).absolute(), patch)


def load_boot_rom(source: StrPath | bytes | bytearray | memoryview) -> tuple[bytes, str]:
    """A user's boot ROM, and the model that it is for."""
    if isinstance(source, bytes | bytearray | memoryview):
        data, name = bytes(source), "the boot ROM"
    else:
        data, name = read_bytes(source, max(_BOOT_ROM_MODELS), "a boot ROM", RomError), str(source)
    if len(data) not in _BOOT_ROM_MODELS:
        raise RomError(f"{name} has {len(data):,} bytes; give a boot ROM of 256 bytes (DMG) or 2,304 bytes (CGB).")
    return data, _BOOT_ROM_MODELS[len(data)]


def looks_like_text(data: bytes) -> bool:
    """Whether bytes are text, in an 8-bit encoding or UTF-16, which no program is."""
    return not _NOT_IN_TEXT.search(data) or (data.startswith(b"\xff\xfe") and not any(data[3:HEADER_END:2]))


def _read(file: IO[bytes], name: str, patch: Path | None) -> Cartridge:
    image = file.read(MAX_ROM_SIZE + 1)
    if image.startswith((_ZIP_START, b"PK\x05\x06", b"\x1f\x8b\x08")) and not has_logo(image):
        image = _unpack(image + file.read(_MAX_ZIP_SIZE + 1 - len(image)), name)
    if patch and not _fault(image):
        image, name = patch_image(image, patch), f"{name}, patched with {patch.name},"
    if fault := _fault(image):
        raise RomError(f"{name} is {fault}.")
    if name.lower().endswith(_SAVE_SUFFIXES) and not has_logo(image):  # saves have no signature
        raise RomError(f"{name} is a battery save or a state, not a ROM; give the .gb or .gbc file.")
    return parse_cartridge(image, name)


def _fault(image: bytes) -> str | None:
    """Why these bytes are not a ROM. A missing logo or a wrong checksum is no reason."""
    if not image:
        return "empty; build or download the ROM again"
    if not has_logo(image):
        for offset, signature, fault in _SIGNATURES:
            if image.startswith(signature, offset):
                return fault
        if image[0xB2:0xB3] == b"\x96" and image[3] == 0xEA:  # a GBA header with no logo
            return _SIGNATURES[1][2]
        if looks_like_text(image):
            return "a text file, not a ROM; give a .gb or .gbc file"
    if len(image) > MAX_ROM_SIZE:
        return "over 8 MiB, the size of the largest cartridge; check that it is a Game Boy ROM"
    if len(image) <= _ENTRY_POINT:
        return f"too short for a ROM, at {len(image)} bytes; build or download it again"
    return None


def _unpack(packed: bytes, name: str) -> bytes:
    import gzip
    import zipfile

    if len(packed) > _MAX_ZIP_SIZE:
        raise RomError(f"{name} is over 32 MiB, the limit for an archive; unpack the ROM first.")
    try:
        if not packed.startswith(b"PK"):
            return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_ROM_SIZE + 1)
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            archive.filename = name
            with open_member(archive, _only_rom(archive.namelist(), name), RomError) as file:
                return file.read(MAX_ROM_SIZE + 1)
    except (zipfile.BadZipFile, OSError, *UNPACKING_ERRORS) as error:
        raise RomError(f"{name} is a damaged or encrypted archive; unpack the ROM or download it again.") from error


def _only_rom(members: list[str], name: str) -> str:
    files = {member: PurePosixPath(member.lower()) for member in members if not member.endswith("/")}
    files = {member: path for member, path in files.items() if not path.name.startswith(".")}  # macOS adds ._game.gb
    roms = [member for member, path in files.items() if path.suffix in ROM_SUFFIXES]
    roms = roms or [member for member, path in files.items() if path.suffix in (".bin", ".rom")]
    roms = roms or [m for m, path in files.items() if not path.suffix and not path.name.startswith(("read", "licen"))]
    if not roms:
        raise RomError(f"{name} holds no .gb or .gbc file; check that it is the right archive.")
    if len(roms) > 1:
        listed = ", ".join(map(repr, roms[:20])) + (", ..." if len(roms) > 20 else "")
        raise RomError(f"{name} holds several ROMs ({listed}); unpack the one that you want.")
    return roms[0]

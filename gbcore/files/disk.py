"""Bounded reads and atomic writes, for every file that gbcore touches."""

import contextlib
import errno
import os
import stat
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias

from gbcore.errors import Error, InvalidValueError

if TYPE_CHECKING:
    from zipfile import ZipFile

StrPath: TypeAlias = str | os.PathLike[str]

KIB = 1024
MIB = 1024 * KIB
UNPACKING_ERRORS = (zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
"""What a damaged or encrypted archive raises, besides `BadZipFile`."""


def as_path(path: object, kind: str) -> Path:
    """The argument that should name a file of some `kind` ("a replay")."""
    if not isinstance(path, str | os.PathLike):
        raise InvalidValueError(f"Give the path of {kind}, not {type(path).__name__}.")
    return Path(path)


def read_bytes(path: StrPath, limit: int, kind: str, error: type[Error] = Error) -> bytes:
    """The contents of a file of some `kind` ("a replay"), or `error` if it has over `limit` bytes."""
    with open_file(as_path(path, kind)) as file:
        data = read_up_to(file, limit + 1)
    if len(data) > limit:
        size = f"{limit // MIB} MiB" if limit >= MIB else f"{limit:,} bytes"
        raise error(f"{path} is over {size}, the limit for {kind}; check that it is the right file.")
    return data


@contextlib.contextmanager
def open_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a file to read. It may be in an archive, as `game.zip/game.sym` is."""
    archive = None if os.path.exists(path) else next(filter(os.path.isfile, path.parents), None)
    if archive is None:
        with path.open("rb") as file:
            yield file
        return
    import zipfile

    try:
        with zipfile.ZipFile(archive) as files, open_member(files, path.relative_to(archive).as_posix()) as member:
            yield member
    except KeyError:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path)) from None
    except (zipfile.BadZipFile, *UNPACKING_ERRORS) as error:
        raise OSError(errno.EIO, f"It cannot be unpacked ({error})", os.fspath(path)) from None


def open_member(archive: "ZipFile", name: str, error: type[Error] = Error) -> IO[bytes]:
    """Open a file of a .zip, unless it is packed in a way that unpacks without bound."""
    import zipfile

    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise error(f"{archive.filename} is not packed with Deflate; unpack it first.")
    return archive.open(name)


def read_up_to(stream: IO[bytes], size: int) -> bytes:
    """`size` bytes, or all that the stream has. Only what is read takes memory, and a pipe is waited for."""
    chunks = []
    while size > 0 and (chunk := stream.read(min(size, MIB))):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def write_atomic(path: StrPath, data: bytes | str) -> None:
    """Replace a file so that, whenever the process dies or the disk fills, it is whole: old or new."""
    try:
        _replace(as_path(path, "the file to write"), data.encode() if isinstance(data, str) else data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # name the file, not its draft


def remove_drafts(path: Path) -> None:
    """Delete what killed processes left of their writes to `path`, which nobody else may be writing."""
    target = real_path(path)
    with contextlib.suppress(OSError):
        for other in target.parent.iterdir():
            if other.name.startswith(_draft_prefix(target)):
                other.unlink()


def real_path(path: Path) -> Path:
    """Where a file is or would be, past any symbolic links. Unlike `Path.resolve`, it never raises."""
    return Path(os.path.realpath(path))


def spare_folder(kind: str, identity: bytes) -> Path:
    """A folder among the user's data, for files of a `kind` ("saves") that cannot be put beside their ROM."""
    from platformdirs import user_data_path

    return user_data_path("gbcore") / kind / f"{zlib.crc32(identity):08x}"


def _draft_prefix(target: Path) -> str:
    # Short enough for any file system, at four bytes a character; the sum tells long names apart.
    return f".{target.name[:50]}.{zlib.crc32(os.fsencode(target.name)):08x}.draft-"


def _replace(path: Path, data: bytes) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        path.write_bytes(data)  # a pipe or a device is written to, never replaced
        return
    if mode is not None and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")  # a rename would go through all the same
    target = real_path(path)  # a symbolic link stays one
    draft = target.with_name(_draft_prefix(target) + os.urandom(4).hex())
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            with contextlib.suppress(OSError):  # a flash cartridge's card has no modes
                draft.chmod(stat.S_IMODE(mode))
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Windows cannot sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

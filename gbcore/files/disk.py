"""Bounded reads and atomic writes, for every file that gbcore touches."""

import contextlib
import errno
import os
import re
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias, TypeVar

from gbcore.errors import Error, InvalidValueError

if TYPE_CHECKING:
    from zipfile import ZipFile

StrPath: TypeAlias = str | os.PathLike[str]

KIB = 1024
MIB = 1024 * KIB
UNPACKING_ERRORS = (zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
"""What a damaged or encrypted archive raises, besides `BadZipFile`."""

_Result = TypeVar("_Result")
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.3)  # seconds between tries at a file that is held
_DRAFT = re.compile(r"\..*\.[0-9a-f]{8}\.draft-[0-9a-f]{8}", re.DOTALL)
_SWEEP_SPACING = 20  # so that looking for drafts takes a twentieth of the time at most, in a folder of any size
_next_sweep: dict[Path, float] = {}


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
        with _patiently(path, lambda: path.open("rb")) as file:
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


def remove_drafts(folder: Path) -> None:
    """Delete what killed processes left of their writes in a folder. A draft that is being written stays."""
    start, names = time.monotonic(), []
    with contextlib.suppress(OSError):
        names = os.listdir(folder)
    for name in names:
        if name[0] == "." and _DRAFT.fullmatch(name):
            with contextlib.suppress(OSError), locked(folder / name, wait=False) as abandoned:
                if abandoned or sys.platform == "win32":  # which refuses to delete an open file
                    (folder / name).unlink()
    _next_sweep[folder] = start + (time.monotonic() - start) * _SWEEP_SPACING


@contextlib.contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[bool]:
    """Hold the lock of a file or a folder, and say whether that worked. The system frees a killed process's."""
    with contextlib.ExitStack() as stack:
        held = False
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                handle = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                held = True
        yield held


def real_path(path: Path) -> Path:
    """Where a file is or would be, past any symbolic links. Unlike `Path.resolve`, it never raises."""
    return Path(os.path.realpath(path))


def newest(paths: Iterable[Path]) -> Path | None:
    """The file that was written last, or the first of several. An empty one counts only if there is no other."""
    files = filter(os.path.isfile, paths)
    return max(files, key=lambda path: (path.stat().st_size > 0, path.stat().st_mtime_ns), default=None)


def is_full(error: Exception) -> bool:
    """Whether a write failed for lack of room."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _patiently(path: Path, action: Callable[[], _Result]) -> _Result:
    """Wait out another program's hold on a file, as a virus scanner's on Windows, which looks like a denial."""
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            if not os.path.isfile(path) or not os.access(path, os.R_OK):
                raise
            time.sleep(pause)
    return action()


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
    if time.monotonic() >= _next_sweep.get(target.parent, 0):
        remove_drafts(target.parent)
    while not _replace_by_draft(target, data, mode):
        pass
    with contextlib.suppress(OSError):  # Windows cannot sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _replace_by_draft(target: Path, data: bytes, mode: int | None) -> bool:
    """False if the draft was taken for an abandoned one, in the instant in which it was not held."""
    # The name is short enough for any file system, at four bytes a character.
    draft = target.with_name(f".{target.name[:50]}.{os.getpid():08x}.draft-{os.urandom(4).hex()}")
    try:
        with open(draft, "xb") as file, locked(draft):
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            file.close()  # Windows renames no open file
            if mode is not None:
                with contextlib.suppress(OSError):  # a flash cartridge's card has no modes
                    draft.chmod(stat.S_IMODE(mode))
            try:
                _patiently(draft, lambda: os.replace(draft, target))
            except FileNotFoundError:
                if draft.exists():
                    raise
                return False
        return True
    finally:
        draft.unlink(missing_ok=True)

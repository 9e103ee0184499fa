"""How syrupy stores and compares snapshots of memory and of the screen."""

from __future__ import annotations

import io
import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import pytest
from syrupy.assertion import SnapshotAssertion
from syrupy.data import SnapshotCollection
from syrupy.extensions.single_file import SingleFileSnapshotExtension
from syrupy.location import PyTestLocation

from gbcore.errors import Error, InvalidValueError
from gbcore.files.disk import write_atomic
from gbcore.structs.snapshot import Snapshot
from gbcore.testing.failures import Mismatch, shown

if TYPE_CHECKING:
    from PIL.Image import Image

    from gbcore.testing.session import Session

_UNSAFE = re.compile(r'[\\/?*:|"<>\x00-\x1f]')


class _Extension(SingleFileSnapshotExtension):
    """One file a snapshot. A test may compare on every frame, so names are made once and not through `pathlib`."""

    @classmethod
    @lru_cache(maxsize=4)
    def _first(cls, test_location: PyTestLocation) -> tuple[str, str]:
        folder = cls.dirname(test_location=test_location)
        return folder + os.sep, super().get_snapshot_name(test_location=test_location)

    @classmethod
    def get_snapshot_name(cls, *, test_location: PyTestLocation, index: int | str = 0) -> str:
        name = cls._first(test_location)[1]
        if isinstance(index, str) or len(name) > 200:
            return super().get_snapshot_name(test_location=test_location, index=index)
        return f"{name}.{index}" if index else name

    @classmethod
    def _sanitize_filename(cls, filename: str) -> str:
        """syrupy drops what a file name cannot hold, so that `test[<]` and `test[>]` would share a file."""
        return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", filename)

    @classmethod
    def matches_test_location(cls, *, test_location: PyTestLocation, snapshot_location: str) -> bool:
        """Knows such a name too; else `--snapshot-update` would delete the snapshots of a test that is skipped."""
        folder, first = cls._first(test_location)
        return snapshot_location.startswith((f"{folder}{first}.", f"{folder}{first}[")) or (
            super().matches_test_location(test_location=test_location, snapshot_location=snapshot_location)
        )

    @classmethod
    def get_location(cls, *, test_location: PyTestLocation, index: int | str) -> str:
        name = cls.get_snapshot_name(test_location=test_location, index=index)
        return f"{cls._first(test_location)[0]}{name}.{cls.file_extension}"

    def read_snapshot_data_from_location(self, *, snapshot_location: str, **options: Any) -> bytes | None:
        try:
            with io.FileIO(snapshot_location) as file:
                return file.readall()
        except FileNotFoundError:
            return None

    def owns_snapshot_collection(self, *, filepath: str, test_location: PyTestLocation) -> bool:
        return self.is_snapshot_location(location=filepath) and self._owns(os.path.dirname(filepath), test_location)

    @classmethod
    @lru_cache(maxsize=4)
    def _owns(cls, folder: str, test_location: PyTestLocation) -> bool:
        return os.path.dirname(folder) == cls.discovery_dirname(test_location=test_location)

    @classmethod
    def write_snapshot_collection(cls, *, snapshot_collection: SnapshotCollection, **options: Any) -> None:
        write_atomic(snapshot_collection.location, next(iter(snapshot_collection)).data or b"")

    def explain(self, recorded: Recorded, actual: Any, stored: bytes, location: str) -> Mismatch:
        raise NotImplementedError


class MemoryExtension(_Extension):
    """Snapshots of fields, as sorted text."""

    file_extension = "wram"

    def serialize(self, data: Any, **options: Any) -> bytes:
        if not isinstance(data, Snapshot):
            raise InvalidValueError(
                f"wram is compared with gb.snapshot() or gb.snapshot(patterns), not with {type(data).__name__}."
            )
        self._actual = data
        return data.dumps().encode()

    def matches(self, *, serialized_data: Any, snapshot_data: Any) -> bool:
        if serialized_data == snapshot_data:
            return True
        try:
            return Snapshot.parse(snapshot_data.decode("utf-8-sig")) == self._actual
        except (Error, UnicodeDecodeError):
            return False  # so that --snapshot-update mends a damaged file; `explain` names the damage

    def explain(self, recorded: Recorded, actual: Snapshot, stored: bytes, location: str) -> Mismatch:
        diff = Snapshot.load(location).diff(actual)
        count = f"{diff.fields[0]} differs" if len(diff) == 1 else f"{diff.fields[0]} and {len(diff) - 1} more differ"
        return Mismatch(recorded, f"{count} from {location}", actual.machine, diff, actual.moment)


class PictureExtension(_Extension):
    """Pictures, as PNG files that are compared by their pixels."""

    file_extension = "png"

    def serialize(self, data: Any, **options: Any) -> bytes:
        _image(data).save(stream := io.BytesIO(), "PNG")
        return stream.getvalue()

    def matches(self, *, serialized_data: Any, snapshot_data: Any) -> bool:
        try:
            return serialized_data == snapshot_data or _image(serialized_data) == _image(snapshot_data)
        except InvalidValueError:
            return False

    def explain(self, recorded: Recorded, actual: Any, stored: bytes, location: str) -> Mismatch:
        import numpy

        try:
            old, new = numpy.asarray(_image(stored)), numpy.asarray(_image(actual))
        except InvalidValueError:
            raise InvalidValueError(f"{location} is not a picture; record it again with --snapshot-update.") from None
        if old.shape != new.shape:
            sizes = [f"{each.shape[1]}x{each.shape[0]}" for each in (new, old)]
            return Mismatch(recorded, f"the picture is {sizes[0]}, but {location} is {sizes[1]}")
        rows, columns = (old != new).any(axis=2).nonzero()
        corners = f"({columns.min()}, {rows.min()}) to ({columns.max()}, {rows.max()})"
        return Mismatch(recorded, f"{len(rows)} pixels from {corners} differ from {location}")


def _image(source: Any) -> Image:
    """The RGB pixels of `gb.screen`, of its image or array, or of the bytes of a PNG file."""
    from PIL import Image

    try:
        source = Image.open(io.BytesIO(source), formats=["PNG"]) if isinstance(source, bytes) else source
        source = getattr(source, "image", source)
        image = (source if isinstance(source, Image.Image) else Image.fromarray(source)).convert("RGB")
    except (OSError, SyntaxError, TypeError, AttributeError):
        raise InvalidValueError(f"picture is compared with gb.screen, not with {type(source).__name__}.") from None
    image.info = {}
    return image


class Recorded(SnapshotAssertion):
    """What the `wram` and `picture` fixtures give: syrupy's assertion, which also notes why it failed."""

    _gbcore: Session | None = None

    @classmethod
    def make(cls, request: pytest.FixtureRequest, extension: type[_Extension], session: Session) -> Recorded:
        options = request.config.option
        recorded = cls(
            session=request.config._syrupy,  # type: ignore[attr-defined]
            extension_class=extension,
            test_location=PyTestLocation(request.node),
            update_snapshots=options.update_snapshots,
            update_new_snapshots_only=options.update_new_snapshots_only,
        )
        recorded._gbcore = session
        return recorded

    def __repr__(self) -> str:
        return f"<recorded .{self.extension_class.file_extension} files>"

    def __eq__(self, other: Any) -> bool:
        __tracebackhide__ = True
        extension = self.extension
        matched = super().__eq__(other)
        if matched:  # syrupy would keep both sides of every comparison until the run ends
            result = self.executions[self.num_executions - 1]
            result.asserted_data = result.recalled_data = b""
        if self._gbcore and isinstance(extension, _Extension):
            self._gbcore.mismatch = None if matched else self._explain(extension, other)
        return matched

    def _explain(self, extension: _Extension, actual: Any) -> Mismatch:
        __tracebackhide__ = True
        result = self.executions[self.num_executions - 1]
        location = shown(result.snapshot_location)
        if result.exception:
            raise result.exception
        if not isinstance(result.recalled_data, bytes):
            headline = f"the snapshot {location} does not exist; record it with pytest --snapshot-update"
            return Mismatch(self, headline, getattr(actual, "machine", None), None, getattr(actual, "moment", None))
        try:
            return extension.explain(self, actual, result.recalled_data, location)
        except Error as error:
            return Mismatch(self, str(error))

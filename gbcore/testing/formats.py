"""How each kind of snapshot is stored, and how it is compared with its file."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from gbcore.errors import InvalidValueError
from gbcore.structs.snapshot import Snapshot
from gbcore.testing.failures import Mismatch
from gbcore.testing.names import SIGNATURE

if TYPE_CHECKING:
    from PIL.Image import Image


class Format(NamedTuple):
    """`compare` takes what the test has, and the bytes and the path of a file that does not hold just that."""

    suffix: str
    encode: Callable[[Any], bytes]
    compare: Callable[[Any, bytes, str], Mismatch | None]


def _compare_fields(actual: Snapshot, stored: bytes, location: str) -> Mismatch | None:
    return Mismatch.of_fields(Snapshot.load(location), actual, location)


_FIELDS = Format(".wram", lambda snapshot: snapshot.dumps().encode(), _compare_fields)


def wram(actual: object) -> Format:
    """Fields, as sorted text."""
    if not isinstance(actual, Snapshot):
        raise InvalidValueError(
            f"wram is compared with gb.snapshot() or gb.snapshot(patterns), not with {type(actual).__name__}."
        )
    return _FIELDS


def picture(actual: object) -> Format:
    """Pictures, as PNG files that are compared by their pixels."""
    return Format(".png", _encode_picture, _compare_pictures)


def _encode_picture(actual: object) -> bytes:
    from PIL.PngImagePlugin import PngInfo

    info = PngInfo()
    info.add_text("Software", SIGNATURE.decode())
    _image(actual).save(stream := io.BytesIO(), "PNG", pnginfo=info)
    return stream.getvalue()


def _compare_pictures(actual: object, stored: bytes, location: str) -> Mismatch | None:
    import numpy

    try:
        old, new = numpy.asarray(_image(stored)), numpy.asarray(_image(actual))
    except InvalidValueError:
        raise InvalidValueError(f"{location} is not a picture; record it again with --snapshot-update.") from None
    if old.shape != new.shape:
        sizes = [f"{each.shape[1]}x{each.shape[0]}" for each in (new, old)]
        return Mismatch(f"the picture is {sizes[0]}, but {location} is {sizes[1]}")
    rows, columns = (old != new).any(axis=2).nonzero()
    if not len(rows):
        return None
    corners = f"({columns.min()}, {rows.min()}) to ({columns.max()}, {rows.max()})"
    return Mismatch(f"{len(rows)} pixels from {corners} differ from {location}")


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

"""The picture that a Game Boy Camera is shown."""

import io
import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from gbcore.errors import InvalidValueError
from gbcore.files.disk import MIB, StrPath, read_bytes

SENSOR = (128, 112)
MAX_PICTURE_SIZE = 64 * MIB

PictureSource: TypeAlias = StrPath | Image.Image | NDArray[Any]


def sensor_levels(source: PictureSource) -> bytes:
    """A byte of light for each of the sensor's pixels: the picture upright, cut to the sensor's shape, on white."""
    name, data = f"This {type(source).__name__}", None
    if isinstance(source, str | os.PathLike):
        name, data = os.fspath(source), read_bytes(source, MAX_PICTURE_SIZE, "a picture", InvalidValueError)
    try:
        image = source if data is None else Image.open(io.BytesIO(data))
        image = ImageOps.exif_transpose(image if isinstance(image, Image.Image) else _from_array(image))
        if not image.width * image.height:
            raise ValueError
        if image.mode.startswith("I"):  # sixteen bits, which Pillow would clip
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = ImageOps.fit(image.convert("RGBA"), SENSOR, Image.Resampling.LANCZOS)
    except (OSError, TypeError, ValueError, IndexError, SyntaxError, ZeroDivisionError, Image.DecompressionBombError):
        raise InvalidValueError(
            f"{name} is not a picture; give a PNG or JPEG file, an image, "
            "or an array of whole numbers from 0 to 255 or of floats from 0 to 1."
        ) from None
    return Image.alpha_composite(Image.new("RGBA", SENSOR, "white"), image).convert("L").tobytes()


def _from_array(source: object) -> Image.Image:
    """Pillow would take floats as 0 to 255, and wide integers as 0 to 65,535."""
    levels = np.asarray(source)
    if levels.dtype not in (np.bool_, np.uint16):
        if levels.dtype.kind == "f":
            levels = np.rint(levels * 255)
        if not 0 <= levels.min() <= levels.max() <= 255:
            raise ValueError
        levels = levels.astype(np.uint8)
    return Image.fromarray(levels)

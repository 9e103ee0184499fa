"""The picture that a Game Boy Camera is shown."""

import io
import os
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from gbcore.errors import InvalidValueError
from gbcore.files.disk import MIB, StrPath, read_bytes

SENSOR = (128, 112)
MAX_PICTURE_SIZE = 64 * MIB

PictureSource: TypeAlias = StrPath | Image.Image | NDArray[np.uint8]


def sensor_levels(source: PictureSource) -> bytes:
    """A byte of light for each of the sensor's pixels: the picture upright, cut to the sensor's shape, on white."""
    name, data = f"This {type(source).__name__}", None
    if isinstance(source, str | os.PathLike):
        name, data = os.fspath(source), read_bytes(source, MAX_PICTURE_SIZE, "a picture", InvalidValueError)
    try:
        image = source if data is None else Image.open(io.BytesIO(data))
        image = ImageOps.exif_transpose(image if isinstance(image, Image.Image) else Image.fromarray(np.asarray(image)))
        if not image.width * image.height:
            raise ValueError
        if image.mode.startswith("I"):  # sixteen bits, which Pillow would clip
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = ImageOps.fit(image.convert("RGBA"), SENSOR, Image.Resampling.LANCZOS)
    except (OSError, TypeError, ValueError, IndexError, SyntaxError, ZeroDivisionError, Image.DecompressionBombError):
        raise InvalidValueError(f"{name} is not a picture; give a PNG or JPEG file, an image or an array.") from None
    return Image.alpha_composite(Image.new("RGBA", SENSOR, "white"), image).convert("L").tobytes()

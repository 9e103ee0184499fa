"""Stores a picture, compares it with its file, and draws how they differ."""

import io
from typing import Any

from PIL import Image, ImageChops
from PIL.PngImagePlugin import PngInfo

from gbcore.errors import InvalidValueError
from gbcore.testing.failures import Mismatch
from gbcore.testing.names import SIGNATURE

_LAST_CHUNK = b"IEND\xaeB`\x82"
_SCALE = 3
_GAP = 4
_BACKGROUND = (40, 40, 48)
_MARK = (255, 0, 96)


def encode(actual: object) -> bytes:
    info = PngInfo()
    info.add_text("Software", SIGNATURE.decode())
    _image(actual).save(stream := io.BytesIO(), "PNG", pnginfo=info)
    return stream.getvalue()


def compare(actual: object, stored: bytes, location: str) -> Mismatch | None:
    new = _image(actual)
    try:
        old = _image(stored if _LAST_CHUNK in stored else b"")
    except InvalidValueError:
        return Mismatch(f"{location} is not a picture, or is cut short; record it again with --snapshot-update.")
    if old.size == new.size and old.tobytes() == new.tobytes():
        return None
    whole = (0, 0, max(old.width, new.width), max(old.height, new.height))
    red, green, blue = ImageChops.difference(old.crop(whole), new.crop(whole)).split()
    unlike = ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda level: 255 * (level > 0))
    if old.size == new.size and (box := unlike.getbbox()):
        corners = f"({box[0]}, {box[1]}) to ({box[2] - 1}, {box[3] - 1})"
        headline = f"{unlike.histogram()[255]} pixels from {corners} differ from {location}"
    else:
        headline = f"the picture is {new.width}x{new.height}, but {location} is {old.width}x{old.height}"
    title = "Expected, actual and their difference"
    return Mismatch(headline, files=[(title, "-diff.png", lambda: _side_by_side(old, new, unlike))])


def _side_by_side(old: Image.Image, new: Image.Image, unlike: Image.Image) -> bytes:
    """The third panel is the actual picture, paled, with each pixel that differs marked."""
    marked = new.crop((0, 0, *unlike.size)).convert("L").point(lambda level: 160 + level // 3).convert("RGB")
    marked.paste(_MARK, mask=unlike)
    step = unlike.width + _GAP
    sheet = Image.new("RGB", (3 * step - _GAP, unlike.height), _BACKGROUND)
    for index, panel in enumerate((old, new, marked)):
        sheet.paste(panel, (index * step, 0))
    sheet = sheet.resize((_SCALE * sheet.width, _SCALE * sheet.height), Image.Resampling.NEAREST)
    sheet.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def _image(source: Any) -> Image.Image:
    """The RGB pixels of `gb.screen`, of its image or array, or of the bytes of a PNG file."""
    try:
        source = Image.open(io.BytesIO(source), formats=["PNG"]) if isinstance(source, bytes) else source
        source = getattr(source, "image", source)
        image = (source if isinstance(source, Image.Image) else Image.fromarray(source)).convert("RGB")
    except (OSError, SyntaxError, TypeError, AttributeError):
        raise InvalidValueError(f"picture is compared with gb.screen, not with {type(source).__name__}.") from None
    image.info = {}
    return image

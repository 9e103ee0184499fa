"""Art as people save it gives the same tiles as a clean picture, or a refusal with the sizes."""

import random

import pytest
from PIL import Image

from rom_build.graphics import SHADES, convert, convert_all
from rom_build.tools import BuildError

pytestmark = pytest.mark.usefixtures("rgbds")

PIXELS = random.Random(1).choices(range(4), k=16 * 16)


def painted(mode, colors):
    image = Image.new(mode, (16, 16))
    image.putdata([colors[index] for index in PIXELS])
    return image


def indexed(order, clear=None):
    image = painted("P", order)
    greys = [clear if clear is not None and order[0] == slot else SHADES[order.index(slot)] for slot in range(4)]
    image.putpalette([grey for grey in greys for _ in "rgb"])
    return image


def tile(left, top):
    rows = [PIXELS[16 * y + left :][:8] for y in range(top, top + 8)]
    return bytes(sum((p >> plane & 1) << 7 - x for x, p in enumerate(row)) for row in rows for plane in (0, 1))


RGB = [(shade,) * 3 for shade in SHADES]
OFF = [(250, 244, 255), (160, 181, 150), (97, 70, 90), (12, 20, 9)]
ALPHA = [(0, 0, 0, 0), *[(*color, 255) for color in RGB[1:]]]
SAVED = {
    "grey.png": (painted("L", SHADES), {}),
    "deep grey.png": (painted("I;16", [shade * 257 for shade in SHADES]), {}),
    "indexed.png": (indexed([0, 1, 2, 3]), {}),
    "shuffled palette.png": (indexed([2, 0, 3, 1]), {}),
    "indexed with a clear entry.png": (indexed([1, 0, 2, 3], clear=40), {"transparency": 1}),
    "rgb.png": (painted("RGB", RGB), {}),
    "a little off.png": (painted("RGB", OFF), {}),
    "rgba.png": (painted("RGBA", ALPHA), {}),
    "bottom-up.tga": (painted("RGB", RGB), {"orientation": -1}),
    "top-down.TGA": (painted("RGB", OFF), {"orientation": 1}),
    "rle.tga": (painted("RGBA", ALPHA), {"rle": True}),
    "indexed rle.tga": (indexed([3, 2, 1, 0]), {"rle": True, "orientation": 1}),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_tiles(tmp_path, name):
    image, options = SAVED[name]
    image.save(tmp_path / name, **options)
    convert_all(tmp_path, tmp_path / "out")
    tiles = (tmp_path / "out" / name).with_suffix(".2bpp").read_bytes()
    assert tiles == tile(0, 0) + tile(8, 0) + tile(0, 8) + tile(8, 8)


def test_objects_are_cut_in_columns(tmp_path):
    painted("L", SHADES).save(tmp_path / "a.png")
    convert(tmp_path / "a.png", tmp_path / "a.2bpp", tall=True)
    assert (tmp_path / "a.2bpp").read_bytes() == tile(0, 0) + tile(0, 8) + tile(8, 0) + tile(8, 8)


def test_a_mapped_picture_stores_equal_tiles_once(tmp_path):
    Image.new("L", (160, 144), 0).save(tmp_path / "a.png")
    convert(tmp_path / "a.png", tmp_path / "a.2bpp", mapped=True)
    assert (tmp_path / "a.2bpp").read_bytes() == b"\xff" * 16
    assert (tmp_path / "a.tilemap").read_bytes() == bytes(360)


@pytest.mark.parametrize(
    ("size", "message"),
    [((17, 16), "17x16 pixels is not a whole number of 8x8 tiles; make it 24x16"), ((136, 128), "272 tiles.*256")],
)
def test_a_wrong_size_is_refused_with_the_sizes(tmp_path, size, message):
    Image.new("L", size).save(tmp_path / "a.png")
    with pytest.raises(BuildError, match=f"a.png: .*{message}"):
        convert_all(tmp_path, tmp_path / "out")


def test_a_file_that_is_no_picture_is_refused(tmp_path):
    (tmp_path / "a.png").write_text("version https://git-lfs")
    with pytest.raises(BuildError, match=r"a\.png: cannot read"):
        convert_all(tmp_path, tmp_path / "out")


def test_two_pictures_of_one_name_are_refused(tmp_path):
    for name in ("a.png", "a.tga"):
        painted("L", SHADES).save(tmp_path / name)
    with pytest.raises(BuildError, match="same name"):
        convert_all(tmp_path, tmp_path / "out")

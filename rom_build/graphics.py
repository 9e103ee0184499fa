"""Art: PNG or TGA files, fitted to the four shades and converted to tiles by rgbgfx."""

from pathlib import Path

from PIL import Image

from rom_build.tools import BuildError, run

SHADES = (255, 170, 85, 0)
SUFFIXES = (".png", ".tga")
TILE = 8
MAX_TILES = 256  # what one byte of a tile map or an object can name

_PALETTE = ",".join(f"#{shade:02x}{shade:02x}{shade:02x}" for shade in SHADES)


def fit(path: Path) -> Image.Image:
    """The picture with each pixel as the index of its nearest shade; a transparent pixel is 0."""
    try:
        with Image.open(path) as image:
            # Pillow clips 16-bit greys when it converts them, so scale them first.
            colors = (image.point(lambda value: value / 257) if image.mode == "I;16" else image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BuildError(f"{path}: cannot read this picture ({error}); save it as PNG or TGA") from None
    fitted = colors.convert("L").point(lambda grey: round((255 - grey) / 85))
    fitted.paste(0, mask=colors.getchannel("A").point(lambda alpha: 255 * (alpha < 128)))
    fitted.putpalette([shade for shade in SHADES for _ in "rgb"])
    return fitted


def convert(path: Path, output: Path, *, tall: bool = False, mapped: bool = False) -> None:
    """Write the tiles of the picture at `path` to `output`, in reading order.

    With `tall` the unit is 8x16, top tile first, as objects need. With `mapped` equal tiles are
    stored once, and a .tilemap beside `output` places them.
    """
    picture = fit(path)
    unit = 2 * TILE if tall else TILE
    if picture.width % TILE or picture.height % unit:
        raise BuildError(
            f"{path}: {picture.width}x{picture.height} pixels is not a whole number of {TILE}x{unit} tiles; "
            f"make it {picture.width + -picture.width % TILE}x{picture.height + -picture.height % unit}"
        )
    cuts = [
        picture.crop((x, y + down, x + TILE, y + down + TILE))
        for y in range(0, picture.height, unit)
        for x in range(0, picture.width, TILE)
        for down in range(0, unit, TILE)
    ]
    count = len({cut.tobytes() for cut in cuts}) if mapped else len(cuts)
    if count > MAX_TILES:
        raise BuildError(
            f"{path}: {picture.width}x{picture.height} pixels make {count} tiles, and the most is {MAX_TILES}; "
            "split the picture or make it smaller"
        )
    column = picture.resize((TILE, TILE * len(cuts)))
    for index, cut in enumerate(cuts):
        column.paste(cut, (0, TILE * index))
    output.parent.mkdir(parents=True, exist_ok=True)
    fitted = output.with_suffix(".fitted.png")
    column.save(fitted)
    options: list[str | Path] = ["--unique-tiles", "--tilemap", output.with_suffix(".tilemap")] if mapped else []
    run("rgbgfx", "--colors", _PALETTE, *options, "--output", output, fitted)


def convert_all(folder: Path, output: Path) -> None:
    """Convert every picture under `folder` to a .2bpp file of the same name under `output`.

    Those in sprites/ are cut into 8x16 objects, and those in pictures/ get a tile map.
    """
    sources: dict[Path, Path] = {}
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in SUFFIXES and not path.name.startswith("."):
            name = path.relative_to(folder).with_suffix(".2bpp")
            if sources.setdefault(name, path) != path:
                raise BuildError(f"{path}: {sources[name].name} has the same name; remove one of the two")
            convert(path, output / name, tall=name.parts[0] == "sprites", mapped=name.parts[0] == "pictures")

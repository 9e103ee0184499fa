"""The build: data and art become assembly and tiles, each source is assembled on its own, and all are linked."""

import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from gbcore.files.disk import write_atomic
from gbcore.structs import load_layout, rgbds_include
from rom_build import graphics, room_compiler, tune_compiler
from rom_build.tools import rgbds_version, run

SOURCE = Path(__file__).parent
OUTPUT = SOURCE.parent / "isaac"
LAYOUT = OUTPUT / "isaac.layout.toml"
VERSION_FILE = "rgbds-version.txt"

_ASSEMBLE = ("-Weverything", "-Werror")
_LINK = ("-Weverything", "-Werror", "--wramx", "--pad", "0xFF")
_HEADER = (
    *("--validate", "--pad-value", "0xFF", "--title", "ISAAC", "--color-compatible", "--non-japanese"),
    *("--mbc-type", "MBC5+RAM+BATTERY", "--ram-size", "2"),
)


def build(source: Path = SOURCE, output: Path = OUTPUT, layout: Path = LAYOUT) -> Path:
    """Build the game in `source` and return the ROM, which is written to `output` with its symbols and layout.

    A build that fails raises `gbcore.Error` and leaves `output` as it was.
    """
    source = source.resolve()
    version = rgbds_version()
    with TemporaryDirectory(prefix="isaac-build-") as temporary:
        work = Path(temporary)
        graphics.convert_all(source / "art", work / "art")
        generated = {
            "layout.inc": rgbds_include(load_layout(layout)),
            "rooms.inc": room_compiler.compile_rooms(source / "rooms"),
            "tunes.inc": tune_compiler.compile_tunes(source / "sound" / "tunes"),
        }
        for name, text in generated.items():
            (work / name).write_text(text, encoding="utf-8")

        # The linker breaks ties by the order of its inputs, so that order must not depend on the host.
        names = sorted(path.relative_to(source).as_posix() for path in source.rglob("[!.]*.asm"))
        objects = [work / f"{index}.o" for index in range(len(names))]
        for name, target in zip(names, objects, strict=True):
            run("rgbasm", *_ASSEMBLE, "-I", work, "-o", target, name, folder=source)
        rom, symbols = work / "isaac.gb", work / "isaac.sym"
        run("rgblink", *_LINK, "--sym", symbols, "-o", rom, *objects)
        run("rgbfix", *_HEADER, rom)

        stamp = f"; ROM {zlib.crc32(rom.read_bytes()):08x}\n"  # so that the symbols change whenever the ROM does
        products = {  # the ROM comes last, since a window that watches it then finds the rest in place
            VERSION_FILE: f"{version}\n".encode(),
            LAYOUT.name: layout.read_bytes(),
            symbols.name: (symbols.read_text(encoding="utf-8") + stamp).encode(),
            rom.name: rom.read_bytes(),
        }
    output.mkdir(parents=True, exist_ok=True)
    for name, data in products.items():
        path = output / name
        if not path.exists() or path.read_bytes() != data:
            write_atomic(path, data)
    return output / rom.name

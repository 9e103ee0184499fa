"""`gbcore layout`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gbcore.cli.console import tell
from gbcore.errors import InvalidValueError
from gbcore.files.disk import write_atomic
from gbcore.files.outputs import INCLUDE, LAYOUT, PRINT, check_outputs
from gbcore.files.rom import companion, load_rom
from gbcore.files.symbols.finding import symbols_of


def layout(
    file: Annotated[Path, Argument(metavar="ROM", help="The ROM, or with --include the layout file.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Where to write it, or - to print it.", show_default=False)
    ] = None,
    symbols: Annotated[Path | None, Option(help="The symbol file, if it is not beside the ROM.")] = None,
    include: Annotated[bool, Option("--include", help="Make the RGBDS include of a layout file.")] = False,
    force: Annotated[bool, Option("--force", help="Replace a file that is already there.")] = False,
) -> None:
    """Write a starting layout file beside a ROM, from its symbols."""
    from gbcore.structs.infer.extents import Extents
    from gbcore.structs.infer.starter import starter_layout
    from gbcore.structs.layout.include import BANNER, rgbds_include
    from gbcore.structs.layout.reader import load_layout

    if include:
        text, output = rgbds_include(load_layout(file)), output or PRINT
    else:
        found = symbols_of(load_rom(file), symbols)
        text = starter_layout(found)
        if not Extents(found).places:
            tell(found.no_ram_advice)
        output = output or companion(file, ".layout.toml")
    if output == PRINT:
        print(text, end="")
        return
    check_outputs([(output, INCLUDE if include else LAYOUT)], [file, symbols])
    if output.exists() and not force and not (include and output.read_bytes().startswith(BANNER.encode())):
        raise InvalidValueError(f"{output} is already there; pass --force to replace it, or --output for another name.")
    write_atomic(output, text.encode())
    print(f"Wrote {output}")

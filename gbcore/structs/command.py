"""`gbcore layout`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from gbcore.errors import InvalidValueError


def layout(
    file: Annotated[Path, typer.Argument(metavar="ROM", help="The ROM, or with --include the layout file.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Where to write it, or - to print it.", show_default=False)
    ] = None,
    symbols: Annotated[Path | None, typer.Option(help="The symbol file, if it is not beside the ROM.")] = None,
    include: Annotated[bool, typer.Option("--include", help="Make the RGBDS include of a layout file.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is already there.")] = False,
) -> None:
    """Write a starting layout file beside a ROM, from its symbols."""
    from gbcore.files.disk import write_atomic
    from gbcore.files.rom import companion, load_rom
    from gbcore.files.symbols import find_symbols, load_symbols
    from gbcore.structs.include import BANNER, rgbds_include
    from gbcore.structs.layout import load_layout
    from gbcore.structs.starter import starter_layout

    if include:
        text, output = rgbds_include(load_layout(file)), output or Path("-")
    else:
        load_rom(file)
        text = starter_layout(load_symbols(*([symbols] if symbols else find_symbols(file))))
        output = output or companion(file, ".layout.toml")
    if str(output) == "-":
        sys.stdout.write(text)
        return
    if output.exists() and not force and not (include and output.read_bytes().startswith(BANNER.encode())):
        raise InvalidValueError(f"{output} is already there; pass --force to replace it, or --output for another name.")
    write_atomic(output, text.encode())
    print(f"Wrote {output}")

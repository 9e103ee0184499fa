"""Source lines for assemblers that write no line table, as RGBDS does not.

Each routine's source is expanded as the assembler would (`expansion`), and laid over the ROM from its label
(`matching`). A byte gets a line only if every reading of the source that fits the ROM gives it that line.
The syntax is RGBDS's, into which `wla_syntax` turns that of WLA-DX.
"""

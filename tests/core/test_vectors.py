"""The vector loops, for x86 and for ARM, give the same bytes as their plain twins."""

import shutil
import subprocess
from pathlib import Path

import pytest

HEADERS = Path(__file__).parents[2] / "gbcore" / "core"
PROGRAM = r"""
#include <stdio.h>
#include "apu/vector.h"
#include "ppu/palette.h"

static uint32_t seed = 1, plane[80];
static int16_t noise(void) { return (int16_t)((seed = seed * 1664525u + 1013904223u) >> 16); }

static void paint(int mask, int remapped) {
    Palette palette;
    uint8_t pixels[160], remap[16], indices[160];
    uint32_t rgba[160];
    for (int i = 0; i < 64; i++) {
        palette.rgba[i] = 0xFF000000u;
        for (int c = 0; c < 3; c++) palette.rgba[i] |= (uint32_t)(palette.planes[c][i] = (uint8_t)noise()) << 8 * c;
    }
    for (int i = 0; i < 16; i++) remap[i] = noise() & 63;
    for (int i = 0; i < 160; i++) pixels[i] = noise() & mask;
    palette_paint(&palette, pixels, remapped ? remap : NULL, indices, rgba);
    fwrite(indices, 1, 160, stdout);
    fwrite(rgba, 4, 160, stdout);
}

int main(void) {
    for (int mask = 0; mask < 256; mask++) paint(mask, 0), paint(mask, 1);
    for (int count = 0; count < 50; count++) {
        int16_t taps[20], steps[56] = {0}, sides[3][50], out[100];
        for (int i = 0; i < 20; i++) taps[i] = noise() / 2;
        for (int i = 0; i < count; i++) steps[3 + i] = noise(), sides[1][i] = noise(), sides[2][i] = noise();
        vector_add_taps(plane + count, taps, noise());
        vector_add_steps(plane + 6, steps + 3, count, taps, count % 9);
        vector_filter(plane, sides[0], count, noise() & 0x7FFF);
        vector_interleave(out, sides[0], sides[1], sides[2], count);
        fwrite(out, 4, count, stdout);
        fwrite(plane, 4, 80, stdout);
    }
    return 0;
}
"""


@pytest.mark.parametrize(
    ("compiler", "runner"),
    [(["cc"], []), (["aarch64-linux-gnu-gcc", "-static"], ["qemu-aarch64"])],
    ids=["here", "arm"],
)
def test_the_portable_loops_match(tmp_path, compiler, runner):
    if not all(map(shutil.which, [compiler[0], *runner])):
        pytest.skip(f"needs {' and '.join([compiler[0], *runner])}")
    source, program = tmp_path / "loops.c", tmp_path / "loops"
    source.write_text(PROGRAM)
    outputs = []
    for flags in ([], ["-DGBCORE_PORTABLE"]):
        subprocess.run([*compiler, *flags, f"-I{HEADERS}", source, "-o", program], check=True)
        outputs.append(subprocess.check_output([*runner, program]))
    assert len(set(outputs[0])) == 256
    assert outputs[0] == outputs[1]

"""Builds the one Cython extension; everything else is declared in pyproject.toml."""

import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup


def hardware_constants() -> str:
    """gbcore/hardware.py as C constants, which the core's switches need."""
    hardware = runpy.run_path("gbcore/hardware.py")
    constants = {f"MODEL_{model.name}": number for number, model in enumerate(hardware["Model"])}
    constants |= {f"REG_{register.name}": register.value for register in hardware["Register"]}
    for name, area in hardware.items():
        if isinstance(area, range):
            constants |= {f"{name}_START": area.start, f"{name}_END": area.stop}
    return "cdef enum:\n" + "".join(f"    {name} = {value}\n" for name, value in constants.items())


def write_includes(folder: Path) -> None:
    """Write the parts of the core that are derived from other files. One that is up to date keeps its time."""
    folder.mkdir(exist_ok=True)
    for name, text in {"hardware.pxi": hardware_constants()}.items():
        path = folder / name
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")


if sys.platform == "win32":
    inline, flags = "__forceinline", ["/O2"]
else:
    inline, flags = "inline __attribute__((always_inline))", ["-O2", "-g0", "-ftree-vectorize"]

core = Extension(
    "gbcore.core._core",
    ["gbcore/core/_core.pyx"],
    include_dirs=["gbcore/core"],
    depends=[str(header) for header in Path("gbcore/core").rglob("*.h")],
    # The CPU's registers stay in machine registers only if every helper that takes their address is inlined.
    define_macros=[("CYTHON_INLINE", inline)],
    extra_compile_args=flags,
)

if __name__ == "__main__":
    write_includes(Path("build"))
    setup(ext_modules=cythonize([core], build_dir="build", include_path=["build"]))

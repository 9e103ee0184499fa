"""Builds the one Cython extension; everything else is declared in pyproject.toml."""

import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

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

setup(ext_modules=cythonize([core], build_dir="build"))

"""Builds the one Cython extension; everything else is declared in pyproject.toml."""

import ast
import inspect
import re
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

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


def signature(name: str, function: ast.FunctionDef, bound: bool) -> str:
    """The start of a docstring from which `inspect` reads a compiled function's signature. It can hold no types."""
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    arguments = ast.unparse(function.args)
    arguments = re.sub(r"^self(, )?", "" if bound else r"$self\1", arguments)
    return f"{name}({arguments})\n--\n\n"


def documented(body: list[ast.stmt]) -> Iterator[tuple[str, tuple[bytes, dict]]]:
    """Each member in a stub's module or class, with its text and its own members."""
    for node, after in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.ClassDef):
            made = [part for part in node.body if isinstance(part, ast.FunctionDef) and part.name == "__init__"]
            texts = [text for part in (node, *made) if (text := ast.get_docstring(part))]
            text = "".join(signature(node.name, part, True) for part in made) + "\n\n".join(texts)
            yield node.name, (text.encode(), dict(documented(node.body)))
        elif isinstance(node, ast.FunctionDef) and not node.name.startswith("__"):
            if not any(isinstance(decorator, ast.Attribute) for decorator in node.decorator_list):  # a setter
                start = "" if node.decorator_list else signature(node.name, node, False)
                yield node.name, ((start + (ast.get_docstring(node) or "")).encode(), {})
        elif isinstance(node, ast.AnnAssign) and isinstance(after, ast.Expr):
            yield ast.unparse(node.target), (inspect.cleandoc(ast.literal_eval(after.value)).encode(), {})


LOOPS = {"threaded_run": (False, False), "threaded_record": (True, False), "threaded_look": (True, True)}
"""The debugger has copies of the loop: one that records, and one that also looks at each instruction."""


def threaded_loop(name: str, traced: bool = False, looking: bool = False) -> str:
    """A run loop: each line of `cpu_execute`, with a label before it and the ways to the next handler after it.

    A C compiler would make the same of `cpu_execute` with constant opcodes, but takes twice as long over the core.
    """
    cpu = Path("gbcore/core/cpu")
    statements = dict(re.findall(r"if opcode == 0x(..): (.*)  #", (cpu / "opcodes.pyx").read_text("utf-8")))
    successors = dict(re.findall(r"^(\w\w) (.*)", (cpu / "successors.txt").read_text("utf-8"), re.MULTILINE))
    opcodes = [f"{number:02X}" for number in range(256)]
    prefixed = "el".join(f"if opcode == 0x{opcode}: cpu_prefixed(r, 0x{opcode})\n" for opcode in opcodes)
    if not traced:  # the debugger's copies do without, which halves their time to compile
        statements["CB"] = f"opcode = cpu_operand(r)\n{prefixed}"
    lines = [
        "cdef Regs registers",
        "cdef Regs* r = &registers",
    ]
    lines += [f"cdef u32 opcode = threaded_enter(r, gb, {traced}, {looking})", "threaded_start(opcode)"]
    for opcode, statement in statements.items():
        lines += [f"threaded_label(0x{opcode})", "threaded_begin(r)", statement]
        lines += [f"threaded_leave_unless(steps_passes(r, 0x{opcode}))"] * looking
        lines += ["threaded_leave_unless(r.now < gb.deadline)", "threaded_leave_unless(r.pc < r.code_end)"]
        lines += ["opcode = threaded_opcode(r)"]
        lines += [f"threaded_guess(opcode, 0x{guess})" for guess in successors.get(opcode, "").split()]
        lines += ["threaded_jump(opcode)"]
    lines += [f"threaded_label(0x{opcode})" for opcode in opcodes if opcode not in statements]
    lines += ["threaded_refuse(r, refused)", "threaded_end()", "threaded_finish(r)"]
    return f"cdef void {name}(Core* gb, u32* refused) noexcept nogil:\n" + indent("\n".join(lines), "    ") + "\n"


def write_includes(folder: Path) -> None:
    """Write the parts of the core that are derived from other files. One that is up to date keeps its time."""
    folder.mkdir(exist_ok=True)
    docs = dict(documented(ast.parse(Path("gbcore/core/_core.pyi").read_text("utf-8")).body))
    parts = {
        "hardware.pxi": hardware_constants(),
        "threaded.pxi": "\n".join(threaded_loop(name, *kind) for name, kind in LOOPS.items()),
        "docs.pxi": f"cdef dict DOCS = {docs!r}\n",
    }
    for name, text in parts.items():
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

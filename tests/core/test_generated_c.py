"""Cython falls back on slow code without a word. These read the C that it makes."""

import contextlib
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

CORE = Path(__file__).parents[2] / "gbcore" / "core"
DEFINITION = re.compile(r"^static [^\n;]*?__pyx_f_6gbcore_4core_5_core_(\w+)\([^\n;]*\{\n(.*?)^\}", re.M | re.S)
PYTHON_CALL = re.compile(r"\b(?:Py(?!_ssize_t)[A-Z_]\w+|__Pyx_(?:Py|Err|Add|Write|RefNanny)\w+)")
pytestmark = pytest.mark.xdist_group("generated C")


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    """The body of each `cdef` function, without comments."""
    target = tmp_path_factory.mktemp("cython") / "core.c"
    with contextlib.chdir(CORE.parents[1]):
        runpy.run_path("setup.py")["write_includes"](target.parent)
    command = [sys.executable, "-m", "cython", CORE / "_core.pyx", "-I", target.parent, "-o", target]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "performance hint" not in result.stdout + result.stderr
    return dict(DEFINITION.findall(re.sub(r"/\*.*?\*/", "", target.read_text(), flags=re.S)))


def test_the_opcodes_are_one_switch(functions):
    body = functions["cpu_execute"]
    assert body.count("switch (") == 1
    assert body.count("case 0x") == 256 - 11 - 2  # less the illegal opcodes, HALT and STOP


def test_nothing_that_the_run_loop_reaches_touches_python(functions):
    reached, waiting = set(), {"core_run_frames"}
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= set(re.findall(r"__pyx_f_6gbcore_4core_5_core_(\w+)\(", functions[name])) - reached
    assert {"cpu_execute", "pipeline_run", "apu_write", "trace_write"} <= reached
    for name in reached:
        assert not PYTHON_CALL.findall(functions[name]), name

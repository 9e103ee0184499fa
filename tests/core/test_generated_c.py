"""Cython falls back on slow code without a word. These read the C that it makes."""

import contextlib
import importlib.util
import re
import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.core.random_programs import random_machine
from tests.core.test_equivalence import assert_same_output, assert_same_state

CORE = Path(__file__).parents[2] / "gbcore" / "core"
DEFINITION = re.compile(r"^static [^\n;]*?__pyx_f_6gbcore_4core_5_core_(\w+)\([^\n;]*\{\n(.*?)^\}", re.M | re.S)
PYTHON_CALL = re.compile(r"\b(?:Py(?!_ssize_t)[A-Z_]\w+|__Pyx_(?:Py|Err|Add|Write|RefNanny)\w+)")
pytestmark = pytest.mark.xdist_group("generated C")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    target = tmp_path_factory.mktemp("cython") / "core.c"
    with contextlib.chdir(CORE.parents[1]):
        runpy.run_path("setup.py")["write_includes"](target.parent)
    command = [sys.executable, "-m", "cython", CORE / "_core.pyx", "-I", target.parent, "-o", target]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "performance hint" not in result.stdout + result.stderr
    return target


@pytest.fixture(scope="module")
def functions(source):
    """The body of each `cdef` function, without comments."""
    return dict(DEFINITION.findall(re.sub(r"/\*.*?\*/", "", source.read_text(), flags=re.S)))


def test_the_opcodes_are_one_switch(functions):
    body = functions["cpu_execute"]
    assert body.count("switch (") == 1
    assert body.count("case 0x") == 256 - 11 - 2  # less the illegal opcodes, HALT and STOP


def test_the_threaded_loop_has_the_same_opcodes(functions):
    assert functions["threaded_run"].count("threaded_jump(") == functions["cpu_execute"].count("case 0x")


@pytest.mark.skipif(sys.platform != "linux", reason="links the core by hand")
def test_plain_c_gives_the_same_state_picture_and_sound(source):
    """What a compiler with no computed goto, and a processor with no vector code of ours, would run."""
    library = source.with_name("_core.so")
    flags = ["-w", "-shared", "-fPIC", "-DGBCORE_PORTABLE", "-I", CORE, "-I", sysconfig.get_path("include")]
    subprocess.run(["cc", *flags, source, "-o", library], check=True)
    spec = importlib.util.spec_from_file_location("portable._core", library)
    portable = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(portable)
    for seed in range(60):
        machines = [random_machine(seed, seed % 2), random_machine(seed, seed % 2, portable)]
        for _ in range(4):
            for machine in machines:
                machine.tick()
            assert_same_state(*machines)
            assert_same_output(*machines)


def test_nothing_that_the_run_loop_reaches_touches_python(functions):
    reached, waiting = set(), {"core_run_frames"}
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= set(re.findall(r"__pyx_f_6gbcore_4core_5_core_(\w+)\(", functions[name])) - reached
    assert {"cpu_execute", "threaded_run", "pipeline_run", "apu_write", "trace_write"} <= reached
    for name in reached:
        assert not PYTHON_CALL.findall(functions[name]), name

"""An earlier commit, built in the cache folder, to time beside the working tree. This loads with no gbcore."""

import functools
import importlib
import io
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from platformdirs import user_cache_path

LAST_RELEASE = "93e6d99"
ROOT = Path(__file__).parents[2]
PRINT_COSTS = """
import importlib, json, sys
rows = list(importlib.import_module(f"tests.benchmarks.bench_{sys.argv[1]}").rows())
print(json.dumps({row.work: row.ours for row in rows}))
"""


def find(commit):
    """The commit's hash, or None where Git does not know it."""
    if not shutil.which("git"):
        return None
    command = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{commit}^{{commit}}"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout.strip() or None


@functools.cache
def build(commit):
    """The folder of that commit's files, with its core built for this Python."""
    folder = user_cache_path() / "gbcore-bench" / f"{find(commit)}-{sys.implementation.cache_tag}"
    if not (folder / "built").exists():
        print(f"Building {commit} in {folder}", flush=True)
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        command = [sys.executable, "setup.py", "build_ext", "--inplace"]
        built = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if built.returncode:
            sys.exit(f"{built.stderr}\n{commit} does not build here.")
        (folder / "built").touch()
    return folder


def _import_from(folder):
    sys.path.insert(0, str(folder))
    importlib.import_module("gbcore")
    del sys.path[0]  # the benchmarks are today's


def worker(commit=None):
    """A process that runs today's benchmarks, with that commit's gbcore or else today's."""
    return multiprocessing.get_context("spawn").Pool(1, _import_from, [build(commit) if commit else ROOT])


def costs(commit, name):
    """What each row of a benchmark costs at that commit, by that commit's own benchmark."""
    folder = build(commit)
    if not (folder / "tests" / "benchmarks" / f"bench_{name}.py").exists():
        return {}
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-c", PRINT_COSTS, name]
    printed = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(printed.splitlines()[-1])

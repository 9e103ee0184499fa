"""`make fuzz`: the long fuzzers, on a core built with AddressSanitizer and UBSan in build/sanitized. Needs Linux."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "build" / "sanitized"
COMPILER = os.environ.get("CC", "gcc")
# A machine is one allocation, so only UBSan's bounds check sees an index run from one of its arrays into the next.
FLAGS = "-fsanitize=address,undefined -fno-sanitize-recover=all -fno-wrapv -fno-omit-frame-pointer"
# The programs that tests start, such as the assembler, must not get the sanitizer's libraries.
PYTEST = "import os, sys, pytest; del os.environ['LD_PRELOAD'], os.environ['PYTHONPATH']; sys.exit(pytest.main())"


def build():
    """A copy of the package around a sanitized core. The ordinary build is left as it is."""
    ignored = shutil.ignore_patterns("__pycache__", "*" + sysconfig.get_config_var("EXT_SUFFIX"))
    shutil.copytree(ROOT / "gbcore", FOLDER / "gbcore", ignore=ignored, dirs_exist_ok=True)
    shutil.copy2(ROOT / "setup.py", FOLDER)
    environment = {**os.environ, "CC": COMPILER, "CFLAGS": f"{FLAGS} {os.environ.get('CFLAGS', '')}"}
    subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "-b", "."], cwd=FOLDER, env=environment, check=True)


def runtime(name):
    return subprocess.check_output([COMPILER, f"-print-file-name={name}"], text=True).strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False)
    parser.add_argument("--seconds", default="200", help="for each of the core's fuzzers (default: 200)")
    options, rest = parser.parse_known_args()
    print("Building the core with sanitizers; this takes a few minutes.", flush=True)
    build()
    log = FOLDER / "last-seed"
    log.unlink(missing_ok=True)
    environment = {
        **os.environ,
        "LD_PRELOAD": f"{runtime('libasan.so')} {runtime('libstdc++.so')}",  # ASan wraps C++'s throw as it starts
        "ASAN_OPTIONS": "detect_leaks=0",  # Python frees little as it exits
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "PYTHONMALLOC": "malloc",  # so that each ROM and state has its own guard bytes
        "PYTHONPATH": os.pathsep.join([str(FOLDER), str(ROOT)]),
        "GBCORE_FUZZ_SECONDS": options.seconds,
        "GBCORE_FUZZ_LOG": str(log),
    }
    pytest = ["-P", "-c", PYTEST, "-x", "-v", "-s", "--tb=short", "-o", "pythonpath=", "--hypothesis-profile=long"]
    status = subprocess.run([sys.executable, *pytest, "tests/fuzz", *rest], cwd=ROOT, env=environment).returncode
    if status and log.exists():
        print(f"The core's last seed can be repeated with GBCORE_FUZZ_SEED={log.read_text()}.")
    return status


if __name__ == "__main__":
    sys.exit(main())

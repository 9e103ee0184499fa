import subprocess
import sys

import pytest

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
from gbcore.cli import main
main()
"""
LIMITS = {
    None: "8 MiB",
    "--state": "4 MiB",
    "--battery": "1 MiB",
    "--replay": "64 MiB",
    "--symbols": "64 MiB",
    "--layout": "4 MiB",
    "--boot-rom": "2,304 bytes",
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize("option", LIMITS)
def test_a_huge_file_is_refused_under_a_memory_cap(walker_rom, tmp_path, option):
    with (huge := tmp_path / "huge").open("wb") as file:
        file.truncate(2 << 30)  # a hole, which takes no disk
    arguments = [walker_rom, option, huge] if option else [huge]
    result = subprocess.run([sys.executable, "-c", CAPPED, "run", *arguments], capture_output=True, text=True)
    huge.unlink()
    assert result.returncode == 2
    assert result.stderr.startswith(f"error: {huge} is over {LIMITS[option]}")

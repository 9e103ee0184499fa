import errno
import os
import subprocess
import sys
from subprocess import PIPE

import pytest

from gbcore.files import disk
from gbcore.files.disk import remove_drafts, write_atomic


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_link_and_the_mode_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomic(link, "new\n")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new\n", 0o640)
    assert sorted(os.listdir(tmp_path)) == ["link", "real"]


def test_a_failed_write_leaves_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "game.sav").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as caught:
        write_atomic(path, b"new")
    assert (caught.value.filename, path.read_bytes(), os.listdir(tmp_path)) == (str(path), b"old", ["game.sav"])


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomic(pipe, b"data")
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"data", True)
    os.close(reader)


def test_the_longest_name(tmp_path):
    write_atomic(path := tmp_path / ("é" * 127), b"data")
    assert path.read_bytes() == b"data"


def test_a_write_clears_what_killed_processes_left_and_spares_a_live_draft(tmp_path):
    def stalled(name):
        code = "import os, sys; from gbcore.files.disk import write_atomic\n"
        code += "os.fsync = lambda _: (print(flush=True), sys.stdin.read()); write_atomic(sys.argv[1], b'data')"
        process = subprocess.Popen([sys.executable, "-c", code, tmp_path / name], stdin=PIPE, stdout=PIPE)
        process.stdout.readline()
        return process

    with stalled("live.sav") as live, stalled("killed.slot1.state") as killed:
        killed.kill()
        killed.wait()
        (tmp_path / ".notes.draft-1").touch()
        write_atomic(tmp_path / "other.png", b"")
        assert sorted(name.split(".")[1] for name in os.listdir(tmp_path)) == ["live", "notes", "png"]
        live.communicate()
    assert (tmp_path / "live.sav").read_bytes() == b"data"


def test_a_draft_that_is_cleared_before_it_is_locked_is_written_again(tmp_path, monkeypatch):
    def late(path, wait=True):
        monkeypatch.undo()
        remove_drafts(tmp_path)
        return disk.locked(path, wait)

    monkeypatch.setattr(disk, "locked", late)
    write_atomic(path := tmp_path / "game.sav", b"data")
    assert (path.read_bytes(), os.listdir(tmp_path)) == (b"data", ["game.sav"])


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_loop_of_links_is_an_os_error(tmp_path):
    (link := tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop"):
        write_atomic(link, b"data")

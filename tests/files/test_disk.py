import errno
import os

import pytest

from gbcore.files.disk import remove_drafts, write_atomic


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


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomic(pipe, b"data")
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"data", True)
    os.close(reader)


def test_the_longest_name(tmp_path):
    write_atomic(path := tmp_path / ("é" * 127), b"data")
    assert path.read_bytes() == b"data"


def test_removing_drafts_spares_those_of_a_file_with_a_like_name(tmp_path, monkeypatch):
    stem = "A Game With a Long Title (USA, Europe) (Rev 1) (SGB Enhanced)"
    monkeypatch.setattr(os, "fsync", lambda _: remove_drafts(tmp_path / f"{stem}.sav"))
    write_atomic(path := tmp_path / f"{stem}.state", b"data")
    assert path.read_bytes() == b"data"


def test_a_loop_of_links_is_an_os_error(tmp_path):
    (link := tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop"):
        write_atomic(link, b"data")

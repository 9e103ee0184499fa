"""MP4 videos."""

import shutil
import sys

import numpy as np
import pytest

import isaac
from gbcore import Error, GameBoy, PyBoy
from gbcore.cli import run
from gbcore.pyboy.utils import WindowEvent

av = pytest.importorskip("av", reason="needs PyAV")


def read(path):
    """The pictures, and the sound with its rate."""
    with av.open(str(path)) as file:
        frames = list(file.decode())
    pictures = [frame.to_ndarray(format="rgb24") for frame in frames if isinstance(frame, av.VideoFrame)]
    sounds = [frame for frame in frames if isinstance(frame, av.AudioFrame)]
    return pictures, np.hstack([frame.to_ndarray() for frame in sounds]), sounds[0].sample_rate


@pytest.mark.parametrize("sample_rate", [48000, 31000])
def test_every_frame_is_written_with_its_sound(tmp_path, sample_rate):
    gb = GameBoy(isaac.ROM, "cgb", sample_rate=sample_rate)
    isaac.start_run(gb, 7)
    twin = gb.scratch_copy()
    with gb.record_video(tmp_path / "run.mp4", scale=2) as video:
        gb.tick(60, render=False, sound=False)
    heard = np.concatenate([twin.sound.ndarray.copy() for _ in range(60) if twin.tick()]) / 32768
    pictures, sound, rate = read(video.path)
    assert len(pictures) == 60 and pictures[0].shape == (288, 320, 3)
    assert np.abs(pictures[-1][::2, ::2] - twin.screen.ndarray[..., :3].astype(int)).mean() < 4
    assert sound.shape[1] / rate == pytest.approx(video.seconds, abs=0.06) and video.seconds == pytest.approx(1, 0.01)
    assert sound.std() == pytest.approx(heard.std(), 0.15) and heard.std() > 0.001
    assert not gb.frame_callbacks and gb.tick(2, False, False) and not len(gb.sound.ndarray)


def test_a_video_that_is_never_finished_plays(tmp_path):
    gb = GameBoy(isaac.ROM)
    with gb.record_video(tmp_path / "run.mp4", scale=1):
        gb.tick(600)
        shutil.copy(tmp_path / "run.mp4", tmp_path / "cut.mp4")
    assert len(read(tmp_path / "cut.mp4")[0]) >= 240


def test_refusals(tmp_path, monkeypatch):
    gb, notes = GameBoy(isaac.ROM), tmp_path / "notes.txt"
    notes.write_text("mine")
    for path, scale in (notes, 4), (tmp_path / "no" / "run.mp4", 4), (tmp_path / "run.mp4", 0):
        with pytest.raises(Error):
            gb.record_video(path, scale)
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(Error, match="extra `video`"):
        gb.record_video(tmp_path / "run.mp4")
    assert notes.read_text() == "mine" and not gb.frame_callbacks


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_ends_the_video_with_its_name():
    gb = GameBoy(isaac.ROM)
    with pytest.raises(OSError, match="/dev/full"), gb.record_video("/dev/full", scale=1):
        gb.tick(300)
    assert gb.tick()


def test_from_the_command_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(run, "_LONG_VIDEO", 10)
    run.run(isaac.ROM, frames=30, video=tmp_path / "run.mp4")
    assert 20 < len(read(tmp_path / "run.mp4")[0]) <= 40 and "30 of 30" in capsys.readouterr().err


def test_from_pyboy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pyboy = PyBoy(isaac.ROM, window="null")
    pyboy.tick(200)
    pyboy.send_input(WindowEvent.SCREEN_RECORDING_TOGGLE_MP4)
    pyboy.tick(20)
    pyboy.stop(save=False)
    assert [len(read(path)[0]) for path in tmp_path.glob("recordings/*.mp4")] == [20]

import pytest
from typer.testing import CliRunner

from gbcore import GameBoy, Replay
from gbcore.cli import app_of, console
from gbcore.gameboy.progress import STRIDE, CancelledError, listening

IDLE = bytes(0x100) + b"\x18\xfe"


@pytest.mark.parametrize("play", [GameBoy.play, lambda gb, replay: list(gb.play_frames(replay))])
def test_a_replay_reports_and_can_be_cancelled(play):
    gb, seen = GameBoy(IDLE), []

    def listen(done, total):
        seen.append((done, total))
        if len(seen) == 3:
            raise CancelledError("Cancelled.")

    with listening(listen), pytest.raises(CancelledError):
        play(gb, Replay(bytes(300) + b"\1" * 9700))
    assert seen == [(0, 10000), (STRIDE, 10000), (2 * STRIDE, 10000)] and gb.frame_count == 2 * STRIDE


@pytest.mark.parametrize("command", [["run"], ["diff", "idle.gb"]])
def test_only_a_slow_command_shows_progress(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "idle.gb").write_bytes(IDLE)
    for patience, lines in ((1000, 0), (0, 3)):
        monkeypatch.setitem(console._PATIENCE, False, patience)
        result = CliRunner().invoke(app_of(), [*command, "idle.gb", "--frames", "2100"])
        assert result.exit_code == 0 and result.output.count(" of 2100\n") >= lines
        assert lines or "Frames" not in result.output

import pytest

from tests.output.test_video import read

pytest.importorskip("av", reason="needs PyAV")


def test_a_key_starts_and_ends_a_video_and_closing_finishes_one(user):
    user.press("f10")
    user.wait(10)
    user.press("f10")
    user.wait(5)
    user.press("f10")
    user.wait(20)
    user.close()
    assert [len(read(f"game-{number}.mp4")[0]) for number in (1, 2)] == [pytest.approx(n, abs=2) for n in (10, 20)]

import pytest

av = pytest.importorskip("av", reason="needs PyAV")


def frames_in(path):
    with av.open(path) as file:
        return len(list(file.decode(video=0)))


def test_a_key_starts_and_ends_a_video_and_closing_finishes_one(user):
    user.press("f10")
    user.wait(10)
    user.press("f10")
    user.wait(5)
    user.press("f10")
    user.wait(20)
    user.close()
    assert [frames_in(f"game-{number}.mp4") for number in (1, 2)] == [pytest.approx(n, abs=2) for n in (10, 20)]

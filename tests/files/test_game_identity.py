import pytest

from gbcore import Error, GameBoy
from gbcore.recording import replay_of
from tests.ui import program
from tests.walker import walker


def retitled(rom, title):
    data = rom.read_bytes()
    rom.write_bytes(data[:0x134] + title.ljust(15, b"\0") + data[0x143:])
    return rom


def recorded(rom):
    gb = GameBoy(rom)
    _ = gb.debug
    gb.button("a", 5)
    gb.tick(9)
    replay_of(gb).save(path := rom.with_suffix(".replay"))
    return path


@pytest.mark.parametrize("title", [b"WALKER", b"#1; 100%", b"A (untitled)", b"", b"\xcd\x41\x42\xc9"])
def test_a_replay_plays_on_a_rebuild_and_not_on_another_game(tmp_path, title):
    replay = recorded(retitled(walker(tmp_path, "game"), title))
    rebuilt = walker(tmp_path, "new", points=2, padding="ds 33", variables="wExtra: db")
    (gb := GameBoy(retitled(rebuilt, title))).play(replay)
    assert gb.frame_count == 9
    for other_title in (b"", b"OTHER"):
        gb = GameBoy(retitled(program.build(tmp_path / "other"), other_title))
        with pytest.raises(Error, match=r"game\.replay was recorded on another game"):
            gb.play(replay, other_build=True)
        assert gb.frame_count == 0

import copy
import pickle

import pytest

from gbcore import GameBoy
from tests.rgbds import assemble
from tests.walker import walker

DELAY = "ld de, 3000\n: dec de\n ld a, d\n or e\n jr nz, :-"  # a little over a frame


@pytest.mark.parametrize("fast", [True, False])
def test_frames_in_which_the_buttons_are_not_read_are_counted_and_kept(tmp_path, fast):
    gb = GameBoy(walker(tmp_path, planted=DELAY))
    gb.fast_paths *= fast
    gb.tick(5)
    before = gb.lag_frames
    gb.tick(20)
    assert gb.lag_frames == before <= 1
    gb.button_press("b")
    for _ in range(20):
        gb.tick()
        assert gb.memory[0xFF00]  # a look from outside does not count
    assert gb.lag_frames == before + 10
    loaded = GameBoy(gb.rom)
    loaded.load_state(gb.state_bytes())
    assert {each.lag_frames for each in (loaded, copy.copy(gb), pickle.loads(pickle.dumps(gb)))} == {before + 10}
    gb.reset()
    assert gb.lag_frames == 0


def test_a_skipped_loop_that_polls_the_buttons_reads_them_in_every_frame(tmp_path):
    gb = GameBoy(assemble("Main: ldh a, [$FF00]\n and 1\n jr nz, Main", tmp_path))
    gb.tick(100, False, False)
    assert gb.lag_frames == 0

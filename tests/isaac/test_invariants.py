"""What holds whatever the player presses."""

import pytest

from gbcore.core import FRAME_DOTS
from gbcore.explore import Explorer
from tests.isaac.arena import Arena


def check_counts(gb):
    memory = gb.structs.global_
    assert memory.isaac.hp <= gb.structs.run.max_hp
    assert memory.issac_tear_pointer < 10 and memory.ennemy_tear_pointer < 10
    assert not gb.memory["global_.isaac__range"] & 0x40


def check_isaac_is_in_no_rock(gb):
    if gb.structs.game.scene.name == "play":
        isaac = gb.structs.global_.isaac
        for x, y in (isaac.x + 4, isaac.y + 7), (isaac.x + 11, isaac.y + 14):
            assert not 28 <= gb.structs.background[y // 8 - 2][x // 8 - 1] < 52


def check_elements_are_in_the_room(gb):
    """But for a lit bomb, which lies where Isaac stood, and that may be a doorway."""
    for element, mind in zip(gb.structs.global_.elements, gb.structs.minds, strict=True):
        if element.hp and mind.kind.name != "lit_bomb":
            assert 16 <= element.x <= 152 and 24 <= element.y <= 126


@pytest.mark.parametrize("floor", [1, 4, 6])
def test_random_play_keeps_the_invariants_and_the_frame_rate(floor):
    game = Arena().descend_to(floor).warp("fight")
    game.isaac.bombs = 20
    game.isaac.hp = game.run.max_hp = 200  # so that he lives: the death screen takes several frames to draw
    checks = [check_counts, check_isaac_is_in_no_rock, check_elements_are_in_the_room]
    buttons, progress = ["left", "right", "up", "down", "a", "b"], ["run.room", "room.enemies"]
    explorer = Explorer(game.gb, checks, frames=1000, buttons=buttons, fields=progress)
    failures, slowest = explorer.search(seeds=range(8), slowest=True, workers=1)
    assert [str(failure) for failure in failures] == []
    assert slowest.cycles < FRAME_DOTS, (str(slowest), slowest.routines)

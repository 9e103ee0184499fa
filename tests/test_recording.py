import os
import subprocess
import sys

import pytest

from gbcore import GameBoy
from gbcore.recording import replay_of, save_test
from tests.ui import program


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return program.build(tmp_path_factory.mktemp("recording"))


def walk(gb, frames=5):
    gb.button("right", delay=frames)
    gb.tick(frames + 3)


def edit(gb):
    gb.structs.hero.hp = 99


def rewind(gb):
    gb.debug.rewind(frames=5)


def reset(gb):
    gb.reset()


def load(gb):
    gb.load_state(gb.state_bytes())


@pytest.mark.parametrize(
    ("between", "from_state"), [(walk, False), (rewind, False), (reset, False), (edit, True), (load, True)]
)
def test_the_replay_leads_to_the_same_memory(rom, between, from_state):
    gb, fresh = GameBoy(rom), GameBoy(rom)
    gb.cartridge_ram()[0] = 42
    assert gb.debug
    walk(gb)
    between(gb)
    walk(gb)
    fresh.play(replay := replay_of(gb))
    assert (replay.state is not None) == from_state
    assert fresh.snapshot() == gb.snapshot() and fresh.cartridge_ram() == gb.cartridge_ram()


def test_a_saved_test_passes_until_the_game_changes(tmp_path):
    folder = tmp_path / ("a project's folder" if os.name == "nt" else 'a "project\'s" folder')
    rom = program.build(folder, name="My game")
    layout = rom.with_suffix(".layout.toml").rename(folder / "memory.toml")
    paths = []
    for options in ({}, {"random_ram": 1}):
        gb = GameBoy(rom, layout=layout, **options)
        assert gb.debug
        walk(gb)
        paths.append(save_test(gb, folder / "tests"))
    assert [path.name for path in paths] == ["test_my_game_1.py", "test_my_game_2.py"]

    def run():
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120).stdout

    assert "2 passed" in run()
    program.build(folder, step=2, name="My game")
    assert "2 failed" in (output := run()) and "hero.x" in output

"""The `isaac` command."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from gbcore import ui
from isaac import cli
from isaac.bot import Bot, runs


def command(*arguments):
    return CliRunner().invoke(cli.app, arguments, catch_exceptions=False)


def process(*arguments, **options):
    code = "from isaac.cli import main; main()"
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, **options)


@pytest.fixture
def idle_bot(monkeypatch):
    monkeypatch.setattr(Bot, "buttons", lambda _: 0)
    monkeypatch.setattr(runs, "STUCK_FRAMES", 2)


def test_seed_starts_that_run(monkeypatch):
    opened = []
    monkeypatch.setattr(ui, "play", lambda gb, start, **_: (start(gb), opened.append(gb.structs.game)))
    assert command("--seed", "65535").exit_code == 0
    assert (opened[0].scene.name, opened[0].seed) == ("play", 65535)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a system whose display can be taken away")
def test_with_no_display_it_points_to_gbcore_run():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    done = process(env={name: value for name, value in os.environ.items() if name not in hidden}, timeout=60)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and "display" in line and "gbcore run" in line


def test_bot_prints_json_in_the_order_of_the_seeds():
    results = json.loads(command("bot", "--seeds", "65535,0", "--json").stdout)
    assert [list(result) for result in results] == [["seed", "outcome", "floor", "frames", "rooms", "bosses"]] * 2
    assert list(results[0]["bosses"][0]) == ["name", "frames"]
    designs = (cli.SOURCES / "rooms" / "garden.txt").read_text()
    assert all(f"room {name}" in designs for name in results[0]["rooms"][:5])
    assert [result["seed"] for result in results] == [65535, 0]
    assert {result["outcome"] for result in results} <= {"won", "died"}


def test_watching_gives_the_same_results(idle_bot, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    watched = command("bot", "--seeds", "4-5", "--watch").stdout
    assert watched == command("bot", "--seeds", "4-5", "--workers", "1").stdout
    assert watched.splitlines()[1:] == ["Seed 5: stuck on floor 1 after 3 frames", "Won 0 of 2; stuck in 2."]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--seed 65536", "no seed 65536"),
        ("--seed -1", "no seed -1"),
        ("--model gba", "gba"),
        ("--seed 3 bot", "after that word"),
        ("bot --seeds 9-1", "not a list"),
        ("bot --seeds 1-70000", "no seed 70000"),
        ("bot --watch --ray auto", "leave out --ray"),
    ],
)
def test_refusals(arguments, cause):
    result = command(*arguments.split())
    [line] = result.stderr.splitlines()
    assert result.exit_code == 2 and cause in line


def test_build_without_the_sources_says_where_to_get_them(monkeypatch, tmp_path):
    monkeypatch.setattr(cli, "SOURCES", tmp_path / "rom_build")
    assert "clone the project" in command("build").stderr


@pytest.mark.usefixtures("rgbds")
def test_build_writes_the_rom_or_names_the_fault(monkeypatch, tmp_path):
    sources = shutil.copytree(cli.SOURCES, tmp_path / "rom_build")
    (tmp_path / "isaac").mkdir()
    shutil.copy(cli.isaac.ROM.with_suffix(".layout.toml"), tmp_path / "isaac")
    monkeypatch.setattr(cli, "SOURCES", sources)
    assert command("build").exit_code == 0
    built = (tmp_path / "isaac" / "isaac.gb").read_bytes()
    (sources / "rooms" / "boss.txt").write_text("room Narrow\n...\n")
    result = command("build")
    assert result.exit_code == 2 and "boss.txt:2: this row has 3 cells" in result.stderr
    assert (tmp_path / "isaac" / "isaac.gb").read_bytes() == built

"""The worked examples of docs/game.md, applied to a copy of the sources and played."""

import re
import shutil

import pytest
from PIL import Image

from gbcore import GameBoy
from isaac import start_run
from rom_build.build import LAYOUT, SOURCE, build
from tests.isaac.arena import Arena

pytestmark = pytest.mark.xdist_group("manual")
PAGE = SOURCE.parent / "docs" / "game.md"


def apply_diffs(root):
    for block in re.findall(r"^```diff\n(.*?)^```$", PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL):
        for name, hunk in re.findall(r"^--- (.*)\n((?:(?!--- ).*\n)+)", block, re.MULTILINE):
            lines = hunk.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
            text = (root / name).read_text()
            assert not old or text.count(old) == 1, f"{name} no longer has the lines that the manual shows"
            (root / name).write_text(text.replace(old, new) if old else f"{text}\n{new}")


@pytest.fixture(scope="module")
def changed(tmp_path_factory, rgbds):
    root = tmp_path_factory.mktemp("manual")
    source = shutil.copytree(SOURCE, root / "rom_build")
    (root / "isaac").mkdir()
    shutil.copy(LAYOUT, root / "isaac")
    apply_diffs(root)
    with Image.open(source / "art/sprites/enemies.png") as picture:
        taller = picture.crop((0, 0, picture.width, picture.height + 16))
    taller.save(source / "art/sprites/enemies.png")
    gb = GameBoy(build(source, root / "isaac", root / "isaac" / LAYOUT.name))
    start_run(gb, 7)
    return gb


def test_the_new_enemy(changed):
    game = Arena(start=changed).sweep()
    snail = game.spawn("snail", 0, 3)
    game.play(40)
    assert (snail.hp, snail.speed.x) == (14, 1)
    game.until(lambda: game.shots)
    assert len(game.shots) == 3


def test_the_new_item(changed):
    game = Arena(start=changed)
    game.give("purse")
    game.spawn("coin", 4, 3)
    game.play()
    assert game.run.coins == 2


def test_the_new_room(changed):
    game = Arena(start=changed)
    game.chamber(game.sites("fight")[0]).design = game.call("DesignPool", a=1).c - 1
    game.warp("fight")
    assert len(game.alive("snail")) == 2 and game.cell(4, 3) == "pit"

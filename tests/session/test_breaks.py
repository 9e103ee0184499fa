"""A ROM's breaks are kept between runs."""

import shutil
from pathlib import Path

import pytest

from gbcore import GameBoy
from gbcore.session.breaks import breaks_path
from gbcore.session.messages import Messages
from gbcore.session.reloading import Reloader
from gbcore.session.session import Session
from tests.debug.program import SOURCE, place
from tests.rgbds import assemble

SAMPLE = Path(__file__).parent.parent / "samples" / "breaks-1.json"


class Told(Messages):
    def __init__(self):
        super().__init__()
        self.texts = []

    def tell(self, text, **_):
        self.texts.append(text)


def opened(rom, **options):
    return Session(GameBoy(rom), Told(), **options)


@pytest.fixture
def rom(tmp_path):
    path = assemble(SOURCE, tmp_path)
    breaks_path(path).parent.mkdir(parents=True, exist_ok=True)
    return path


def test_they_outlast_a_run_and_follow_each_rebuild(rom):
    session = opened(rom)
    debug = session.gb.debug
    debug.break_at(debug.source_at("Hurt+3"))
    debug.break_on("read", "wIdle")
    assemble("\n\nDEF MORE EQU 1\n" + SOURCE.replace("Count:\n", "Count:\n    nop\n"), rom.parent)
    Reloader(session).reload()
    session.close()
    assemble(SOURCE.replace("Hurt:\n", "Hurt:\n    nop\n"), rom.parent)
    assert not opened(rom, keep_breaks=False).gb.debug.breaks
    session = opened(rom)
    session.run(0, 20)
    assert session.paused and place(session.gb) == "Hurt+4" and len(session.gb.debug.breaks) == 2
    for point in session.gb.debug.breaks:
        point.remove()
    session.poll()
    assert not opened(rom).gb.debug.breaks


def test_a_scripts_breaks_are_its_own(rom):
    gb = GameBoy(rom)
    gb.debug.break_at("Hurt")
    Session(gb, Told()).close()
    assert not breaks_path(rom).exists()


def test_the_sample_opens(rom):
    shutil.copy(SAMPLE, breaks_path(rom))
    debug = opened(rom).gb.debug
    assert [point.label for point in debug.breaks[:2]] == ["Count+3", "wPosition"]
    assert debug.breaks[2].source == debug.source_at("Hurt+3")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"version": 2}', "newer"), ("[", "damaged"), (SAMPLE.read_text().replace('"Count+3"', "3"), "damaged")],
)
def test_a_file_that_cannot_be_read_is_named_and_left(rom, text, cause):
    breaks_path(rom).write_text(text)
    session = opened(rom)
    session.gb.debug.break_at("Hurt")
    session.close()
    assert cause in session.messages.texts[0] and breaks_path(rom).read_text() == text

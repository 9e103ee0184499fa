"""Each released ROM stays in the package, so what players stored with it still opens."""

import hashlib
from pathlib import Path

from typer.testing import CliRunner

import isaac
from gbcore import GameBoy, ui
from gbcore.session.messages import Messages
from gbcore.session.session import Session
from gbcore.session.slots import Slots
from isaac import cli
from tests.commands import gbcore

SAMPLES = Path(__file__).parent.parent / "samples" / "isaac"


def test_the_first_release_is_kept_with_its_symbols_and_layout():
    rom = isaac.RELEASES["0.1.0"]
    assert hashlib.sha256(rom.read_bytes()).hexdigest().startswith("b3918531b41ca3d696a6c52ca324a435")
    gb = GameBoy(rom)
    isaac.start_run(gb, 7)
    assert (gb.structs.game.seed, gb.structs.global_.isaac.hp) == (7, 6)


def test_an_old_replay_runs_as_the_changelog_says():
    replay = SAMPLES / "version1.replay"
    result = gbcore("run", isaac.RELEASES["0.1.0"], "--replay", replay, "--snapshot", "-", "--only", "run.kills")
    assert result.exit_code == 0 and "run.kills = 2" in result.stdout


def test_the_command_opens_an_old_slot_on_its_release_and_says_so(monkeypatch, tmp_path):
    def play(gb, earlier_builds, **_):
        session = Session(gb, Messages(), save_folder=tmp_path, earlier_builds=earlier_builds)
        session.load_state(Slots(session).read(1))
        session.run(0, 10)
        seen.extend([session.gb.snapshot(), [message.text for message in session.messages.shown]])
        session.close()

    old, seen = GameBoy(isaac.RELEASES["0.1.0"], "cgb"), []
    old.play(SAMPLES / "version1.replay")
    old.save_state(tmp_path / "isaac.slot1.state")
    old.tick(10)
    monkeypatch.setattr(ui, "play", play)
    assert CliRunner().invoke(cli.app, [], catch_exceptions=False).exit_code == 0
    assert seen[0] == old.snapshot() and any("version 0.1.0" in text for text in seen[1])

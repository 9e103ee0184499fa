"""Each released ROM stays in the package, so what players stored with it still opens."""

import hashlib

import isaac
from gbcore import GameBoy


def test_the_first_release_is_kept_with_its_symbols_and_layout():
    rom = isaac.RELEASES["0.1.0"]
    assert hashlib.sha256(rom.read_bytes()).hexdigest().startswith("b3918531b41ca3d696a6c52ca324a435")
    gb = GameBoy(rom)
    isaac.start_run(gb, 7)
    assert (gb.structs.game.seed, gb.structs.global_.isaac.hp) == (7, 6)

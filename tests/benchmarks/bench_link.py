"""A linked pair against the same two machines run apart."""

import tempfile
from functools import partial
from pathlib import Path

import isaac
from gbcore import GameBoy, Link
from tests.benchmarks.harness import Row, race
from tests.gameboy.test_link import DUEL
from tests.rgbds import assemble

FRAMES = 600

# Whoever holds Start at first has the clock, the fast one, and the two swap bytes without a pause.
STREAM = """
Main: ld a, $10
    ldh [$FF00], a
    ld b, $80
    ldh a, [$FF00]
    bit 3, a
    jr nz, .byte
    ld b, $83
.byte
    ld a, b
    ldh [$FF02], a
:   ldh a, [$FF02]
    add a
    jr c, :-
    ldh a, [$FF01]
    inc a
    ldh [$FF01], a
    jr .byte
"""


def frame_by_frame(*machines):
    for _ in range(FRAMES):
        for machine in machines:
            machine.tick()


def at_once(*machines):
    for machine in machines:
        machine.tick(FRAMES)


def pairs(folder):
    """Out of step, which is the slower case."""
    duel = assemble(DUEL, Path(folder))
    yield "Isaac, with a quiet cable", lambda: (isaac.new_game(seed=1), isaac.new_game(seed=2))
    yield "a byte each way in every frame", lambda: (GameBoy(duel), GameBoy(duel))
    stream = assemble(STREAM, Path(folder), "stream", cgb=True)
    yield "bytes on the fast clock, with no pause", lambda: (GameBoy(stream), GameBoy(stream))


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for work, make in pairs(folder):
            for way in (frame_by_frame, at_once):
                joined, apart = make(), make()
                for first, second in (joined, apart):
                    second.run_dots(30_000)
                    first.button("start", 3 * ("byte" in work))
                ours, theirs = race(partial(way, Link(*joined)), partial(way, *apart))
                name = f"Link: {work}, {way.__name__.replace('_', ' ')}"
                yield Row(name, ours / FRAMES, "the two apart", theirs / FRAMES, 0.7)

"""However much the debugger listens, the program runs and draws as it would without."""

import random

import pytest

from gbcore.core._core import Counter, HitKind, Profiler, Tracer
from tests.core.random_programs import random_machine
from tests.core.test_equivalence import assert_same_output, assert_same_state


@pytest.mark.parametrize("cgb", [False, True])
def test_listening_changes_nothing(cgb):
    for seed in range(150):
        chance = random.Random(seed)
        plain, traced = random_machine(seed, cgb), random_machine(seed, cgb)
        tracer = Tracer(traced, lambda: None)
        if chance.random() < 0.5:
            addresses = (*range(0x8000, 0x8100), *range(0xC000, 0xC100), *range(0xFE00, 0x10000))
            tracer.set_watched({tracer.cell(0, address): 0xFF for address in addresses})
        tracer.check_unwritten(chance.random() < 0.5)
        tracer.check_locked(chance.random() < 0.3)
        if chance.random() < 0.3:
            tracer.start_trail(0, 0, chance.random() < 0.5)
        if chance.random() < 0.3:
            Profiler(tracer).start([])
        if chance.random() < 0.3:
            traps = [("code", None, address, b"\xff", None, Counter()) for address in range(0x150, 0x300, 7)]
            tracer.set_traps([*traps, ("read", None, tracer.cell(0, 0xC000), b"\xff" * 256, None, Counter())])
        for _ in range(6):
            plain.tick()
            traced.tick()
            assert_same_state(plain, traced)
            assert_same_output(plain, traced)


@pytest.mark.parametrize("cgb", [False, True])
def test_watches_account_for_all_of_oam(cgb):
    """Whatever changed it: a write, DMA, a bus conflict or a DMG's corruption."""
    for seed in range(150):
        machine = random_machine(seed, cgb)
        told = machine.memory[0xFE00:0xFEA0]
        tracer = Tracer(machine, machine.request_stop)
        tracer.set_watched({tracer.cell(0, address): 0xFF for address in range(0xFE00, 0xFEA0)})
        while machine.frame_count < 2:
            machine.tick()
            for hit in tracer.take_hits():
                if hit.kind == HitKind.WRITE:
                    told[hit.address & 0xFF] = hit.new
        fields = machine.get_fields()
        assert told == machine.memory[0xFE00:0xFEA0] or fields["oam_dma.active"] or fields["oam_dma.queued"], seed


@pytest.mark.parametrize("cgb", [False, True])
def test_short_cuts_change_nothing_that_is_seen(cgb):
    for seed in range(80):
        seen = []
        for slow in (False, True):
            machine = random_machine(seed, cgb)
            machine.fast_paths *= not slow
            tracer = Tracer(machine)
            tracer.check_unwritten(True)
            tracer.check_stack([tracer.cell(0, 0xFFF0)] if seed % 2 else [])
            machine.tick(2)
            changes = {}
            tracer.log().add_to(changes)
            seen.append(([(hit.kind, hit.pc, hit.address, hit.cycles) for hit in tracer.take_hits()], changes))
        assert seen[0] == seen[1], seed

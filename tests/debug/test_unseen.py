"""However much the debugger listens, the program runs and draws as it would without."""

import random

import pytest

from gbcore.core._core import Tracer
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
        tracer.set_checks(chance.random() < 0.3, chance.random() < 0.3, [])
        tracer.follow_calls(chance.random() < 0.3)
        for _ in range(6):
            plain.tick()
            traced.tick()
            assert_same_state(plain, traced)
            assert_same_output(plain, traced)

"""The runner's verdicts and its lists, on a suite of three small ROMs."""

import pickle

import pytest

from tests.conformance import known
from tests.conformance.rules import SECOND, Byte, Case
from tests.conformance.runner import main
from tests.conformance.suites import Suite, held_out, shootout
from tests.rgbds import assemble

PROGRAMS = {"good": "ld a, 1", "bad": "ld a, 2", "silent_apu": "xor a"}


def listing(folder):
    return [Case(name, folder / f"{name}.gb", "dmg", Byte(0xFF80, 1, 2), SECOND) for name in [*PROGRAMS, "lost"]]


@pytest.fixture
def run(tmp_path, capsys):
    for name, code in PROGRAMS.items():
        assemble(f"Main: {code}\n ldh [$FF80], a\n jr @", tmp_path / "ours", name)

    def run(*arguments, roms=tmp_path):
        status = main(["-j1", *arguments], roms, [Suite("ours", "ours", 4, listing)], tmp_path)
        return status, " ".join(capsys.readouterr().out.split())

    return run


def test_a_new_failure_fails_the_run_and_absent_cases_are_counted(run):
    status, output = run()
    assert status == 1
    assert "NEW FAILURE ours/bad NEW FAILURE ours/silent_apu" in output
    assert "ours 1 2 1" in output


def test_accepted_failures_are_listed_by_area(run, tmp_path):
    assert run("--update")[0] == 1
    assert run("--accept", "Why.")[0] == run()[0] == 0
    assert (tmp_path / "ours-sound.txt").read_text() == "# Why.\nsilent_apu\n"
    assert (tmp_path / "ours-console.txt").read_text() == "# Why.\nbad\n"


def test_a_listed_case_that_passes_fails_the_run_until_it_is_taken_off(run, tmp_path):
    known.write("ours", dict.fromkeys(PROGRAMS, "Why."), tmp_path)
    status, output = run()
    assert status == 1
    assert "NOW PASSES ours/good" in output
    assert run("good", "--update")[0] == run()[0] == 0
    assert known.read("ours", tmp_path).keys() == {"bad", "silent_apu"}


def test_running_nothing_is_no_pass(run, tmp_path):
    assert run("misspelt")[0] == run(roms=tmp_path / "nowhere")[0] == 1
    assert run("--if-present", roms=tmp_path / "nowhere")[0] == 0


def test_a_family_is_held_out_with_all_its_rounds():
    families = [{held_out(f"docboy/t{family}_round{n}.gbc") for n in range(12)} for family in range(400)]
    assert all(len(rounds) == 1 for rounds in families)
    assert 80 < families.count({True}) < 120


def test_a_shootout_case_with_no_picture_can_go_to_another_process(tmp_path):
    (tmp_path / "part.py").write_text('from test import *\nall = [Test("samesuite/a.gb", runtime=1, model=SGB)]\n')
    (case,) = shootout(tmp_path)
    assert pickle.loads(pickle.dumps(case)).rule is case.rule

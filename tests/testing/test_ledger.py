"""Which snapshots a run deletes, replaces or calls unused, and under which names it stores them."""

import pytest

TESTS = """
if os.environ.get("BREAK") == "import": import missing
if os.environ.get("BREAK") == "importorskip": pytest.importorskip("missing")

def stumble(where):
    how = os.environ.get("BREAK", "").removeprefix(where + " ")
    if how == "raise": raise ValueError
    if how == "skip": pytest.skip()
    if how == "xfail": pytest.xfail()
    if how == "interrupt": raise KeyboardInterrupt
    if how == "exit": pytest.exit("enough", 0)
    if how == "crash": os._exit(1)

@pytest.fixture
def gb(gameboy):
    stumble("fixture")
    return gameboy

def test_first(gb, wram, picture):
    assert gb.snapshot() == wram
    stumble("test")
    assert gb.snapshot() == wram(name="late") and gb.screen == picture

class TestMore:
    @pytest.mark.parametrize("n", [] if os.environ.get("BREAK") == "no parameters" else [1, 2])
    def test_each(self, gameboy, wram, n):
        assert gameboy.snapshot() == wram

if os.environ.get("BREAK") != "undefined":
    def test_last(gameboy, wram):
        assert gameboy.snapshot() == wram
"""
ASSIGNED = """
def check(gameboy, wram): assert gameboy.snapshot() == wram
def test_other(): pass
if not os.environ.get("BREAK"):
    test_made = check
"""
STORED = ["TestMore.test_each[1].wram", "TestMore.test_each[2].wram", "test_first.png", "test_first.wram"]
STORED += ["test_first[late].wram", "test_last.wram"]
XDIST = {"plugins": ("syrupy", "xdist.plugin")}


@pytest.fixture
def recorded(project):
    project.write(TESTS)
    project.write("def test_other(): pass", "test_other.py")
    assert project.run("--snapshot-update")[0] == 0 and project.stored() == STORED
    return project


def leave_over(project, *names):
    for name in names:
        (path := project.path / "__snapshots__" / name).parent.mkdir(exist_ok=True)
        path.write_text("wX = 1\n")


def test_a_test_that_did_not_run_or_finish_keeps_its_snapshots(recorded, monkeypatch):
    stumbles = [f"test {how}" for how in ("raise", "skip", "xfail", "interrupt", "exit")]
    for trouble in ("import", "importorskip", "no parameters", "undefined", "fixture raise", *stumbles):
        monkeypatch.setenv("BREAK", trouble)
        output = recorded.run("--snapshot-update", "--continue-on-collection-errors")[1]
        assert recorded.stored() == STORED and "unused" not in output, trouble
    monkeypatch.setenv("BREAK", "test raise")
    assert "--snapshot-update" not in recorded.run("-x")[1]
    monkeypatch.delenv("BREAK")
    (recorded.path / "walker.gb").unlink()
    assert recorded.run("--snapshot-update")[0] == 1 and recorded.stored() == STORED


def test_a_test_is_gone_only_from_a_run_that_was_whole(recorded, monkeypatch):
    gone = "test_game/test_gone.wram", "test_game/TestMore.test_each[3].wram", "test_removed/test_a.wram"
    leave_over(recorded, *gone)
    before = recorded.stored()
    monkeypatch.setenv("BREAK", "test raise")
    recorded.run("--snapshot-update", "-x")
    monkeypatch.delenv("BREAK")
    for part in ("--lf", "--co", "--setup-only", "-klast", "--deselect=test_game.py::test_last", "test_other.py"):
        assert recorded.run("--snapshot-update", part)[0] == 0 and recorded.stored() == before, part
    assert recorded.run("--snapshot-update", "test_game.py::TestMore::test_each[1]")[0] == 0
    assert recorded.run("--snapshot-warn-unused")[0] == 0
    status, output = recorded.run()
    assert status == 1 and "3 snapshots unused" in output and recorded.stored() == before
    assert "3 unused snapshots deleted" in recorded.run("--snapshot-update")[1] and recorded.stored() == STORED


def test_a_test_that_passed_loses_what_it_did_not_use(recorded):
    leave_over(recorded, "test_game/test_last.1.wram", "test_game/test_last[old].wram", "test_game/test_first.2.wram")
    assert "2 unused snapshots deleted" in recorded.run("--snapshot-update", "-klast")[1]
    assert recorded.stored() == sorted([*STORED, "test_first.2.wram"])


def test_only_a_test_that_passed_has_its_snapshots_replaced(recorded, monkeypatch):
    leave_over(recorded, "test_game/test_first.wram")
    first = recorded.path / "__snapshots__/test_game/test_first.wram"
    monkeypatch.setenv("BREAK", "test raise")
    recorded.run("--snapshot-update")
    assert first.read_text() == "wX = 1\n"
    monkeypatch.delenv("BREAK")
    assert "1 snapshot updated" in recorded.run("--snapshot-update")[1] and "wScore" in first.read_text()


def test_the_options_of_later_syrupies(recorded):
    if "--snapshot-update-new-only" not in recorded.run("--help")[1]:
        pytest.skip("needs a later syrupy")
    leave_over(recorded, "test_game/test_gone.wram")
    assert recorded.run("--snapshot-update", "--snapshot-no-cleanup")[0] == recorded.run("--snapshot-disable-unused")[0]
    leave_over(recorded, "test_game/test_first.wram")
    (recorded.path / "__snapshots__/test_game/test_last.wram").unlink()
    assert (
        "1 snapshot failed. 2 snapshots passed. 1 snapshot generated." in recorded.run("--snapshot-update-new-only")[1]
    )
    assert len(recorded.stored()) == len(STORED) + 1
    assert recorded.run("--snapshot-update", "--snapshot-dirname=kept")[0] == 0 and (recorded.path / "kept").is_dir()


def test_under_xdist_and_when_a_worker_dies(recorded, monkeypatch):
    leave_over(recorded, "test_game/test_gone.wram")
    monkeypatch.setenv("BREAK", "test crash")
    assert recorded.run("--snapshot-update", "-n1", **XDIST)[0] == 1 and len(recorded.stored()) == len(STORED) + 1
    monkeypatch.delenv("BREAK")
    status, output = recorded.run("--snapshot-update", "-n2", "--gbcore-coverage", **XDIST)
    assert status == 0 and "6 snapshots passed. 1 unused snapshot deleted." in output and recorded.stored() == STORED
    assert "Planted" in output.partition("gbcore coverage")[2]


def test_syrupy_keeps_its_own_files_and_leaves_ours(recorded, monkeypatch):
    theirs = """
from syrupy.extensions.image import PNGImageSnapshotExtension

def test_other(snapshot):
    assert [1] == snapshot
    assert b"picture" == snapshot(extension_class=PNGImageSnapshotExtension)
"""
    recorded.write(theirs, "test_other.py")
    assert recorded.run("--snapshot-update")[0] == recorded.run()[0] == 0
    monkeypatch.setenv("BREAK", "importorskip")
    assert recorded.run("--snapshot-update")[0] == 0
    assert recorded.stored() == [*STORED, "test_other.1.png"]


def test_names_that_a_file_system_would_confuse_stay_apart(project):
    source = """
@pytest.mark.parametrize("text", ["a<b", "a>b", "Up", "up", "x" * 300 + "1", "x" * 300 + "2"])
def test_text(gameboy, wram, text):
    gameboy.structs.wX = sum(text.encode()) % 256
    assert gameboy.snapshot() == wram

def test_named(gameboy, wram):
    for gameboy.structs.wX, name in enumerate(["Boss", "boss"]):
        assert gameboy.snapshot() == wram(name=name)
"""
    project.write(source)
    assert project.run("--snapshot-update")[0] == project.run()[0] == 0
    stored = project.stored()
    assert len({name.lower() for name in stored}) == 8 and {"test_text[a%3Cb].wram", "test_named[Boss].wram"} < {
        *stored
    }
    assert project.run("test_game.py::test_text[up]")[0] == 0
    assert project.run("--snapshot-update")[0] == 0 and project.stored() == stored

    folder = project.path / "__snapshots__/test_game"
    if folder.with_name("TEST_GAME").exists():
        return  # where case does not count, 0.1.0 cannot have stored both
    for path in folder.glob("test_text[[][Uu]p*"):  # as 0.1.0 named them
        path.rename(folder / f"{path.name.partition('~')[0]}.wram")
    if len(project.stored()) == 8:  # the file system can hold both
        assert project.run()[0] == project.run("--snapshot-update")[0] == 0 and project.stored() == stored


def test_a_test_that_is_assigned_only_at_times_keeps_its_snapshot(project, monkeypatch):
    project.write(ASSIGNED)
    assert project.run("--snapshot-update")[0] == 0
    monkeypatch.setenv("BREAK", "undefined")
    assert project.run("--snapshot-update")[0] == 0 and project.stored() == ["test_made.wram"]


def test_a_name_that_a_test_uses_twice_is_recorded_once(project):
    project.write("""
def test_back(gameboy, wram):
    gameboy.tick(int(os.path.getsize("ticks")))
    assert gameboy.snapshot() == wram(name="start")
    assert gameboy.snapshot() == wram(name="start")
    gameboy.tick(1)
    assert gameboy.snapshot() != wram(name="start")

def test_differs(gameboy, wram):
    for _ in range(2):
        gameboy.tick(5)
        assert gameboy.snapshot() == wram(name="start")
""")
    for ticks in 5, 4:
        (project.path / "ticks").write_bytes(bytes(ticks))
        for options in ["--snapshot-update"], []:
            output = project.run(*options)[1]
            assert "1 failed, 1 passed" in output and "FAILED test_game.py::test_differs" in output


def test_tests_that_a_condition_leaves_undefined_are_not_gone(project):
    project.write("def test_shared(gameboy, wram): assert gameboy.snapshot() == wram", "common.py")
    text = """
import common
def test_same(gameboy, wram): assert gameboy.snapshot() == wram
if os.path.exists("wanted"):
    from common import (
        test_shared,
    )
    class TestSame:
        def test_same(self, gameboy, wram): assert gameboy.snapshot() == wram
"""
    project.write(text)
    (project.path / "wanted").touch()
    assert project.run("--snapshot-update")[0] == 0 and len(stored := project.stored()) == 3
    (project.path / "wanted").unlink()
    assert project.run("--snapshot-update")[0] == 0 and project.stored() == stored
    project.write(text.partition("if os")[0] + "# class TestSame: test_shared")
    assert project.run("--snapshot-update")[0] == 0 and project.stored() == ["test_same.wram"]

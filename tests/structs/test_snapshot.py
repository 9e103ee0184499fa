import pickle
from collections.abc import Mapping

import pytest

from gbcore import Error, GameBoy
from gbcore.structs import Snapshot
from tests.structs.programs import SAMPLE_LAYOUT, build

SAMPLE = SAMPLE_LAYOUT.with_name("version1.wram")


def test_a_snapshot_is_a_frozen_mapping_and_sorted_text(gb):
    gb.structs.hero.speed.x = -2
    snapshot = gb.snapshot()
    gb.structs.hero.speed.x = 0
    lines = str(snapshot).splitlines()
    assert isinstance(snapshot, Mapping) and snapshot["hero.speed.x"] == -2 and snapshot["hero.ready"] is False
    assert lines == sorted(lines) and [line.split(" = ")[0] for line in lines] == list(snapshot)
    assert {"hero.speed.x = -2", "scene = title", "kinds[0].think = Chase", "hero.ready = false"} <= set(lines)
    assert "noise" not in snapshot and "sizes[0].width" not in snapshot and "hero" not in snapshot
    with pytest.raises(KeyError, match=r"did you mean 'hero\.hp'"):
        snapshot["hero.hpp"]


def test_the_text_of_each_snapshot_is_its_own_in_any_order(gb):
    snapshots = [gb.tick() and gb.snapshot() for _ in range(3)]
    for index in (2, 0, 1, 1):
        assert str(snapshots[index]) == str(Snapshot.of(snapshots[index]))


def test_a_diff_names_only_the_bits_that_changed(gb):
    before = gb.snapshot()
    assert before == gb.snapshot() and not before.diff(gb.snapshot())
    gb.structs.hero.speed.y, gb.structs.scene = -1, "over"
    diff = before.diff(gb.snapshot())
    assert before != gb.snapshot() and "scene" in diff and diff["hero.speed.y"].new == -1
    assert str(diff) == "hero.speed.y: 0 -> -1\nscene: title -> over"


def test_equal_values_are_equal_snapshots_whatever_their_bits(gb):
    gb.memory["wHero.ready"] = 1
    before = gb.snapshot()
    gb.memory["wHero.ready"], gb.memory["wHero.look"] = 255, 0x40
    assert before == gb.snapshot() and not before.diff(gb.snapshot())


def test_moving_code_and_variables_is_no_difference(gb, tmp_path):
    moved = GameBoy(build(tmp_path, padding=9))
    moved.tick(3)
    for machine in (gb, moved):
        machine.structs.foes[0].target = "foes[1]"
    assert int(moved.structs.kinds[0].think) != int(gb.structs.kinds[0].think)
    assert moved.snapshot() == gb.snapshot() and str(moved.snapshot()) == str(gb.snapshot())


def test_another_label_at_the_same_address_is_a_difference(gb, tmp_path):
    moved = GameBoy(build(tmp_path, padding=4))
    moved.tick(3)
    gb.structs.kinds[0].think = "Flee"
    assert int(moved.structs.kinds[0].think) == int(gb.structs.kinds[0].think)
    assert str(gb.snapshot().diff(moved.snapshot())) == "kinds[0].think: Flee -> Chase"


def test_added_and_removed_fields_are_named(gb, tmp_path):
    other = GameBoy(build(tmp_path, layout=SAMPLE_LAYOUT.read_text().replace('drift = "i16"', 'keys = "u8"')))
    other.tick(3)
    assert str(gb.snapshot().diff(other.snapshot())) == "hero.drift: removed, was 0\nhero.keys: added, 0"


@pytest.mark.parametrize(
    ("only", "ignore", "expected"),
    [
        ("hero.speed", (), ["hero.speed.x", "hero.speed.y"]),
        (["foes[*].hp"], "foes[1]", ["foes[0].hp", "foes[2].hp"]),
        ("*.x", ["foes", "*.speed"], ["hero.x"]),
        ("room[1][?]", "*[0]", ["room[1][1]", "room[1][2]", "room[1][3]"]),
    ],
)
def test_patterns_choose_and_ignore(gb, only, ignore, expected):
    gb.structs.foes[2].hp = gb.structs.room[1][2] = gb.structs.hero.speed.y = 3
    chosen = gb.snapshot(only, ignore=ignore)
    assert dict(chosen) == {path: gb.structs[path] for path in expected}
    assert chosen == gb.snapshot().select(only, ignore=ignore)


def test_a_pattern_that_chooses_nothing_is_refused(gb):
    assert list(gb.snapshot("noise")) == ["noise"]
    with pytest.raises(Error, match=r"did you mean 'hero\.speed'"):
        gb.snapshot("hero.sped")


def test_a_snapshot_survives_a_file_and_a_pickle(gb, tmp_path):
    snapshot = gb.snapshot()
    snapshot.save(tmp_path / "a.wram")
    for again in (Snapshot.load(tmp_path / "a.wram"), pickle.loads(pickle.dumps(snapshot))):
        assert again == snapshot == again and again.dumps() == snapshot.dumps()


def test_the_first_version_of_the_format_opens_whole(gb):
    gb.structs.hero = {"x": 40, "ready": True, "speed": {"x": -2}, "look": {"facing": "left"}}
    gb.structs.foes[0].kind, gb.structs.kinds[0].think = 3, "Chase+1"
    stored = Snapshot.load(SAMPLE)
    assert len(stored) == 7 and stored == gb.snapshot(list(stored))


def test_a_file_as_an_editor_saves_it_reads_the_same(tmp_path):
    lines = SAMPLE.read_text().replace("= 40", "=\t$28 # moved").replace("true", "True").splitlines()
    (tmp_path / "a").write_bytes(("\ufeff" + "  \r\n\r\n; note\r\n".join(lines[:1] + lines[:0:-1])).encode())
    assert Snapshot.load(tmp_path / "a") == Snapshot.load(SAMPLE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"a = 1\n<<<<<<< HEAD\n", "line 2"),
        (b"a = 1\na = 2\n", "twice"),
        (b"# gbcore snapshot 3\n", "upgrade"),
        ("a = 1".encode("utf-16-le"), "UTF-8"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, text, cause):
    (tmp_path / "bad.wram").write_bytes(text)
    with pytest.raises(Error, match=rf"bad\.wram.*{cause}"):
        Snapshot.load(tmp_path / "bad.wram")


@pytest.mark.parametrize(("model", "count"), [("dmg", 0x2000 + 0x7F), ("cgb", 0x8000 + 0x7F)])
def test_with_no_symbols_fields_are_addresses(sample_rom, model, count):
    gb = GameBoy(sample_rom.read_bytes(), model=model)
    before = gb.snapshot()
    gb.memory[0xD123] = gb.memory[0xFF90] = 9
    assert len(before) == count and before.diff(gb.snapshot()).fields == ["$D123", "$FF90"]
    assert gb.snapshot()["0xd123"] == gb.snapshot()[0xD123] == 9 and len(gb.snapshot("$C0??")) == 256
    assert len(gb.snapshot("hram")) == 0x7F and len(gb.snapshot(ignore="hram")) == count - 0x7F


def test_ignoring_everything_or_nothing_is_a_mistake(gb):
    for take in (gb.snapshot, gb.snapshot().select, Snapshot.parse(gb.snapshot().dumps()).select):
        with pytest.raises(Error, match="leaves no field"):
            take(ignore="*")
        with pytest.raises(Error, match="leaves no field"):
            take("hero.speed", ignore="hero")
        with pytest.raises(Error, match="No field matches 'hreo'"):
            take(ignore=["foes", "hreo"])
        assert take("hero", ignore="foes") == take("hero")

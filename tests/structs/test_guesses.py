"""Snapshots from a plain symbol file, which does not tell where a variable ends."""

import pickle
from pathlib import Path

import pytest

from gbcore import GameBoy, Replay
from gbcore.compare import compare_builds
from gbcore.compare.frames import first_departure
from gbcore.compare.frames_file import FramesFile, encode_frames
from gbcore.compare.stored import compare_stored
from gbcore.errors import SnapshotError
from gbcore.structs import Snapshot
from tests.rgbds import assemble
from tests.structs.programs import compile_c

SOURCE = """
    ds {code}
Main:
    ld sp, wStackTop
    call Work
.stop jr .stop
Work:
    ld a, 7
    ld [wByte], a
    ld [wWord + 1], a
    ld [wText + 2], a
    ld [wLast], a
    ldh [hScore + 1], a
    ret
SECTION "Variables", WRAM0[$C000]
    ds {gap}
wByte: db
    ds {gap}
wWord: dw
    ds {gap}
wText: ds 3
    ds {gap}
wLast: db
    ds 20
wStackTop:
SECTION "High", HRAM
    ds {gap}
hScore: dw
SECTION "Save", SRAM
sLives: db
    ds {gap} * 2
sName: ds 8
"""


def start(folder, code=0, gap=0):
    gb = GameBoy(assemble(SOURCE.format(code=code, gap=gap), folder, f"game{code}_{gap}", mapper=3, ram=2))
    gb.tick(2)
    gb.structs["sLives[0]" if gap else "sLives"] = 3
    return gb


@pytest.mark.parametrize(("code", "gap"), [(9, 0), (0, 1), (3, 2), (0, 40)])
def test_padding_anywhere_is_no_difference(tmp_path, code, gap):
    plain, padded = start(tmp_path), start(tmp_path, code, gap)
    for one, other in ((plain, padded), (padded, plain)):
        stored = Snapshot.parse(one.snapshot().dumps())
        assert not stored.diff(other.snapshot()) and other.snapshot() == one.snapshot()
        assert stored.select("w*") == other.snapshot().select("w*")


def test_a_change_still_shows_among_padding(tmp_path):
    stored, padded = start(tmp_path).snapshot(), start(tmp_path, gap=5)
    padded.structs.wByte[0], padded.structs.wText[6] = 8, 1
    assert str(stored.diff(padded.snapshot())) == "wByte: removed, was 7\nwByte[0]: added, 8\nwText[6]: added, 1"


def test_a_new_variable_is_named_though_it_is_zero(tmp_path):
    gb = start(tmp_path)
    gb.structs.wByte = 0
    assert gb.snapshot(ignore="wByte").diff(gb.snapshot()).fields == ["wByte"]


def test_what_follows_the_last_label_is_not_missed(tmp_path):
    gb = start(tmp_path)
    before = gb.snapshot()
    assert before["hScore+1"] == 7 and "hScore+1" in before.select("hScore") and "wLast+1" not in before
    assert pickle.loads(pickle.dumps(before)) == before
    gb.debug.watch("hScore+1", print)
    gb.memory[0xFF81], gb.memory[0, gb.symbol_lookup("sName")[1] + 7] = 8, 65
    assert str(before.diff(gb.snapshot())) == "hScore+1: 7 -> 8\nsName+7: added, 65"
    assert gb.debug.last_write("hScore+1").new == 8


def test_random_ram_is_not_taken_for_a_variable(tmp_path):
    gb = GameBoy(start(tmp_path).rom.path, random_ram=1)
    assert not [path for path in gb.snapshot() if "+" in path]


@pytest.mark.parametrize(
    ("gap", "store", "parting"), [(5, "", ""), (5, "wByte", "wByte[0]"), (0, "hScore", "hScore+1")]
)
def test_two_builds_are_compared_whatever_their_padding(tmp_path, gap, store, parting):
    sources = [SOURCE.format(code=0, gap=0), SOURCE.format(code=1, gap=gap)]
    if store:
        sources[1] = sources[1].replace("ld a, 7", "ld a, 8")
    old, new = (GameBoy(assemble(source, tmp_path, f"build{n}")) for n, source in enumerate(sources))
    result = compare_builds(old, new, Replay(bytes(3)), only=store or ())
    assert [each.field for each in result.partings][-1:] == parting.split() and not result.added + result.removed


@pytest.mark.parametrize(("store", "byte"), [("wByte", "wByte[0]"), ("wWord", "wWord[1]")])
@pytest.mark.parametrize("gaps", [(0, 5), (5, 0)])
def test_a_variable_that_padding_has_respelt_is_listed_once(tmp_path, gaps, store, byte):
    sources = [SOURCE.format(code=0, gap=gap) for gap in gaps]
    sources[1] = sources[1].replace("ld a, 7", "ld a, 8")
    old, new = (GameBoy(assemble(source, tmp_path, f"build{n}")) for n, source in enumerate(sources))
    (parting,) = compare_builds(old, new, Replay(bytes(3)), only=store).partings
    assert (parting.field, parting.values) == (byte, ("7", "8")) and all(parting.writers)
    states = [gb.rom.path.with_suffix(".state") for gb in (old, new)]
    for gb, state in zip((old, new), states, strict=True):
        gb.tick(3)
        gb.save_state(state)
    assert compare_builds(old, new, Replay(bytes(3)), only=store).partings[0].field == byte  # unlike from the start
    assert compare_stored(*states, None, None, [store], []) == f"{byte}: 7 -> 8"


POINTING = """
    ds {code}
Main:
    ld hl, {target}
    ld a, l
    ld [wThink], a
    ld [wActor + 3], a
    ldh [hLast], a
    ld a, h
    ld [wThink + 1], a
    ld [wActor + 4], a
    ldh [hLast + 1], a
.stop jr .stop
Chase: ret
Flee: ret
SECTION "Variables", WRAM0[$C000]
wThink: dw
wActor: ds 8
wLast: db
SECTION "High", HRAM
hLast: dw
"""


def test_a_pointer_with_no_type_may_move_with_its_label_but_not_change(tmp_path):
    def snapshot(code, target):
        gb = GameBoy(assemble(POINTING.format(code=code, target=target), tmp_path))
        gb.tick(1)
        return gb.snapshot()

    first = snapshot(0, "Chase")
    stored, moved = Snapshot.parse(first.dumps()), snapshot(300, "Chase")
    assert stored == moved and first == moved and stored == Snapshot.parse(moved.dumps())
    assert stored.select("wActor") == moved.select("wActor") and pickle.loads(pickle.dumps(stored)) == moved
    assert stored.diff(snapshot(0, "Flee")).fields == ["hLast", "wActor[3]", "wThink"]


def test_a_file_that_is_cut_short_or_empty_is_refused(tmp_path):
    gb = GameBoy(assemble('Main: jr Main\nSECTION "v", WRAM0\nwFirst: db\nwText: ds 5\nwAfter: db', tmp_path))
    lines, path = gb.snapshot().dumps().splitlines(keepends=True), tmp_path / "cut.wram"
    for count in range(len(lines)):  # the last lines are blank bytes, as padding is
        path.write_text("".join(lines[:count]))
        with pytest.raises(SnapshotError, match="cut short" if count else "no field"):
            Snapshot.load(path)
    path.write_text("# gbcore snapshot 1\n")  # as 0.1.0 wrote when every field was ignored
    assert Snapshot.load(path) != gb.snapshot()
    path.write_text("".join(lines) + "\n# A remark\n", newline="\r\n")
    assert Snapshot.load(path) == gb.snapshot()


def test_version_2_stays_readable(tmp_path):
    gb = GameBoy(assemble(POINTING.format(code=5, target="Chase"), tmp_path))
    gb.tick(1)
    gb.memory[0xC00A + 200] = 7
    assert Snapshot.load(Path(__file__).parents[1] / "samples" / "version2.wram") == gb.snapshot()


def test_c_with_no_types_may_move_its_functions_and_strings(tmp_path):
    def snapshot(unused, text):
        program = f"const char *name; void (*think)(void); {unused} void chase(void) {{}}"
        gb = GameBoy(compile_c(f'{program} void main(void) {{ name = "{text}"; think = chase; for (;;); }}', tmp_path))
        gb.tick(5)
        return pickle.loads(pickle.dumps(gb.snapshot()))

    stored, unused = Snapshot.parse(snapshot("", "Hello, you").dumps()), "int unused(int a) { return a + 3; }"
    assert stored == snapshot(unused, "Hello, you")
    assert stored.diff(snapshot(unused, "Goodbye")).fields == ["_name"]


def test_c_with_types_may_renumber_its_strings(tmp_path):
    def play(unused, first, second="two"):
        body = f'names[0] = "{first}"; names[1] = "{second}"; for (;;);'
        source = f"const char *names[2]; {unused} void main(void) {{ {body} }}"
        return GameBoy(compile_c(source, tmp_path, "--debug")).snapshots(Replay.parse("frames 5"))

    old, unused = play("", "one"), 'const char *unused(void) { return "new"; }'
    stored, frames = Snapshot.parse(old[-1].dumps()), FramesFile(encode_frames(old), "file")
    for new, differing in (play(unused, "one"), []), (play(unused, "one", "too"), ["names[1]"]):
        assert stored.diff(pickle.loads(pickle.dumps(new[-1]))).fields == differing
        assert stored.select("names").diff(new[-1].select("names")).fields == differing
        assert getattr(first_departure(frames, new), "fields", []) == differing

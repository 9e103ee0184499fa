"""The bytes after a variable whose end the symbols do not tell."""

import pickle

import pytest

from gbcore import GameBoy, Replay
from gbcore.compare import compare_builds
from gbcore.structs import Snapshot
from gbcore.structs.infer.starter import starter_layout
from tests.commands import gbcore
from tests.rgbds import assemble

SOURCE = """
    ds {code}
Main:
    call Nothing
    ld sp, {stack}
    call Deep
    ld a, {value}
    ld [{target}], a
    ld a, 1
    ldh [$FFFF], a
.stop halt
    nop
    xor a
    ldh [$FF0F], a
    jr .stop
Deep:
    ld bc, 0
    REPT 4
    push bc
    ENDR
    call Nothing
    add sp, 8
Nothing:
    ret
SECTION "Variables", WRAM0[$C000]
wLives: db
wMap: ds {size}
{after}
SECTION "High", HRAM
hFirst: db
hBuffer: ds 100
"""


def build(folder, target, value=7, code=0, stack="$D000", size=360, after="", layout=None, link=(), **options):
    source = SOURCE.format(target=target, value=value, code=code, stack=stack, size=size, after=after)
    rom = assemble(source, folder, f"game{value}_{code}", link=link)
    if layout:
        text = layout if isinstance(layout, str) else starter_layout(GameBoy(rom).symbols)
        rom.with_suffix(".layout.toml").write_text(text)
    return GameBoy(rom, **options)


def snapshot(*arguments, **options):
    gb = build(*arguments, **options)
    gb.tick(2)
    return gb.snapshot()


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("wMap+200", {}),
        ("wMap+359", {"stack": "$E000"}),
        ("wMap+5", {"layout": True}),
        ("wMap+200", {"random_ram": 1}),
        ("wMap+200", {"stack": "wStackTop", "after": "ds 64\nwStackTop:"}),
        ("wMap+5000", {"stack": "$E000", "size": 6000, "link": ("-w",)}),
        ("hBuffer+90", {"stack": "$FFFE"}),
    ],
)
def test_a_far_byte_is_compared_and_the_stack_is_not(tmp_path, target, options):
    stored = Snapshot.parse(snapshot(tmp_path, target, **options).dumps())
    assert [path for path, value in stored.items() if value == 7] == [target]
    assert not stored.diff(snapshot(tmp_path, target, code=3, **options))
    assert str(stored.diff(snapshot(tmp_path, target, value=8, **options))) == f"{target}: 7 -> 8"
    unused = Snapshot.parse(snapshot(tmp_path, target, value=0, **options).dumps())
    assert unused.diff(snapshot(tmp_path, target, **options)).fields == [target]


def test_two_builds_part_at_a_far_byte(tmp_path):
    old, new = (build(tmp_path, "wMap+200", value) for value in (7, 8))
    assert [each.field for each in compare_builds(old, new, Replay(bytes(3))).partings] == ["wMap+200"]


def test_a_guessed_array_may_have_grown_or_shrunk_since_the_layout_was_written(tmp_path):
    options = {"after": "wNext: db", "layout": '[variables]\nwMap = "u8[20]?"\nwNext = "u8"'}
    assert snapshot(tmp_path, "wMap+30", size=40, **options)["wMap+30"] == 7
    assert [path for path, value in snapshot(tmp_path, "wNext", size=10, **options).items() if value] == ["wNext"]


def test_ram_that_was_filled_is_one_line(tmp_path):
    gb = build(tmp_path, "wMap+200", stack="$FFFE")
    gb.memory[0xC002:0xE000] = bytes([0xFF]) * 0x1FFE
    gb.tick(2)
    filled = gb.snapshot("wMap")
    assert dict(filled) == {"wMap": 0, "wMap+200": 7, "wMap+rest": 255} and pickle.loads(pickle.dumps(filled)) == filled
    gb.memory[0xC001 + 300] = 0
    assert str(filled.diff(gb.snapshot("wMap"))) == "wMap+300: added, 0"


def test_a_byte_that_random_ram_already_had_is_no_difference(tmp_path):
    value = build(tmp_path, "wMap+200", random_ram=2).memory[0xC001 + 200]
    one, other = (snapshot(tmp_path, "wMap+200", value, random_ram=seed) for seed in (1, 2))
    assert value and "wMap+200" not in Snapshot.parse(one.dumps()).diff(other)


def test_a_far_byte_can_be_ignored(tmp_path):
    gb = build(tmp_path, "wMap+200")
    before = gb.snapshot(ignore="wMap+200"), gb.snapshot(ignore="wMap+*"), gb.snapshot(ignore="wMap")
    gb.tick(2)
    assert before == (gb.snapshot(ignore="wMap+200"), gb.snapshot(ignore="wMap+*"), gb.snapshot(ignore="wMap"))


def test_version_1_passes_without_the_far_bytes_and_still_fails_on_what_it_held(tmp_path):
    stored = Snapshot.parse("# gbcore snapshot 1\nhBuffer = 0\nhFirst = 0\nwLives = 0\nwMap = 0\n")
    assert stored == snapshot(tmp_path, "wMap+200")
    assert stored.diff(snapshot(tmp_path, "wMap+1")).fields == ["wMap+1"]
    assert stored.diff(snapshot(tmp_path, "wLives")).fields == ["wLives"]


def test_the_changes_since_an_earlier_snapshot_are_its_lines(tmp_path):
    gb = build(tmp_path, "wMap+200")
    gb.tick(2)
    before = gb.snapshot()
    assert gb.snapshot().changes_since(before) == "" and before.version == 2
    gb.memory[0xC000], gb.memory[0xC001 + 200], gb.memory[0xC001 + 300] = 1, 0, 2
    for earlier in (before, Snapshot.parse(before.dumps())):
        assert gb.snapshot().changes_since(earlier) == "wLives = 1\nwMap+200 = -\nwMap+300 = 2\n"


@pytest.mark.parametrize("after", ["", ".rest db", "wNext: db"])
@pytest.mark.parametrize("with_layout", [False, True])
def test_a_member_called_end_is_compared(tmp_path, after, with_layout):
    def snapshot(value):
        source = (
            f'Main: ld a, {value}\n ld [wSpan.end], a\n jr @\nSECTION "V", WRAM0\nwSpan:\n.start dw\n.end db\n{after}'
        )
        rom = assemble(source, tmp_path, f"game{value}")
        if with_layout:
            assert gbcore("layout", rom).exit_code == 0
        (gb := GameBoy(rom)).tick(2)
        return gb.snapshot()

    assert Snapshot.parse(snapshot(1).dumps()).diff(snapshot(2)).fields == ["wSpan.start+2"]

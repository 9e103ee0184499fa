"""Whatever is in a symbol, layout or snapshot file, it loads and can be used, or is refused with a `gbcore.Error`."""

import json
import re
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from gbcore import Error, GameBoy
from gbcore.files.symbols.table import Symbols
from gbcore.structs import Snapshot, field_table, parse_layout, rgbds_include
from gbcore.structs.infer.starter import starter_layout
from tests.structs.programs import SAMPLE_LAYOUT

LAYOUT = SAMPLE_LAYOUT.read_text()
LABELS = (
    "00:0150 SizeTable|02:4000 Chase|00:c000 wHero|00:c010 wKinds|00:c020 wFoes|00:ff80 hScene|03:d000 far|01:a000 best"
)
SYMBOLS = Symbols((("a.sym", LABELS.replace("|", "\n")),))
CDB = """M:a
T:Fa$foe[({0}S:S$at$0_0$0({2}ST__00000000:S),Z,0,0)({2}S:S$dx$0_0$0({1}SB1$3:S),Z,0,0)\
({3}S:S$next$0_0$0({2}DG,STfoe:S),Z,0,0)({5}S:S$bag$0_0$0({6}DA2d,DA3d,SC:U),Z,0,0)]
T:Fa$__00000000[({0}S:S$x$0_0$0({1}SC:S),Z,0,0)({1}S:S$ok$0_0$0({1}:S),Z,0,0)]
S:G$foes$0_0$0({22}DA2d,STfoe:S),E,0,0
S:Fa$ratio$0_0$0({4}SF:S),E,0,0
L:G$foes$0_0$0:C000
L:Fa$ratio$0_0$0:FFF0
"""
NUMBERS = st.sampled_from(
    [
        "0",
        "1",
        "2",
        "7",
        "8",
        "9",
        "16",
        "64",
        "255",
        "256",
        "4096",
        "32768",
        "65535",
        "65536",
        "4294967296",
        "-1",
        "DFFF",
        "CFFF",
    ]
)


@st.composite
def altered(draw, text):
    """`text` with a few of its words swapped for others of its own, for numbers, or for noise."""
    words = re.findall(r"\w+|\s+|.", text)
    slots = [index for index, word in enumerate(words) if word[0].isalnum() or word[0] in "_*"]
    others = st.sampled_from(sorted({words[index] for index in slots})) | NUMBERS | st.text(max_size=3)
    for _ in range(draw(st.integers(1, 3))):
        words[draw(st.sampled_from(slots))] = draw(others)
    return "".join(words)


@st.composite
def retyped_layouts(draw):
    """The sample layout with one value replaced by a value of any of TOML's types."""
    value = draw(st.sampled_from(list(re.finditer(r'(?<== )("[^"]*"|\w+|\{.*\}|\[.*\])', LAYOUT))))
    other = st.sampled_from(["{}", "[]", "[1]", "[[]]", "true", "1.5", "nan", "1979-05-27", '""', '"*u8"', '"ptr[2]"'])
    text = st.text("xy0123 .+-*/<>[]()$:#", max_size=8).map(json.dumps)
    return LAYOUT[: value.start()] + draw(other | text | NUMBERS) + LAYOUT[value.end() :]


def use(table, seed):
    """Read every field in each way there is, on a machine with random RAM."""
    gb = GameBoy(bytes(0x8000), model="cgb", random_ram=seed)
    snapshot, view = table.snapshot(gb), table.view(gb.memory)
    assert Snapshot.parse(snapshot.dumps()) == snapshot
    for leaf in table.leaves[:100]:
        assert leaf.path not in snapshot or str(view[leaf.path]) == str(snapshot[leaf.path])
    assert all(repr(view[root.path]) for root in table.roots if root.size < 100)
    table.boxes(gb.memory)
    table.grids(gb.memory)


@given(altered(LAYOUT) | retyped_layouts(), st.integers(0, 9))
def test_layouts(text, seed):
    try:
        layout = parse_layout(text)
        table = field_table(SYMBOLS, layout)
    except Error:
        return
    with suppress(Error):
        rgbds_include(layout)
    use(table, seed)


NAMES = st.lists(
    st.sampled_from(["a", "b", "_", ".", "0", "1", "2", "End", "@", "#", "[", "="]), min_size=1, max_size=5
)
PLACES = st.sampled_from(["00:c00", "00:cff", "00:d00", "02:d00", "01:dff", "00:bff", "00:fff", "ffff:c00", "01:400"])
LINES = st.builds("{}{:x} {}".format, PLACES, st.sampled_from([0, 0, 1, 2, 4, 14, 15]), NAMES.map("".join))
SIZES = st.builds("{} _sizeof_{}".format, NUMBERS, NAMES.map("".join))


@given(st.lists(LINES | LINES | SIZES | st.text(), min_size=1, max_size=20).map("\n".join) | altered(CDB))
def test_symbols(text):
    try:
        symbols = Symbols((("a.sym", text + "\nL:G$z$0$0:C800" * text.startswith("M:") + "\n00:c800 z"),))
        table = field_table(symbols)
    except Error:
        return
    for name, where in symbols.labels.items():
        assert name in symbols.names_at(*where) and symbols.nearest(*where)[1] == 0
    if not table.layout.by_address:
        use(table, 0)
        assert len(field_table(symbols, parse_layout(starter_layout(symbols))).leaves) == len(table.leaves)


@given(altered(SAMPLE_LAYOUT.with_name("version1.wram").read_text()) | st.text())
def test_snapshots(text):
    try:
        snapshot = Snapshot.parse(text)
    except Error:
        return
    again = Snapshot.parse(snapshot.dumps())
    assert again == snapshot and str(again) == str(snapshot)

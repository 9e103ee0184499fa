"""Whatever a ROM, state, battery save, replay or patch holds, it loads or is refused with a gbcore.Error."""

import contextlib
import gzip
import io
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbcore import Error, GameBoy, Replay
from gbcore.core import BUTTONS
from gbcore.files.battery import apply_battery, encode_battery
from gbcore.files.patches import apply_patch
from tests import patches

pytestmark = pytest.mark.filterwarnings("ignore::gbcore.LockUpWarning")

IMAGE = bytes(0x134) + b"FUZZ".ljust(0x13, b"\0") + b"\x10\x00\x02".ljust(9, b"\0") + b"\x18\xfe"


def zipped(data):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("read me.txt"), "hello")
        archive.writestr(zipfile.ZipInfo("gamé.gb"), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


@st.composite
def mutated(draw, data, span=None):
    data = bytearray(data)
    places = st.integers(*(span or (0, len(data) - 1)))
    for place, value in draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=8)):
        data[place] = value
    return bytes(data[: draw(st.none() | st.integers(0, len(data)))])


@given(mutated(IMAGE, (0x143, 0x14F)) | mutated(zipped(IMAGE)) | mutated(gzip.compress(IMAGE, mtime=0)) | st.binary())
def test_roms(data):
    with contextlib.suppress(Error):
        gb = GameBoy(data)
        gb.tick()
        assert gb.frame_count == 1


@given(st.data(), st.booleans())
def test_states(data, mend_checksum):
    gb = GameBoy(IMAGE)
    before = gb.state_bytes()
    state = data.draw(mutated(before, (0, 600)))
    if mend_checksum:
        state = state[:-4] + zlib.crc32(state[:-4]).to_bytes(4, "little")
    try:
        gb.load_state(io.BytesIO(state))
    except Error:
        assert gb.state_bytes() == before
    else:
        assert mend_checksum or state == before
        gb.tick()


@given(
    st.sampled_from([0x06, 0x0F, 0x10, 0x1B]),
    st.sampled_from([0, 256, 512, 8192, 32768]),
    st.binary(min_size=48, max_size=48) | st.binary(min_size=44, max_size=44) | st.binary(),
    st.none() | st.floats(0, 2**33),
)
def test_battery_saves(kind, size, tail, now):
    gb, other = (GameBoy(IMAGE[:0x147] + bytes([kind]) + IMAGE[0x148:]) for _ in range(2))
    cartridge = gb.rom.cartridge
    apply_battery(gb, cartridge, b"\x5a" * size + tail, now)
    saved = encode_battery(gb, cartridge, 0)
    apply_battery(other, cartridge, saved)
    assert encode_battery(other, cartridge, 0) == saved


WORDS = ["gbcore", "replay", "model", "cgb", "frames", "counter", "A", "left", "\n", "\n", "\r", " ", " ", "-", "#"]


@given(st.lists(st.sampled_from(WORDS) | st.integers(-5, 500).map(str) | st.text(max_size=2), max_size=30).map("".join))
def test_replay_text(text):
    try:
        replay = Replay.parse(text)
    except Error as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert len(replay) <= 10_000_000


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 30), st.integers(0, 7)), min_size=1))
def test_presses_overlap_in_any_order(presses):
    expected = bytearray(max(first + more + 1 for first, more, _ in presses))
    for first, more, bit in presses:
        for frame in range(first, first + more + 1):
            expected[frame] |= 1 << bit
    text = "\n".join(f"{first}-{first + more} {BUTTONS[bit]}" for first, more, bit in presses)
    assert Replay.parse(text).buttons == expected


@given(st.lists(st.tuples(st.integers(0, 255), st.integers(1, 40)), max_size=20))
def test_replays_round_trip(tmp_path, stretches):
    replay = Replay(b"".join(bytes([mask]) * count for mask, count in stretches))
    replay.save(tmp_path / "a.replay")
    assert Replay.load(tmp_path / "a.replay") == replay


@given(mutated(patches.IPS) | mutated(patches.BPS) | st.binary().map(b"BPS1".__add__), st.booleans())
def test_patches(patch, mend_checksum):
    if mend_checksum and patch.startswith(b"BPS1"):
        patch = patch[:-4] + zlib.crc32(patch[:-4]).to_bytes(4, "little")
    try:
        result = apply_patch(patches.SOURCE, patch, "the patch")
    except Error as error:
        assert str(error).startswith("the patch ")
    else:
        assert result == patches.TARGET if patch.startswith(b"BPS1") else len(result) <= 8 << 20

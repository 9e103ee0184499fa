import gzip
import pickle

import pytest

from gbcore import GameBoy
from gbcore.errors import RomError
from gbcore.files.patches import apply_patch
from tests.patches import BPS, IPS, SOURCE, TARGET, bps, ips, number


@pytest.mark.parametrize("patch", [IPS, BPS])
def test_every_kind_of_record(patch):
    assert apply_patch(SOURCE, patch, "p") == TARGET


def test_ips_grows_truncates_and_reaches_the_offset_that_spells_its_end():
    assert apply_patch(b"ab", b"PATCH\0\0\4\0\1zEOF", "p") == b"ab\0\0z"
    assert apply_patch(SOURCE, b"PATCHEOF\0\0\4", "p") == b"0123"
    assert apply_patch(b"", b"PATCHEOF\0\1zEOF", "p")[0x454F46:] == b"z"


def test_long_numbers():
    assert (number(128), number(16511)) == (b"\x00\x80", b"\x7f\xff")
    assert apply_patch(bytes(20000), bps(bytes(20000), b"x" * 16512), "p") == b"x" * 16512


@pytest.mark.parametrize(
    ("image", "patch", "cause"),
    [
        (SOURCE, b"<html>", "not an IPS or BPS"),
        (SOURCE, IPS[:-3], "damaged"),
        (SOURCE, BPS[:-1], "damaged"),
        (SOURCE, b"BPS1", "damaged"),
        (SOURCE, b"PATCH\xff\0\0\0\1zEOF", "over 8 MiB"),
        (SOURCE, bps(SOURCE, b"aa", b"\x87\x80"), "damaged"),
        (SOURCE[::-1], BPS, "for another ROM"),
        (TARGET, BPS, "already part"),
    ],
)
def test_refusals(image, patch, cause):
    with pytest.raises(RomError, match=cause):
        apply_patch(image, patch, "p")


@pytest.mark.parametrize("make", [ips, bps])
def test_a_machine_is_patched_only_when_asked_and_the_file_stays(tmp_path, make):
    image = bytes(0x100) + b"\x18\xfe" + bytes(0x200)
    rom, patch = tmp_path / "game.gb.gz", tmp_path / f"game.{make.__name__}"
    rom.write_bytes(packed := gzip.compress(image))
    patch.write_bytes(make(image, image[:-1] + b"\7"))
    gb = GameBoy(rom, patch=patch)
    machines = gb, gb.reopened(), pickle.loads(pickle.dumps(gb)), GameBoy(rom)
    assert [each.memory[0x301] for each in machines] == [7, 7, 7, 0]
    assert rom.read_bytes() == packed

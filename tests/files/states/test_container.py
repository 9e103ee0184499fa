import io
import struct
import zlib

import pytest

from gbcore import Error, GameBoy
from gbcore.errors import StateError
from tests.commands import gbcore, refusal
from tests.walker import walker


@pytest.fixture
def gb(walker_rom):
    gb = GameBoy(walker_rom)
    gb.button("right", 20)
    gb.button("a", 7)
    gb.tick(10)
    return gb


def test_a_loaded_state_goes_on_as_the_original(gb, tmp_path):
    gb.save_state(tmp_path / "a.state")
    other = GameBoy(gb.rom.path)
    other.load_state(str(tmp_path / "a.state"))
    assert other.frame_count == 10
    assert (other.screen.ndarray == gb.screen.ndarray).all()
    for machine in (gb, other):
        machine.tick(30)
    assert other.state_bytes() == gb.state_bytes()


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(min(size, 1000))


def test_a_stream_holds_states_one_after_another(gb):
    stream = Trickle()
    for _ in range(2):
        gb.tick(5)
        gb.save_state(stream)
    stream.seek(0)
    for frame in (15, 20):
        gb.load_state(stream)
        assert gb.frame_count == frame


def test_a_stream_that_is_closed_or_at_its_end_is_told_so(gb):
    gb.save_state(stream := io.BytesIO())
    with pytest.raises(StateError, match="at its end"):
        gb.load_state(stream)
    gb.load_state(bytearray(stream.getvalue()))
    stream.close()
    for use in (gb.load_state, gb.save_state):
        with pytest.raises(Error, match="closed"):
            use(stream)


def test_a_stream_that_takes_a_part_at_a_time_gets_it_all(gb):
    class Narrow(io.RawIOBase):
        taken = b""

        def write(self, data):
            self.taken += data[:5000]
            return len(data[:5000])

    gb.save_state(stream := Narrow())
    assert stream.taken == gb.state_bytes()


def test_text_streams_are_refused(gb):
    for call in (gb.save_state, gb.load_state):
        with pytest.raises(Error, match="binary stream"):
            call(io.StringIO())


def with_version(data, offset):
    body = data[:offset] + struct.pack("<H", 999) + data[offset + 2 : -4]
    return body + struct.pack("<I", zlib.crc32(body))


SPOILED = {
    "empty": (lambda data: b"", "cut short"),
    "cut in the header": (lambda data: data[:20], "cut short"),
    "cut at the end": (lambda data: data[:-1], "cut short"),
    "zeroed": (lambda data: bytes(len(data)), "not a saved state"),
    "end zeroed": (lambda data: data[:1000].ljust(len(data), b"\0"), "damaged"),
    "one bit altered": (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "damaged"),
    "battery save": (lambda data: b"\xff" * 8192, "not a saved state"),
    "newer container": (lambda data: with_version(data, 8), "newer release"),
    "newer core": (lambda data: with_version(data, 10), "newer release"),
    "huge": (lambda data: bytes(5 << 20), "over 4 MiB"),
}


@pytest.mark.parametrize("kind", SPOILED)
def test_a_spoiled_state_is_refused_and_changes_nothing(gb, tmp_path, kind):
    spoil, cause = SPOILED[kind]
    path = tmp_path / "bad.state"
    path.write_bytes(spoil(gb.state_bytes()))
    gb.tick(3)
    before = gb.state_bytes()
    with pytest.raises(StateError, match=f"bad.state.*{cause}"):
        gb.load_state(path)
    assert gb.state_bytes() == before
    for command in ("run", "play"):
        assert cause in refusal(command, gb.rom.path, "--state", path)


def test_another_games_state_is_refused_even_when_asked(gb, tmp_path):
    other = GameBoy(walker(tmp_path, "other", title="OTHER"))
    for other_build in (False, True):
        with pytest.raises(StateError, match=r"another game \('WALKER', not 'OTHER'"):
            other.load_state(gb.state_bytes(), other_build=other_build)
    assert other.frame_count == 0


def test_an_earlier_builds_state_loads_when_asked(gb, tmp_path):
    rom, path = walker(tmp_path, "later", points=2), tmp_path / "a.state"
    gb.save_state(path)
    assert "--other-build" in refusal("run", rom, "--state", path)
    assert gbcore("run", rom, "--state", path, "--other-build", "--frames", 1).exit_code == 0
    later = GameBoy(rom)
    later.load_state(path, other_build=True)
    assert later.snapshot() == gb.snapshot()


def test_the_other_models_state_is_refused_but_the_command_picks_the_model(gb, tmp_path):
    GameBoy(gb.rom.path, "cgb").save_state(path := tmp_path / "color.state")
    with pytest.raises(StateError, match="saved on a CGB"):
        gb.load_state(path)
    assert gbcore("run", gb.rom.path, "--state", path, "--frames", 1).exit_code == 0

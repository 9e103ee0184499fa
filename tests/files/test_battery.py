import errno
import itertools
import os
import struct
import subprocess
import sys
import textwrap
import time

import platformdirs
import pytest

from gbcore import Error, GameBoy
from gbcore.errors import BatteryError
from gbcore.files import battery_keeper, disk
from gbcore.files.battery_keeper import BatteryKeeper
from tests.commands import gbcore
from tests.walker import walker

RAM = bytes(range(256)) * 32


@pytest.fixture(autouse=True)
def _eager_writes(monkeypatch):
    monkeypatch.setattr(battery_keeper, "WRITE_INTERVAL", 0)


@pytest.fixture
def clock_rom(tmp_path):
    return walker(tmp_path, mapper=0x10)


def footer(size, saved_at, registers=(5, 4, 3, 2, 0)):
    return struct.pack("<10IQ" if size == 48 else "<11I", *registers, *registers, saved_at)


def opened(rom):
    gb = GameBoy(rom)
    return gb, BatteryKeeper(gb, gb.rom)


def score(gb, keeper, points):
    """Play until the game has saved that many more points, and give the keeper's messages."""
    gb.tick(3)
    gb.button("a", points)
    gb.tick(points + 1)
    return settle(keeper)


def settle(keeper, jumped=False):
    messages = keeper.poll(jumped)
    if keeper._writing:
        keeper._writing.result()
    return messages + keeper._take_messages()


@pytest.mark.parametrize("size", [0, 44, 48])
def test_saves_of_other_emulators_load_and_ours_has_the_long_footer(clock_rom, size):
    save = clock_rom.with_suffix(".sav")
    save.write_bytes(RAM + (footer(size, 1000) if size else b""))
    gb = GameBoy(clock_rom)
    gb.load_battery()
    assert bytes(gb.cartridge_ram()) == RAM
    assert gb.get_clock()[0] == (bytes([5, 4, 3, 2, 0]) if size else bytes(5))  # no real time passes in Python
    gb.save_battery()
    data = save.read_bytes()
    assert (data[:-48], data[-48:-8:4]) == (RAM, b"".join(gb.get_clock()))
    assert abs(int.from_bytes(data[-8:], "little") - time.time()) < 60
    assert not list(save.parent.glob("*backup*"))


def test_a_machine_reads_no_save_unless_asked(walker_rom):
    fresh = GameBoy(walker_rom).state_bytes()
    walker_rom.with_suffix(".sav").write_bytes(RAM)
    assert GameBoy(walker_rom).state_bytes() == fresh


def test_rewinding_does_not_undo_a_loaded_save(walker_rom):
    walker_rom.with_suffix(".sav").write_bytes(RAM)
    gb = GameBoy(walker_rom)
    _ = gb.debug
    gb.load_battery()
    gb.tick(10)
    gb.debug.rewind(frames=5)
    assert (gb.frame_count, bytes(gb.cartridge_ram())) == (5, RAM)


def test_pyboys_save_is_read_and_left_alone(walker_rom):
    (theirs := walker_rom.with_suffix(".gb.ram")).write_bytes(RAM)
    gb, keeper = opened(walker_rom)
    score(gb, keeper, 3)
    keeper.close()
    assert (walker_rom.with_suffix(".sav").read_bytes(), theirs.read_bytes()) == (b"\x03" + RAM[1:], RAM)


def test_run_loads_a_save_and_does_not_write_it(walker_rom, tmp_path):
    (save := tmp_path / "my.sav").write_bytes(RAM)
    gbcore("run", walker_rom, "--battery", save, "--save-state", tmp_path / "end.state", "--frames", 2)
    gb = GameBoy(walker_rom)
    gb.load_state(tmp_path / "end.state")
    assert bytes(gb.cartridge_ram()) == RAM == save.read_bytes()


@pytest.mark.parametrize("original", [RAM[:2048], RAM[:1001], RAM * 4, RAM + footer(48, 1000)], ids=len)
def test_a_save_of_another_size_loads_what_fits_and_is_kept(walker_rom, original):
    (save := walker_rom.with_suffix(".sav")).write_bytes(original)
    gb, keeper = opened(walker_rom)
    assert bytes(gb.cartridge_ram()).startswith(original[:8192])
    (message,) = score(gb, keeper, 2)
    keeper.close()
    assert "walker.backup-1.sav" in message
    assert (save.with_suffix(".backup-1.sav").read_bytes(), len(save.read_bytes())) == (original, 8192)


def test_a_short_save_whose_size_looks_like_a_footer_loads_whole(walker_rom):
    walker_rom.with_suffix(".sav").write_bytes(RAM[:304])
    gb = GameBoy(walker_rom)
    gb.load_battery()
    assert bytes(gb.cartridge_ram()[:304]) == RAM[:304]


def test_what_is_no_save_is_refused(walker_rom, tmp_path):
    gb = GameBoy(walker_rom)
    gb.save_state(path := tmp_path / "a.state")
    for call in (gb.load_battery, gb.save_battery):
        with pytest.raises(Error, match=r"a\.state is a saved state"):
            call(path)
    with pytest.raises(Error, match="no battery save"):
        GameBoy(walker(tmp_path, "plain", mapper=0, ram=0)).save_battery()


def test_save_battery_keeps_what_the_machine_has_not_played_on_from(walker_rom):
    def saved(gb, byte):
        gb.cartridge_ram()[0] = byte
        backup = gb.save_battery()
        return backup and backup.read_bytes()[0]

    walker_rom.with_suffix(".sav").write_bytes(RAM)
    one, other = GameBoy(walker_rom), GameBoy(walker_rom)
    one.load_battery()
    other.load_battery()
    old = other.state_bytes()
    assert [saved(one, 1), saved(one, 2), saved(other, 3), saved(other, 4)] == [None, None, 2, None]
    other.load_state(other.state_bytes())
    assert saved(other, 5) is None
    other.load_state(old)
    assert (saved(other, 6), saved(GameBoy(walker_rom), 7)) == (5, 6)


def test_run_loads_the_save_after_the_state(walker_rom, tmp_path):
    (save := tmp_path / "other.sav").write_bytes(RAM)
    gb = GameBoy(walker_rom)
    gb.save_state(state := tmp_path / "a.state")
    gbcore("run", walker_rom, "--state", state, "--battery", save, "--save-state", state)
    gb.load_state(state)
    assert (gb.frame_count, bytes(gb.cartridge_ram())) == (600, RAM)


def test_nothing_is_written_until_the_game_saves(walker_rom):
    gb, keeper = opened(walker_rom)
    gb.tick(10)
    assert keeper.poll() + keeper.close() == []
    assert not walker_rom.with_suffix(".sav").exists()


def test_closing_writes_what_no_poll_has_seen(walker_rom):
    gb, keeper = opened(walker_rom)
    with keeper:
        gb.cartridge_ram()[:] = RAM
    assert walker_rom.with_suffix(".sav").read_bytes() == RAM


@pytest.mark.parametrize(("flags", "hours"), [(0, 3 + 5), (0x40, 3)], ids=["running", "halted"])
def test_the_clock_advances_by_the_real_time_since_the_save(clock_rom, flags, hours):
    saved = footer(48, int(time.time()) - 5 * 3600, (5, 4, 3, 2, flags))
    clock_rom.with_suffix(".sav").write_bytes(RAM + saved)
    gb, keeper = opened(clock_rom)
    assert tuple(gb.get_clock()[0][1:4]) == (4, hours, 2)
    keeper.close()


def test_setting_the_clock_alone_is_saved(clock_rom):
    (save := clock_rom.with_suffix(".sav")).write_bytes(RAM + footer(48, int(time.time())))
    gb, keeper = opened(clock_rom)
    gb.advance_clock(7200)
    settle(keeper)
    assert save.read_bytes()[-40] == 5
    keeper.close()


def test_two_instances_keep_both_saves(walker_rom):
    first, second = opened(walker_rom), opened(walker_rom)
    assert score(*first, 3) == []
    (message,) = score(*second, 5)
    assert score(*first, 1) + score(*second, 1) + first[1].close() + second[1].close() == []
    assert "walker.other-1.sav" in message
    assert {path.name: path.read_bytes()[0] for path in walker_rom.parent.glob("*.sav")} == {
        "walker.sav": 4,
        "walker.other-1.sav": 6,
    }


def test_an_idle_instances_clock_is_no_conflict(clock_rom):
    idle, playing = opened(clock_rom), opened(clock_rom)
    assert settle(idle[1]) + score(*playing, 3) == []
    idle[0].advance_clock(100)
    assert idle[1].close() + playing[1].close() == []
    assert [path.read_bytes()[0] for path in clock_rom.parent.glob("*.sav")] == [3]


@pytest.mark.parametrize("told", [True, False])
def test_loading_an_old_state_keeps_the_newer_progress(walker_rom, told):
    gb, keeper = opened(walker_rom)
    score(gb, keeper, 1)
    old = gb.state_bytes()
    score(gb, keeper, 8)
    gb.load_state(old)
    (message,) = settle(keeper, told)
    keeper.close()
    assert "walker.backup-1.sav" in message
    assert {path.name: path.read_bytes()[0] for path in walker_rom.parent.glob("*.sav")} == {
        "walker.sav": 1,
        "walker.backup-1.sav": 9,
    }


def test_a_state_loaded_at_the_start_keeps_the_save_on_disk(walker_rom):
    other = GameBoy(walker_rom)
    other.tick(5)
    walker_rom.with_suffix(".sav").write_bytes(RAM)
    gb, keeper = opened(walker_rom)
    gb.load_state(other.state_bytes())
    keeper.poll(jumped=True)
    keeper.close()
    assert walker_rom.with_suffix(".backup-1.sav").read_bytes() == RAM


def test_a_long_rewind_makes_one_backup(walker_rom):
    gb, keeper = opened(walker_rom)
    states = []
    for _ in range(5):
        states.append(gb.state_bytes())
        score(gb, keeper, 1)
    for state in reversed(states):
        gb.load_state(state)
        settle(keeper)
    keeper.close()
    assert [path.read_bytes()[0] for path in walker_rom.parent.glob("*backup*")] == [5]


@pytest.fixture
def _read_only(walker_rom, monkeypatch):
    replace = disk._replace

    def guarded(path, data):  # modes do not stop root, who runs CI
        if path.parent == walker_rom.parent:
            raise OSError(errno.EROFS, "Read-only file system")
        replace(path, data)

    monkeypatch.setattr(disk, "_replace", guarded)


@pytest.mark.usefixtures("_read_only")
def test_two_instances_in_a_read_only_folder_keep_both_saves(walker_rom):
    first, second = opened(walker_rom), opened(walker_rom)
    score(*first, 3)
    assert "is kept in" in score(*second, 5)[0]
    assert sorted(path.read_bytes()[0] for path in second[1]._spare.path.parent.iterdir()) == [3, 5]


@pytest.mark.usefixtures("_read_only")
def test_a_read_only_folder_saves_elsewhere_and_finds_it_again(walker_rom):
    gb, keeper = opened(walker_rom)
    (message,) = score(gb, keeper, 3) + score(gb, keeper, 0) + keeper.close()
    assert str(platformdirs.user_data_path("gbcore")) in message
    assert opened(walker_rom)[0].cartridge_ram()[0] == 3


def test_a_full_disk_is_reported_and_the_old_save_stays(walker_rom):
    resource = pytest.importorskip("resource")
    (save := walker_rom.with_suffix(".sav")).write_bytes(RAM)
    gb, keeper = opened(walker_rom)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def while_full(action):
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))  # the system now fails the write halfway
        try:
            return action()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    while_full(lambda: score(gb, keeper, 3) + settle(keeper))
    assert "walker.sav could not be written" in keeper.problem
    assert (save.read_bytes(), list(save.parent.glob(".*"))) == (RAM, [])
    assert "up to date again" in settle(keeper)[0]
    gb.cartridge_ram()[0] = 9
    with pytest.raises(BatteryError, match="could not be written"):
        while_full(keeper.close)
    assert save.read_bytes()[0] == 3


def write_saves(rom, *names):
    """Each is newer than the one before, and begins with its number."""
    for number, name in enumerate(names, 1):
        (path := rom.with_name(name)).write_bytes(bytes([number * 10]) + RAM[1:])
        os.utime(path, (number * 1000, number * 1000))


def first_bytes(rom):
    return {path.name: path.read_bytes()[0] for path in rom.parent.iterdir() if path.stat().st_size == len(RAM)}


@pytest.mark.parametrize(
    "names", [["walker.srm"], *itertools.permutations(["walker.sav", "walker.gb.ram", "walker.SRM"])], ids=" ".join
)
def test_the_newest_save_is_played_on_and_none_is_lost(walker_rom, names):
    write_saves(walker_rom, *names)
    before, latest = first_bytes(walker_rom), len(names) * 10
    (script := GameBoy(walker_rom)).load_battery()
    gb, keeper = opened(walker_rom)
    assert gb.cartridge_ram()[0] == script.cartridge_ram()[0] == latest
    assert (names[-1].lower() in " ".join(settle(keeper)).lower()) == (names[-1] != "walker.sav")
    assert first_bytes(walker_rom) == before
    score(gb, keeper, 1)
    keeper.close()
    kept = {"walker.backup-1.sav": before["walker.sav"]} if "walker.sav" in names[:-1] else {}
    assert first_bytes(walker_rom) == {**before, **kept, "walker.sav": 1}


def test_a_newer_save_with_no_clock_keeps_the_clock_of_the_older(clock_rom):
    write_saves(clock_rom, "walker.sav", "walker.srm")
    clock_rom.with_suffix(".sav").write_bytes(RAM + footer(48, int(time.time())))
    os.utime(clock_rom.with_suffix(".sav"), (1, 1))
    gb, keeper = opened(clock_rom)
    keeper.close()
    assert (gb.cartridge_ram()[0], tuple(gb.get_clock()[0][1:4])) == (20, (4, 3, 2))


@pytest.mark.parametrize("tries", [2, 20], ids=["a moment", "a while"])
def test_a_save_that_another_program_holds_stays_where_it_was(walker_rom, monkeypatch, tries):
    def held(source, target, replace=os.replace):
        if target == save and next(denials, False):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    (save := walker_rom.with_suffix(".sav")).write_bytes(RAM)
    denials = itertools.repeat(True, tries)
    monkeypatch.setattr(disk, "_PAUSES", [0] * 7)
    monkeypatch.setattr(os, "replace", held)
    gb, keeper = opened(walker_rom)
    score(gb, keeper, 3)
    assert bool(keeper.problem) == keeper._spare.path.exists() == (tries == 20)
    settle(keeper)
    keeper.close()
    assert (first_bytes(walker_rom), keeper._spare.path.exists(), keeper.problem) == ({"walker.sav": 3}, False, "")


KILLER = """
    import os, random, signal, sys, time
    from gbcore import GameBoy
    from gbcore.files import battery_keeper

    battery_keeper.WRITE_INTERVAL = 0
    gb, chance, seen = GameBoy(sys.argv[1]), random.Random(1), set()
    save = gb.rom.beside(".sav")
    for run in range(200):
        before = save.read_bytes()
        ready, signal_ready = os.pipe()
        if not (child := os.fork()):
            keeper = battery_keeper.BatteryKeeper(gb, gb.rom)
            ram = gb.cartridge_ram()
            os.write(signal_ready, b"!")
            while True:
                ram[:] = os.urandom(4) * (len(ram) // 4)
                keeper.poll()
                time.sleep(0.0001)
        os.read(ready, 1)
        while run % 10 == 0 and save.read_bytes() == before:  # or a slow machine would never get to write
            time.sleep(0.001)
        time.sleep(chance.random() * 0.015)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(ready), os.close(signal_ready)
        data = save.read_bytes()
        assert data == data[:4] * 32768, f"torn after kill {run}"
        seen.add(data[:4])
    assert len(seen) > 5, "the kills came before the writes"
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_the_save_is_whole_after_each_of_200_kills(tmp_path):
    rom = walker(tmp_path, ram=4)
    rom.with_suffix(".sav").write_bytes(bytes(128 * 1024))
    subprocess.run([sys.executable, "-c", textwrap.dedent(KILLER), rom], check=True, timeout=120)
    assert [path.name for path in tmp_path.glob("*.sav")] == ["walker.sav"]
    opened(rom)[1].close()
    assert not list(tmp_path.glob(".*"))

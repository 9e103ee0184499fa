import copy
import gc
import pickle
import subprocess
import sys
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from gbcore import Error, GameBoy, Replay
from tests.walker import walker


class Scripted(GameBoy):
    def __init__(self, rom):
        super().__init__(rom, palette="green")
        self.notes = ["made"]


def test_the_model_follows_the_header_unless_given(walker_rom, tmp_path):
    color = walker(tmp_path, "color", cgb=True)
    machines = GameBoy(walker_rom), GameBoy(color), GameBoy(walker_rom, "CGB"), GameBoy(color, model="dmg")
    assert [(gb.model, gb.register_file.A) for gb in machines] == [("dmg", 1), ("cgb", 17), ("cgb", 17), ("dmg", 1)]
    assert machines[0].register_file.PC == 0x100


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "gba"}, "not a model"),
        ({"palette": "pink"}, "not a palette"),
        ({"palette": (1, 2, 3)}, "not a palette"),
        ({"palette": None}, "not a palette"),
        ({"symbols": ["a.sym"]}, "path of a symbol file, not list"),
        ({"boot_rom": bytearray(100)}, "256 bytes"),
        ({"boot_rom": bytes(100)}, "256 bytes"),
        ({"boot_rom": bytes(256), "model": "cgb"}, "boot ROM is for model dmg"),
    ],
)
def test_bad_options(walker_rom, options, cause):
    with pytest.raises(Error, match=cause):
        GameBoy(walker_rom, **options)


def test_what_is_no_path_or_name_is_refused(walker_rom):
    gb = GameBoy(walker_rom)
    for use in (gb.play, gb.load_battery, gb.save_battery, gb.screen.save, gb.symbol_lookup):
        with pytest.raises(Error, match="Give the"):
            use(1)


def test_observers_see_each_machine_once_and_as_it_begins(walker_rom, monkeypatch):
    seen = []
    observer = SimpleNamespace(made=lambda gb, purpose: seen.append(gb.frame_count), leaving=id)
    monkeypatch.setattr("gbcore.observers.active", [observer])
    gb = GameBoy(walker_rom)
    gb.tick(3)
    gb.scratch_copy(), copy.copy(gb), pickle.loads(pickle.dumps(gb)), gb.reopened()
    assert seen == [0, 3, 3, 0]


def test_symbols_and_layout_may_be_given_for_bytes(walker_rom):
    files = {"symbols": walker_rom.with_suffix(".sym"), "layout": str(walker_rom.with_suffix(".layout.toml"))}
    gb = GameBoy(walker_rom.read_bytes(), **files)
    gb.tick(300)
    assert (gb.symbol_lookup("Main"), gb.structs.wFrame > 255, gb.memory["wX"]) == ((0, 0x150), True, 0)
    with pytest.raises(FileNotFoundError):
        GameBoy(walker_rom, symbols="absent.sym")


def test_a_boot_rom_runs_first(walker_rom, tmp_path):
    (boot := tmp_path / "boot.bin").write_bytes(b"\x0e\x2a".ljust(0xFC, b"\0") + b"\x3e\x01\xe0\x50")  # ld c, 42
    gb = GameBoy(walker_rom, boot_rom=boot)
    assert gb.register_file.PC == 0
    gb.run_until("Main")
    assert gb.register_file.C == 42


def test_the_arrays_are_live_and_an_image_is_kept(walker_rom):
    gb = GameBoy(walker_rom)
    pixels, indices, image = gb.screen.ndarray, gb.screen.indices, gb.screen.image
    assert (pixels.shape, indices.shape, image.size, image.mode) == ((144, 160, 4), (144, 160), (160, 144), "RGBA")
    gb.tick(3)
    for shade, grey in enumerate((255, 170, 85, 0)):
        gb.structs.wX = shade
        gb.tick(2)
        assert (indices[0, 0], tuple(pixels[0, 0])) == (shade, (grey, grey, grey, 255))
        assert gb.screen.image.getpixel((0, 0)) == (grey, grey, grey, 255)
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)


def test_palettes(walker_rom):
    gb = GameBoy(walker_rom, palette=(0x010203, 0, 0, 0))
    gb.tick(3)
    assert tuple(gb.screen.ndarray[0, 0]) == (1, 2, 3, 255)
    gb.set_palette("grey")
    gb.tick()
    assert tuple(gb.screen.ndarray[0, 0]) == (255, 255, 255, 255)


def test_color_correction_pales_red_and_changes_no_state(tmp_path):
    red = "ld a, $80\n ldh [$FF68], a\n ld a, $1F\n ldh [$FF69], a\n xor a\n ldh [$FF69], a"
    rom = walker(tmp_path, cgb=True, after=red)
    plain, corrected = GameBoy(rom), GameBoy(rom, color_correction=True)
    for gb in (plain, corrected):
        gb.tick(5)
    assert tuple(plain.screen.ndarray[0, 0]) == (255, 0, 0, 255)
    r, g, b, alpha = corrected.screen.image.getpixel((0, 0))
    assert alpha == 255 > r > 200 > 100 > g > b > 0
    assert plain.state_bytes() == corrected.state_bytes()


def test_sound(walker_rom):
    gb = GameBoy(walker_rom, sample_rate=24000)
    gb.tick(3)
    assert (gb.sound.ndarray.dtype, gb.sound.ndarray.shape[1], gb.sound.sample_rate) == (np.int16, 2, 24000)
    assert len(gb.sound.ndarray) in (401, 402)


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_random_ram_follows_its_seed(walker_rom, model):
    one, same, other = (GameBoy(walker_rom, model, random_ram=seed) for seed in (0, 0, 1))
    assert one.state_bytes() == same.state_bytes()
    assert GameBoy(walker_rom, model, random_ram=False).state_bytes() == GameBoy(walker_rom, model).state_bytes()
    for start in (0xC000, 0xDF00, 0xFF80):
        assert one.memory[start : start + 64] != other.memory[start : start + 64]


def test_reopening_reads_the_files_again(walker_rom, tmp_path):
    gb = GameBoy(walker_rom, "cgb")
    walker(tmp_path, variables="wExtra:: db")
    again = gb.reopened()
    assert (again.model, "wExtra" in again.snapshot(), "wExtra" in gb.snapshot()) == ("cgb", True, False)


def test_reset_keeps_only_the_battery(walker_rom):
    gb = GameBoy(walker_rom)
    gb.play(Replay.parse("5-7 a right\nframes 10"))
    gb.reset()
    assert (gb.frame_count, gb.register_file.PC, gb.cartridge_ram()[0]) == (0, 0x100, 3)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda gb: pickle.loads(pickle.dumps(gb))])
def test_a_copy_is_whole_and_apart(walker_rom, duplicate):
    gb = Scripted(walker_rom)
    gb.memory[1, 0x4000] = 77
    gb.button("right", 20)
    gb.tick(10)
    gb.debug.watch("wX", lambda write: None)
    for path in walker_rom.parent.iterdir():
        path.unlink()
    twin = duplicate(gb)
    assert (type(twin), twin.notes, twin.memory[1, 0x4000]) == (Scripted, ["made"], 77)
    assert twin.notes is not gb.notes
    assert (twin.screen.ndarray == gb.screen.ndarray).all()
    before = gb.snapshot()
    twin.tick(20)
    assert gb.snapshot() == before != twin.snapshot()
    gb.tick(20)
    assert gb.state_bytes() == twin.state_bytes()


def test_a_machine_is_freed_and_its_arrays_stay_readable(walker_rom):
    gb = GameBoy(walker_rom)
    gb.tick(3)
    _ = gb.structs.wX, gb.screen.image, gb.sound.ndarray
    pixels, watcher = gb.screen.ndarray, weakref.ref(gb)
    del gb, _
    gc.collect()
    assert watcher() is None
    assert (pixels == 255).all()


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import gbcore", "gbcore.core"),
        ("from gbcore import GameBoy; GameBoy(sys.argv[1]).tick()", "numpy PIL pygame typer gbcore.debug"),
        ("import gbcore.pyboy", "PIL pygame tomllib gbcore.structs.table gbcore.output.video gbcore.pyboy.link"),
        (
            "from gbcore.cli import app_of; app_of()(['run', sys.argv[1]], standalone_mode=False)",
            "numpy PIL pygame rich gbcore.session",
        ),
        (
            "from gbcore import GameBoy; GameBoy(sys.argv[1])",
            "dataclasses gbcore.structs.snapshot gbcore.structs.views",
        ),
    ],
)
def test_start_up_imports_only_what_it_needs(walker_rom, code, absent):
    command = [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)", walker_rom]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert set(absent.split()) & set(loaded) == set()

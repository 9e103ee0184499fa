import copy
import gzip
import os
import pickle
import tracemalloc
import zipfile

import pytest

from gbcore import Error, GameBoy, LockUpWarning
from gbcore.core import Mapper
from gbcore.files.rom import companion, load_rom
from tests.commands import gbcore, refusal
from tests.rgbds import assemble
from tests.walker import walker

KIB, MIB = 1 << 10, 1 << 20


def outcome(rom):
    gb = GameBoy(rom)
    gb.tick(3)
    gb.button("right", 5)
    gb.button("a", 2)
    gb.tick(10)
    assert gb.memory[0xC003:0xC005] == [5, 2]
    return gb.memory[0xC000:0xC005], gb.screen.indices.tobytes()


def altered(rom, /, size=None, **header):
    data = bytearray(rom.read_bytes())
    for name, value in header.items():
        data[{"kind": 0x147, "rom": 0x148, "ram": 0x149}[name]] = value
    return bytes(data[:size].ljust(size or 0, b"\xff"))


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("name", ["GAME.GB", "game.gbc", "game.bin", "game", "mon jeu préféré/Pokémon [v1.2].gb"])
def test_any_name_works_and_nothing_is_written(walker_rom, tmp_path, name):
    path = tmp_path / "roms" / name
    path.parent.mkdir(parents=True)
    path.write_bytes(walker_rom.read_bytes())
    path.parent.chmod(0o555)
    assert outcome(path) == outcome(str(path)) == outcome(walker_rom.read_bytes())
    assert gbcore("run", path, "--frames", 5).exit_code == 0
    assert os.listdir(path.parent) == [path.name]
    path.parent.chmod(0o755)


@pytest.mark.parametrize("member", ["game.gb", "dist/GAME.GBC", "game.bin", "game"])
def test_zip_with_one_rom(walker_rom, member):
    others = {"README": "hello", "notes.txt": "hello", "__MACOSX/._game.gb": "fork", "dist/": ""}
    archive = zipped(walker_rom.with_suffix(".zip"), {**others, member: walker_rom.read_bytes()})
    assert outcome(archive) == outcome(archive.read_bytes()) == outcome(walker_rom)


def test_gz_finds_the_files_beside_it(walker_rom):
    packed = walker_rom.with_suffix(".gb.gz")
    packed.write_bytes(gzip.compress(walker_rom.read_bytes()))
    assert outcome(packed) == outcome(walker_rom)
    assert list(GameBoy(packed).snapshot()) == list(GameBoy(walker_rom).snapshot())


@pytest.mark.parametrize(
    ("rom", "save"),
    [("a.gb", "a.sav"), ("a.gb.gz", "a.sav"), ("a.ZIP", "a.sav"), ("a", "a.sav"), ("a v1.2", "a v1.2.sav")],
)
def test_companion_names(rom, save):
    assert companion(rom, ".sav").name == save


def test_zip_with_several_roms_lists_them(walker_rom, tmp_path):
    archive = zipped(tmp_path / "two.zip", dict.fromkeys(["one.gb", "two.gbc"], walker_rom.read_bytes()))
    assert "two.zip holds several ROMs ('one.gb', 'two.gbc')" in refusal("run", archive)


@pytest.mark.parametrize("link", [[], ["-x"]])
def test_straight_from_rgblink(walker_rom, tmp_path, link):
    assert outcome(walker(tmp_path, "raw", fix=False, link=link)) == outcome(walker_rom)


@pytest.mark.parametrize("filler", ["0", "0xFF"])
def test_unfixed_header_is_no_mapper_and_banks_still_switch(tmp_path, filler):
    source = """
    SECTION "Header", ROM0[$100]
        jp Main
        ds $150 - @
    Main:
        ld a, 2
        ld [$2000], a
        ld a, [$4000]
        ld [$C000], a
        jr @
    SECTION "Far", ROMX[$4000], BANK[2]
        db 42
    """
    gb = GameBoy(assemble(source, tmp_path, fix=False, link=["-p", filler]))
    gb.tick()
    assert (gb.model, gb.memory[0xC000]) == ("dmg", 42)


@pytest.mark.parametrize("change", [{"size": 0x400}, {"size": 100_000}, {"rom": 5}, {"rom": 0x77}], ids=str)
def test_size_that_contradicts_the_header(walker_rom, change):
    assert outcome(altered(walker_rom, **change)) == outcome(walker_rom)


@pytest.mark.parametrize(("kind", "ram"), [(0x1B, 0), (0x03, 0x77), (0x19, 2), (0x01, 3), (0x00, 2), (0x03, 4)])
def test_ram_size_that_contradicts_the_type(walker_rom, kind, ram):
    gb = GameBoy(altered(walker_rom, kind=kind, ram=ram))
    gb.tick(3)
    gb.button("a", 3)
    gb.tick(5)
    assert gb.memory[0xA000] == 3
    assert gb.rom.cartridge.battery


NOT_ROMS = {
    "empty": (b"", "is empty"),
    "text": (b"Hello, this is a read-me.\r\n" * 2000, "a text file"),
    "accented": ("Lisez-moi, s'il vous plaît.\n".encode("latin-1") * 40, "a text file"),
    "utf16": ("Read me.\n".encode("utf-16") * 1 + "more\n".encode("utf-16-le") * 100, "a text file"),
    "lfs": (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 32768\n", "Git LFS pointer"),
    "gba": (b"\x2e\0\0\xea\x24\xff\xae\x51".ljust(16 * MIB, b"\0"), "Game Boy Advance"),
    "gba-homebrew": (b"\x2e\0\0\xea".ljust(0xB2, b"\0") + b"\x96".ljust(4000, b"\0"), "Game Boy Advance"),
    "short": (bytes(100), "too short"),
    "noise": (bytes(range(256)) * 128, "not a Game Boy ROM"),
    "huge": (bytes(8 * MIB + 1), "over 8 MiB"),
    "cut-gz": (gzip.compress(bytes(range(256)) * 200)[:100], "damaged"),
    "cut-zip": (b"PK\x03\x04" + bytes(500), "damaged"),
}


@pytest.mark.parametrize("kind", NOT_ROMS)
def test_what_is_no_rom_is_refused(tmp_path, kind):
    data, cause = NOT_ROMS[kind]
    path = tmp_path / "game.gb"
    path.write_bytes(data)
    with pytest.raises(Error, match=cause):
        GameBoy(path)
    for command in ("run", "play", "explore", "layout"):
        line = refusal(command, path)
        assert str(path) in line
        assert cause in line


def test_code_where_the_header_belongs_is_no_mapper(tmp_path):
    source = 'SECTION "Entry", ROM0[$100]\n jp Main\nMain:\nREPT 40\n ld a, $FE\n ld [$C0C0], a\nENDR\n jr @'
    gb = GameBoy(assemble(source, tmp_path, fix=False))
    gb.tick()
    assert (gb.model, gb.memory[0xC0C0]) == ("dmg", 0xFE)


def test_a_battery_save_is_no_rom(tmp_path):
    (save := tmp_path / "game.SAV").write_bytes(bytes(0x8000))
    assert "battery save" in refusal("diff", save, save)


def test_folder_and_missing_file(tmp_path):
    assert "is a folder" in refusal("run", tmp_path)
    assert "absent.gb: No such file" in refusal("run", tmp_path / "absent.gb")
    with pytest.raises(FileNotFoundError):
        GameBoy(tmp_path / "absent.gb")


def test_an_archive_is_unpacked_no_further_than_the_limit(tmp_path):
    (tmp_path / "big.gz").write_bytes(gzip.compress(bytes(4 * MIB)) * 500)
    zipped(tmp_path / "big.zip", {"big.gb": bytes(64 * MIB)})
    for name in ("big.gz", "big.zip"):
        tracemalloc.start()
        with pytest.raises(Error, match="over 8 MiB"):
            load_rom(tmp_path / name)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 48 * MIB


@pytest.mark.parametrize(("kind", "name"), [(0x20, "MBC6"), (0xFD, "TAMA5")])
def test_other_mappers_are_refused_by_name(walker_rom, kind, name):
    walker_rom.write_bytes(altered(walker_rom, kind=kind))
    assert name in refusal("run", walker_rom)


@pytest.mark.parametrize(
    ("change", "mapper"),
    [
        ({"kind": 0x01, "size": MIB}, Mapper.MBC1),
        ({"kind": 0x13, "size": 2 * MIB, "ram": 3}, Mapper.MBC3),
        ({"kind": 0x13, "size": 4 * MIB, "ram": 3}, Mapper.MBC30),
        ({"kind": 0x10, "ram": 5}, Mapper.MBC30),
        ({"kind": 0x06}, Mapper.MBC2),
        ({"kind": 0x1E, "size": 8 * MIB}, Mapper.MBC5),
    ],
)
def test_mapper_variants(walker_rom, change, mapper):
    assert GameBoy(altered(walker_rom, **change)).rom.cartridge.mapper == mapper


def test_multicart_is_told_by_a_second_header(walker_rom):
    assert load_rom(altered(walker_rom, 256 * KIB, kind=1) * 4).cartridge.mapper == Mapper.MBC1_MULTICART


def test_machines_share_their_rom(walker_rom):
    gb = GameBoy(walker_rom)
    others = GameBoy(walker_rom), GameBoy(walker_rom.read_bytes()), copy.deepcopy(gb), pickle.loads(pickle.dumps(gb))
    assert all(other.rom.cartridge.data is gb.rom.cartridge.data for other in others)


def test_illegal_opcode_locks_and_is_told(tmp_path):
    rom = assemble("Main:\n nop\nOops:\n nop\n db $DD", tmp_path)
    gb = GameBoy(rom)
    with pytest.warns(LockUpWarning, match=r"test\.gb ran the illegal opcode \$DD at \$0152 \(Oops\+1\)") as caught:
        gb.tick(10)
    assert (len(caught), gb.frame_count) == (1, 10)
    (line,) = gbcore("run", rom).stderr.splitlines()
    assert "$DD at $0152 (Oops+1)" in line

"""The same scripts on PyBoy and on gbcore: memory, picture, sound, tiles, scanner, cheats and the game area."""

import numpy as np
import pytest

from tests.pyboy.scripts import BUTTONS, FRAMES, LCDC, ROM_BYTE, attempt, differential

MODELS = pytest.mark.parametrize(("cartridge", "cgb"), [("mbc1", False), ("mbc1", True), ("color", True)])
MODES = pytest.mark.parametrize(("cartridge", "cgb"), [("mbc1", False), ("color", True)])
S = np.s_


@MODELS
@differential
def test_reading_memory(side, cartridge, cgb):
    memory = side.start(cartridge, cgb=cgb).memory
    keys = (
        *(0x150, 0x4001, 0x9801, 0xA123, 0xC000, 0xD000, 0xE000, 0xFE01, 0xFF40, 0xFF90, -1, 0x1C000),
        *(S[0x100:0x200], S[0x3FFE:0x4002], S[0xC000:0xC008:2], S[np.int64(0xC000) : np.int64(0xC003)]),
        *((0, 0x150), (1, 0x4001), (2, 1), (0, 0x4150), (0, 0x9801), (1, 0xA123), (0, 0xC000), (1, S[0x4000:0x4008])),
        *(S[:5], S[5:], S[5:5], S[5:2], S[-2:3], S[0:4:0], S[0:4:-1], S[0xFFF0:0x10001], (S[0:1], 5), (0, S[:5])),
        *((9, 0x4000), (9, 0xA000), (1, S[0x3FF0:0x4010]), (0, S[0xCFFE:0xD002]), 1.0),
    )
    if cartridge == "color":
        keys += ((1, 0x9801), (3, 0xD000), (3, 0xC000), (1, 0xD000), (9, 0xD000), (3, 0x8000))
    elif not cgb:
        keys += ((1, 0x8000), (2, 0xD000), (1, 0xC000))
    for key in keys:
        yield key, attempt(memory.__getitem__, key)
    yield len(memory[0:0x10000]), attempt(len, memory), attempt(iter, memory)


@differential
def test_writing_memory(side):
    pyboy = side.start()
    memory = pyboy.memory
    for key, value in (
        *((0xC200, value) for value in (1, np.uint8(2), 256, -1, [1])),
        *((S[0xC200:0xC203], value) for value in (3, [4, 5, 6], b"abc", (7, 8, 9), np.arange(3), [1, 2], 256)),
        *((S[0xC200:0xC206:2], [7, 8, 9]), ((0, 0xC201), 5), ((0, S[0xC200:0xC202]), [1, 2]), (0x1C202, 4)),
        *(((0, 0xC200), 256), ((9, 0xA000), 1), (S[0xC200:], 1)),
    ):
        yield attempt(memory.__setitem__, key, value), memory[0xC200:0xC206]
    memory[2, 0x4001] = 0x33
    pyboy.tick()
    yield memory[ROM_BYTE]
    memory[0x2000], memory[0x0000] = 1, 0
    memory[2, 0xA000] = 0x44
    yield memory[0x4001], memory[0xA123], memory[1, 0xA123], memory[2, 0xA000]
    memory[0xFF04] = 9
    yield memory[0xFF04]


@differential
def test_registers(side):
    registers = side.start().register_file
    for name in ("A", "F", "B", "C", "D", "E", "HL", "SP", "PC"):
        for value in (0x12, 0x1ABCD, -1):
            yield attempt(setattr, registers, name, value), getattr(registers, name)


@MODELS
@differential
def test_the_picture(side, cartridge, cgb):
    pyboy = side.open(side.rom(cartridge), cgb=cgb)
    screen = pyboy.screen
    array, image, raw = screen.ndarray, screen.image, screen.raw_buffer
    yield (
        array.copy(),
        array.flags.c_contiguous,
        array.flags.writeable,
        screen.raw_buffer_dims,
        screen.raw_buffer_format,
    )
    pyboy.tick()
    yield array[..., 3].min()
    pyboy.tick(81)
    while pyboy.memory[FRAMES] < 12:
        pyboy.tick()
    yield array.copy(), array is screen.ndarray, image.mode, np.array(image), np.asarray(raw).copy()
    yield screen.tilemap_position_list, screen.get_tilemap_position()
    pyboy.tick(3, False)
    yield array.copy(), screen.tilemap_position_list, pyboy.memory[FRAMES]
    array[:] = 7
    pyboy.tick()
    yield array[:120].copy()
    pyboy.memory[LCDC] = 0x73
    pyboy.tick(2)
    yield screen.tilemap_position_list


@differential
def test_palettes(side):
    colors = (0xF0E1D2, 0xB4A596, 0x786951, 0x3C2D1E)
    pyboy = side.start(color_palette=colors)
    yield pyboy.screen.ndarray.copy(), pyboy.get_tile(5).ndarray().copy()
    pyboy.set_color_palette(colors[::-1])
    pyboy.tick()
    yield pyboy.screen.ndarray, attempt(side.start("color").set_color_palette, colors)
    yield side.start(
        cgb=True, cgb_color_palette=(colors, colors[::-1], (0x102040, 0x80C0E8, 0x488898, 0))
    ).screen.ndarray[8:]


@pytest.mark.parametrize("rate", [None, 44100, 32768])
@differential
def test_sound(side, rate):
    pyboy = side.start(sound_sample_rate=rate, sound_volume=50)
    sound = pyboy.sound
    raw = sound.raw_buffer
    pyboy.tick(30)
    yield sound.sample_rate, sound.raw_buffer_format, sound.raw_buffer_length, sound.raw_buffer_dims, len(raw)
    yield any(raw), sound.raw_ndarray.shape, sound.ndarray.dtype.name, sound.raw_buffer_head == sound.ndarray.size
    swing = np.percentile(sound.ndarray, 75) - np.percentile(sound.ndarray, 25)
    yield abs(len(sound.ndarray) - sound.sample_rate / 59.7275) < 1.01, abs(swing - 15) <= 1
    pyboy.tick(1, sound=False)
    yield sound.ndarray.shape, attempt(getattr, side.start(sound_emulated=False).sound, "ndarray")


@MODES
@pytest.mark.parametrize("lcdc", [0xF3, 0xEF])
@differential
def test_sprites_tiles_and_maps(side, cartridge, cgb, lcdc):
    pyboy = side.start(cartridge, cgb=cgb)
    pyboy.memory[LCDC] = lcdc
    pyboy.tick(2)
    for sprite in map(pyboy.get_sprite, range(8)):
        yield {name: getattr(sprite, name) for name in dir(sprite) if name.startswith("attr_")}
        yield repr(sprite), sprite.x, sprite.y, sprite.tile_identifier, sprite == pyboy.get_sprite(1)
    yield attempt(pyboy.get_sprite, 40), attempt(pyboy.get_sprite, -1)
    yield [pyboy.get_sprite_by_tile_identifier([0, 3, 4, 7, 387], shown) for shown in (True, False)]
    for tile in map(pyboy.get_tile, (0, 4, 383, 700) if cartridge == "color" else (0, 4, 383)):
        yield repr(tile), tile.data_address, tile.vram_bank, tile.shape, tile.raw_buffer_format, attempt(hash, tile)
        yield tile.ndarray().copy(), tile.image().mode, tile.image().size, tile == pyboy.get_tile(4)
    yield attempt(pyboy.get_tile, 768 if cgb else 384), attempt(pyboy.get_tile, -1)
    for tiles in (pyboy.tilemap_background, pyboy.tilemap_window):
        for key in (S[1, 2], 3, S[1:3], S[1:3, 2], S[1, 2:4], S[:, :], S[0:6:2, 30:], S[1:1, 0], S[3:1, 0], S[0:33, 0]):
            yield attempt(tiles.__getitem__, key)
        yield attempt(tiles.__getitem__, (32, 0)), attempt(tiles.__getitem__, (0, -1)), attempt(tiles.tile, 0, 32)
        yield tiles.shape, tiles.map_offset, repr(tiles), repr(tiles.tile(5, 6)), tiles.tile_identifier(5, 6)
        yield tiles.search_for_identifiers([200, 300, 999])
        tiles.use_tile_objects(True)
        yield repr(tiles[1:3, 2:4]), repr(tiles[1, 2])


@differential
def test_the_scanner(side):
    pyboy, kinds = side.start(), side.module("api.memory_scanner")
    scanner, memory = pyboy.memory_scanner, pyboy.memory
    yield scanner.rescan_memory(), scanner.scan_memory(0x5A, 0x8000, 0xDFFF), len(scanner.scan_memory())
    for width, order in ((1, "little"), (2, "little"), (2, "big")):
        for mode, target in zip(kinds.ScanMode, (0x3412, 3412) if width == 2 else (0x12, 12), strict=True):
            memory[0xC200:0xC206] = [0x12, 0x34, 0x12, 0, 5, 0x19]
            for comparison in kinds.StandardComparisonType:
                yield scanner.scan_memory(target, 0xC200, 0xC205, comparison, mode, width, order)
            for change in kinds.DynamicComparisonType:
                memory[0xC200:0xC206] = [0x12, 0x34, 0x12, 0, 5, 0x19]
                scanner.scan_memory(None, 0xC200, 0xC205, value_type=mode, byte_width=width, byteorder=order)
                memory[0xC204:0xC206] = [4, 0x20]
                yield scanner.rescan_memory(target, change), scanner.rescan_memory()
    yield attempt(scanner.rescan_memory, None, kinds.DynamicComparisonType.MATCH)


@differential
def test_gameshark(side):
    pyboy = side.start()
    cheats, memory = pyboy.gameshark, pyboy.memory
    yield cheats.add("014000C0"), cheats.add("01AB00C2"), memory[FRAMES], pyboy.tick(5), memory[FRAMES], memory[0xC200]
    yield [attempt(cheats.add, code) for code in ("014000C0", "024000C0", "0140", "01400040", "01ZZ00C0", "00A-17B")]
    yield attempt(cheats.remove, "010000C0"), cheats.remove("014000C0"), memory[FRAMES], pyboy.tick(2), memory[FRAMES]
    yield cheats.clear_all(restore_value=False), memory[0xC200]


@MODES
@differential
def test_the_game_area(side, cartridge, cgb):
    pyboy = side.start(cartridge, cgb=cgb)
    wrapper = pyboy.game_wrapper
    yield pyboy.game_area(), repr(wrapper), wrapper.shape, wrapper.game_area_section, wrapper.game_area_follow_scxy
    yield (
        type(wrapper).__name__,
        wrapper.cartridge_title,
        wrapper.game_area_annotations(),
        len(wrapper.mapping_one_to_one),
    )
    for section in ((0, 0, 20, 18), (2, 1, 10, 12, True), (2, 1, 4, 3, False)):
        for mapping in (list(range(768, 0, -1)), np.arange(768) % 7, None):
            pyboy.game_area_dimensions(*section)
            pyboy.game_area_mapping(mapping, 1000)
            pyboy.tick(23, False)
            yield pyboy.game_area(), wrapper.shape, wrapper.game_area_section
    wrapper.use_background(False)
    pyboy.memory[LCDC] = 0xE7
    pyboy.tick(2)
    yield wrapper.game_area(), attempt(pyboy.game_area_mapping, [0] * 5), attempt(pyboy.game_area_collision)


@differential
def test_starting_and_resetting(side):
    pyboy = side.start()
    wrapper = pyboy.game_wrapper
    yield attempt(wrapper.reset_game), attempt(wrapper.game_over)
    wrapper.start_game(timer_div=7)
    yield pyboy.memory[0xFF04], pyboy.frame_count, pyboy.tick(9), pyboy.memory[FRAMES]
    wrapper.reset_game(timer_div=200)
    yield pyboy.memory[0xFF04], pyboy.frame_count, pyboy.memory[FRAMES], pyboy.tick(), pyboy.memory[FRAMES]
    yield len({wrapper.reset_game() or pyboy.memory[0xFF04] for _ in range(8)}) > 1


@differential
def test_a_script_may_go_on_importing_events_and_modes_from_pyboy(side):
    from pyboy.api.memory_scanner import DynamicComparisonType, ScanMode, StandardComparisonType
    from pyboy.utils import WindowEvent

    pyboy = side.start()
    pyboy.send_input(WindowEvent(WindowEvent.PRESS_BUTTON_B))
    yield pyboy.tick(), pyboy.memory[BUTTONS]
    pyboy.memory[0xC300:0xC303] = [0x12, 12, 0x13]
    yield pyboy.memory_scanner.scan_memory(12, 0xC300, 0xC302, StandardComparisonType.EXACT, ScanMode.BCD)
    yield pyboy.memory_scanner.rescan_memory(12, DynamicComparisonType.MATCH)

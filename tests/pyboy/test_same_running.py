"""The same scripts on PyBoy and on gbcore: imports, the constructor, time, input, hooks and files."""

import copy
import io
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest

from tests.pyboy.scripts import BUTTONS, FRAMES, LCDC, LOG, PASSES, REGISTER, SEND, attempt, differential
from tests.rgbds import assemble

NAMES = {
    "": "PyBoy PyBoyMemoryView PyBoyRegisterFile",
    "pyboy": "PyBoy PyBoyMemoryView PyBoyRegisterFile",
    "utils": "WindowEventMouse IntIOWrapper IntIOInterface AccessError PillowImportError SoundEnabledError",
    "api": "GameShark Rumble Screen Sprite Tile TileMap",
    "api.sgb": "SGB",
    "api.sound": "Sound",
    "api.memory_scanner": "MemoryScanner",
    "plugins.base_plugin": "PyBoyPlugin PyBoyWindowPlugin PyBoyGameWrapper",
    "logging": "get_logger log_level get_log_level",
    "core.serial": "SerialSharedMemoryBuffer",
    "__main__": "main",
}


def constants(owner):
    return {name: getattr(owner, name) for name in dir(owner) if name.isupper() and type(getattr(owner, name)) is int}


@differential
def test_import_paths(side):
    yield [getattr(side.module(module), name).__name__ for module, names in NAMES.items() for name in names.split()]
    yield side.module("pyboy").defaults, side.module("pyboy").DMG_PALETTES
    yield constants(side.module("api.constants"))
    yield {name: value for name, value in constants(side.module("utils")).items() if name != "FRAME_DOTS"}
    for name in ("StandardComparisonType", "DynamicComparisonType", "ScanMode"):
        yield [(member.name, member.value) for member in getattr(side.module("api.memory_scanner"), name)]
    yield {flag for action in side.module("__main__").parser._actions for flag in action.option_strings}


@differential
def test_utils(side):
    utils = side.module("utils")
    yield {error.__name__ for error in utils.PyBoyException.__subclasses__() if "PyBoy" in error.__name__}
    yield constants(utils.WindowEvent), utils.cython_compiled
    yield [(str(event), int(event), event == n) for n in range(45) for event in [utils.WindowEvent(n)]]
    for order in ("little", "big"):
        yield utils.dec_to_bcd(1234, 2, order), utils.dec_to_bcd(1234), utils.bcd_to_dec(0x1234, 2, order)
    for placeholder in (utils.AccessError(), utils.PillowImportError(), utils.SoundEnabledError()):
        yield bool(placeholder), attempt(getattr, placeholder, "shape")
    stream = utils.IntIOWrapper(io.BytesIO())
    yield stream.write(1), stream.write_16bit(0x302), stream.write_32bit(7), stream.write_64bit(1 << 40), stream.tell()
    stream.seek(0)
    yield stream.read(), stream.read_16bit(), stream.read_32bit(), stream.read_64bit(), attempt(stream.read)


@differential
def test_constructor_refusals(side):
    rom = side.rom()
    (side.folder / "empty.gb").touch()
    (side.folder / "tama5.gb").write_bytes(Path(rom).read_bytes().replace(b"\x03\x01\x03", b"\xfd\x01\x03", 1))
    for source in (None, "absent.gb", Path(rom).read_bytes(), 5, side.folder / "empty.gb", side.folder / "tama5.gb"):
        yield attempt(side.open, source)
    for options in (
        {"window": "other"},
        {"symbols": "absent.sym"},
        {"bootrom": "absent.bin"},
        {"sound_volume": 101},
        {"sound_volume": -1},
        {"log_level": "LOUD"},
        {"game_wrapper": True},
        {"disable_input": True},
    ):
        yield attempt(side.open, rom, **options)


@differential
def test_constructor_options(side):
    rom = side.rom("plain")
    for source in (rom, Path(rom), io.BytesIO(Path(rom).read_bytes())):
        pyboy = side.open(source)
        yield pyboy.gamerom and Path(pyboy.gamerom).name, pyboy.cartridge_title, pyboy.frame_count, pyboy.paused
    yield pyboy.events, pyboy.window_title, pyboy.title_status, pyboy.sgb_border, pyboy.printer_image()
    yield pyboy.sgb.enabled, pyboy.sgb.detected, pyboy.sgb.border_enabled, pyboy.memory[0xC000:0xE000]
    yield side.open(side.rom()).memory[1, 0xA000:0xA010]
    for options in (
        {"window": "headless"},
        {"window": "dummy", "sound": True},
        {"window_type": "null", "scale": 1, "no_input": True, "title_status": True, "serial_interrupt_based": True},
        {"autopause": True, "rewind": False, "debug": False, "record_input": False, "bootrom_file": None},
        {"gameshark": "012A00C2,012B01C2"},
    ):
        pyboy = side.start("plain", **options)
        yield pyboy.memory[FRAMES], pyboy.memory[0xC200:0xC202], pyboy.title_status
    yield len(set(side.open(rom, randomize=True).memory[0xC000:0xE000])) > 200


@pytest.mark.parametrize("cgb", [None, False, True])
@pytest.mark.parametrize("cartridge", ["mbc1", "color"])
@differential
def test_the_boot_takes_the_same_frames(side, cartridge, cgb):
    pyboy = side.open(side.rom(cartridge), cgb=cgb)
    registers, seen = pyboy.register_file, []

    def entered(_):
        seen.extend([pyboy.frame_count, pyboy._cycles(), registers.A, registers.SP])
        seen.extend(pyboy.memory[address] for address in (0xFF04, 0xFF40, 0xFF44, 0xFF47))

    pyboy.hook_register(0, 0x100, entered, None)
    pyboy.tick(64)
    yield list(seen)
    pyboy.tick()
    yield seen
    if cartridge == "mbc1" or cgb is False:  # the other one switches speed, which takes no time on PyBoy
        yield [pyboy.tick() and pyboy.memory[FRAMES] for _ in range(20)]


@differential
def test_a_boot_rom_of_the_users(side):
    boot = side.folder / "boot.bin"
    boot.write_bytes(bytes.fromhex("3e91e040").ljust(0xFC, b"\0") + bytes.fromhex("3e01e050"))
    pyboy = side.open(side.rom(), bootrom=str(boot))
    seen = []
    pyboy.hook_register(-1, 0xFC, seen.append, "boot")
    pyboy.tick(20)
    yield seen, pyboy.memory[-1, 0:4], pyboy.memory[FRAMES], attempt(pyboy.memory.__getitem__, (-1, 0x100))
    yield attempt(side.open, side.rom(), bootrom=str(boot), cgb=True)


@differential
def test_object_model(side):
    pyboy = side.start()
    yield attempt(pickle.dumps, pyboy), attempt(copy.deepcopy, pyboy), attempt(weakref.ref, pyboy), hasattr(pyboy, "mb")
    yield [attempt(setattr, pyboy, name, 1) for name in ("new", "memory", "screen", "sound", "frame_count", "paused")]

    class Counting(side.module().PyBoy):
        def tick(self, count=1):
            self.calls = getattr(self, "calls", 0) + 1
            return super().tick(count, False)

    with Counting(side.rom("plain"), window="null") as child:
        yield child.tick(80), child.calls, child.memory[FRAMES]
    yield attempt(child.tick), child.memory[FRAMES], child.stop()


@differential
def test_what_tick_returns(side):
    pyboy, event = side.start(), side.module("utils").WindowEvent
    for count in (0, 1, np.int64(2), 1.0, -1, "1"):
        yield attempt(pyboy.tick, count), pyboy.frame_count, pyboy.memory[FRAMES]
    for sent in (
        event.PAUSE,
        event.PASS,
        event.UNPAUSE,
        event.PAUSE_TOGGLE,
        event.PAUSE_TOGGLE,
        event.QUIT,
        event.PASS,
    ):
        pyboy.send_input(sent)
        yield pyboy.tick(2), pyboy.paused, pyboy.frame_count, pyboy.memory[FRAMES]


@pytest.mark.parametrize("cartridge", ["mbc1", "color"])
@differential
def test_where_tick_stops(side, cartridge):
    pyboy = side.start(cartridge)
    yield pyboy.memory[0xFF44], pyboy.memory[0xFF41] & 3
    for lcdc in (0, 0, 0x73, 0, 0):
        pyboy.memory[LCDC], before = lcdc, pyboy._cycles()
        pyboy.tick()
        yield round((pyboy._cycles() - before) / 2000), pyboy.memory[0xFF44], pyboy.memory[FRAMES]
    yield pyboy.screen.ndarray


@differential
def test_switching_the_lcd_ends_a_frame(side):
    source = """
    Main:   ld bc, 6000
    :       dec bc
            ld a, b
            or c
            jr nz, :-
            ldh a, [$FF40]
            xor $80
            ldh [$FF40], a
            ld hl, $C000
            inc [hl]
            jr Main
    """
    pyboy = side.open(assemble(source, side.folder))
    pyboy.tick(64)
    yield [pyboy.tick() and (pyboy.memory[0xC000], round(pyboy._cycles() / 2000)) for _ in range(14)]


INPUTS = {
    "tap": lambda p, e: p.button("a"),
    "any case": lambda p, e: [p.button(name.upper()) for name in ("b", "start", "select", "up", "left")],
    "other directions": lambda p, e: (p.button("down"), p.button("right", 2)),
    "hold": lambda p, e: p.button("a", 3),
    "no time": lambda p, e: p.button("a", 0),
    "press and release": lambda p, e: (p.button_press("a"), p.tick(2), p.button_release("a")),
    "delayed": lambda p, e: p.send_input(e.PRESS_BUTTON_A, 2),
    "instance": lambda p, e: p.send_input(e(e.PRESS_ARROW_UP)),
    "unknown": lambda p, e: (p.send_input(99), p.send_input(1000, 1)),
    "every frame": lambda p, e: [(p.button("a"), p.tick()) for _ in range(3)],
    "earliest release": lambda p, e: (p.button("a", 3), p.tick(), p.button("a", 4)),
    "due together": lambda p, e: (p.send_input(e.RELEASE_BUTTON_A, 2), p.send_input(e.PRESS_BUTTON_A, 2)),
}


@pytest.mark.parametrize("name", INPUTS)
@differential
def test_input_timing(side, name):
    pyboy = side.start()
    INPUTS[name](pyboy, side.module("utils").WindowEvent)
    yield [int(event) for event in pyboy.events if name != "unknown"]
    pyboy.tick(6)
    yield pyboy.memory[LOG : LOG + 32]


@differential
def test_input_refusals(side):
    pyboy = side.start()
    yield attempt(pyboy.button, "c"), attempt(pyboy.button_press, ""), attempt(pyboy.button_release, "x")
    yield attempt(pyboy.button, "a", -1), attempt(pyboy.send_input, 5, -1), attempt(pyboy.send_input, "a")


@differential
def test_hooks(side):
    pyboy, seen = side.start(), []
    plain = side.start()

    def hook(context):
        seen.append((context, pyboy.register_file.PC, pyboy.frame_count, pyboy.memory[PASSES]))
        pyboy.register_file.B = 9

    yield pyboy.hook_register(None, "Report", hook, "by name"), pyboy.hook_register(2, 0x4000, seen.append, "bank 2")
    pyboy.hook_register(1, 0x4000, seen.append, "bank 1")
    pyboy.tick(3)
    plain.tick(3)
    yield list(seen), pyboy.memory[REGISTER], pyboy._cycles() == plain._cycles()
    for place in ((None, "Report"), (None, "Absent"), (0, 0xFF90), (9, 0x4000), (None, 0x150)):
        yield attempt(pyboy.hook_register, *place, print, None)
    yield attempt(pyboy.hook_deregister, 0, 0x151), pyboy.hook_deregister(None, "Report")
    state = io.BytesIO()
    pyboy.hook_register(None, "VBlank", lambda _: state.tell() or pyboy.save_state(state), None)
    pyboy.tick(5)
    pyboy.load_state(io.BytesIO(state.getvalue()))
    pyboy.tick(2)
    yield seen, pyboy.memory[FRAMES], pyboy.memory[REGISTER]


@differential
def test_symbols(side):
    rom, given = side.rom(), side.folder / "more.sym"
    given.write_bytes(b"; comment\r\n[labels]\r\n00:0200 Twice\r\n01:4567 Twice\r\n[definitions]\r\n00000005 FIVE\r\n")
    pyboy = side.open(rom, symbols=str(given))
    yield [attempt(pyboy.symbol_lookup, name) for name in ("Main", "Banked", "wHigh", "hFrames", "Twice", "FIVE")]
    yield pyboy.rom_symbols[2], pyboy.rom_symbols_inverse["wLog"], pyboy._lookup_symbol("Objects.end")
    pyboy.rom_symbols_inverse["Added"] = (1, 2)
    yield pyboy.symbol_lookup("Added"), attempt(side.open(rom).symbol_lookup, "Added")
    Path(rom).with_suffix(".sym").rename(rom + ".sym")
    (side.folder / "game.map").write_text(
        "ASxxxx Linker V03.00\n     0000C0A0  _counter                           main\n"
    )
    yield side.open(rom).symbol_lookup("Main"), side.open(rom).symbol_lookup("_counter")


@differential
def test_serial_and_rumble(side):
    pyboy = side.start("rumble")
    for letter in b"ok":
        pyboy.memory[SEND] = letter
        pyboy.tick()
    yield pyboy._serial(), pyboy._serial(), pyboy.rumble.supported, pyboy.rumble.enabled
    pyboy.memory[0x4000] = 0x09
    yield pyboy.rumble.enabled, side.start().rumble.supported


@differential
def test_states(side):
    pyboy, state = side.start(), io.BytesIO()
    pyboy.button_press("a")
    pyboy.tick()
    yield pyboy.save_state(state)
    picture = pyboy.screen.ndarray.copy()
    pyboy.tick(9)
    yield pyboy.load_state(io.BytesIO(state.getvalue() + b"trailing")), pyboy.frame_count, pyboy.memory[FRAMES]
    yield np.array_equal(pyboy.screen.ndarray, picture), pyboy.tick(3), pyboy.memory[BUTTONS]
    twin, again = side.start(), io.BytesIO()
    twin.button_press("a")
    twin.tick()
    twin.save_state(again)
    yield again.getvalue() == state.getvalue()
    yield attempt(pyboy.save_state, "name"), attempt(pyboy.load_state, "name")
    with open(side.folder / "game.sym") as text:
        yield attempt(pyboy.load_state, text)
    for data in (state.getvalue()[:5000], b"", b"\xff" + state.getvalue()[1:]):
        yield attempt(side.start().load_state, io.BytesIO(data))
    yield attempt(side.start(cgb=True).load_state, io.BytesIO(state.getvalue()))


@differential
def test_a_state_from_the_boot(side):
    pyboy, state = side.open(side.rom()), io.BytesIO()
    pyboy.tick(10)
    pyboy.save_state(state)
    pyboy.tick(100)
    pyboy.load_state(io.BytesIO(state.getvalue()))
    pyboy.tick(70)
    yield pyboy.frame_count, pyboy.memory[FRAMES]


@differential
def test_state_events(side):
    pyboy, event = side.start(), side.module("utils").WindowEvent
    for sent in (event.STATE_SAVE, event.PASS, event.STATE_LOAD):
        pyboy.send_input(sent)
        yield pyboy.tick(3), pyboy.memory[FRAMES], (side.folder / "game.gb.state").exists()


@pytest.mark.parametrize("cartridge", ["plain", "mbc1", "clock"])
@differential
def test_battery_files(side, cartridge):
    def files():
        return {path.name: path.stat().st_size for path in side.folder.glob("game.gb.*")}

    side.start(cartridge).stop(save=False)
    yield files()
    side.start(cartridge).stop()
    yield files()
    if cartridge != "plain":
        yield side.open(side.rom(cartridge)).memory[1, 0xA123], (side.folder / "game.gb.ram").read_bytes()[0x2123]
        given, ram, clock = io.BytesIO(b"\x07" * 0x8000), io.BytesIO(), io.BytesIO()
        side.start(cartridge, ram_file=given).stop(ram_file=ram, rtc_file=clock)
        yield ram.getvalue(), len(clock.getvalue()), set(given.getvalue())


def read_clock(pyboy):
    memory, registers = pyboy.memory, []
    memory[0x6000], memory[0x6000] = 0, 1
    for register in range(8, 13):
        memory[0x4000] = register
        registers.append(memory[0xA000])
    return registers


@differential
def test_the_clock(side):
    pyboy = side.start("clock")
    pyboy.memory[0x4000], pyboy.memory[0xA000] = 0x0A, 7
    pyboy.stop()
    pyboy = side.start("clock")
    yield read_clock(pyboy)[1:]
    pyboy.rtc_lock_experimental(True)
    pyboy.tick(130, False)
    yield read_clock(pyboy), attempt(side.start().rtc_lock_experimental, True)
    pyboy.memory[0x4000], pyboy.memory[0xA000] = 0x08, 30
    yield read_clock(pyboy)
    yield attempt(side.open, side.rom("clock"), rtc_file=io.BytesIO(b"12"))


def test_a_locked_clock_stands_still(ours):
    pyboy, state = ours.start("clock"), io.BytesIO()
    pyboy.memory[0x4000], pyboy.memory[0xA000] = 0x08, 10
    pyboy.rtc_lock_experimental(True)
    pyboy.tick(300, False)
    pyboy.save_state(state)
    pyboy.tick(300, False)
    pyboy.rtc_lock_experimental(False)
    assert read_clock(pyboy)[0] == 10
    pyboy.load_state(io.BytesIO(state.getvalue()))
    pyboy.tick(130, False)
    assert read_clock(pyboy)[0] == 12


@differential
def test_stop_in_a_hook_ends_the_tick(side):
    pyboy = side.start()
    pyboy.hook_register(None, "Report", pyboy.stop, False)
    yield pyboy.tick(5), pyboy.frame_count


@differential
def test_a_subclass_keeps_its_own_names_and_sees_the_buttons(side):
    names = ("_step", "_start", "_handle", "_observe", "_speed", "_window", "_hooks", "_maps", "_paused", "_symbols")

    class Agent(side.module().PyBoy):
        def __init__(self, rom):
            super().__init__(rom, window="null")
            self.sent = []
            for name in names:
                setattr(self, name, name)

        def send_input(self, event, delay=0):
            self.sent.append((int(event), delay))
            super().send_input(event, delay)

    agent = Agent(side.rom())
    agent.hook_register(None, "Report", id, None)
    agent.button("a", 90)
    agent.button_press("b")
    yield agent.tick(82), agent.memory[BUTTONS], agent.tilemap_window[0, 0], agent.sent
    yield [getattr(agent, name) for name in names]


@differential
def test_what_a_script_draws_on_the_image_lasts_one_frame(side):
    pyboy = side.start()
    kept = pyboy.screen.image
    kept.putpixel((0, 0), (1, 2, 3, 255))
    yield pyboy.screen.ndarray[0, 0], pyboy.screen.image.getpixel((0, 0))
    pyboy.tick()
    yield pyboy.screen.image.getpixel((0, 0)), kept.getpixel((0, 0))


@differential
def test_a_script_can_change_the_list_of_events(side):
    pyboy, event = side.start(), side.module("utils").WindowEvent
    pyboy.button_press("b")
    pyboy.events.clear()
    pyboy.events.append(event(event.PRESS_BUTTON_A))
    yield pyboy.tick(), pyboy.memory[BUTTONS]

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, Final, SupportsIndex, SupportsInt, TypeAlias, overload

from gbcore.hardware import Model

BUTTONS: Final[tuple[str, ...]]
"""Button names, from bit 0 of `Machine.buttons` up: right, left, up, down, a, b, select, start."""
FRAME_DOTS: Final[int]
STATE_VERSION: Final[int]
"""The version of the bytes that `Machine.dump` gives."""

class Mapper(IntEnum):
    NONE = ...
    MBC1 = ...
    MBC1_MULTICART = ...
    MBC2 = ...
    MBC3 = ...
    MBC30 = ...
    MBC5 = ...
    MBC7 = ...
    MMM01 = ...
    HUC1 = ...
    HUC3 = ...
    CAMERA = ...

class CpuMode(IntEnum):
    """Some values of the field "cpu.mode"."""

    RUNNING = ...
    HALTED = ...
    STOPPED = ...

def cartridge_types() -> dict[int, tuple[Mapper, str, int, bool]]:
    """By header byte $147: the mapper, what else is on the board, the most RAM, and whether it always has that much."""

_Address = SupportsIndex | str | tuple[SupportsIndex, SupportsIndex]
_Range = slice | tuple[SupportsIndex, slice]

class Memory:
    """The address space. Reads have no side effects and see through the PPU's locks.

    `memory[a] = v` is a write as the CPU would make it, locks aside, so below $8000 it commands the mapper.
    `memory[bank, a]` reaches a bank whether it is mapped or not, and writing there patches ROM.
    """

    @overload
    def __getitem__(self, key: _Address) -> int: ...
    @overload
    def __getitem__(self, key: _Range) -> list[int]: ...
    def __setitem__(self, key: _Address | _Range, value: int | Sequence[int]) -> None: ...
    def read(self, address: int, size: int, bank: int | None = None) -> bytes:
        """`size` bytes from `address`, in `bank` or else in what is mapped."""
    def bank_at(self, address: int) -> int:
        """The bank mapped at `address`, numbered as in a symbol file."""
    def bank_count(self, address: int) -> int:
        """How many banks the memory at `address` has."""

class BitField:
    """How to read one leaf of `gb.structs`: as an `int`, as a `bool`, or through `decode`."""

    def __init__(
        self,
        bank: int,
        address: int,
        size: int,
        big_endian: bool,
        shift: int,
        width: int,
        is_signed: bool,
        is_flag: bool,
        is_real: bool,
        decode: Callable[[int], object] | None,
    ) -> None: ...

class FieldView:
    """Keeps the `BitField` or further view that a subclass's `__part__` gives for a name, or an index below `count`.

    Any other key in brackets goes to the subclass's `__item__`.
    """

    __memory__: Final[Memory]
    __subject__: Final[Any]
    def __init__(self, memory: Memory, subject: object, count: int) -> None: ...
    def __getattribute__(self, name: str) -> Any: ...
    def __getitem__(self, key: object) -> Any: ...

class Capture:
    """Copies `runs` of (bank, address, size) end to end, keeping the bits that `masks` name at their `offsets`.

    The fields whose indices are in `flags` get all their bits or none, so that equal values are equal bytes.
    """

    def __init__(
        self, runs: list[tuple[int, int, int]], offsets: list[int], masks: list[bytes], flags: list[int]
    ) -> None: ...
    def take(self, memory: Memory) -> bytes: ...
    def changed(self, old: bytes, new: bytes) -> list[int]:
        """The indices of the fields that differ between two results of `take`."""

class Registers:
    """The CPU's registers. A value that does not fit raises."""

    A: int
    F: int
    B: int
    C: int
    D: int
    E: int
    H: int
    L: int
    AF: int
    BC: int
    DE: int
    HL: int
    SP: int
    PC: int
    IME: bool
    halted: bool
    def __init__(self, machine: Machine) -> None: ...

class Machine:
    """One emulated console. `GameBoy` subclasses it, so that the hot calls run no Python."""

    def __init__(
        self,
        rom: bytes,
        mapper: Mapper,
        ram_size: int,
        *,
        model: str,
        clock: bool = False,
        rumble: bool = False,
        boot_rom: bytes | None = None,
        sample_rate: int = 48000,
    ) -> None:
        """`rom` is shared, not copied; its size is a power of two from 32 KiB to 8 MiB."""
    @property
    def memory(self) -> Memory:
        """The address space: `memory[address]`, `memory[bank, address]`, `memory["label"]` and slices."""
    @property
    def register_file(self) -> Registers:
        """The CPU's registers, to read and to set."""
    @property
    def model(self) -> Model:
        """The console: "dmg", "cgb" or "sgb"."""
    @property
    def cgb(self) -> bool:
        """Whether the model is a Game Boy Color."""
    frame_count: int
    """Frames since power-on."""
    @property
    def lag_frames(self) -> int:
        """The frames since power-on in which the program did not read the buttons."""
    @property
    def dots(self) -> int:
        """Time since power-on, at 4,194,304 a second."""
    @property
    def cycles(self) -> int:
        """CPU clocks since power-on: one a dot, or two in double speed."""
    @property
    def illegal_opcode(self) -> int | None:
        """The opcode that locked the CPU, which then stays at its address."""
    @property
    def rumbling(self) -> bool:
        """Whether the cartridge's motor is on."""
    buttons: int
    """The buttons held, as bits in the order of `BUTTONS`. Setting it cancels pending releases."""
    _filming: int
    """The videos being recorded. While there is one, every frame has its picture and its sound."""
    _pyboy_frames: bool
    """Whether a frame ends as in PyBoy, when line 0 begins or the LCD is switched, and not at VBlank."""
    fast_paths: int
    """The short cuts in use, as the bits that the manual's page on the architecture lists. All are on at first."""
    frame_callbacks: list[Callable[[], object]]
    """Called after every frame, also inside `tick(n)`."""

    def tick(self, count: int = 1, render: bool = True, sound: bool = True) -> bool:
        """Run `count` frames; picture and sound are made for the last. False if `request_stop` cut it short."""
    def run_dots(self, dots: int, render: bool = True, sound: bool = True) -> bool:
        """Run to the first instruction boundary at least `dots` from now. False if `request_stop` cut it short."""
    def step(self) -> None:
        """Run one instruction or one interrupt dispatch; while halted, run until the CPU wakes or the frame ends."""
    def request_stop(self) -> None:
        """From a hook or callback: end the current run here. The next `tick` finishes the frame."""
    def button(self, name: str, delay: int = 1) -> None:
        """Hold a button for `delay` frames."""
    def button_press(self, name: str) -> None:
        """Hold a button until it is released."""
    def button_release(self, name: str) -> None:
        """Let go of a button."""
    def add_hook(self, bank: int, address: int, callback: Callable[[], object]) -> None:
        """Call `callback` before each instruction at that place. Bank -1 is the boot ROM. The game cannot tell."""
    def remove_hook(self, bank: int, address: int, callback: Callable[[], object]) -> None:
        """Undo `add_hook`."""
    def take_serial(self) -> bytes:
        """The bytes sent over the link port since the last call, the latest 4,096 at most."""

    # Output. The buffers are live, and keep the machine alive.
    def _rgba_buffer(self, writable: bool = False) -> memoryview:
        """144 x 160 x 4 bytes. Once it has been taken writable, every line is drawn again for every picture."""
    def _index_buffer(self) -> memoryview:
        """144 x 160 bytes: the shade 0 to 3 on a DMG; on a CGB the palette entry, 0 to 31 and 32 to 63 for objects."""
    def _scroll_buffer(self) -> memoryview:
        """144 x 4 bytes: SCX, SCY, WX and WY as each line of the picture began."""
    def _sample_buffer(self) -> memoryview:
        """Interleaved int16 stereo, of which the first `_sample_count` pairs are the last frame's."""
    @property
    def _sample_count(self) -> int: ...
    @property
    def sample_rate(self) -> int:
        """The samples in a second of sound."""
    def _take_sound_writes(self) -> tuple[int, ...]:
        """A sum of the writes since the last call: to each of the four sound channels, and to their master."""
    def _sound_settings(self) -> tuple[int, ...]:
        """A sum of how each of those five is set now."""
    def _set_shades(self, colors: Sequence[int]) -> None:
        """The four 0xRRGGBB colours of a DMG, lightest first."""
    def _set_channel_levels(self, levels: Sequence[int]) -> None:
        """The 8-bit value of each of a CGB channel's 32 levels; `levels[c] >> 3` must be `c`."""

    # Cartridge
    def cartridge_ram(self) -> memoryview:
        """The cartridge's RAM, live and writable."""
    def get_clock(self) -> tuple[bytes, bytes]:
        """The clock's five registers (seconds, minutes, hours, day low, day high), running and latched."""
    def set_clock(self, running: bytes, latched: bytes) -> None:
        """Set what `get_clock` gives."""
    def advance_clock(self, seconds: int) -> None:
        """Move the cartridge's clock on, as if the console had been off for that long."""
    def _mapper_writes(self) -> list[tuple[int, int]]:
        """The writes that put another emulator's mapper in the state that this one is in."""

    # State
    def dump(self, output: bool = True) -> bytes:
        """The emulated state, and with `output` the picture and sound too. No header and no checksum."""
    def restore(self, data: bytes) -> None:
        """Load what `dump` gave, or raise `StateError` and change nothing."""
    def copy_from(self, other: Machine) -> None:
        """Take the state and output of a machine with the same model and cartridge."""
    def get_fields(self) -> dict[str, Any]:
        """The emulated state by name ("cpu.pc", "wram", ...): ints, bytes and lists of ints."""
    def set_fields(self, fields: Mapping[str, Any]) -> None:
        """Set some of `get_fields`, or raise `StateError` and change nothing."""
    def _set_phase(self, line: int, dot: int, divider: int) -> None:
        """Put the PPU at that place in its frame and set the 16-bit divider, for states from other emulators."""

    # For subclasses
    def symbol_lookup(self, name: str) -> tuple[int, int]:
        """The bank and address that `memory[name]` uses. `Machine` knows no names."""
    def _on_lock_up(self) -> None:
        """Called once when an illegal opcode locks the CPU."""

class Cable:
    """Runs two machines as a pair, for `Link`."""

    def __init__(self, first: Machine, second: Machine) -> None: ...
    def tick(self, count: int = 1, render: bool = True, sound: bool = True) -> bool:
        """Run `count` frames of the first, and the second for as long. False if `request_stop` cut it short."""
    @property
    def watched(self) -> bool:
        """Whether a hook, a callback or the debugger may change either machine as it runs."""
    def dump(self) -> bytes:
        """What lies between the machines, as sections of a state."""
    def restore(self, data: bytes) -> None:
        """Load those sections, after both machines."""

def plug_printer(machine: Machine, callback: Callable[[bytes, int, int, int], object] | None) -> None:
    """Each print then calls `callback` with its tiles, sheets, margins and palette. None unplugs the printer."""

def get_other_buttons(machine: Machine) -> tuple[int, int, int]:
    """Those of a Super Game Boy's second, third and fourth controllers."""

def set_other_buttons(machine: Machine, players: Iterable[int]) -> None:
    """Those that are left out hold nothing."""

def draw_border(machine: Machine) -> bytearray | None:
    """224 x 256 x 4 bytes, if the game has sent a Super Game Boy a border."""

def get_tilt(machine: Machine) -> tuple[float, float]:
    """Of an MBC7, in units of gravity: to the right, and toward the bottom of the screen."""

def set_tilt(machine: Machine, x: float, y: float) -> None:
    """Set what `get_tilt` gives."""

def set_camera_picture(machine: Machine, levels: bytes) -> None:
    """112 x 128 bytes of light, for a Game Boy Camera's sensor."""

def encode_section(name: str, version: int, fields: Mapping[str, Any]) -> bytes:
    """A section of a state's payload, from ints, bytes and lists of ints. `restore` skips one that it does not know."""

def decode_sections(payload: bytes) -> dict[str, tuple[int, dict[str, Any]]]:
    """The version and the fields of each section, or `StateError`. A field of one number or one byte is an int."""

def run_bare_instruction(machine: Machine, memory: bytearray) -> list[tuple[int, int, bool] | None]:
    """Run one instruction on 64 KiB of flat memory. For each M-cycle: None, or address, value and whether it wrote."""

class HitKind(IntEnum):
    WRITE = 0
    UNWRITTEN = 1
    LOCKED_READ = 2
    LOCKED_WRITE = 3
    PUSH = 4
    BREAK = 5
    MESSAGE = 6
    RETURN = 7
    TRAP = 8

ANY_WRITE: int
"""Beside a cell's eight bits in a mask: any write to it, even of the value that it held."""
_Place = tuple[int, int]

class Hit:
    """Something that a `Tracer` has seen the instruction at `bank` and `pc` do, to `cell` at `address`."""

    kind: int
    by: str
    """It is "cpu"; or for a write that no instruction made, "edit" or "dma"."""
    cell: int
    address: int
    old: int
    new: int
    bank: int
    pc: int
    origin: int
    """For unwritten RAM: the cell that was never written, or -1 if that is not known."""
    trap: int
    count: int
    """For a trap: its position, and how often it has been sprung."""
    frame: int
    dots: int
    """For a trap, this is the time between instructions at which it was judged."""
    cycles: int

class Log:
    """What happened between two keyframes."""

    buttons: bytes
    sounds: bytes
    """For each frame, its buttons, and whether it made its sound."""
    edit_frame: int
    """The frame of the last edit, or -1."""
    size: int
    input_size: int
    """About how many bytes it takes, and how many of them its inputs do."""
    def input_time(self, index: int) -> tuple[int, int] | None:
        """The frame and the time of an input, or None after the last."""
    def touches(self, masks: dict[int, int]) -> bool:
        """Whether any of these bits of these cells changed."""
    def add_to(self, seen: dict[int, int]) -> bool:
        """Add its changes to those of other logs, which begin as an empty dict. False if none is new."""

class Formula:
    """A compiled expression. Each term is a name, a number and a bank, and comes after its operands."""

    is_constant: bool
    def __init__(self, terms: tuple[tuple[str, int, int | None], ...]) -> None: ...
    def evaluate(self, memory: Memory | None = None, first: int = 0, second: int = 0, third: int = 0) -> int:
        """Its value on a machine, with those arguments."""

class Counter:
    """How often some traps have been sprung."""

    count: int
    def __init__(self, count: int = 0) -> None: ...

class Tracer:
    """The compiled half of `gbcore.debug`. A cell is a byte of RAM or a register, numbered through all the banks."""

    MOST_HITS: int
    def __init__(self, machine: Any, callback: Callable[[], object] | None = None, record: bool = True) -> None:
        """The run stops for `callback` after a hit, when a keyframe is due, and first thing after an edit or a load.

        Without `record`, only `ld d,d` is heard.
        """
    def cell(self, bank: int, address: int, rom: bool = False) -> int:
        """The cell at a place, or -1. For traps of reads, `rom` has cells too."""
    def place_of(self, cell: int) -> _Place:
        """The place of a cell of WRAM or HRAM."""
    def take_hits(self) -> list[Hit]:
        """The latest hits, `MOST_HITS` at most."""
    def keep_bare_messages(self, on: bool) -> None:
        """Whether an `ld d,d` with no text is kept for `take_bare_messages`, and is no hit."""
    def take_bare_messages(self) -> list[tuple[int, int, _Place, tuple[int, ...]]]:
        """The frame, the cycles, the place, and AF, BC, DE, HL and SP of the latest thousand or so."""

    # The log
    @property
    def edited(self) -> bool:
        """Whether something has happened that the log cannot hold."""
    @property
    def loaded(self) -> bool:
        """Whether a state has been loaded since `begin`."""
    jumped: bool
    """Set with `loaded`, and cleared by the caller."""
    @property
    def due_frame(self) -> int: ...
    @property
    def edits(self) -> int: ...
    @property
    def at_frame_end(self) -> bool:
        """Whether the machine is as the last frame left it."""
    def note_edit(self) -> None: ...
    def begin(self, frames: int) -> None:
        """Empty the log. The next keyframe is due in that many frames."""
    def log(self) -> Log: ...
    def take_log(self, other: Tracer) -> None: ...
    def apply(self, log: Log, index: int) -> None:
        """Repeat one input of a log."""

    # Watching, freezing and trapping
    def set_watched(self, masks: Mapping[int, int], quiet: Container[int] = ()) -> None:
        """By cell, the bits whose change is a hit. That of a `quiet` cell does not stop the run."""
    def set_frozen(self, masks: Mapping[int, int]) -> None: ...
    def frozen_value(self, cell: int) -> int: ...
    def restore_frozen(self) -> None: ...
    def set_traps(self, traps: Iterable[tuple[str, int | None, int, bytes, Formula | None, Counter]]) -> None:
        """Each has a kind, a bank, a first place, the bits that count at each place from there, a condition, a counter.

        A place is an address for "code" and "mapper", a cell for "read", "write" and "change", and a vector for
        "interrupt". The condition's arguments are the count, the byte and its address.
        """

    # Checks
    break_on_marker: bool
    @property
    def knows_written(self) -> bool:
        """Whether the machine's state says which RAM has been written since power-on."""
    def check_unwritten(self, on: bool, allowed: Iterable[_Place] = ()) -> None:
        """Call it again after each load."""
    def check_locked(self, on: bool) -> None: ...
    def check_stack(self, variables: Sequence[int]) -> None: ...
    def report_again(self) -> None:
        """Forget which instructions have made a hit of a check."""
    def pushed(self, first: int, count: int) -> bool:
        """Whether the stack has been in any of these cells."""

    # Calls and steps
    def return_addresses(self, start: int, stop: int) -> list[tuple[int, int | None, range]]:
        """Where each is that has not been popped; an interrupt's vector; and the ROM banks that it may be from."""
    def is_unknown(self, address: int) -> bool:
        """Whether a byte came with a state that does not say what it is."""
    def start_trail(self, calls_from: int, interrupts_from: int, every_turn: bool) -> None:
        """Note each instruction that runs: see `gbcore.debug.trail`."""
    def stop_trail(self) -> bool:
        """Gives whether the oldest have been dropped."""
    def footprint(self, back: int) -> tuple[int, int, _Place | None] | None:
        """The frame, time and place of one of them, counting back from the last."""
    def stop_above(self, sp: int | None) -> None:
        """Make a hit of the next return that leaves SP above `sp`."""
    @property
    def returned(self) -> bool: ...

class Profiler:
    """Counts the cycles of a machine that has a `Tracer`."""

    def __init__(self, tracer: Tracer) -> None: ...
    def start(self, entries: Sequence[_Place]) -> None:
        """Count afresh. A jump to one of `entries` begins a routine."""
    def stop(self) -> None: ...
    @property
    def running(self) -> bool: ...
    @property
    def cycles(self) -> int: ...
    def counts(self) -> list[tuple[_Place, int, int, int, int]]:
        """For each place: its own cycles, and the number, total and worst cycles of the calls that began there."""
    def take_new(self) -> list[_Place]:
        """The places, but for `entries`, that have first run since the last call."""
    def frame_times(self, most: int) -> list[tuple[int, int, int]]: ...

_Code: TypeAlias = tuple[int, int, bytes | None, int]
"""An instruction's bank, address and first three bytes, or None for an interrupt there; and its operand's bank."""

class Notebook:
    """Keeps what a machine with a `Tracer` does, until `stop`. `events` is for a spare machine alone."""

    SAMPLE_DOTS: int
    def __init__(
        self, tracer: Tracer, *, instructions: bool = False, events: bool = False, waves: bool = False
    ) -> None: ...
    def stop(self) -> None: ...
    def events(self) -> bytes:
        """An array of the `Note` of trace/journal.pyx."""
    def hblanks(self) -> list[int]:
        """The dot at which mode 3 ended on each visible line, or 0."""
    def waves(self) -> bytes:
        """The four channels' outputs, 0 to 15, at every `SAMPLE_DOTS`."""
    @property
    def beam(self) -> tuple[int, int]:
        """The line and the dot now."""
    def __len__(self) -> int: ...
    def instruction(self, index: int) -> tuple[int, tuple[int, int] | None, _Code, str]:
        """When it began, its line and dot if the LCD was on, its code, and the registers before it."""
    def take_doctor_text(self) -> memoryview:
        """A line for each instruction since the last call."""
    def take_labelled_text(self, describe: Callable[[int, int, bytes | None, int], tuple[bytes, bytes]]) -> memoryview:
        """The same. `describe(*code)` gives the text before the registers and after them, and is asked once."""

def fix_ly(machine: Any, on: bool) -> None:
    """Make the program read $90 from LY, or the line again. A change begins a new timeline."""

def is_ly_fixed(machine: Any) -> bool: ...
def read_channels(machine: Any) -> tuple[bytes, bytes, list[tuple[bool, int, int]]]:
    """NR10 to NR51 with their write-only bits, wave RAM, and whether each channel is on, its volume and length."""

def muted_channels(machine: Any) -> int: ...
def mute_channels(machine: Any, bits: int) -> None:
    """Leave those channels out of the sound. Nothing that is emulated changes."""

class ThreadPool:
    """Threads that run machines, for `tick_all`."""

    def __init__(self, size: int) -> None:
        """`size` counts the calling thread."""
    def tick(
        self, items: Iterable[Machine] | Iterable[QuickPyBoy], count: int, render: bool, sound: bool
    ) -> list[bool]: ...

class Sampler:
    """Takes from each machine the fields `seen` or its picture in 3 `channels` or 1, a score, and an end.

    The score is the sum of the `scored` fields times their weights. It has ended if a `final` field has its value.
    """

    def __init__(
        self,
        seen: Iterable[BitField],
        scored: Iterable[tuple[BitField, float]],
        final: Iterable[tuple[BitField, float]],
        channels: int,
        shrink: int,
    ) -> None: ...
    def take(
        self, machines: Sequence[Machine], pool: ThreadPool, frames: Sequence[int], buttons: Sequence[int], render: bool
    ) -> tuple[bytearray, bytearray, bytearray]:
        """Run each machine for its frames with its buttons, if given. Gives floats or pixels, doubles, and flags."""

def set_picture(machine: Machine, pixels: bytes, scroll: bytes) -> None:
    """Show a picture from another emulator's state: RGBA on a CGB, and a shade for each pixel on a DMG."""

class QuickMemory(Memory):
    """Serves the keys that mean the same to PyBoy and to `Memory`. Others go through `_key` and `_value`."""

    def __init__(self, machine: Machine) -> None: ...

class FrameLoop:
    """PyBoy's queue of events. It calls `prepare`, `observe`, `handle`, `refuse` and the like of a subclass."""

    stepwise: bool
    observed: bool
    stopped: bool
    gameboy: Machine
    @property
    def frame_count(self) -> int: ...
    @property
    def due(self) -> list[Any]: ...
    def advance(self, frames: int) -> int:
        """Count frames, and make their events due."""
    def lock_clock(self, locked: bool) -> None:
        """Have an MBC3's clock read as zeros. It keeps its time meanwhile."""
    def releases(self) -> dict[str, int]:
        """In how many frames each held button will be let go, for those that will."""
    def set_release(self, name: str, delay: int) -> None:
        """Let a button go in `delay` frames, in place of any release that was queued for a later frame."""

class QuickPyBoy:
    """The base of `PyBoy`."""

    _frame_loop: FrameLoop
    gameboy: Machine
    def __init__(self, loop: FrameLoop) -> None: ...
    @property
    def screen(self) -> Any: ...
    @property
    def frame_count(self) -> int: ...
    def tick(self, count: int = 1, render: bool = True, sound: bool = True) -> bool:
        """Run `count` frames, with picture and sound for the last. False from a QUIT event on."""
    def button(self, input: str, delay: int = 1) -> None:
        """Hold a button for `delay` frames."""
    def button_press(self, input: str) -> None:
        """Hold a button until it is released."""
    def button_release(self, input: str) -> None:
        """Let go of a button."""
    def send_input(self, event: SupportsInt, delay: int = 0) -> None:
        """Queue a `WindowEvent` for the frame that is `delay` frames away."""

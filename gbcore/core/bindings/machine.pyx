# `Machine`, the core's face to Python. Its docstrings are in _core.pyi.

from cpython.buffer cimport PyBuffer_FillInfo
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyNumber_Index

from time import sleep

cdef double TURN_SECONDS = 20e-6  # between looks at whether another thread is done with the core
cdef dict BUTTON_NUMBERS = {name: number for number, name in enumerate(BUTTONS)}


cdef i64 checked(object value, i64 least, i64 most, str what) except? -1:
    """`value` as an integer within the limits."""
    try:
        number = value if type(value) is int else PyNumber_Index(value)
        if least <= <i64>number <= most:
            return number
    except (TypeError, OverflowError):
        pass
    raise InvalidValueError(f"{what} must be a whole number from {least} to {most}, not {value!r}")


cdef int button_number(object name) except -1:
    number = BUTTON_NUMBERS.get(name if type(name) is str else None)
    if number is None:
        number = BUTTON_NUMBERS.get(str(name).lower())
    if number is None:
        raise InvalidValueError(f"there is no button {name!r}; use one of {', '.join(BUTTONS)}")
    return number


@cython.final
@cython.internal
cdef class Allocation:
    """Owns a machine's memory, which lasts as long as any view of it does."""

    cdef Core* gb
    cdef void* block
    cdef object rom, boot_rom
    cdef bint running  # the GIL is released, and the core is at work
    cdef int waiting  # other threads that want the core meanwhile

    def __cinit__(self, u32 ram_size, u32 mapper_size):
        self.block = calloc(1, CACHE_LINE + sizeof(Core) + ram_size + mapper_size)
        if not self.block:
            raise MemoryError
        # The picture is written quickest if it begins on a cache line.
        self.gb = <Core*>(<u8*>self.block + (-<size_t>&(<Core*>self.block).screen.rgba[0] & (CACHE_LINE - 1)))
        self.gb.ram = <u8*>(self.gb + 1)
        self.gb.ram_size = ram_size

    def __dealloc__(self):
        if self.gb:
            free(self.gb.hooks)
        free(self.block)

    cdef inline Core* core(self) except NULL:
        if unlikely(self.running):
            self.wait_turn()
        return self.gb

    cdef void wait_turn(self) except *:
        """Wait for another thread's burst to end. That thread starts no other until this one lets go of the GIL."""
        self.waiting += 1
        try:
            while self.running:
                sleep(TURN_SECONDS)
        finally:
            self.waiting -= 1

    cdef void use_rom(self, object rom) except *:
        """`bytes` is shared with other machines; a `bytearray` is this one's own patched copy."""
        self.gb.rom = <u8*><char*>rom
        self.rom = rom


@cython.final
@cython.internal
cdef class Span:
    """A part of an allocation, for `memoryview`."""

    cdef Allocation allocation
    cdef void* start
    cdef Py_ssize_t size
    cdef bint writable

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.start, self.size, not self.writable, flags)


# A stretch of a run that needs no Python. It holds the outcome, since the core may by then be in another CPU's cache.
cdef struct Burst:
    Core* gb
    bint report_frames, done
    u32 reasons


cdef inline void burst_run(Burst* burst) noexcept nogil:
    burst.gb.report_frames = burst.report_frames
    burst.reasons = core_run_frames(burst.gb)
    burst.done = not burst.gb.frames_left or burst.reasons & STOP_LIMIT != 0


cdef class Machine:
    cdef Allocation allocation
    cdef dict hooks  # address -> [(bank, callback)]
    cdef bint ticking, stop_requested
    cdef bint picture_shared  # Python may write in the picture, so no line of it can be trusted
    cdef public int _filming
    cdef readonly Memory memory
    cdef readonly Registers register_file
    cdef readonly list frame_callbacks
    cdef object trace_callback, print_callback

    def __init__(self, bytes rom not None, mapper, ram_size, *, model, bint clock=False, bint rumble=False,
                 bytes boot_rom=None, sample_rate=48000):
        cdef Py_ssize_t size = len(rom), ram = checked(ram_size, 0, 0x20000, "the size of cartridge RAM")
        cdef u32 rate = checked(sample_rate, 3000, 96000, "the sample rate")
        if self.allocation is not None:
            raise Error("this machine is already set up; make a new one")
        if size & (size - 1) or not 0x8000 <= size <= 0x800000 or ram & (ram - 1):
            raise InvalidValueError("ROM and RAM sizes must be powers of two, and the ROM's from 32 KiB to 8 MiB")
        if model not in MODELS:
            raise InvalidValueError(f"{model!r} is not a model; use one of {', '.join(MODELS)}")
        cdef bint cgb = model == Model.CGB
        if boot_rom is not None and len(boot_rom) != (0x900 if cgb else 0x100):
            raise InvalidValueError(f"this model's boot ROM has {0x900 if cgb else 0x100} bytes, not {len(boot_rom)}")
        cdef MapperParts* parts = &MAPPER_PARTS[checked(mapper, 0, len(MAPPER_NAMES) - 1, "the mapper")]
        cdef Allocation allocation = Allocation(ram, parts.memory_size)
        cdef Core* gb = allocation.gb
        allocation.use_rom(rom)
        gb.rom_size = size
        gb.mapper = parts
        gb.has_clock, gb.has_rumble = clock, rumble
        memset(gb.ram, 0xFF, ram)
        if boot_rom is not None:
            allocation.boot_rom = boot_rom
            gb.boot_rom, gb.boot_size = boot_rom, len(boot_rom)
        boot_power_on(gb, MODELS.index(model), rate)
        self.allocation = allocation
        self.hooks = {}
        self.frame_callbacks = []
        self.memory = Memory(self)
        self.register_file = Registers(self)

    @cython.final
    cdef inline Core* core(self) except NULL:
        if unlikely(self.allocation is None):
            raise Error("this machine was never set up; call its __init__")
        return self.allocation.core()

    # Running

    @cython.final
    cdef Core* begin(self, i64 frames, bint render, bint sound) except NULL:
        """Claim the machine for a run. The caller then calls `proceed`."""
        cdef Core* gb = self.core()
        if self.ticking:
            raise Error("a hook or callback cannot run its own machine, nor can a second thread; use request_stop()")
        gb.frames_left = frames
        gb.every_frame = self._filming > 0
        gb.want_render, gb.want_sound = render or gb.every_frame, sound or gb.every_frame
        gb.single_step = self.stop_requested = False
        if self.picture_shared and render:
            screen_rebuild(gb)
        self.ticking = True
        return gb

    @cython.final
    cdef bint proceed(self, Core* gb) except -1:
        cdef Burst burst
        cdef bint more = gb.frames_left > 0
        try:
            while more:
                burst = self.start_burst()
                with nogil:
                    burst_run(&burst)
                self.allocation.running = False
                more = self.end_burst(&burst)
                if more:
                    PyErr_CheckSignals()
            return not self.stop_requested
        finally:
            self.ticking = False
            if gb.events[EVENT_LIMIT] != NEVER:
                scheduler_set(gb, EVENT_LIMIT, NEVER)

    @cython.final
    cdef inline Burst start_burst(self) noexcept:
        """Hand the core over to `burst_run`. The caller clears `running` after it, and calls `end_burst`."""
        while unlikely(self.allocation.waiting):
            with nogil:
                thread_yield()
        self.allocation.running = True
        return Burst(self.allocation.gb, len(self.frame_callbacks) > 0, False, 0)

    @cython.final
    cdef bint end_burst(self, Burst* burst) except -1:
        """Do what the core stopped for, and say whether the run goes on."""
        cdef u32 reasons = burst.reasons
        cdef Core* gb = burst.gb
        if reasons & STOP_TRACE and self.trace_callback is not None:
            self.trace_callback()
        if reasons & STOP_PRINT and self.print_callback is not None:
            self.print_callback(gb.printer_memory[:gb.s.printer.printed], *gb.s.printer.arguments[:3])
        if reasons & STOP_LOCK_UP:
            self._on_lock_up()
        if reasons & STOP_FRAME and self.frame_callbacks:
            for callback in tuple(self.frame_callbacks):
                callback()
        if reasons & STOP_HOOK:
            self.call_hooks(gb)
        if burst.done or self.stop_requested:
            return False
        return not (reasons & STOP_FRAME and gb.single_step and gb.s.cpu.mode != CPU_RUNNING)

    @cython.final
    cdef void call_hooks(self, Core* gb) except *:
        cdef u32 address = gb.hook_address
        cdef u8* place = bus_locate(gb, MAPPED_BANK, address)
        for bank, callback in tuple(self.hooks.get(address, ())):
            if bus_locate(gb, bank, address) == place:
                callback()

    def tick(self, count=1, bint render=True, bint sound=True):
        return self.proceed(self.begin(checked(count, 0, NEVER >> 24, "the number of frames"), render, sound))

    def run_dots(self, dots, bint render=True, bint sound=True):
        cdef i64 duration = checked(dots, 0, NEVER >> 8, "the number of dots")
        cdef Core* gb = self.begin(NEVER, render, sound)
        gb.every_frame = True
        scheduler_set(gb, EVENT_LIMIT, gb.s.now + duration)
        return self.proceed(gb)

    def step(self):
        cdef Core* gb = self.begin(NEVER, True, True)
        gb.every_frame = gb.single_step = True
        self.proceed(gb)

    def request_stop(self):
        self.stop_requested = True

    def add_hook(self, bank, address, callback):
        entry = (checked(bank, BOOT_BANK, 0x1FF, "a bank"), callback)
        self.hooks.setdefault(checked(address, 0, 0xFFFF, "an address"), []).append(entry)
        self.mark_hook(address, True)

    def remove_hook(self, bank, address, callback):
        entries = self.hooks.get(address, [])
        if (bank, callback) not in entries:
            raise InvalidValueError(f"there is no such hook at {bank}:{address}")
        entries.remove((bank, callback))
        if not entries:
            del self.hooks[address]
            self.mark_hook(address, False)

    @cython.final
    cdef void mark_hook(self, u32 address, bint hooked) except *:
        cdef Core* gb = self.core()
        if not gb.hooks:
            gb.hooks = <u8*>calloc(1, 0x2000)
            if not gb.hooks:
                raise MemoryError
        gb.hooks[address >> 3] = gb.hooks[address >> 3] & ~(1 << (address & 7)) | hooked << (address & 7)
        gb.hooked_pages &= ~(1 << (address >> 12))
        if any((gb.hooks + (address >> 12 << 9))[:0x200]):
            gb.hooked_pages |= 1 << (address >> 12)
        bus_map(gb)

    def symbol_lookup(self, name):
        raise UnknownNameError(f"there is no symbol {name!r}, as this machine has no symbols")

    def _on_lock_up(self):
        pass

    # Buttons and the link port

    @cython.final
    cdef void hold(self, int number, bint held, u32 frames) except *:
        cdef Core* gb = self.core()
        gb.s.joypad.release_in[number] = frames
        joypad_set(gb, gb.s.joypad.held & ~(1 << number) | held << number, gb.s.joypad.select)
        trace_buttons(gb)

    def button(self, name, delay=1):
        cdef u32 frames = checked(delay, 0, 0x7FFFFFFF, "the delay")
        self.hold(button_number(name), frames > 0, frames)

    def button_press(self, name):
        self.hold(button_number(name), True, 0)

    def button_release(self, name):
        self.hold(button_number(name), False, 0)

    @property
    def buttons(self):
        return self.core().s.joypad.held

    @buttons.setter
    def buttons(self, value):
        cdef u8 held = checked(value, 0, 0xFF, "the buttons")
        cdef Core* gb = self.core()
        memset(gb.s.joypad.release_in, 0, sizeof(gb.s.joypad.release_in))
        joypad_set(gb, held, gb.s.joypad.select)
        trace_buttons(gb)

    def take_serial(self):
        cdef Core* gb = self.core()
        cdef u32 end = gb.serial_log.count % SERIAL_LOG_SIZE
        older = gb.serial_log.data[end:SERIAL_LOG_SIZE] if gb.serial_log.count >= SERIAL_LOG_SIZE else b""
        gb.serial_log.count = 0
        return older + gb.serial_log.data[:end]

    # Facts and settings

    @property
    def model(self):
        return MODELS[self.core().s.model]

    @property
    def cgb(self):
        return <bint>self.core().s.cgb

    @property
    def frame_count(self):
        return self.core().s.frames

    @frame_count.setter
    def frame_count(self, value):
        self.core().s.frames = checked(value, 0, NEVER >> 8, "the frame count")
        trace_load(self.core())

    @property
    def lag_frames(self):
        return self.core().s.joypad.lag_frames

    @property
    def dots(self):
        return self.core().s.now

    @property
    def cycles(self):
        return core_cycles(self.core())

    @property
    def illegal_opcode(self):
        cdef Core* gb = self.core()
        return bus_peek(gb, gb.s.cpu.pc) if gb.s.cpu.mode == CPU_LOCKED else None

    @property
    def rumbling(self):
        return <bint>self.core().s.cartridge.motor

    @property
    def _pyboy_frames(self):
        return self.core().pyboy_frames

    @_pyboy_frames.setter
    def _pyboy_frames(self, bint value):
        cdef Core* gb = self.core()
        gb.pyboy_frames = value
        core_schedule_frame(gb, gb.s.now)
        trace_load(gb)

    @property
    def fast_paths(self):
        return self.core().fast_paths

    @fast_paths.setter
    def fast_paths(self, value):
        cdef u32 paths = checked(value, 0, FAST_ALL, "the fast paths")
        cdef Core* gb = self.core()
        core_settle(gb)
        gb.fast_paths = paths
        bus_map(gb)

    # Output

    @cython.final
    cdef object view(self, void* start, Py_ssize_t size, bint writable):
        cdef Span span = Span.__new__(Span)
        span.allocation, span.start, span.size, span.writable = self.allocation, start, size, writable
        return memoryview(span)

    def _rgba_buffer(self, bint writable=False):
        self.picture_shared |= writable
        return self.view(self.core().screen.rgba, 4 * HEIGHT * WIDTH, writable)

    def _index_buffer(self):
        return self.view(self.core().screen.indices, HEIGHT * WIDTH, False)

    def _scroll_buffer(self):
        return self.view(self.core().screen.scroll, 4 * HEIGHT, False)

    def _sample_buffer(self):
        cdef Core* gb = self.core()
        return self.view(gb.mixer.samples, sizeof(gb.mixer.samples), False)

    @property
    def _sample_count(self):
        return self.core().mixer.count

    def _take_sound_writes(self):
        cdef Core* gb = self.core()
        sums = tuple(gb.sound_writes)
        memset(gb.sound_writes, 0, sizeof(gb.sound_writes))
        return sums

    def _sound_settings(self):
        cdef u32 sums[SOUND_PARTS]
        sound_sum_settings(self.core(), sums)
        return tuple(sums)

    @property
    def sample_rate(self):
        return self.core().mixer.rate

    def _set_shades(self, colors):
        cdef list shades = [checked(color, 0, 0xFFFFFF, "a colour") for color in colors]
        cdef u32 index, rgb
        if len(shades) != 4:
            raise InvalidValueError(f"a palette has four colours, not {len(shades)}")
        cdef Core* gb = self.core()
        for index, rgb in enumerate(shades):
            gb.screen.shades[index] = screen_rgba(rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF)
        screen_rebuild(gb)
        if not gb.s.cgb:
            screen_repaint(gb)

    def _set_channel_levels(self, levels):
        cdef bytes table = bytes([checked(level, 8 * c, 8 * c + 7, f"level {c}") for c, level in enumerate(levels)])
        if len(table) != 32:
            raise InvalidValueError(f"a channel has 32 levels, not {len(table)}")
        cdef Core* gb = self.core()
        memcpy(gb.screen.levels, <const u8*>table, 32)
        screen_rebuild(gb)

    # Cartridge

    def cartridge_ram(self):
        cdef Core* gb = self.core()
        trace_share_ram(gb)
        return self.view(gb.ram, gb.ram_size, True)

    def _mapper_writes(self):
        cdef Core* gb = self.core()
        return gb.mapper.registers(gb)

    def get_clock(self):
        cdef Core* gb = self.core()
        clock_sync(gb)
        return gb.s.clock.running[:5], gb.s.clock.latched[:5]

    def set_clock(self, bytes running not None, bytes latched not None):
        cdef Core* gb = self.core()
        cdef u32 register
        if len(running) != 5 or len(latched) != 5:
            raise InvalidValueError("the clock has five registers, running and latched")
        for register in range(5):
            clock_write(gb, register, running[register])
            gb.s.clock.latched[register] = latched[register] & clock_mask(register)
        trace_edit(gb)

    def advance_clock(self, seconds):
        cdef i64 duration = checked(seconds, 0, NEVER, "the number of seconds")
        cdef Core* gb = self.core()
        cartridge_pass_time(gb, duration)
        trace_edit(gb)

    # State

    def dump(self, bint output=True):
        return saving_dump(self.core(), output)

    def restore(self, const u8[::1] data not None):
        saving_restore(self.core(), data, False)
        self.core().s.printer.plugged |= self.print_callback is not None
        trace_load(self.core())

    def copy_from(self, Machine other not None):
        cdef Core* gb = self.core()
        cdef Core* source = other.core()
        while self.allocation.running or other.allocation.running:  # one may start while the other is waited for
            gb, source = self.core(), other.core()
        if gb == source:
            return
        if (gb.s.model, <size_t>gb.mapper, gb.rom_size, gb.ram_size, gb.boot_size, gb.mixer.rate) != (
            source.s.model, <size_t>source.mapper, source.rom_size, source.ram_size, source.boot_size, source.mixer.rate
        ):
            raise StateError("the two machines differ in model, cartridge, boot ROM or sample rate")
        if type(other.allocation.rom) is bytearray:
            self.allocation.use_rom(bytearray(other.allocation.rom))
        core_settle(source)
        state_copy(&gb.s, &source.s)
        memcpy(gb.ram, source.ram, gb.ram_size + gb.mapper.memory_size)
        if gb.s.model == MODEL_SGB:
            gb.sgb_memory = source.sgb_memory
        if gb.s.printer.plugged:
            gb.printer_memory = source.printer_memory
        gb.s.printer.plugged |= self.print_callback is not None
        gb.mixer = source.mixer
        gb.screen = source.screen
        core_rebuild(gb)
        trace_load(gb)

    def get_fields(self):
        return payload_fields(self.core())

    def set_fields(self, fields):
        fields = dict(fields)
        changes = payload_changes(self.core(), fields)
        saving_restore(self.core(), changes, True)
        trace_edit(self.core())

    def _set_phase(self, line, dot, divider):
        cdef u8 new_line = checked(line, 0, LINES - 1, "the line")
        cdef int new_dot = checked(dot, 0, LINE_DOTS - 1, "the dot") & ~3
        cdef u16 new_divider = checked(divider, 0, 0xFFFF, "the divider") & ~3
        cdef Core* gb = self.core()
        core_settle(gb)
        boot_set_phase(gb, new_line if gb.s.ppu.lcdc & LCDC_ON else 0, new_dot, new_divider)
        gb.s.ppu.hidden = False
        core_rebuild(gb)
        trace_edit(gb)

# The calls of PyBoy's interface that must be as quick as PyBoy's own. gbcore/pyboy subclasses these, and has the rest.

from heapq import heappop, heappush
from math import ceil

cdef enum:
    PYBOY_QUIT = 0
    PYBOY_PRESS = 1  # eight events
    PYBOY_RELEASE = 9  # and eight more
    PYBOY_PASS = 22
    PYBOY_EVENTS = 64

cdef tuple PYBOY_BUTTONS = ("up", "down", "right", "left", "a", "b", "select", "start")
cdef dict PYBOY_NUMBERS = {name: number for number, name in enumerate(PYBOY_BUTTONS)}
cdef bytes PYBOY_BITS = bytes([BUTTONS.index(name) for name in PYBOY_BUTTONS])


cdef inline long compat_number(object value, long most) noexcept:
    """`value` if it is an int from 0 to `most`, and else -1."""
    cdef int overflow
    cdef long number = PyLong_AsLongAndOverflow(value, &overflow) if type(value) is int else -1
    return number if 0 <= number <= most else -1


cdef class QuickMemory(Memory):
    """Serves the keys that mean the same to PyBoy and to `Memory`, and has a subclass translate the others."""

    @cython.final
    cdef inline u8* plain_place(self, tuple key) except? NULL:
        cdef long bank = compat_number(key[0], 0x1FF), address = compat_number(key[1], 0xDFFF)
        if bank < 0 or address < 0 or (address >> 12 == 0xC if bank else address >> 14 == 1):
            return NULL
        return bus_locate(self.allocation.core(), bank, address)

    def __getitem__(self, key):
        cdef long start = compat_number(key, 0xFFFF), stop
        cdef u8* place
        if likely(start >= 0):
            return bus_peek(self.allocation.core(), start)
        if type(key) is tuple and len(<tuple>key) == 2:
            place = self.plain_place(<tuple>key)
            if place:
                return place[0]
        elif type(key) is slice and key.step is None:
            start, stop = compat_number(key.start, 0xFFFF), compat_number(key.stop, 0x10000)
            if 0 <= start < stop:
                return self.peek_list(MAPPED_BANK, start, stop - start, 1)
        return Memory.__getitem__(self, self._key(key))

    def __setitem__(self, key, value):
        cdef long address = compat_number(key, 0xFFFF), byte = compat_number(value, 0xFF)
        if likely(address >= 0 and byte >= 0):
            self.poke(MAPPED_BANK, address, byte)
        elif byte >= 0 and type(key) is tuple and len(<tuple>key) == 2 and self.plain_place(<tuple>key):
            self.poke(key[0], key[1], byte)
        else:
            key = self._key(key)
            Memory.__setitem__(self, key, self._value(key, value))


cdef class FrameLoop:
    """PyBoy's queue of events, and its `tick`, which runs the frames between two events in one go."""

    cdef readonly Machine gameboy
    cdef readonly i64 frame_count
    cdef readonly list _due  # the events that the next frame begins with
    cdef list later  # a heap of frame * PYBOY_EVENTS + event
    cdef object made_screen
    cdef i64 mark  # the machine's own count as a run began
    cdef bint quitting
    cdef public bint _stepwise  # each frame goes through `_step`
    cdef public bint _observed  # each tick ends with `_observe`
    cdef public bint _stopped

    def __cinit__(self):
        self._due, self.later = [], []

    def __init__(self, Machine gameboy not None):
        self.gameboy = gameboy

    @property
    def screen(self):
        if self.made_screen is None:
            self.made_screen = self._make_screen()
        return self.made_screen

    @cython.final
    cdef int number(self, object name) except -1:
        number = PYBOY_NUMBERS.get(name)
        if number is None:
            number = PYBOY_NUMBERS.get(str(name).lower())
        if number is None:
            self._refuse(f"There is no button {name!r}; use one of {', '.join(PYBOY_BUTTONS)}.")
        return number

    @cython.final
    cdef i64 frames(self, object delay) except -1:
        cdef i64 frames = compat_number(delay, 0x7FFFFFFF)
        if frames >= 0:
            return frames
        if delay < 0:
            self._refuse(f"A delay or a count of frames cannot be negative, as {delay} is.")
        return ceil(min(delay, NEVER >> 24))

    @cython.final
    cdef int post(self, int event, i64 delay) except -1:
        if not delay:
            self._due.append(event)
            return 0
        delay += self.gameboy is not None and self.gameboy.ticking  # from a hook, the next frame is the one after
        heappush(self.later, (self.frame_count + delay) * PYBOY_EVENTS + event)
        return 0

    def button(self, input, delay=1):
        """Hold a button for `delay` frames."""
        cdef int number = self.number(input)
        cdef i64 frames = self.frames(delay)
        self.post(PYBOY_PRESS + number, 0)
        self.post(PYBOY_RELEASE + number, frames)

    def button_press(self, input):
        self.post(PYBOY_PRESS + self.number(input), 0)

    def button_release(self, input):
        self.post(PYBOY_RELEASE + self.number(input), 0)

    def send_input(self, event, delay=0):
        """Queue a `WindowEvent` for the frame that is `delay` frames away."""
        cdef long number = compat_number(event if type(event) is int else PyNumber_Index(event), PYBOY_EVENTS - 1)
        self.post(number if number >= 0 else PYBOY_PASS, self.frames(delay))

    cpdef i64 _begin_tick(self, count) except -1:
        if self.gameboy is None or self._stopped:
            self._refuse_now("This emulator has been stopped, or was never set up; make a new one.")
        if self.gameboy.ticking:
            self._refuse_now("This emulator is already running; tick cannot be called from a hook or a second thread.")
        return self.frames(int(count) if isinstance(count, float) else count)

    @cython.nonecheck(True)
    cpdef i64 _begin_run(self, i64 left) except -1:
        """Act on the events that are due, and return how many of `left` frames can run before the next."""
        cdef int event
        cdef list due = self._due
        if due:
            self._due = []
            try:
                due.reverse()
                while due:
                    event = due.pop()
                    if PYBOY_PRESS <= event < PYBOY_RELEASE + 8:
                        self.gameboy.hold(PYBOY_BITS[(event - PYBOY_PRESS) & 7], event < PYBOY_RELEASE, 0)
                    elif event == PYBOY_QUIT:
                        self.quitting = True
                    else:
                        self._handle(event)
            finally:
                if due:
                    self._due[:0] = due[::-1]
        self.mark = self.gameboy.core().s.frames
        if self._stepwise:
            return 1
        return max(1, min(left, <i64>self.later[0] // PYBOY_EVENTS - self.frame_count)) if self.later else left

    @cython.final
    cdef int advance(self, i64 frames) except -1:
        self.frame_count += frames
        while self.later and <i64>self.later[0] // PYBOY_EVENTS <= self.frame_count:
            self._due.append(<i64>heappop(self.later) % PYBOY_EVENTS)
        return 0

    @cython.nonecheck(True)
    cpdef int _end_run(self) except -1:
        """Count the frames that the machine has run since `_begin_run`."""
        return self.advance(max(0, self.gameboy.core().s.frames - self.mark))

    @cython.nonecheck(True)
    cpdef bint _run(self, i64 frames, bint render, bint sound) except -1:
        """False if a breakpoint cut it short."""
        if self._stepwise:
            return self.advance(self._step(render, sound)) == 0
        try:
            return self.gameboy.proceed(self.gameboy.begin(frames, render, sound))
        finally:
            self._end_run()

    cpdef bint _end_tick(self, i64 frames) except -1:
        if self._observed:
            self._observe()
        return frames > 0 and not self.quitting

    def tick(self, count=1, bint render=True, bint sound=True):
        """Run `count` frames, with picture and sound for the last. False from a QUIT event on."""
        cdef i64 frames = self._begin_tick(count), left = frames, run
        while left:
            run = self._begin_run(left)
            left -= run
            if not self._run(run, render and not left, sound and not left):
                break
        return self._end_tick(frames)


def set_picture(Machine machine not None, bytes pixels not None, bytes scroll not None):
    """Show a picture from another emulator's state: RGBA on a CGB, and a shade for each pixel on a DMG."""
    cdef Core* gb = machine.core()
    cdef Py_ssize_t index
    cdef const u8* source = pixels
    if len(pixels) != HEIGHT * WIDTH * (4 if gb.s.cgb else 1) or len(scroll) != 4 * HEIGHT:
        raise InvalidValueError("the picture has the wrong size")
    screen_rebuild(gb)
    memcpy(gb.screen.scroll, <const u8*>scroll, 4 * HEIGHT)
    if gb.s.cgb:
        memcpy(gb.screen.rgba, source, 4 * HEIGHT * WIDTH)
        return
    for index in range(HEIGHT * WIDTH):
        gb.screen.indices[index] = source[index] & 3
    screen_repaint(gb)

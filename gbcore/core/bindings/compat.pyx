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
    cdef readonly list due  # the events that the next frame begins with
    cdef list later  # a heap of frame * PYBOY_EVENTS + event
    cdef i64 count, left, run  # frames: of this tick, of those not yet begun, and of the run under way
    cdef bint render, sound, ticking, quitting
    cdef public bint stepwise  # each frame begins with `prepare`
    cdef public bint observed  # each tick ends with `observe`
    cdef public bint stopped

    def __cinit__(self, Machine gameboy not None, *_):
        self.gameboy, self.due, self.later = gameboy, [], []

    @cython.final
    cdef int number(self, object name) except -1:
        number = PYBOY_NUMBERS.get(name)
        if number is None:
            number = PYBOY_NUMBERS.get(str(name).lower())
        if number is None:
            self.refuse(f"There is no button {name!r}; use one of {', '.join(PYBOY_BUTTONS)}.")
        return number

    @cython.final
    cdef i64 frames(self, object delay) except -1:
        cdef i64 frames = compat_number(delay, 0x7FFFFFFF)
        if frames >= 0:
            return frames
        if delay < 0:
            self.refuse(f"A delay or a count of frames cannot be negative, as {delay} is.")
        return ceil(min(delay, NEVER >> 24))

    @cython.final
    cdef int post(self, int event, i64 delay) except -1:
        if not delay:
            self.due.append(event)
            return 0
        delay += self.gameboy.ticking  # from a hook, the next frame is the one after
        heappush(self.later, (self.frame_count + delay) * PYBOY_EVENTS + event)
        return 0

    cpdef int advance(self, i64 frames) except -1:
        self.frame_count += frames
        while self.later and <i64>self.later[0] // PYBOY_EVENTS <= self.frame_count:
            self.due.append(<i64>heappop(self.later) % PYBOY_EVENTS)
        return 0

    @cython.final
    cdef int take_events(self) except -1:
        cdef int event
        while self.due:
            event = self.due.pop(0)
            if PYBOY_PRESS <= event < PYBOY_RELEASE + 8:
                self.gameboy.hold(PYBOY_BITS[(event - PYBOY_PRESS) & 7], event < PYBOY_RELEASE, 0)
            elif event == PYBOY_QUIT:
                self.quitting = True
            else:
                self.handle(event)
        return 0

    @cython.final
    cdef int begin_tick(self, count, bint render, bint sound) except -1:
        """The caller clears `ticking` at the end."""
        if self.stopped:
            self.refuse_now("This emulator has been stopped; make a new one.")
        if self.ticking or self.gameboy.ticking:
            self.refuse_now("This emulator is already running; tick cannot be called from a hook or a second thread.")
        self.count = self.left = self.frames(int(count) if isinstance(count, float) else count)
        self.render, self.sound, self.ticking = render, sound, True
        return 0

    @cython.final
    cdef bint begin_run(self) except -1:
        """Have the machine begin on the frames up to the next event. False when the tick has none left for it."""
        while self.left and not self.stopped:
            self.take_events()
            self.run = 1 if self.stepwise else self.left
            if self.later:
                self.run = max(1, min(self.run, <i64>self.later[0] // PYBOY_EVENTS - self.frame_count))
            self.left -= self.run
            if not self.stepwise or self.prepare():
                self.gameboy.begin(self.run, self.render and not self.left, self.sound and not self.left)
                return True
        return False

    @cython.final
    cdef int end_run(self) except -1:
        self.gameboy.ticking = False
        if self.gameboy.stop_requested:
            self.left = 0
        return self.advance(self.run - self.gameboy.allocation.gb.frames_left)

    @cython.final
    cdef bint end_tick(self) except -1:
        if self.observed and not self.stopped:
            self.observe()
        return self.count > 0 and not self.quitting and not self.stopped


cdef class QuickPyBoy:
    """The base of `PyBoy`. A script's subclass may use any private name, so the state is kept in a `FrameLoop`."""

    cdef readonly FrameLoop _frame_loop
    cdef object made_screen
    cdef bint relays  # a subclass has its own `send_input`, which must see the buttons too

    def __init__(self, FrameLoop loop not None):
        self._frame_loop, self.made_screen = loop, None
        self.relays = type(self).send_input is not QuickPyBoy.send_input

    @cython.final
    cdef inline FrameLoop loop(self):
        if unlikely(self._frame_loop is None):
            raise Error("this PyBoy was never set up; call its __init__")
        return self._frame_loop

    @property
    def gameboy(self):
        return self.loop().gameboy

    @property
    def frame_count(self):
        return self.loop().frame_count

    @property
    def screen(self):
        if self.made_screen is None:
            self.made_screen = self.loop().make_screen()
        return self.made_screen

    @cython.final
    cdef int send(self, int event, i64 delay) except -1:
        if not self.relays:
            return self.loop().post(event, delay)
        if delay:
            self.send_input(event, delay)
        else:
            self.send_input(event)
        return 0

    def button(self, input, delay=1):
        """Hold a button for `delay` frames."""
        cdef int number = self.loop().number(input)
        cdef i64 frames = self.loop().frames(delay)
        self.send(PYBOY_PRESS + number, 0)
        self.send(PYBOY_RELEASE + number, frames)

    def button_press(self, input):
        self.send(PYBOY_PRESS + self.loop().number(input), 0)

    def button_release(self, input):
        self.send(PYBOY_RELEASE + self.loop().number(input), 0)

    def send_input(self, event, delay=0):
        """Queue a `WindowEvent` for the frame that is `delay` frames away."""
        if isinstance(event, str):
            raise TypeError(f"send_input takes a WindowEvent, not {event!r}; button takes names.")
        cdef long number = compat_number(int(event), PYBOY_EVENTS - 1)
        self.loop().post(number if number >= 0 else PYBOY_PASS, self.loop().frames(delay))

    def tick(self, count=1, bint render=True, bint sound=True):
        """Run `count` frames, with picture and sound for the last. False from a QUIT event on."""
        cdef FrameLoop loop = self.loop()
        loop.begin_tick(count, render, sound)
        try:
            while loop.begin_run():
                try:
                    loop.gameboy.proceed(loop.gameboy.allocation.gb)
                finally:
                    loop.end_run()
            return loop.end_tick()
        finally:
            loop.ticking = False


cdef list compat_run_all(Crew crew, list loops, list errors):
    """Do the next run of each, and return those that had one."""
    cdef FrameLoop loop
    cdef list running = []
    try:
        for loop in loops:
            try:
                if loop.begin_run():
                    running.append(loop)
            except Exception as error:
                errors.append(error)
        if running:
            crew.run([loop.gameboy for loop in running], (<FrameLoop>running[0]).count, errors)
        return running
    finally:
        for loop in running:
            loop.end_run()


cdef list compat_tick_all(Crew crew, list pyboys, count, bint render, bint sound):
    cdef FrameLoop loop
    cdef list begun = [], errors = []
    try:
        for item in pyboys:
            if not isinstance(item, QuickPyBoy):
                raise InvalidValueError(f"{item!r} is not a PyBoy; give a list of GameBoys, or of PyBoys")
            loop = (<QuickPyBoy>item).loop()
            if loop.ticking and loop in begun:
                raise InvalidValueError("a PyBoy is in the list twice; give each one once")
            loop.begin_tick(count, render, sound)
            begun.append(loop)
        running = begun
        while running:
            running = compat_run_all(crew, running, errors)
        results = [loop.end_tick() for loop in begun]
        if errors:
            raise errors[0]
        return results
    finally:
        for loop in begun:
            loop.ticking = False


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

# PyBoy's events, and the loop that runs frames between them. gbcore/pyboy/runner.py subclasses it.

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
        cdef i64 frames = pyboy_number(delay, 0x7FFFFFFF)
        if frames >= 0:
            return frames
        if delay < 0:
            self.refuse(f"A delay or a count of frames cannot be negative, as {delay} is.")
        return ceil(min(delay, NEVER >> 24))

    @cython.final
    cdef int post(self, int event, i64 delay) except -1:
        cdef i64 frame = self.end_run_soon() if unlikely(self.gameboy.ticking) else self.frame_count
        if delay:
            heappush(self.later, (frame + delay) * PYBOY_EVENTS + event)
        else:
            self.due.append(event)
        return 0

    @cython.final
    cdef i64 end_run_soon(self) except -1:
        """For an event from a hook or another thread: run one more frame at most, and give the count after it."""
        cdef Core* gb = self.gameboy.core()
        if not (self.ticking and self.gameboy.ticking):
            return self.frame_count
        if gb.frames_left > 1:
            self.run -= gb.frames_left - 1
            self.left += gb.frames_left - 1
            gb.frames_left = 1
        return self.frame_count + self.run

    cpdef int advance(self, i64 frames) except -1:
        self.frame_count += frames
        while self.later and <i64>self.later[0] // PYBOY_EVENTS <= self.frame_count:
            self.due.append(<i64>heappop(self.later) % PYBOY_EVENTS)
        return 0

    def lock_clock(self, bint locked):
        self.gameboy.core().clock_locked = locked

    def releases(self):
        events = [(0, int(event)) for event in self.due]
        events += [(each // PYBOY_EVENTS - self.frame_count, each % PYBOY_EVENTS) for each in sorted(self.later)]
        held, delays = self.gameboy.buttons, {}
        for delay, event in events:
            number = event - PYBOY_RELEASE
            if 0 <= number < 8 and held >> PYBOY_BITS[number] & 1:
                delays.setdefault(PYBOY_BUTTONS[number], delay)
        return delays

    def set_release(self, name, delay):
        cdef int event = PYBOY_RELEASE + self.number(name)
        cdef i64 frames = self.frames(delay)
        self.later = sorted([each for each in self.later if each % PYBOY_EVENTS != event])
        if frames:
            self.post(event, frames)
        else:
            self.due.insert(0, event)  # before any press that the script has asked for since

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

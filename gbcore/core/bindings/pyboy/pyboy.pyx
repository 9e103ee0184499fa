# The calls of `PyBoy` that must be as quick as PyBoy's own. gbcore/pyboy/pyboy.py subclasses it, and has the rest.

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
        cdef int number = self.loop().number(input)
        cdef i64 frames = self.loop().frames(delay)
        self.send(PYBOY_PRESS + number, 0)
        self.send(PYBOY_RELEASE + number, frames)

    def button_press(self, input):
        self.send(PYBOY_PRESS + self.loop().number(input), 0)

    def button_release(self, input):
        self.send(PYBOY_RELEASE + self.loop().number(input), 0)

    def send_input(self, event, delay=0):
        if isinstance(event, str):
            raise TypeError(f"send_input takes a WindowEvent, not {event!r}; button takes names.")
        cdef long number = pyboy_number(int(event), PYBOY_EVENTS - 1)
        self.loop().post(number if number >= 0 else PYBOY_PASS, self.loop().frames(delay))

    def tick(self, count=1, bint render=True, bint sound=True):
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

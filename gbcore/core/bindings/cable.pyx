# `Cable`: two machines that run as a pair. gbcore/gameboy/link.py has the rest.

cdef class Cable:
    cdef Pair pair
    cdef Machine first, second

    def __cinit__(self, Machine first not None, Machine second not None):
        self.first, self.second = first, second
        self.start(&self.pair)

    @cython.final
    cdef void start(self, Pair* pair) except *:
        memset(pair, 0, sizeof(Pair))
        pair.plugs[0].gb, pair.plugs[1].gb = self.first.core(), self.second.core()
        pair.plugs[0].other, pair.plugs[1].other = &self.pair.plugs[1], &self.pair.plugs[0]
        pair.left[0].now = pair.left[1].now = -1
        pair.frame_end, pair.turn = NEVER, NO_TURN

    @cython.final
    cdef void settle(self) except *:
        """Take in what has been done to the machines since the pair last ran."""
        self.first.core()
        if self.second.core().s.now != self.pair.left[1].now:
            memset(self.pair.held.taken, 0, HEIGHT)
        turns_plug_in(&self.pair)
        turns_unplug(&self.pair)

    @cython.final
    cdef bint burst(self) except -1:
        """Run until Python is needed, and do what it is needed for. False if that stops the run."""
        cdef Pair* pair = &self.pair
        cdef Burst burst
        cdef int side = 0
        for machine in (self.first, self.second):
            burst = (<Machine>machine).start_burst()
            burst.gb.every_frame = True
            pair.report_frames[side] = burst.report_frames
            side += 1
        with nogil:
            turns_plug_in(pair)
            burst.reasons = turns_run(pair, &side)
            turns_unplug(pair)
        self.first.allocation.running = self.second.allocation.running = False
        if burst.reasons:
            burst.gb = pair.plugs[side].gb
            (self.second if side else self.first).end_burst(&burst)
        return not (self.first.stop_requested or self.second.stop_requested)

    @cython.final
    cdef bint proceed(self) except -1:
        cdef Core* second = self.pair.plugs[1].gb
        if second.s.now != self.pair.left[1].now:
            self.settle()
        held_give_back(&self.pair.held, &second.screen)
        try:
            while self.pair.frames_left:
                if not self.burst():
                    return False
                PyErr_CheckSignals()
            return True
        finally:
            held_show_old(&self.pair.held, &second.screen)

    def tick(self, count=1, bint render=True, bint sound=True):
        cdef i64 frames = checked(count, 0, NEVER >> 24, "the number of frames")
        self.first.begin(1, render, sound)
        try:
            self.second.begin(1, render, sound)
            try:
                self.pair.frames_left, self.pair.render, self.pair.sound = frames, render, sound
                return not frames or self.proceed()
            finally:
                self.second.ticking = False
        finally:
            self.first.ticking = False

    @property
    def watched(self):
        cdef Machine machine
        for machine in (self.first, self.second):
            if machine.core().hooked_pages or machine.core().trace != NULL or len(machine.frame_callbacks):
                return True
        return False

    def dump(self):
        self.settle()
        cdef Walk w = walk_begin(WALK_MEASURE, NULL, 0)
        turns_fields(&w, &self.pair)
        cdef bytes data = PyBytes_FromStringAndSize(NULL, w.offset)
        w = walk_begin(WALK_SAVE, data, 0)
        turns_fields(&w, &self.pair)
        return data

    def restore(self, bytes data not None):
        cdef Walk w = walk_begin(WALK_LOAD, data, len(data))
        if not records_whole(data, len(data)):
            raise StateError("the state is damaged; load another")
        cdef Pair* loaded = <Pair*>malloc(sizeof(Pair))
        if not loaded:
            raise MemoryError
        try:
            self.start(loaded)
            turns_fields(&w, loaded)
            saving_refuse(&w, 0)
            if not w.missing:
                loaded.left[0], loaded.left[1] = turns_view(loaded.plugs[0].gb), turns_view(loaded.plugs[1].gb)
            loaded.frames_left, loaded.render, loaded.sound = self.pair.frames_left, self.pair.render, self.pair.sound
            self.pair = loaded[0]
        finally:
            free(loaded)

# `Profiler`, the face of trace/profile.pyx. See _core.pyi for what each member means.

cdef void profile_free(Profile* p) noexcept:
    free(p.count_at)
    free(p.tallies)
    free(p.counts)
    free(p.frame_times)
    p.count_at, p.tallies, p.counts, p.frame_times = NULL, NULL, NULL, NULL
    p.on = False
    p.counts_used = p.frames = p.cycles = p.depth = 0


@cython.final
cdef class Profiler:
    cdef Tracer tracer
    cdef u32 taken  # how many counts `take_new` has given

    def __cinit__(self, Tracer tracer not None):
        self.tracer = tracer

    cdef inline Profile* profile(self) except NULL:
        return &self.tracer.trace().profile

    def start(self, entries):
        cdef Core* gb = self.tracer.allocation.core()
        cdef Profile* p = self.profile()
        cdef u32 bank, address, count
        profile_free(p)
        steps_choose(gb)
        p.count_at = <u32*>zeroed(gb.rom_size + 0x8000, sizeof(u32))
        p.tallies = <u64*>zeroed(gb.rom_size + 0x8000, sizeof(u64))
        p.counts = <Count*>zeroed(1024, sizeof(Count))
        p.frame_times = <FrameTime*>zeroed(MOST_FRAME_TIMES, sizeof(FrameTime))
        p.counts_used, p.counts_room = 1, 1024
        p.counts[0].is_entry = p.on = True
        profile_restart(gb, p)
        steps_choose(gb)
        for bank, address in entries:
            if bank < gb.rom_size >> 14 and address < ROM_END:
                count = profile_count(gb, p, bank, address)
                p.counts[count].is_entry = True
        self.taken = p.counts_used

    def stop(self):
        cdef Profile* p = self.profile()
        if p.on:
            p.cycles = self.cycles
            profile_unwind(p, 0)
            p.on = False
            steps_choose(self.tracer.allocation.gb)

    @property
    def running(self):
        return self.profile().on

    @property
    def cycles(self):
        cdef Profile* p = self.profile()
        return p.cycles + (core_cycles(self.tracer.allocation.gb) - p.frame_cycles if p.on else 0)

    def counts(self):
        cdef Profile* p = self.profile()
        cdef Core* gb = self.tracer.allocation.gb
        cdef Profile* ended = <Profile*>zeroed(1, sizeof(Profile))
        cdef Count count
        try:
            ended[0] = p[0]  # a copy, in which the calls under way end now
            ended.counts = NULL
            ended.counts = <Count*>zeroed(p.counts_used + 1, sizeof(Count))
            if p.counts_used:
                memcpy(ended.counts, p.counts, p.counts_used * sizeof(Count))
            profile_unwind(ended, 0)
            found = []
            for count in ended.counts[1:max(1, p.counts_used)]:
                count.own += max(<u64>1, p.tallies[profile_offset(gb, count.bank, count.address)]) - 1
                if count.own or count.calls:
                    found.append(((count.bank, count.address), count.own, count.calls, count.total, count.worst))
            return found
        finally:
            free(ended.counts)
            free(ended)

    def take_new(self):
        cdef Profile* p = self.profile()
        cdef u32 first = self.taken, index
        self.taken = p.counts_used
        return [(p.counts[index].bank, p.counts[index].address) for index in range(first, p.counts_used)]

    def frame_times(self, u64 most):
        cdef Profile* p = self.profile()
        cdef FrameTime* time
        cdef u64 index
        times = []
        for index in range(p.frames - min(most, p.frames, <u64>MOST_FRAME_TIMES), p.frames):
            time = &p.frame_times[index % MOST_FRAME_TIMES]
            times.append((time.frame, time.busy, time.cycles))
        return times

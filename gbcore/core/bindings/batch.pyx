# Many machines at once. A frame takes less time than waking a thread or passing the GIL, so the helpers never take
# the GIL, and spin for a moment before they sleep. The caller works too, and never waits for a helper to wake.

from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)

cdef extern from "bindings/batch.h" nogil:
    long shared_get(long* place)
    long shared_add(long* place, long value)
    long shared_swap(long* place, long value)
    void thread_relax()
    void thread_yield()

cdef enum:
    BATCH_THREADS = 256
    BATCH_SPINS = 8000  # a few tenths of a millisecond
    BATCH_FRAMES = 1024  # for each thread, between looks at Python's signals

cdef struct BatchJob:
    long taken
    Burst burst
    const Sampling* sampling  # what to take of the machine if it finishes with no need of Python, or NULL
    size_t row

cdef struct Batch:
    long round, is_open, inside
    BatchJob* jobs
    Py_ssize_t count, threads
    long asleep[BATCH_THREADS]
    PyThread_type_lock alarms[BATCH_THREADS]


cdef void batch_work(BatchJob* jobs, Py_ssize_t count, Py_ssize_t first) noexcept nogil:
    """Each thread starts at a place of its own, so that a machine mostly stays in one core's cache."""
    cdef Py_ssize_t index
    cdef BatchJob* job
    for index in range(first, first + count):
        job = &jobs[index if index < count else index - count]
        if not shared_get(&job.taken) and not shared_swap(&job.taken, 1):
            if job.burst.gb.frames_left:
                burst_run(&job.burst)
            else:
                job.burst.done = True
            if job.sampling and job.burst.done and job.burst.reasons == STOP_FRAME and not job.burst.report_frames:
                sampling_take(job.sampling, job.burst.gb, job.row)


cdef void batch_serve(Batch* batch, Py_ssize_t number) noexcept nogil:
    cdef long seen = 0, spins = 0
    while True:
        if shared_get(&batch.round) != seen:
            seen, spins = shared_get(&batch.round), 0
            shared_add(&batch.inside, 1)
            if shared_get(&batch.is_open) and number < batch.threads:
                batch_work(batch.jobs, batch.count, batch.count * number // batch.threads)
            shared_add(&batch.inside, -1)
        elif spins < BATCH_SPINS:
            spins += 1
            if spins & 255:
                thread_relax()
            else:
                thread_yield()  # on a busy host, the caller may be waiting for this very core
        else:
            shared_swap(&batch.asleep[number], 1)
            if shared_get(&batch.round) == seen or not shared_swap(&batch.asleep[number], 0):
                PyThread_acquire_lock(batch.alarms[number], WAIT_LOCK)


cdef void batch_share(Batch* batch) noexcept nogil:
    cdef Py_ssize_t number, spins = 0
    shared_swap(&batch.is_open, 1)
    shared_swap(&batch.round, (batch.round + 1) & 0x3FFFFFFF)
    for number in range(1, batch.threads):
        if shared_swap(&batch.asleep[number], 0):
            PyThread_release_lock(batch.alarms[number])
    batch_work(batch.jobs, batch.count, 0)
    shared_swap(&batch.is_open, 0)
    while shared_get(&batch.inside):
        spins += 1
        if spins < BATCH_SPINS:
            thread_relax()
        else:
            thread_yield()


@cython.final
cdef class ThreadPool:
    """Threads that run machines. They start when first needed, and last as long as the process."""

    cdef Batch batch
    cdef Py_ssize_t size, started
    cdef bint busy

    def __cinit__(self, Py_ssize_t size):
        self.size, self.started = max(1, min(size, BATCH_THREADS)), 1

    def _serve(self, Py_ssize_t number):
        with nogil:
            batch_serve(&self.batch, number)

    cdef int grow(self, Py_ssize_t threads) except -1:
        from threading import Thread

        while self.started < threads:
            self.batch.alarms[self.started] = PyThread_allocate_lock()
            if not self.batch.alarms[self.started]:
                raise MemoryError
            PyThread_acquire_lock(self.batch.alarms[self.started], WAIT_LOCK)
            self.started += 1
            Thread(target=self._serve, args=(self.started - 1,), name="tick_all", daemon=True).start()
        return 0

    cdef int share(self, list machines, BatchJob* jobs, const Sampling* sampling, size_t first) except -1:
        """Run each machine until it is done or needs Python."""
        cdef Machine machine
        cdef Py_ssize_t index, count = len(machines), threads = min(self.size, count)
        if self.started < threads:
            self.grow(threads)
        for index, machine in enumerate(machines):
            jobs[index] = BatchJob(0, machine.start_burst(), sampling, first + index)
        if self.busy or threads == 1:
            with nogil:
                batch_work(jobs, count, 0)
        else:
            self.busy = True
            self.batch.jobs, self.batch.count, self.batch.threads = jobs, count, threads
            with nogil:
                batch_share(&self.batch)
            self.busy = False
        for machine in machines:
            machine.allocation.running = False
        return 0

    cdef int finish(self, list machines, BatchJob* jobs, list errors, const Sampling* sampling, size_t first) except -1:
        cdef Machine machine
        cdef Py_ssize_t index
        cdef list unfinished
        while machines:
            self.share(machines, jobs, sampling, first)
            sampling = NULL  # those that go on are no longer in their rows
            unfinished, interrupt = [], None
            for index, machine in enumerate(machines):
                try:
                    if machine.end_burst(&jobs[index].burst):
                        unfinished.append(machine)
                except Exception as error:
                    machine.stop_requested = True
                    errors.append(error)
                except BaseException as error:  # the others have stopped at hooks too, which must not be missed
                    interrupt = error
            if interrupt is not None:
                raise interrupt
            PyErr_CheckSignals()
            machines = unfinished
        return 0

    cdef int run(self, list machines, i64 frames, list errors, const Sampling* sampling=NULL) except -1:
        """Do what `Machine.proceed` does, for machines that have begun runs of `frames` or less."""
        cdef Py_ssize_t first, group = self.size * BATCH_FRAMES // max(1, min(frames, FRAMES_PER_BURST))
        cdef BatchJob* jobs = <BatchJob*>malloc((min(group, len(machines)) + 1) * sizeof(BatchJob))
        if not jobs:
            raise MemoryError
        try:
            for first in range(0, len(machines), group):
                self.finish(machines[first:first + group], jobs, errors, sampling, first)
        finally:
            free(jobs)
        return 0

    def tick(self, items, count, bint render, bint sound):
        cdef list listed = list(items)
        if listed and isinstance(listed[0], QuickPyBoy):
            return pyboy_tick_all(self, listed, count, render, sound)
        return self.tick_machines(listed, [count] * len(listed), render, sound, NULL)

    cdef list tick_machines(self, list listed, list counts, bint render, bint sound, const Sampling* sampling):
        cdef list begun = [], errors = []
        cdef i64 frames, most = 0
        cdef Machine machine
        try:
            for item, count in zip(listed, counts, strict=True):
                frames = checked(count, 0, NEVER >> 24, "the number of frames")
                most = max(most, frames)
                if not isinstance(item, Machine):
                    raise InvalidValueError(f"{item!r} is not a GameBoy; give a list of GameBoys, or of PyBoys")
                machine = <Machine>item
                if machine.ticking and machine in begun:
                    raise InvalidValueError("a machine is in the list twice; give each one once")
                machine.begin(frames, render, sound)
                begun.append(machine)
            if most:
                self.run(begun, most, errors, sampling)
            if errors:
                raise errors[0]
            return [not machine.stop_requested for machine in begun]
        finally:
            for machine in begun:
                machine.ticking = False

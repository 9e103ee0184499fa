# What a training loop sees of many machines. Each is sampled by the thread that ran it, while it is in that
# core's cache.

from cpython.bytearray cimport PyByteArray_FromStringAndSize

cdef extern from "bindings/sampler.h" nogil:
    void sampler_rgb(u8* out, const u8* pixels, size_t count)
    void sampler_grey(u8* out, const u8* pixels, size_t count)
    void sampler_look_up(u8* out, const u8* shades, size_t count, const u8* table, size_t channels)
    void sampler_halve(u8* out, const u8* upper, const u8* lower, size_t count)
    void sampler_halve_grey(u8* out, const u8* upper, const u8* lower, size_t count)

cdef enum:
    BAND_LINES = 8  # worked on at a time, and the most by which a picture can shrink

# A field, with its weight in the score or the value of it that ends an episode.
cdef struct SampledField:
    FieldPlace field
    double number

# What to take of each machine, and where the results go: a row, a score and two flags for each.
cdef struct Sampling:
    SampledField* terms
    size_t seen, scored, final  # where the terms of each kind end
    size_t channels, shrink, row_size
    u8* rows
    double* scores
    u8* ended
    u8* taken


cdef void sampling_picture(const Sampling* sampling, Core* gb, u8* target) noexcept nogil:
    """A DMG's picture is read from its shades, which are a quarter of the bytes."""
    cdef u8 bands[2][4 * BAND_LINES * WIDTH]
    cdef u8 table[16]
    cdef size_t channels = sampling.channels, shrink = sampling.shrink, depth = 1 if channels == 1 else 4
    cdef size_t lines = HEIGHT if shrink == 1 else BAND_LINES, band, first, rows, width, row, turn
    cdef bint from_shades = gb.s.model == MODEL_DMG and (channels == 1 or shrink == 1)
    cdef const u8* source
    cdef u8* out
    for row in range(16):
        table[row] = gb.screen.shades[row & 3] >> 8 * (row >> 2) & 0xFF
    if channels == 1:
        sampler_grey(table, <const u8*>gb.screen.shades, 4)
    for band in range(HEIGHT // lines):
        first, rows, width, turn = band * lines * WIDTH, lines, WIDTH, 0
        source, out = <const u8*>&gb.screen.rgba[first], target if shrink == 1 else bands[0]
        if from_shades:
            sampler_look_up(out, &gb.screen.indices[first], lines * WIDTH, table, channels)
        elif channels == 1:
            sampler_grey(out, source, lines * WIDTH)
        if from_shades or channels == 1:
            source = out
        while width > WIDTH // shrink:
            rows, width, turn = rows // 2, width // 2, turn ^ 1
            out = target if channels == 1 and width == WIDTH // shrink else bands[turn]
            for row in range(rows):
                if channels == 1:
                    sampler_halve_grey(out + row * width, source, source + 2 * width, width)
                else:
                    sampler_halve(out + 4 * row * width, source, source + 8 * width, width)
                source += 4 * depth * width
            source = out
        if channels == 3 and not from_shades:
            sampler_rgb(target, source, rows * width)
        target += rows * width * channels


cdef void sampling_take(const Sampling* sampling, Core* gb, size_t row) noexcept nogil:
    cdef u8* target = sampling.rows + row * sampling.row_size
    cdef const SampledField* terms = sampling.terms
    cdef double score = 0
    cdef bint ended = False
    cdef size_t index
    for index in range(sampling.seen):
        (<float*>target)[index] = <float>field_number(&terms[index].field, gb)
    for index in range(sampling.seen, sampling.scored):
        score += terms[index].number * field_number(&terms[index].field, gb)
    for index in range(sampling.scored, sampling.final):
        ended |= terms[index].number == field_number(&terms[index].field, gb)
    if sampling.channels:
        sampling_picture(sampling, gb, target)
    sampling.scores[row], sampling.ended[row], sampling.taken[row] = score, ended, True


@cython.final
cdef class Sampler:
    cdef Sampling plan

    def __cinit__(self, seen, scored, final, channels, shrink):
        cdef Sampling* plan = &self.plan
        cdef list terms = [(field, 0) for field in seen]
        plan.seen = len(terms)
        terms += scored
        plan.scored = len(terms)
        terms += final
        if channels not in (0, 1, 3) or shrink not in (1, 2, 4, BAND_LINES) or (channels and plan.seen):
            raise InvalidValueError(f"a picture can shrink by 1, 2, 4 or {BAND_LINES}, not by {shrink!r}")
        plan.channels, plan.shrink = channels, shrink
        plan.row_size = plan.channels * HEIGHT * WIDTH // plan.shrink // plan.shrink + plan.seen * sizeof(float)
        plan.terms = <SampledField*>calloc(len(terms) + 1, sizeof(SampledField))
        if not plan.terms:
            raise MemoryError
        for field, number in terms:
            if not isinstance(field, BitField):
                raise InvalidValueError(f"{field!r} is not a field")
            plan.terms[plan.final] = SampledField((<BitField>field).place, number)
            plan.final += 1

    def __dealloc__(self):
        free(self.plan.terms)

    def take(self, machines, ThreadPool pool not None, frames, buttons, bint render):
        cdef list listed = list(machines)
        cdef Py_ssize_t row, count = len(listed)
        cdef Sampling sampling = self.plan
        rows = PyByteArray_FromStringAndSize(NULL, count * sampling.row_size)
        scores, ended, taken = bytearray(count * sizeof(double)), bytearray(count), bytearray(count)
        sampling.rows, sampling.scores = <u8*><char*>rows, <double*><char*>scores
        sampling.ended, sampling.taken = <u8*><char*>ended, <u8*><char*>taken
        for machine, held in zip(listed, buttons):
            machine.buttons = held
        pool.tick_machines(listed, list(frames), render, False, &sampling)
        for row in range(count):
            if not sampling.taken[row]:
                sampling_take(&sampling, (<Machine>listed[row]).core(), row)
        return rows, scores, ended

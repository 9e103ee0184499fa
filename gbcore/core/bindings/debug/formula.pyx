# `Formula`, the face of trace/formula.pyx. See _core.pyi for what each member means.

@cython.final
cdef class Formula:
    cdef Term* terms
    cdef u32 count
    cdef readonly bint is_constant

    def __cinit__(self, tuple terms not None):
        cdef Term* term
        cdef int depth = 0
        self.terms = <Term*>zeroed(len(terms) + 1, sizeof(Term))
        self.is_constant = True
        for name, number, bank in terms:
            term = &self.terms[self.count]
            term.kind, term.number = TERM_NAMES.index(name), <i64><u64>(number & 0xFFFFFFFFFFFFFFFF)
            term.bank = MAPPED_BANK if bank is None else checked(bank, 0, 0xFFFF, "a bank")
            self.is_constant &= not TERM_NUMBER < term.kind <= TERM_BANK_AT
            self.count += 1
            depth += 1 - formula_operands(term.kind)
            if not 0 < depth < FORMULA_DEPTH:
                break
        if depth != 1:
            raise InvalidValueError("these terms do not make one value")

    def __dealloc__(self):
        free(self.terms)

    def evaluate(self, Memory memory=None, i64 first=0, i64 second=0, i64 third=0):
        cdef i64 arguments[FORMULA_ARGUMENTS]
        if memory is None and not self.is_constant:
            raise InvalidValueError("this formula reads a machine")
        arguments[0], arguments[1], arguments[2], arguments[3] = first, second, third, 0
        return formula_evaluate(NULL if memory is None else memory.allocation.core(), self.terms, self.count, arguments)

/* Labels and jumps for the handlers of cpu/threaded.pyx. An opcode is a literal from 0x00 to 0xFF. */
#define THREADED_ROW(X, high) \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7) \
    X(high##8) X(high##9) X(high##A) X(high##B) X(high##C) X(high##D) X(high##E) X(high##F)
#define THREADED_ALL(X) \
    THREADED_ROW(X, 0x0) THREADED_ROW(X, 0x1) THREADED_ROW(X, 0x2) THREADED_ROW(X, 0x3) \
    THREADED_ROW(X, 0x4) THREADED_ROW(X, 0x5) THREADED_ROW(X, 0x6) THREADED_ROW(X, 0x7) \
    THREADED_ROW(X, 0x8) THREADED_ROW(X, 0x9) THREADED_ROW(X, 0xA) THREADED_ROW(X, 0xB) \
    THREADED_ROW(X, 0xC) THREADED_ROW(X, 0xD) THREADED_ROW(X, 0xE) THREADED_ROW(X, 0xF)

#if defined(__GNUC__) && !defined(GBCORE_PORTABLE)
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse") /* or it merges the handlers' jumps again */
#endif
#define THREADED_ADDRESS(opcode) &&handler_##opcode,
#define threaded_start(opcode) \
    static const void *const handlers[] = {THREADED_ALL(THREADED_ADDRESS)}; threaded_jump(opcode)
#define threaded_jump(opcode) goto *handlers[opcode]
#else
#define THREADED_CASE(opcode) case opcode: goto handler_##opcode;
#define threaded_start(opcode) dispatch: switch (opcode) { THREADED_ALL(THREADED_CASE) }
#define threaded_jump(opcode) goto dispatch
#endif

#define threaded_label(opcode) handler_##opcode:
#define threaded_guess(opcode, guess) if (unlikely(opcode == guess)) goto handler_##guess
#define threaded_leave_unless(ready) if (unlikely(!(ready))) goto end
#define threaded_end() end:

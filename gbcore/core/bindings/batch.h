/* Atomic counters and polite waiting, for bindings/batch.pyx. Every access is sequentially consistent. */
#ifndef GBCORE_BATCH_H
#define GBCORE_BATCH_H

#ifdef _WIN32
__declspec(dllimport) int __stdcall SwitchToThread(void);
#define thread_yield SwitchToThread
#else
#include <sched.h>
#define thread_yield sched_yield
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define shared_get(place) _InterlockedOr((place), 0)
#define shared_add _InterlockedExchangeAdd
#define shared_swap _InterlockedExchange
#else
#define shared_get(place) __atomic_load_n((place), __ATOMIC_SEQ_CST)
#define shared_add(place, value) __atomic_fetch_add((place), (value), __ATOMIC_SEQ_CST)
#define shared_swap(place, value) __atomic_exchange_n((place), (value), __ATOMIC_SEQ_CST)
#endif

#if defined(__x86_64__)
#define thread_relax __builtin_ia32_pause
#elif defined(_M_X64)
#define thread_relax _mm_pause
#elif defined(__aarch64__) && defined(__GNUC__)
#define thread_relax() __asm__ volatile("isb")
#else
#define thread_relax thread_yield
#endif

#endif

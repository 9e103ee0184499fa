/* The few things that Cython cannot say portably. `likely` and `unlikely` are Cython's own macros. */
#ifndef GBCORE_PLATFORM_H
#define GBCORE_PLATFORM_H

#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "gbcore packs pixels and saved states for a little-endian host"
#endif

#define NEVER ((int64_t)1 << 62)
#define EACH_BYTE UINT64_C(0x0101010101010101)

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#include <stdlib.h>
static inline int lowest_bit(uint64_t bits) { unsigned long index; _BitScanForward64(&index, bits); return (int)index; }
#define reverse_bytes _byteswap_uint64
#else
#define lowest_bit __builtin_ctzll
#define reverse_bytes __builtin_bswap64
#endif

static inline uint64_t load64(const void *source) { uint64_t value; memcpy(&value, source, 8); return value; }
static inline uint32_t load32(const void *source) { uint32_t value; memcpy(&value, source, 4); return value; }
static inline uint16_t load16(const void *source) { uint16_t value; memcpy(&value, source, 2); return value; }
static inline void store16(void *target, uint16_t value) { memcpy(target, &value, 2); }
static inline void store64(void *target, uint64_t value) { memcpy(target, &value, 8); }

#endif

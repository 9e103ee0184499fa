/* Palette look-up for one line of 160 pixels, with SSSE3 or NEON where the processor has it. */
#ifndef GBCORE_PALETTE_H
#define GBCORE_PALETTE_H

#include <stdint.h>

typedef struct {
    uint32_t rgba[64];
    uint8_t planes[3][64]; /* the same colours, one array a channel */
} Palette;

#if !defined(GBCORE_PORTABLE) && defined(__GNUC__) && defined(__x86_64__)
#define PALETTE_SSSE3
#include <tmmintrin.h>
#define PALETTE_LOAD(source) _mm_loadu_si128((const __m128i *)(source))

__attribute__((target("ssse3"))) static inline void
palette_store(uint32_t *rgba, __m128i red, __m128i green, __m128i blue) {
    __m128i alpha = _mm_set1_epi8(-1), *out = (__m128i *)rgba;
    __m128i rg = _mm_unpacklo_epi8(red, green), ba = _mm_unpacklo_epi8(blue, alpha);
    _mm_storeu_si128(out, _mm_unpacklo_epi16(rg, ba));
    _mm_storeu_si128(out + 1, _mm_unpackhi_epi16(rg, ba));
    rg = _mm_unpackhi_epi8(red, green), ba = _mm_unpackhi_epi8(blue, alpha);
    _mm_storeu_si128(out + 2, _mm_unpacklo_epi16(rg, ba));
    _mm_storeu_si128(out + 3, _mm_unpackhi_epi16(rg, ba));
}

__attribute__((target("ssse3"))) static void
palette_paint_ssse3(const Palette *palette, const uint8_t *pixels, const uint8_t *remap, uint8_t *indices,
                    uint32_t *rgba) {
    for (int x = 0; x < 160; x += 16) {
        __m128i index = _mm_and_si128(PALETTE_LOAD(pixels + x), _mm_set1_epi8(63));
        if (remap) index = _mm_shuffle_epi8(PALETTE_LOAD(remap), index);
        _mm_storeu_si128((__m128i *)(indices + x), index);
        /* A shuffle reaches 16 entries and gives 0 where bit 7 of the index is set. */
        __m128i red = _mm_setzero_si128(), green = red, blue = red;
        for (int first = 0;; first += 16) {
            __m128i near = _mm_adds_epu8(index, _mm_set1_epi8(0x70));
            red = _mm_or_si128(red, _mm_shuffle_epi8(PALETTE_LOAD(palette->planes[0] + first), near));
            green = _mm_or_si128(green, _mm_shuffle_epi8(PALETTE_LOAD(palette->planes[1] + first), near));
            blue = _mm_or_si128(blue, _mm_shuffle_epi8(PALETTE_LOAD(palette->planes[2] + first), near));
            index = _mm_sub_epi8(index, _mm_set1_epi8(16));
            if (_mm_movemask_epi8(index) == 0xFFFF) break;
        }
        palette_store(rgba + x, red, green, blue);
    }
}
#elif !defined(GBCORE_PORTABLE) && defined(__aarch64__)
#define PALETTE_NEON
#include <arm_neon.h>

static inline void
palette_paint_neon(const Palette *palette, const uint8_t *pixels, const uint8_t *remap, uint8_t *indices,
                   uint32_t *rgba) {
    const uint8x16x4_t red = vld1q_u8_x4(palette->planes[0]), green = vld1q_u8_x4(palette->planes[1]);
    const uint8x16x4_t blue = vld1q_u8_x4(palette->planes[2]);
    for (int x = 0; x < 160; x += 16) {
        uint8x16_t index = vandq_u8(vld1q_u8(pixels + x), vdupq_n_u8(remap ? 15 : 63));
        if (remap) index = vqtbl1q_u8(vld1q_u8(remap), index);
        vst1q_u8(indices + x, index);
        const uint8x16x4_t colors = {{vqtbl4q_u8(red, index), vqtbl4q_u8(green, index), vqtbl4q_u8(blue, index),
                                      vdupq_n_u8(0xFF)}};
        vst4q_u8((uint8_t *)(rgba + x), colors);
    }
}
#endif

/* Bits 0-5 of each pixel, passed through the 16 entries of `remap` if there is one, choose a colour. */
static inline void
palette_paint(const Palette *palette, const uint8_t *pixels, const uint8_t *remap, uint8_t *indices, uint32_t *rgba) {
#ifdef PALETTE_SSSE3
    if (__builtin_cpu_supports("ssse3")) {
        palette_paint_ssse3(palette, pixels, remap, indices, rgba);
        return;
    }
#elif defined(PALETTE_NEON)
    palette_paint_neon(palette, pixels, remap, indices, rgba);
    return;
#endif
    for (int x = 0; x < 160; x++) {
        uint8_t index = remap ? remap[pixels[x] & 15] : pixels[x] & 63;
        indices[x] = index;
        rgba[x] = palette->rgba[index];
    }
}

#endif

/* Palette look-up for one line of 160 pixels, with AVX2 or NEON where the processor has it. */
#ifndef GBCORE_PALETTE_H
#define GBCORE_PALETTE_H

#include <stdint.h>

typedef struct {
    uint32_t rgba[64];
    uint8_t planes[3][64]; /* the same colours, one array a channel */
} Palette;

#if !defined(GBCORE_PORTABLE) && defined(__GNUC__) && defined(__x86_64__)
#define PALETTE_AVX2
#include <immintrin.h>
#define PALETTE_LOAD(source) _mm256_loadu_si256((const __m256i *)(source))
#define PALETTE_STORE(target, value) _mm256_storeu_si256((__m256i *)(target), value)
#define PALETTE_TABLE(source) _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(source)))

/* 32 pixels, whose indices are below `colors`. A shuffle reaches 16 entries, and gives 0 where bit 7 is set. */
__attribute__((target("avx2"), always_inline)) static inline void
palette_color(const Palette *palette, __m256i index, int colors, uint32_t *rgba) {
    __m256i red = _mm256_setzero_si256(), green = red, blue = red, alpha = _mm256_set1_epi8(-1);
    index = _mm256_permutevar8x32_epi32(index, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7)); /* as unpacking undoes */
#pragma GCC unroll 4
    for (int first = 0; first < colors; first += 16) {
        __m256i near = _mm256_adds_epu8(_mm256_sub_epi8(index, _mm256_set1_epi8(first)), _mm256_set1_epi8(0x70));
        red = _mm256_or_si256(red, _mm256_shuffle_epi8(PALETTE_TABLE(palette->planes[0] + first), near));
        green = _mm256_or_si256(green, _mm256_shuffle_epi8(PALETTE_TABLE(palette->planes[1] + first), near));
        blue = _mm256_or_si256(blue, _mm256_shuffle_epi8(PALETTE_TABLE(palette->planes[2] + first), near));
    }
    __m256i rg = _mm256_unpacklo_epi8(red, green), ba = _mm256_unpacklo_epi8(blue, alpha);
    PALETTE_STORE(rgba, _mm256_unpacklo_epi16(rg, ba));
    PALETTE_STORE(rgba + 8, _mm256_unpackhi_epi16(rg, ba));
    rg = _mm256_unpackhi_epi8(red, green), ba = _mm256_unpackhi_epi8(blue, alpha);
    PALETTE_STORE(rgba + 16, _mm256_unpacklo_epi16(rg, ba));
    PALETTE_STORE(rgba + 24, _mm256_unpackhi_epi16(rg, ba));
}

__attribute__((target("avx2"))) static void
palette_paint_avx2(const Palette *palette, const uint8_t *pixels, const uint8_t *remap, uint8_t *indices,
                   uint32_t *rgba) {
    __m256i index[5], any = _mm256_setzero_si256();
#pragma GCC unroll 5
    for (int part = 0; part < 5; part++) {
        index[part] = _mm256_and_si256(PALETTE_LOAD(pixels + 32 * part), _mm256_set1_epi8(63));
        if (remap) index[part] = _mm256_shuffle_epi8(PALETTE_TABLE(remap), index[part]);
        PALETTE_STORE(indices + 32 * part, index[part]);
        any = _mm256_or_si256(any, index[part]);
    }
    if (_mm256_testz_si256(any, _mm256_set1_epi8(48)))
        for (int part = 0; part < 5; part++) palette_color(palette, index[part], 16, rgba + 32 * part);
    else
        for (int part = 0; part < 5; part++) palette_color(palette, index[part], 64, rgba + 32 * part);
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
#ifdef PALETTE_AVX2
    if (__builtin_cpu_supports("avx2")) {
        palette_paint_avx2(palette, pixels, remap, indices, rgba);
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

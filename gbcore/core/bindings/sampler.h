/* Rows of pixels to RGB, to grey and to half their size. Vector code and plain C give the same bytes. */
#ifndef GBCORE_SAMPLER_H
#define GBCORE_SAMPLER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The weights of Rec. 709, in 128ths. */
enum { GREY_RED = 27, GREY_GREEN = 92, GREY_BLUE = 9 };

/* Each vector loop does as many whole steps as fit, and gives the number of pixels that it has made. */
#if !defined(GBCORE_PORTABLE) && defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define SAMPLER_VECTOR __attribute__((target("avx2"))) static size_t
#define SAMPLER_START(loop) (__builtin_cpu_supports("avx2") ? loop : 0)
#define SAMPLER_LOAD(source) _mm256_loadu_si256((const __m256i *)(source))

/* For each byte of a row in RGB: its pixel, and where its channel begins in a table of shades. */
static const uint8_t SAMPLER_PIXEL[36] = {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4,  4,  4,  5,  5,  5,
                                          6, 6, 6, 7, 7, 7, 8, 8, 8, 9, 9, 9, 10, 10, 10, 11, 11, 11};
static const uint8_t SAMPLER_CHANNEL[36] = {0, 4, 8, 0, 4, 8, 0, 4, 8, 0, 4, 8, 0, 4, 8, 0, 4, 8,
                                            0, 4, 8, 0, 4, 8, 0, 4, 8, 0, 4, 8, 0, 4, 8, 0, 4, 8};

SAMPLER_VECTOR sampler_rgb_vector(uint8_t *out, const uint8_t *in, size_t count) {
    const __m256i pick = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
    const __m256i close = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0);
    size_t x = 0;
    for (; x + 11 <= count; x += 8) { /* a store runs 8 bytes over, into what comes next */
        __m256i pixels = _mm256_shuffle_epi8(SAMPLER_LOAD(in + 4 * x), pick);
        _mm256_storeu_si256((__m256i *)(out + 3 * x), _mm256_permutevar8x32_epi32(pixels, close));
    }
    return x;
}

SAMPLER_VECTOR sampler_grey_vector(uint8_t *out, const uint8_t *in, size_t count) {
    const __m256i weights = _mm256_set1_epi32(GREY_RED | GREY_GREEN << 8 | GREY_BLUE << 16);
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7), ones = _mm256_set1_epi16(1);
    size_t x = 0;
    for (; x + 32 <= count; x += 32) {
#define SAMPLER_SUM(n) _mm256_madd_epi16(_mm256_maddubs_epi16(SAMPLER_LOAD(in + 4 * x + 32 * n), weights), ones)
        __m256i first = _mm256_srli_epi16(_mm256_packs_epi32(SAMPLER_SUM(0), SAMPLER_SUM(1)), 7);
        __m256i second = _mm256_srli_epi16(_mm256_packs_epi32(SAMPLER_SUM(2), SAMPLER_SUM(3)), 7);
        _mm256_storeu_si256((__m256i *)(out + x), _mm256_permutevar8x32_epi32(_mm256_packus_epi16(first, second), order));
    }
    return x;
}

SAMPLER_VECTOR sampler_halve_vector(uint8_t *out, const uint8_t *upper, const uint8_t *lower, size_t count) {
    size_t x = 0;
    for (; x + 8 <= count; x += 8) {
#define SAMPLER_MEAN(n) \
    _mm256_castsi256_ps(_mm256_avg_epu8(SAMPLER_LOAD(upper + 8 * x + 32 * n), SAMPLER_LOAD(lower + 8 * x + 32 * n)))
        __m256 first = SAMPLER_MEAN(0), second = SAMPLER_MEAN(1);
        __m256i left = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88));
        __m256i right = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xDD));
        _mm256_storeu_si256((__m256i *)(out + 4 * x), _mm256_permute4x64_epi64(_mm256_avg_epu8(left, right), 0xD8));
    }
    return x;
}

SAMPLER_VECTOR sampler_look_up_vector(uint8_t *out, const uint8_t *shades, size_t count, const uint8_t *table,
                                      size_t channels) {
    const __m256i colors = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    size_t x = 0;
    for (; channels == 1 && x + 32 <= count; x += 32)
        _mm256_storeu_si256((__m256i *)(out + x), _mm256_shuffle_epi8(colors, SAMPLER_LOAD(shades + x)));
    for (; channels == 3 && x + 37 <= count; x += 32) {
        for (int n = 0; n < 3; n++) { /* the 16 pixels from 10 * n on cover these 32 bytes */
            __m256i some = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(shades + x + 10 * n)));
            some = _mm256_shuffle_epi8(some, SAMPLER_LOAD(SAMPLER_PIXEL + 2 * n));
            some = _mm256_or_si256(some, SAMPLER_LOAD(SAMPLER_CHANNEL + 2 * n));
            _mm256_storeu_si256((__m256i *)(out + 3 * x + 32 * n), _mm256_shuffle_epi8(colors, some));
        }
    }
    return x;
}

#elif !defined(GBCORE_PORTABLE) && defined(__aarch64__)
#include <arm_neon.h>
#define SAMPLER_START(loop) loop

static inline size_t sampler_rgb_vector(uint8_t *out, const uint8_t *in, size_t count) {
    size_t x = 0;
    for (; x + 16 <= count; x += 16) {
        uint8x16x4_t pixels = vld4q_u8(in + 4 * x);
        uint8x16x3_t rgb = {{pixels.val[0], pixels.val[1], pixels.val[2]}};
        vst3q_u8(out + 3 * x, rgb);
    }
    return x;
}

static inline size_t sampler_grey_vector(uint8_t *out, const uint8_t *in, size_t count) {
    size_t x = 0;
    for (; x + 8 <= count; x += 8) {
        uint8x8x4_t pixels = vld4_u8(in + 4 * x);
        uint16x8_t sum = vmlal_u8(vmull_u8(pixels.val[0], vdup_n_u8(GREY_RED)), pixels.val[1], vdup_n_u8(GREY_GREEN));
        vst1_u8(out + x, vshrn_n_u16(vmlal_u8(sum, pixels.val[2], vdup_n_u8(GREY_BLUE)), 7));
    }
    return x;
}

static inline size_t sampler_halve_vector(uint8_t *out, const uint8_t *upper, const uint8_t *lower, size_t count) {
    size_t x = 0;
    for (; x + 4 <= count; x += 4) {
#define SAMPLER_MEAN(n) vreinterpretq_u32_u8(vrhaddq_u8(vld1q_u8(upper + 8 * x + 16 * n), vld1q_u8(lower + 8 * x + 16 * n)))
        uint32x4x2_t sides = vuzpq_u32(SAMPLER_MEAN(0), SAMPLER_MEAN(1));
        vst1q_u8(out + 4 * x, vrhaddq_u8(vreinterpretq_u8_u32(sides.val[0]), vreinterpretq_u8_u32(sides.val[1])));
    }
    return x;
}

static inline size_t sampler_look_up_vector(uint8_t *out, const uint8_t *shades, size_t count, const uint8_t *table,
                                            size_t channels) {
    size_t x = 0;
    for (; x + 16 <= count; x += 16) {
        uint8x16x3_t rgb;
        for (int c = 0; c < 3; c++)
            rgb.val[c] = vqtbl1q_u8(vld1q_u8(table), vorrq_u8(vld1q_u8(shades + x), vdupq_n_u8((uint8_t)(4 * c))));
        if (channels == 1) vst1q_u8(out + x, rgb.val[0]);
        else vst3q_u8(out + 3 * x, rgb);
    }
    return x;
}

#else
#define SAMPLER_START(loop) 0
#endif

static inline void sampler_rgb(uint8_t *out, const uint8_t *in, size_t count) {
    for (size_t x = SAMPLER_START(sampler_rgb_vector(out, in, count)); x < count; x++)
        out[3 * x] = in[4 * x], out[3 * x + 1] = in[4 * x + 1], out[3 * x + 2] = in[4 * x + 2];
}

static inline void sampler_grey(uint8_t *out, const uint8_t *in, size_t count) {
    for (size_t x = SAMPLER_START(sampler_grey_vector(out, in, count)); x < count; x++)
        out[x] = (uint8_t)((GREY_RED * in[4 * x] + GREY_GREEN * in[4 * x + 1] + GREY_BLUE * in[4 * x + 2]) >> 7);
}

/* Shades from 0 to 3, through a table of 16 bytes that has four for each of 1 or 3 channels. */
static inline void
sampler_look_up(uint8_t *out, const uint8_t *shades, size_t count, const uint8_t *table, size_t channels) {
    for (size_t x = SAMPLER_START(sampler_look_up_vector(out, shades, count, table, channels)); x < count; x++)
        for (size_t c = 0; c < channels; c++) out[channels * x + c] = table[4 * c + (shades[x] & 3)];
}

/* `count` grey pixels, each the mean of two in each of two rows. */
static inline void sampler_halve_grey(uint8_t *out, const uint8_t *upper, const uint8_t *lower, size_t count) {
    for (size_t x = 0; x < count; x++) {
        uint16_t above, below; /* two pixels at once, which compilers turn into vector code */
        memcpy(&above, upper + 2 * x, 2), memcpy(&below, lower + 2 * x, 2);
        out[x] = (uint8_t)((uint16_t)((above & 255) + (above >> 8) + (below & 255) + (below >> 8) + 2) >> 2);
    }
}

/* The same in RGBA. */
static inline void sampler_halve(uint8_t *out, const uint8_t *upper, const uint8_t *lower, size_t count) {
    for (size_t at = 4 * SAMPLER_START(sampler_halve_vector(out, upper, lower, count)); at < 4 * count; at++) {
        size_t left = 2 * at - at % 4, right = left + 4;
        out[at] = (uint8_t)((((upper[left] + lower[left] + 1) >> 1) + ((upper[right] + lower[right] + 1) >> 1) + 1) >> 1);
    }
}

#endif

/* `ppu_draw_tiles` and `pixels_remap`, several tiles at a time, with AVX2 or NEON where the processor has it. */
#ifndef GBCORE_TILES_H
#define GBCORE_TILES_H

#include "ppu/palette.h"

#ifdef PALETTE_AVX2
#define TILES_BYTES(value) _mm256_set1_epi8((char)(value))
#define TILES_WORDS(value) _mm256_set1_epi16((short)(value))
#define TILES_WIDEN(source) _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(source)))
#define TILES_EACH(a, b, c, d) _mm256_setr_epi64x((a) * EACH_BYTE, (b) * EACH_BYTE, (c) * EACH_BYTE, (d) * EACH_BYTE)
#define TILES_FOUR_BYTES(source) _mm256_set1_epi32((int)load32(source))
#define TILES_HAVE(bits, mask) _mm256_cmpeq_epi8(_mm256_and_si256(bits, mask), mask)

/* `kept` masks the attributes, and `bias` is 128 if tile numbers are signed. */
__attribute__((target("avx2"))) static void
tiles_draw_avx2(uint8_t *target, const uint8_t *vram, unsigned row, unsigned y, unsigned column, unsigned count,
                unsigned bias, unsigned kept) {
    /* The whole row of the map, twice over so that it wraps. */
    uint16_t addresses[64];
    uint8_t attributes[64];
    for (int half = 0; half < 32; half += 16) {
        __m256i tile = _mm256_xor_si256(TILES_WIDEN(vram + row + half), TILES_WORDS(bias));
        __m256i more = _mm256_and_si256(TILES_WIDEN(vram + 0x2000 + row + half), TILES_WORDS(kept));
        __m256i flip = _mm256_and_si256(_mm256_srai_epi16(_mm256_slli_epi16(more, 9), 15), TILES_WORDS(14));
        __m256i address = _mm256_slli_epi16(_mm256_add_epi16(tile, TILES_WORDS(bias)), 4);
        address = _mm256_or_si256(address, _mm256_slli_epi16(_mm256_and_si256(more, TILES_WORDS(8)), 10));
        address = _mm256_or_si256(address, _mm256_xor_si256(flip, TILES_WORDS(y << 1 & 14)));
        PALETTE_STORE(addresses + half, address);
        PALETTE_STORE(addresses + half + 32, address);
    }
    __m256i all = _mm256_and_si256(PALETTE_LOAD(vram + 0x2000 + row), TILES_BYTES(kept));
    PALETTE_STORE(attributes, all);
    PALETTE_STORE(attributes + 32, all);
    const __m256i forwards = _mm256_set1_epi64x(0x0102040810204080), mirrored = _mm256_set1_epi64x(0x8040201008040201);
    for (const uint8_t *end = target + 8 * count; target < end; target += 32, column += 4) {
        const uint16_t *at = addresses + column;
        __m256i planes = _mm256_blend_epi32(
            _mm256_blend_epi32(TILES_FOUR_BYTES(vram + at[0]), TILES_FOUR_BYTES(vram + at[1]), 0x0C),
            _mm256_blend_epi32(TILES_FOUR_BYTES(vram + at[2]), TILES_FOUR_BYTES(vram + at[3]), 0xC0), 0xF0);
        __m256i more = _mm256_shuffle_epi8(TILES_FOUR_BYTES(attributes + column), TILES_EACH(0, 1, 2, 3));
        __m256i shifted = _mm256_slli_epi16(more, 2), bit = _mm256_blendv_epi8(forwards, mirrored, shifted);
        __m256i low = TILES_HAVE(_mm256_shuffle_epi8(planes, TILES_EACH(0, 8, 0, 8)), bit);
        __m256i high = TILES_HAVE(_mm256_shuffle_epi8(planes, TILES_EACH(1, 9, 1, 9)), bit);
        more = _mm256_or_si256(_mm256_and_si256(shifted, TILES_BYTES(0x1C)), _mm256_and_si256(more, TILES_BYTES(0x80)));
        PALETTE_STORE(target, _mm256_sub_epi8(_mm256_sub_epi8(more, low), _mm256_add_epi8(high, high)));
    }
}

__attribute__((target("avx2"))) static void
tiles_shade_avx2(uint8_t *indices, const uint8_t *pixels, int count, const uint8_t *remap) {
    for (int x = 0; x < count; x += 32) {
        __m256i index = _mm256_and_si256(PALETTE_LOAD(pixels + x), TILES_BYTES(15));
        PALETTE_STORE(indices + x, _mm256_shuffle_epi8(PALETTE_TABLE(remap), index));
    }
}

#define TILES_TRY(name, ...) (__builtin_cpu_supports("avx2") ? name##_avx2(__VA_ARGS__), 1 : 0)
#elif defined(PALETTE_NEON)
static inline void
tiles_draw_neon(uint8_t *target, const uint8_t *vram, unsigned row, unsigned y, unsigned column, unsigned count,
                unsigned bias, unsigned kept) {
    const uint8x16_t forwards = vreinterpretq_u8_u64(vdupq_n_u64(0x0102040810204080)), mirrored = vrev64q_u8(forwards);
    for (const uint8_t *end = target + 8 * count; target < end; target += 16) {
        uint8x8x2_t planes[2];
        uint8x8_t attributes[2];
        for (int n = 0; n < 2; n++) {
            unsigned entry = row + (column++ & 31), more = vram[0x2000 + entry] & kept;
            unsigned line = (more & 0x40 ? ~y : y) << 1 & 14;
            planes[n] = vld2_dup_u8(vram + (((vram[entry] ^ bias) + bias) << 4 | (more & 8) << 10 | line));
            attributes[n] = vdup_n_u8((uint8_t)more);
        }
        uint8x16_t more = vcombine_u8(attributes[0], attributes[1]);
        uint8x16_t bit = vbslq_u8(vtstq_u8(more, vdupq_n_u8(0x20)), mirrored, forwards);
        uint8x16_t low = vtstq_u8(vcombine_u8(planes[0].val[0], planes[1].val[0]), bit);
        uint8x16_t high = vtstq_u8(vcombine_u8(planes[0].val[1], planes[1].val[1]), bit);
        more = vorrq_u8(vandq_u8(vshlq_n_u8(more, 2), vdupq_n_u8(0x1C)), vandq_u8(more, vdupq_n_u8(0x80)));
        vst1q_u8(target, vsubq_u8(vsubq_u8(more, low), vaddq_u8(high, high)));
    }
}

static inline void tiles_shade_neon(uint8_t *indices, const uint8_t *pixels, int count, const uint8_t *remap) {
    for (int x = 0; x < count; x += 16)
        vst1q_u8(indices + x, vqtbl1q_u8(vld1q_u8(remap), vandq_u8(vld1q_u8(pixels + x), vdupq_n_u8(15))));
}

#define TILES_TRY(name, ...) (name##_neon(__VA_ARGS__), 1)
#else
#define TILES_TRY(name, ...) 0
#endif

/* Each says whether it could, and may write up to 31 pixels too many. */
#define tiles_draw(...) TILES_TRY(tiles_draw, __VA_ARGS__)
#define tiles_shade(...) TILES_TRY(tiles_shade, __VA_ARGS__)

#endif

/* The mixer's inner loops: SSE2 or NEON where it is the baseline, and plain C that gives the same bytes.
   A plane holds samples with 16 fraction bits, as unsigned numbers so that they wrap. */
#include <stddef.h>
#include <stdint.h>

#if !defined(GBCORE_PORTABLE) && (defined(__SSE2__) || defined(_M_X64))
#include <emmintrin.h>
#define APU_SSE2 1
#define APU_LOAD(p) _mm_loadu_si128((const __m128i *)(p))
#define APU_STORE(p, v) _mm_storeu_si128((__m128i *)(p), (v))
#define APU_ADD(p, v) APU_STORE((p), _mm_add_epi32(APU_LOAD(p), (v)))
#elif !defined(GBCORE_PORTABLE) && defined(__aarch64__)
#include <arm_neon.h>
#define APU_NEON 1
#define APU_LOAD(p) vreinterpretq_s32_u32(vld1q_u32(p))
#define APU_STORE(p, v) vst1q_u32((p), vreinterpretq_u32_s32(v))
#endif

/* Add 20 taps, times `height`, to a plane. */
static inline void vector_add_taps(uint32_t *plane, const int16_t *taps, int16_t height) {
#ifdef APU_SSE2
    const __m128i scale = _mm_set1_epi16(height);
    __m128i row, low, high;
#define APU_MULTIPLY(v) row = (v), low = _mm_mullo_epi16(row, scale), high = _mm_mulhi_epi16(row, scale)
    APU_MULTIPLY(APU_LOAD(taps));
    APU_ADD(plane, _mm_unpacklo_epi16(low, high));
    APU_ADD(plane + 4, _mm_unpackhi_epi16(low, high));
    APU_MULTIPLY(APU_LOAD(taps + 8));
    APU_ADD(plane + 8, _mm_unpacklo_epi16(low, high));
    APU_ADD(plane + 12, _mm_unpackhi_epi16(low, high));
    APU_MULTIPLY(_mm_loadl_epi64((const __m128i *)(taps + 16)));
    APU_ADD(plane + 16, _mm_unpacklo_epi16(low, high));
#elif defined(APU_NEON)
    for (int i = 0; i < 20; i += 4) APU_STORE(plane + i, vmlal_n_s16(APU_LOAD(plane + i), vld1_s16(taps + i), height));
#else
    for (int i = 0; i < 20; i++) plane[i] += (uint32_t)(taps[i] * height);
#endif
}

/* Add four taps at each of `count` samples, times `gain` and that sample's entry in `steps`.
   `steps` has three zeros before it and three after. */
static inline void vector_add_steps(uint32_t *plane, const int16_t *steps, ptrdiff_t count, const int16_t *taps,
                                    int16_t gain) {
    ptrdiff_t i = 0;
    count += 3;
#ifdef APU_SSE2
    const __m128i scale = _mm_set1_epi16(gain), all = _mm_loadl_epi64((const __m128i *)taps);
    const __m128i first = _mm_shuffle_epi32(all, 0x00), second = _mm_shuffle_epi32(all, 0x55);
    for (; i + 8 <= count; i += 8) {
#define APU_STEPS(age) _mm_mullo_epi16(APU_LOAD(steps + i - (age)), scale)
        const __m128i a = APU_STEPS(0), b = APU_STEPS(1), c = APU_STEPS(2), d = APU_STEPS(3);
        APU_ADD(plane + i, _mm_add_epi32(_mm_madd_epi16(_mm_unpacklo_epi16(a, b), first),
                                         _mm_madd_epi16(_mm_unpacklo_epi16(c, d), second)));
        APU_ADD(plane + i + 4, _mm_add_epi32(_mm_madd_epi16(_mm_unpackhi_epi16(a, b), first),
                                             _mm_madd_epi16(_mm_unpackhi_epi16(c, d), second)));
    }
#elif defined(APU_NEON)
    for (; i + 4 <= count; i += 4) {
        int32x4_t sum = APU_LOAD(plane + i);
        for (int age = 0; age < 4; age++) sum = vmlal_n_s16(sum, vmul_n_s16(vld1_s16(steps + i - age), gain), taps[age]);
        APU_STORE(plane + i, sum);
    }
#endif
    for (; i < count; i++)
        for (int age = 0; age < 4; age++) plane[i] += (uint32_t)((int16_t)(steps[i - age] * gain) * taps[age]);
}

/* Take `count` samples from a plane and leave zeros. Each is carried, less its leak, to the fourth after it. */
static inline void vector_filter(uint32_t *plane, int16_t *out, ptrdiff_t count, int16_t leak) {
    ptrdiff_t i = 0;
#ifdef APU_SSE2
    const __m128i loss = _mm_slli_epi32(_mm_set1_epi32(leak), 16), zero = _mm_setzero_si128();
    __m128i a = APU_LOAD(plane), b;
    for (; i + 8 <= count; i += 8) {
        b = _mm_sub_epi32(_mm_add_epi32(a, APU_LOAD(plane + i + 4)), _mm_madd_epi16(a, loss));
        APU_STORE(out + i, _mm_packs_epi32(_mm_srai_epi32(a, 16), _mm_srai_epi32(b, 16)));
        a = _mm_sub_epi32(_mm_add_epi32(b, APU_LOAD(plane + i + 8)), _mm_madd_epi16(b, loss));
        APU_STORE(plane + i, zero);
        APU_STORE(plane + i + 4, zero);
    }
    APU_STORE(plane + i, a);
#elif defined(APU_NEON)
    uint32x4_t carried = vld1q_u32(plane);
    for (; i + 4 <= count; i += 4) {
        const int16x4_t samples = vshrn_n_s32(vreinterpretq_s32_u32(carried), 16);
        vst1_s16(out + i, samples);
        vst1q_u32(plane + i, vdupq_n_u32(0));
        carried = vaddq_u32(carried, vld1q_u32(plane + i + 4));
        carried = vsubq_u32(carried, vreinterpretq_u32_s32(vmull_n_s16(samples, leak)));
    }
    vst1q_u32(plane + i, carried);
#endif
    for (; i < count; i++) {
        out[i] = (int16_t)(plane[i] >> 16);
        plane[i + 4] += plane[i] - (uint32_t)(out[i] * leak);
        plane[i] = 0;
    }
}

static inline int16_t vector_clip(int sample) {
    return (int16_t)(sample < INT16_MIN ? INT16_MIN : sample > INT16_MAX ? INT16_MAX : sample);
}

/* Write `count` stereo pairs: the centre plus each side. */
static inline void vector_interleave(int16_t *out, const int16_t *centre, const int16_t *left, const int16_t *right,
                                     ptrdiff_t count) {
    ptrdiff_t i = 0;
#ifdef APU_SSE2
    for (; i + 8 <= count; i += 8) {
        const __m128i both = APU_LOAD(centre + i);
        const __m128i l = _mm_adds_epi16(both, APU_LOAD(left + i)), r = _mm_adds_epi16(both, APU_LOAD(right + i));
        APU_STORE(out + 2 * i, _mm_unpacklo_epi16(l, r));
        APU_STORE(out + 2 * i + 8, _mm_unpackhi_epi16(l, r));
    }
#elif defined(APU_NEON)
    for (; i + 8 <= count; i += 8) {
        const int16x8_t both = vld1q_s16(centre + i);
        const int16x8x2_t sides = {{vqaddq_s16(both, vld1q_s16(left + i)), vqaddq_s16(both, vld1q_s16(right + i))}};
        vst2q_s16(out + 2 * i, sides);
    }
#endif
    for (; i < count; i++) {
        out[2 * i] = vector_clip(centre[i] + left[i]);
        out[2 * i + 1] = vector_clip(centre[i] + right[i]);
    }
}

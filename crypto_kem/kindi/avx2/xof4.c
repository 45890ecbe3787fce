/* Four SHAKE streams on PQClean's four-way Keccak, read directly from its interleaved state. */
#include <immintrin.h>
#include <string.h>

#include "backend.h"
#include "compiler.h"
#include "debug.h"
#include "keccak4x/KeccakP-1600-times4-SnP.h"
#include "shake.h"

#define RATE_WORDS (XOF_RATE / 8)
#define SHAKE_SUFFIX 0x1F

KINDI_INLINE __m256i load_halves(const uint8_t *low, const uint8_t *high) {
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

KINDI_INLINE void store_halves(uint8_t *low, uint8_t *high, __m256i v) {
    _mm256_storeu2_m128i((__m128i *)high, (__m128i *)low, v);
}

/* XORs `count` 64-bit words of each input into the state. The inputs are `stride` bytes apart. */
static void xof4_add_words(__m256i *words, const uint8_t *in, size_t stride, size_t count) {
    size_t j = 0;
    for (; j + 2 <= count; j += 2, in += 16) {
        const __m256i even = load_halves(in, in + 2 * stride);
        const __m256i odd = load_halves(in + stride, in + 3 * stride);
        words[j] = _mm256_xor_si256(words[j], _mm256_unpacklo_epi64(even, odd));
        words[j + 1] = _mm256_xor_si256(words[j + 1], _mm256_unpackhi_epi64(even, odd));
    }
    if (j < count) {
        int64_t w[4];
        for (size_t i = 0; i < 4; i++) {
            memcpy(&w[i], in + i * stride, 8);
        }
        words[j] = _mm256_xor_si256(words[j], _mm256_setr_epi64x(w[0], w[1], w[2], w[3]));
    }
}

/* Copies out `count` words of each stream, the outputs being `stride` bytes apart. */
static void xof4_copy_words(uint8_t *out, size_t stride, const __m256i *words, size_t count) {
    size_t j = 0;
    for (; j + 2 <= count; j += 2, out += 16) {
        const __m256i first = words[j], second = words[j + 1];
        store_halves(out, out + 2 * stride, _mm256_unpacklo_epi64(first, second));
        store_halves(out + stride, out + 3 * stride, _mm256_unpackhi_epi64(first, second));
    }
    if (j < count) {
        for (size_t i = 0; i < 4; i++) {
            memcpy(out + i * stride, (const uint8_t *)&words[j] + 8 * i, 8);
        }
    }
}

void xof4_absorb(xof4 *xof, const uint8_t *in, size_t len) {
    __m256i *words = xof->words;
    KINDI_UNROLL
    for (size_t j = 0; j < 25; j++) {
        words[j] = _mm256_setzero_si256();
    }
    size_t left = len;
    for (; left >= XOF_RATE; left -= XOF_RATE, in += XOF_RATE) {
        xof4_add_words(words, in, len, RATE_WORDS);
        KeccakP1600times4_PermuteAll_24rounds(words);
    }
    const size_t whole = left / 8;
    xof4_add_words(words, in, len, whole);

    __m256i last = _mm256_set1_epi64x(SHAKE_SUFFIX);
    for (size_t j = left; j-- > 8 * whole;) {
        const __m256i bytes =
            _mm256_setr_epi64x(in[j], in[len + j], in[2 * len + j], in[3 * len + j]);
        last = _mm256_or_si256(_mm256_slli_epi64(last, 8), bytes);
    }
    words[whole] = _mm256_xor_si256(words[whole], last);
    words[RATE_WORDS - 1] = _mm256_xor_si256(words[RATE_WORDS - 1], _mm256_set1_epi64x(INT64_MIN));
    xof->used = RATE_WORDS;
}

void xof4_squeeze(xof4 *xof, uint8_t *out, size_t len) {
    ASSERT(len % 8 == 0);
    for (size_t left = len / 8; left > 0;) {
        if (xof->used == RATE_WORDS) {
            KeccakP1600times4_PermuteAll_24rounds(xof->words);
            xof->used = 0;
        }
        const size_t ready = RATE_WORDS - xof->used;
        const size_t take = left < ready ? left : ready;
        xof4_copy_words(out, len, xof->words + xof->used, take);
        xof->used += take;
        out += 8 * take;
        left -= take;
    }
}

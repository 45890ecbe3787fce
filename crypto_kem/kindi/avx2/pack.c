/* Bit packing, sixteen coefficients at a time: each 128-bit half packs into `bits` bytes.
 * Nothing outside the packed polynomial is read or written. */
#include <immintrin.h>
#include <stdbool.h>
#include <string.h>

#include "backend.h"
#include "compiler.h"

/* Joins the eight coefficients of each half into its first `bits` bytes. */
KINDI_INLINE __m256i pack_join(__m256i v, unsigned bits) {
    const int spare = 32 - 2 * (int)bits;
    v = _mm256_and_si256(v, _mm256_set1_epi16((int16_t)((1 << bits) - 1)));
    v = _mm256_madd_epi16(v, _mm256_set1_epi32(1 + (1 << (16 + bits))));           /* pairs */
    v = _mm256_srli_epi64(_mm256_sllv_epi32(v, _mm256_set1_epi64x(spare)), spare); /* fours */

    /* The second four move down to bit 4 * bits, which straddles the two 64-bit elements. */
    const __m256i second = _mm256_unpackhi_epi64(v, v);
    const __m256i low = _mm256_or_si256(v, _mm256_slli_epi64(second, 4 * (int)bits));
    return _mm256_unpacklo_epi64(low, _mm256_srli_epi64(second, 64 - 4 * (int)bits));
}

KINDI_INLINE void pack_store_exactly(uint8_t *out, __m128i v, unsigned bits) {
    memcpy(out, &v, bits);
}

KINDI_INLINE void pack_width(uint8_t *restrict out, const poly *restrict a, unsigned bits) {
    const __m256i *in = (const __m256i *)a->c;
    for (size_t i = 0; i < NTT_VECTORS; i++, out += 2 * (size_t)bits) {
        const __m256i v = pack_join(in[i], bits);
        const __m128i low = _mm256_castsi256_si128(v), high = _mm256_extracti128_si256(v, 1);
        if (bits >= 8 && i + 1 < NTT_VECTORS) { /* The next store overwrites the excess. */
            _mm_storeu_si128((__m128i *)out, low);
            _mm_storeu_si128((__m128i *)(out + bits), high);
        } else {
            pack_store_exactly(out, low, bits);
            pack_store_exactly(out + bits, high, bits);
        }
    }
}

/* Loads the 2 * bits bytes at `in`. The low half starts with them. The high half ends with them if
 * bits >= 8, and otherwise starts with them too. */
KINDI_INLINE __m256i unpack_load(const uint8_t *in, unsigned bits) {
    if (bits >= 8) {
        return _mm256_loadu2_m128i((const __m128i *)(in + 2 * (size_t)bits - 16),
                                   (const __m128i *)in);
    }
    int32_t head = 0;
    int16_t tail = 0;
    memcpy(&tail, in + 2 * (size_t)bits - 2, 2);
    if (bits == 1) {
        return _mm256_set1_epi16(tail);
    }
    memcpy(&head, in, 4);
    if (bits == 2) {
        return _mm256_set1_epi32(head);
    }
    return _mm256_blend_epi32(_mm256_set1_epi32(head), _mm256_set1_epi16(tail), 0x22);
}

/* At every supported width, a pair of coefficients and the bits before it in its first byte fit in
 * 32 bits. So this gathers each pair's bytes into a 32-bit lane, shifts the pair to the top of the
 * lane, and splits it into two 16-bit lanes. */
KINDI_INLINE void unpack_width(poly *restrict out, const uint8_t *restrict in, unsigned bits,
                               bool centred) {
    const int b = (int)bits, high = 8 * (bits >= 8 ? 16 - b : b);
    const __m256i start =
        _mm256_setr_epi32(0, 2 * b, 4 * b, 6 * b, high, high + 2 * b, high + 4 * b, high + 6 * b);
    const __m256i first_byte =
        _mm256_mullo_epi32(_mm256_srli_epi32(start, 3), _mm256_set1_epi32(0x01010101));
    const __m256i gather = _mm256_add_epi32(first_byte, _mm256_set1_epi32(0x03020100));
    const __m256i lift = _mm256_sub_epi32(_mm256_set1_epi32(32 - 2 * b),
                                          _mm256_and_si256(start, _mm256_set1_epi32(7)));

    __m256i *vectors = (__m256i *)out->c;
    for (size_t i = 0; i < NTT_VECTORS; i++, in += 2 * (size_t)bits) {
        __m256i v = _mm256_sllv_epi32(_mm256_shuffle_epi8(unpack_load(in, bits), gather), lift);
        v = _mm256_blend_epi16(_mm256_srli_epi32(v, 16 - b), v, 0xAA);
        vectors[i] = centred ? _mm256_srai_epi16(v, 16 - b) : _mm256_srli_epi16(v, 16 - b);
    }
}

#include "pack_widths.h"

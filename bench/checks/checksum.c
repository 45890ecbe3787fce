/* The checksum command computes SUPERCOP's checksumsmall: a hash of all outputs of 8 rounds of
 * calls, on fixed random bytes. Its Salsa20 and ChaCha20 serve only this, and are never timed. */
#include <string.h>

#include "core/buffer.h"
#include "core/functions.h"
#include "generator.h"
#include "nist_encryption.h"
#include "runner.h"
#include "scheme.h"

enum { ROUNDS = 8, LONGEST_MESSAGE = 128, SPARE_BYTES = 1 << 16 };
enum { KEY_BYTES = 32, INPUT_BYTES = 16, BLOCK_BYTES = 64, WORDS = 16 };

static uint32_t load(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

static uint32_t rotate(uint32_t x, unsigned bits) {
    return x << bits | x >> (32 - bits);
}

static void salsa_quarter(uint32_t *x, size_t a, size_t b, size_t c, size_t d) {
    x[b] ^= rotate(x[a] + x[d], 7);
    x[c] ^= rotate(x[b] + x[a], 9);
    x[d] ^= rotate(x[c] + x[b], 13);
    x[a] ^= rotate(x[d] + x[c], 18);
}

static void chacha_quarter(uint32_t *x, size_t a, size_t b, size_t c, size_t d) {
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 16);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 12);
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 8);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 7);
}

static void store_sums(uint8_t out[BLOCK_BYTES], const uint32_t *x, const uint32_t *start) {
    for (size_t i = 0; i < BLOCK_BYTES; i++) {
        out[i] = (uint8_t)((x[i / 4] + start[i / 4]) >> 8 * (i % 4));
    }
}

static const uint8_t constants[] = "expand 32-byte k";

/* `out` may overlap `key`. */
static void salsa_block(uint8_t out[BLOCK_BYTES], const uint8_t in[INPUT_BYTES],
                        const uint8_t *key) {
    uint32_t start[WORDS], x[WORDS];
    for (size_t i = 0; i < 4; i++) {
        start[5 * i] = load(constants + 4 * i);
        start[1 + i] = load(key + 4 * i);
        start[6 + i] = load(in + 4 * i);
        start[11 + i] = load(key + 16 + 4 * i);
    }
    memcpy(x, start, sizeof x);
    for (size_t pair = 0; pair < 10; pair++) {
        for (size_t i = 0; i < 4; i++) {
            salsa_quarter(x, 5 * i, (5 * i + 4) % 16, (5 * i + 8) % 16, (5 * i + 12) % 16);
        }
        for (size_t i = 0; i < 4; i++) {
            salsa_quarter(x, 5 * i, 4 * i + (i + 1) % 4, 4 * i + (i + 2) % 4, 4 * i + (i + 3) % 4);
        }
    }
    store_sums(out, x, start);
}

static void chacha_block(uint8_t out[BLOCK_BYTES], uint32_t counter, const uint8_t *key) {
    uint32_t start[WORDS] = {[12] = counter}, x[WORDS];
    for (size_t i = 0; i < 12; i++) {
        start[i] = load(i < 4 ? constants + 4 * i : key + 4 * (i - 4));
    }
    memcpy(x, start, sizeof x);
    for (size_t round = 0; round < 20; round++) {
        const size_t step = round % 2; /* Columns, then diagonals. */
        for (size_t i = 0; i < 4; i++) {
            chacha_quarter(x, i, 4 + (i + step) % 4, 8 + (i + 2 * step) % 4,
                           12 + (i + 3 * step) % 4);
        }
    }
    store_sums(out, x, start);
}

/* The scheme's random bytes. Each 768 bytes of ChaCha20 give the next key, and then the output. */
static int known_random_bytes(uint8_t *out, size_t length) {
    static uint8_t stream[12 * BLOCK_BYTES];
    static size_t used = sizeof stream;
    for (size_t i = 0; i < length; i++) {
        if (used == sizeof stream) {
            uint8_t key[KEY_BYTES];
            memcpy(key, stream, sizeof key);
            for (size_t at = 0; at < sizeof stream; at += BLOCK_BYTES) {
                chacha_block(stream + at, (uint32_t)(at / BLOCK_BYTES), key);
            }
            used = KEY_BYTES;
        }
        out[i] = stream[used++];
    }
    return 0;
}

/* The bytes of a Salsa20 stream from position `skipped` on. */
static void salsa_stream(uint8_t *out, size_t length, size_t skipped, uint64_t nonce,
                         const char *key) {
    uint8_t in[INPUT_BYTES], block[BLOCK_BYTES];
    for (size_t at = skipped; at < skipped + length; at++) {
        if (at == skipped || at % BLOCK_BYTES == 0) {
            for (size_t i = 0; i < 8; i++) {
                in[i] = (uint8_t)(nonce >> 8 * i);
                in[8 + i] = (uint8_t)((uint64_t)(at / BLOCK_BYTES) >> 8 * i);
            }
            salsa_block(block, in, (const uint8_t *)key);
        }
        out[at - skipped] = block[at % BLOCK_BYTES];
    }
}

static void next_input(uint8_t *out, size_t length) {
    static uint64_t nonce;
    salsa_stream(out, length, 0, nonce++, "generate inputs for test vectors");
}

static size_t next_below(size_t bound) {
    uint8_t bytes[8];
    next_input(bytes, sizeof bytes);
    return (size_t)((load(bytes) | (uint64_t)load(bytes + 4) << 32) % bound);
}

/* SUPERCOP fills each output beforehand, and bytes that a scheme never writes enter the checksum.
 * `nonce` counts SUPERCOP's fillings so far, including those of its own guard bytes. */
static void fill(uint8_t *out, size_t length, uint64_t nonce) {
    salsa_stream(out, length, 16, nonce, "generate pad to catch overwrites");
}

static uint8_t sum[BLOCK_BYTES];

static void add_to_sum(const uint8_t *bytes, size_t length) {
    uint8_t last[INPUT_BYTES] = {0};
    for (; length >= INPUT_BYTES; length -= INPUT_BYTES, bytes += INPUT_BYTES) {
        salsa_block(sum, bytes, sum);
    }
    memcpy(last, bytes, length);
    last[length] = 1;
    sum[0] ^= 1;
    salsa_block(sum, last, sum);
}

static void require(bool condition) {
    if (!condition) {
        fail(FAILED_MISMATCH, "computing SUPERCOP's checksum: a round trip failed");
    }
}

/* SUPERCOP alters the byte at `random % size`. If the size is a macro such as a * step + offset,
 * without parentheses, that is random % a * step + offset. The options give those two numbers. */
static void alter(uint8_t *bytes, size_t length) {
    const uint32_t step = (uint32_t)option_number("step", 1);
    const uint32_t offset = (uint32_t)option_number("offset", 0);
    const size_t change = 1 + next_below(255);
    const uint32_t at = (uint32_t)next_below(((uint32_t)length - offset) / step) * step + offset;
    if (at < length) {
        bytes[at] += (uint8_t)change;
    }
}

struct round {
    uint8_t *pk, *sk, *sent, *secret, *recovered;
    size_t room; /* In each of the last three. */
    uint64_t nonce;
};

static void make_keys(const struct round *round) {
    fill(round->pk, kembench_sizes.pk, round->nonce);
    fill(round->sk, kembench_sizes.sk, round->nonce + 1);
    require(scheme_functions.keygen(round->pk, round->sk) == 0);
    add_to_sum(round->pk, kembench_sizes.pk);
    add_to_sum(round->sk, kembench_sizes.sk);
}

static void encapsulate(struct round *round) {
    const size_t ct_bytes = kembench_sizes.ct, ss_bytes = kembench_sizes.ss;
    make_keys(round);
    fill(round->sent, ct_bytes, round->nonce + 2);
    fill(round->secret, ss_bytes, round->nonce + 3);
    fill(round->recovered, ss_bytes, round->nonce + 6);
    require(scheme_functions.encaps(round->sent, round->secret, round->pk) == 0);
    add_to_sum(round->sent, ct_bytes);
    add_to_sum(round->secret, ss_bytes);
    for (int i = 0; i < 4; i++) { /* As often as SUPERCOP, since it may draw random bytes. */
        require(scheme_functions.decaps(round->recovered, round->sent, round->sk) == 0);
    }
    add_to_sum(round->recovered, ss_bytes);
    for (int i = 0; i < 3; i++) {
        alter(round->sent, ct_bytes);
        const bool accepted =
            scheme_functions.decaps(round->recovered, round->sent, round->sk) == 0;
        add_to_sum(accepted ? round->recovered : round->sent, accepted ? ss_bytes : ct_bytes);
    }
    round->nonce += 23;
}

/* Sign or encrypt a message, and open the result. */
static void send_message(struct round *round) {
    const size_t mlen = next_below(LONGEST_MESSAGE + 1);
    size_t length = 0, opened = 0;
    make_keys(round);
    fill(round->sent, round->room - SPARE_BYTES, round->nonce + 2);
    next_input(round->secret, mlen);
    require(0 ==
            (kembench_is_sign
                 ? scheme_functions.sign(round->sent, &length, round->secret, mlen, round->sk)
                 : kembench_nist_encrypt(round->sent, &length, round->secret, mlen, round->pk)));
    require(length > 0 && length <= round->room);
    add_to_sum(round->sent, length);
    for (int i = 0; i < 4; i++) {
        require(0 == (kembench_is_sign
                          ? scheme_functions.verify(round->recovered, &opened, round->sent, length,
                                                    NULL, round->pk)
                          : kembench_nist_open(round->recovered, &opened, round->sent, length,
                                               round->sk)));
    }
    require(opened == mlen);
    add_to_sum(round->recovered, opened);
    for (int i = 0; kembench_is_sign && i < 3; i++) {
        alter(round->sent, length); /* SUPERCOP tries these forgeries, which moves its inputs on. */
    }
    round->nonce += 24;
}

void command_checksum(void) {
    const struct scheme_sizes *sizes = &kembench_sizes;
    const size_t room = 2 * sizes->ct + sizes->ss + sizes->sig + LONGEST_MESSAGE + SPARE_BYTES;
    struct round round = {
        .pk = buffer_new_guarded(sizes->pk),
        .sk = buffer_new_guarded(sizes->sk),
        .sent = buffer_new_guarded(room),
        .secret = buffer_new_guarded(room),
        .recovered = buffer_new_guarded(room),
        .room = room,
    };
    generator = known_random_bytes;
    for (int i = 0; i < ROUNDS; i++) {
        (kembench_is_sign || kembench_is_pke ? send_message : encapsulate)(&round);
    }
    fputs("{\"checksum\":\"", results);
    for (size_t i = 0; i < KEY_BYTES; i++) {
        fprintf(results, "%02x", sum[i]);
    }
    fputs("\"}\n", results);
}

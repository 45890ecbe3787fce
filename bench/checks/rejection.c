/* Whether a KEM's secrets are fresh and need the secret key, and whether it rejects every altered
 * ciphertext. A differing secret does not show that, since many schemes hash the ciphertext into
 * any secret. So the check first learns how this scheme treats a ciphertext that it does reject. */
#include <string.h>

#include "checks/alterations.h"
#include "checks/faults.h"
#include "checks/secret_key.h"
#include "checks/steps.h"
#include "core/arguments.h"
#include "core/buffer.h"
#include "core/operations.h"
#include "primitives/kem.h"
#include "runner.h"
#include "scheme.h"

enum {
    LEAST_SECRET_BYTES = 8, /* Shorter secrets are equal by chance. */
    FRESH_EVERY = 32,       /* This many alterations share a ciphertext. */
    BIT_TRIALS = 48,
    /* The limits on alterations that give another valid ciphertext. In NTRU-HRSS a few single bits
     * do, for two ciphertexts in three at most, and in Classic McEliece 4% of the pairs. */
    REPEATS = 192,
    MOST_VALID_BITS = 12,
    RARELY = 16,
};

/* How the scheme shows that it has rejected a ciphertext. */
static enum { UNKNOWN, BY_ERROR, BY_RANDOM_SECRET, BY_REJECTION_KEY } way;
static struct range rejection_key;

static bool found(const char *kind, const char *text, const char *detail) {
    char subject[256];
    snprintf(subject, sizeof subject, text, detail);
    step_found(kind, "decaps", subject);
    return true;
}

static void encapsulate(struct arguments *args, const struct arguments *keys) {
    const struct operation *encaps = operation_named("encaps");
    copy_arguments(args, keys, key_pair_buffers());
    encaps->run(args);
    if (args->status != 0) {
        operation_check(encaps, args);
    }
    copy_arguments(args, keys, key_pair_buffers());
}

static bool is_secret_of(const struct arguments *args, const uint8_t *secret) {
    return memcmp(secret, args->buffers[SS], kembench_sizes.ss) == 0;
}

/* Short secrets are compared several times, so that chance cannot explain a match. */
static bool repeats_or_needs_no_key(struct arguments *sent, const struct arguments *valid,
                                    const struct arguments *other) {
    bool repeats = true, needs_no_key = true;
    const size_t times = kembench_sizes.ss < LEAST_SECRET_BYTES ? LEAST_SECRET_BYTES : 1;
    for (size_t done = 0; done < times; done++) {
        encapsulate(sent, valid);
        repeats &= is_secret_of(valid, sent->buffers[SS]);
        const struct outcome outcome = decapsulate(sent->buffers[CT], other->buffers[SK]);
        needs_no_key &= !outcome.failed && is_secret_of(sent, outcome.secret);
    }
    return (repeats && found("wrong", "%s", "two encapsulations give the same secret")) ||
           (needs_no_key && found("wrong", "%s", "another secret key gives the same secret"));
}

/* A ciphertext that is zero but for one end decrypts alike under every key of a lattice scheme. */
static bool decrypts_without_a_secret(uint8_t *ct, const uint8_t *valid_ct) {
    const size_t length = kembench_sizes.ct, kept = (length + 15) / 16;
    for (size_t end = 0; end < 2; end++) {
        const size_t start = end ? length - kept : 0;
        memset(ct, 0, length);
        memcpy(ct + start, valid_ct + start, kept);
        if (!decapsulate_replacing(ct, (struct range){0}, (struct range){0}).failed &&
            depends_on_no_secret(ct)) {
            return true;
        }
    }
    return false;
}

static const char no_secret[] = "the secret of an invalid ciphertext depends on no secret key";

/* Sets `way`. Returns whether that already showed a fault. */
static bool learn_way(const struct arguments *valid, const struct arguments *other, uint8_t *ct) {
    const uint8_t *invalid = other->buffers[CT], *sk = valid->buffers[SK];
    const struct outcome outcome = decapsulate(invalid, sk);
    /* This one is invalid under the other key too. */
    memcpy(ct, invalid, kembench_sizes.ct);
    ct[kembench_sizes.ct / 4] ^= 0xFF;
    const struct outcome changed = decapsulate(ct, sk);
    if (outcome.failed) {
        /* An error is enough. But a scheme that keeps a key for rejections must also use it. */
        way = BY_ERROR;
        return changed.digest != outcome.digest && depends_on_no_secret(ct) &&
               has_unused_secret() &&
               found("no-rejection", "%s, and a part of that key is never used", no_secret);
    }
    if (decapsulate(invalid, sk).digest != outcome.digest) {
        way = BY_RANDOM_SECRET;
        return false;
    }
    if (!changed.failed && depends_on_no_secret(ct)) {
        return found("no-rejection", "%s", no_secret);
    }
    bool is_complete = false;
    rejection_key = find_rejection_key(&is_complete);
    if (rejection_key.end > 0) {
        way = BY_REJECTION_KEY;
        return false;
    }
    if (decrypts_without_a_secret(ct, valid->buffers[CT])) {
        return found("no-rejection", "%s", no_secret);
    }
    return is_complete && has_unused_secret() &&
           found("no-rejection", "%s",
                 "no part of the secret key serves to reject, and a part is never used");
}

static bool is_rejected(const uint8_t *ct, struct outcome outcome) {
    return outcome.failed ||
           (way != BY_ERROR &&
            decapsulate_replacing(ct, rejection_key, rejection_key).digest != outcome.digest);
}

/* Unrelated secrets differ in about half their bits. The bound is 7 standard deviations. */
static bool is_close(const uint8_t *secret, const uint8_t *right) {
    const int64_t bits = 8 * (int64_t)kembench_sizes.ss;
    int64_t excess = -bits;
    for (size_t i = 0; i < kembench_sizes.ss; i++) {
        excess += 2 * __builtin_popcount(secret[i] ^ right[i]);
    }
    return excess * excess > 49 * bits;
}

/* Whether a bit that varies between true secrets always shows in the secret of a rejection. The
 * lowest bit at one end of a ciphertext is the likeliest to leave its message as it was. */
static bool reveals_a_bit(size_t at, struct arguments *sent, const struct arguments *valid,
                          uint8_t *ct) {
    const size_t length = kembench_sizes.ss;
    const struct allowance allowance = allowance_of(2, 0);
    uint8_t *equal = buffer_new(4 * length), *unequal = equal + length;
    uint8_t *zeros = unequal + length, *ones = zeros + length;
    for (size_t done = 0; done < BIT_TRIALS; done++) {
        if (!allowance_lasts(allowance, done)) {
            return false;
        }
        encapsulate(sent, valid);
        memcpy(ct, sent->buffers[CT], kembench_sizes.ct);
        ct[at] ^= 1;
        const struct outcome outcome = decapsulate(ct, valid->buffers[SK]);
        if (outcome.failed) {
            return false;
        }
        for (size_t i = 0; i < length; i++) {
            const uint8_t right = sent->buffers[SS][i], difference = outcome.secret[i] ^ right;
            equal[i] |= (uint8_t)~difference;
            unequal[i] |= difference;
            zeros[i] |= (uint8_t)~right;
            ones[i] |= right;
        }
    }
    uint8_t revealed = 0;
    for (size_t i = 0; i < length; i++) {
        revealed |= zeros[i] & ones[i] & ~(equal[i] & unequal[i]);
    }
    return revealed != 0;
}

/* A deterministic scheme has valid ciphertexts that lie close together, so an alteration may now
 * and then give the encryption of another message. One that is accepted for four ciphertexts in
 * five is a fault. `before` is the state from which it was made. */
static bool is_mostly_accepted(struct alterations before, size_t turn, struct arguments *sent,
                               const struct arguments *valid, uint8_t *ct) {
    for (size_t tried = 0, rejected = 0; tried < REPEATS; tried++) {
        struct alterations again = before;
        encapsulate(sent, valid);
        alterations_next(&again, memcpy(ct, sent->buffers[CT], kembench_sizes.ct));
        rejected += again.turn == turn && is_rejected(ct, decapsulate(ct, valid->buffers[SK]));
        if (rejected > 6 + tried / 6) {
            return false;
        }
    }
    return true;
}

/* The option padding= gives a byte, and the mask of its bits that the scheme is known to ignore. */
static bool differs_only_in_padding(const uint8_t *ct, const struct arguments *sent) {
    uint64_t padding[2] = {0};
    uint8_t difference = 0;
    option_numbers("padding", padding, 2);
    for (size_t i = 0; i < kembench_sizes.ct; i++) {
        difference |= (ct[i] ^ sent->buffers[CT][i]) & ~(i == padding[0] ? padding[1] : 0);
    }
    return difference == 0;
}

static void try_alterations(struct arguments *sent, const struct arguments *valid, uint8_t *ct) {
    struct alterations alterations = alterations_start(kembench_sizes.ct, 8, 1);
    static const char related[] = "the secret of an altered ciphertext is related to the true one";
    size_t also_valid = 0, valid_bits = 0;
    bool is_undecided = way == UNKNOWN;
    while (alterations_have_time(&alterations)) {
        const struct alterations before = alterations;
        if (before.count % FRESH_EVERY == 0) {
            encapsulate(sent, valid);
        }
        if (!alterations_next(&alterations, memcpy(ct, sent->buffers[CT], kembench_sizes.ct))) {
            break;
        }
        const struct outcome outcome = decapsulate(ct, valid->buffers[SK]);
        if (!outcome.failed && is_secret_of(sent, outcome.secret)) {
            found("no-rejection", "a ciphertext with %s gives the same secret", alterations.last);
            return;
        }
        if (!outcome.failed && is_close(outcome.secret, sent->buffers[SS])) {
            found("no-rejection", "%s", related);
            return;
        }
        if (is_undecided || is_rejected(ct, outcome) || differs_only_in_padding(ct, sent)) {
            continue;
        }
        valid_bits += alterations.is_one_bit;
        if (valid_bits <= MOST_VALID_BITS &&
            !is_mostly_accepted(before, alterations.turn, sent, valid, ct)) {
            also_valid++;
        } else if (has_second_secret(rejection_key)) {
            is_undecided = true;
        } else {
            found("no-rejection", "a ciphertext with %s is not rejected", alterations.last);
            return;
        }
    }
    if (reveals_a_bit(kembench_sizes.ct - 1, sent, valid, ct) ||
        reveals_a_bit(0, sent, valid, ct)) {
        found("no-rejection", "%s", related);
    }
    step_count("altered_inputs", alterations.count);
    step_count("altered_bytes", alterations_bytes(&alterations));
    step_count("also_valid", also_valid);
    step_count("undecided", is_undecided || also_valid > 2 + alterations.count / RARELY);
}

void check_rejection(const struct arguments *valid, const struct arguments *other) {
    struct arguments sent = {0}, invalid = {0};
    uint8_t *ct = buffer_new(kembench_sizes.ct);
    step_end();
    arguments_allocate(&sent, ALL_BUFFERS);
    arguments_allocate(&invalid, ALL_BUFFERS);
    steps_reseed(6);
    encapsulate(&invalid, other);
    if (!step_begin("crashes", "decaps", "a ciphertext for another key")) {
        step_skip();
        return;
    }
    secret_key_study(valid, &invalid);
    if (!repeats_or_needs_no_key(&sent, valid, &invalid) && option_number("rejection", 0) &&
        kembench_sizes.ss >= LEAST_SECRET_BYTES) {
        step_begin("crashes", "decaps", "an altered ciphertext or secret key");
        if (!learn_way(valid, &invalid, ct)) {
            try_alterations(&sent, valid, ct);
        }
    } else {
        step_skip();
    }
}

/* What a verifier must refuse: a changed message or signature, another key, and a signature of any
 * other length. In NIST's attached form, the signature's buffer also holds the message. */
#include <string.h>

#include "checks/alterations.h"
#include "checks/faults.h"
#include "checks/fence.h"
#include "checks/steps.h"
#include "core/arguments.h"
#include "core/buffer.h"
#include "core/functions.h"
#include "core/operations.h"
#include "generator.h"
#include "primitives/signature.h"
#include "runner.h"
#include "scheme.h"

/* Every byte of the first length can be tried. The second needs over 16 bits. Neither is a whole
 * number of blocks of any hash function. */
enum { MEDIUM_MESSAGE = 1021, LONG_MESSAGE = 66559, EXCESS = 256, LEAST_LENGTHS = 8 };

struct signed_message {
    uint8_t *sig, *m;
    size_t siglen, mlen;
};

static const uint8_t *pk, *sk;
static struct signed_message right, forged;
static uint8_t *opened;
static bool is_same_message; /* As the right one, if the last forgery was accepted. */

static size_t room_for(size_t mlen) {
    return 2 * (kembench_sizes.sig + mlen) + EXCESS;
}

static bool accepts(struct signed_message tried, const uint8_t *key) {
    size_t mlen = tried.mlen;
    const int status =
        scheme_functions.verify(opened, &mlen, tried.sig, tried.siglen, tried.m, key);
    is_same_message = status == 0 && mlen == right.mlen &&
                      memcmp(kembench_is_attached ? opened : tried.m, right.m, mlen) == 0;
    return status == 0;
}

static struct signed_message *new_forgery(void) {
    memcpy(forged.sig, right.sig, forged.siglen = right.siglen);
    memcpy(forged.m, right.m, forged.mlen = right.mlen);
    return &forged;
}

static bool found(const char *kind, const char *text, const char *detail) {
    char subject[192];
    snprintf(subject, sizeof subject, text, detail);
    step_found(kind, "verify", subject);
    return true;
}

/* The message within an attached signature. It is null if that encodes the message. */
static uint8_t *message_of(const struct signed_message *each) {
    if (!kembench_is_attached) {
        return each->m;
    }
    const uint8_t *at = memmem(right.sig, right.siglen, right.m, right.mlen);
    return at != NULL && right.mlen >= 8 ? each->sig + (at - right.sig) : NULL;
}

static void try_changed_messages(double share, const char *counted) {
    char words[128];
    uint8_t *message = message_of(new_forgery());
    struct alterations alterations =
        alterations_start(message ? right.mlen : right.siglen, 1, share);
    message = message ? message : forged.sig;
    for (; alterations_have_time(&alterations) && alterations_next(&alterations, message);
         new_forgery()) {
        if (accepts(forged, pk) && !is_same_message) {
            snprintf(words, sizeof words, "%s, of %zu", alterations.last, right.mlen);
            found("wrong", "verify accepts a changed message (%s)", words);
            return;
        }
    }
    /* A shorter or longer message is tried by the signature's lengths if it is attached. */
    forged.m[right.mlen] = 0;
    for (int more = right.mlen ? -1 : 1; more <= 1 && !kembench_is_attached; more += 2) {
        forged.mlen = right.mlen + (size_t)more;
        if (accepts(forged, pk)) {
            found("wrong", "%s", "verify accepts a changed message, of another length");
        }
    }
    step_count("altered_messages", alterations.count);
    if (counted != NULL) {
        step_count(counted, alterations_bytes(&alterations));
    }
}

/* Byte `index` of the signature, which may lie on either side of an attached message. */
static uint8_t *signature_byte(size_t index) {
    const uint8_t *message = kembench_is_attached ? message_of(&forged) : NULL;
    uint8_t *byte = forged.sig + index;
    return message != NULL && byte >= message ? byte + right.mlen : byte;
}

/* No signature, whatever it claims, may ignore one of five bytes from its first to its last. Zeros
 * are passed over here, since one that claims only EUF-CMA may have padding that it never reads. */
static bool ignores_a_part(void) {
    const size_t length = right.siglen - (kembench_is_attached ? right.mlen : 0);
    for (size_t quarters = 0; quarters <= 4 && length > 0; quarters++) {
        size_t index = (length - 1) * quarters / 4;
        for (new_forgery(); index > 0 && *signature_byte(index) == 0; index--) {
        }
        *signature_byte(index) ^= 0xFF;
        if (accepts(forged, pk)) {
            return found("wrong", "%s", "verify accepts a changed signature");
        }
    }
    return false;
}

static void try_changed_signatures(void) {
    struct alterations alterations = alterations_start(right.siglen, 8, 2);
    bool is_malleable = false;
    while (alterations_have_time(&alterations) &&
           alterations_next(&alterations, new_forgery()->sig)) {
        if (accepts(forged, pk) && !is_same_message) {
            found("wrong", "verify accepts a changed message (%s)", alterations.last);
            return;
        }
        if (is_same_message && !is_malleable) {
            is_malleable = found("malleable", "a signature with %s", alterations.last);
        }
    }
    step_count("altered_inputs", alterations.count);
    step_count("altered_bytes", alterations_bytes(&alterations));
}

static bool are_zeros(const uint8_t *bytes, size_t length) {
    return length == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0);
}

/* The right signature, cut short or followed by zeros. Returns whether it was accepted. */
static bool try_length(uint8_t *place, size_t length) {
    const size_t most = kembench_sizes.sig + (kembench_is_attached ? right.mlen : 0);
    char words[96];
    struct signed_message tried = *new_forgery();
    tried.sig = memset(place, 0, tried.siglen = length);
    memcpy(place, right.sig, length < right.siglen ? length : right.siglen);
    if (!accepts(tried, pk)) {
        return false;
    }
    if (length > right.siglen) {
        snprintf(words, sizeof words, "a signature with %zu byte(s) appended",
                 length - right.siglen);
    } else if (length + 1 == right.siglen) {
        snprintf(words, sizeof words, "a signature without its last byte");
    } else {
        snprintf(words, sizeof words, "a signature cut to %zu bytes", length);
    }
    if (!is_same_message ||
        (length < right.siglen && !are_zeros(right.sig + length, right.siglen - length))) {
        return found("wrong", "verify accepts %s", words);
    }
    return found(length > most           ? "accepts-too-long"
                 : length > right.siglen ? "padded"
                                         : "malleable",
                 "%s", words);
}

/* Each ends at an inaccessible page. Those near the ends of the range come first. */
static void try_lengths(struct fence fence, size_t least, size_t count, const char *subject) {
    if (!step_begin("crashes", "verify", subject)) {
        return;
    }
    const struct allowance allowance = allowance_of(1, LEAST_LENGTHS);
    const size_t stride = even_stride(count), early = count < 64 ? 0 : 64;
    bool is_accepted = false;
    size_t done = 0;
    fence_close(fence, AT_END);
    for (; done < early + count && allowance_lasts(allowance, done) && !is_accepted; done++) {
        const size_t k = done - early;
        const size_t length = least + (done < early ? count - 1 - from_the_ends(done, count)
                                                    : (size_t)((uint64_t)k * stride % count));
        is_accepted = try_length(fence_place(fence, AT_END, length), length);
    }
    fence_open(fence, AT_END);
    step_count("lengths", done == early + count ? count : done < count ? done : count);
}

static void try_all_lengths(void) {
    const size_t most = kembench_sizes.sig + (kembench_is_attached ? right.mlen : 0);
    const struct fence fence = fence_new(room_for(right.mlen));
    /* With the last byte still in memory, a verifier that ignores the length shows itself. */
    if (step_begin("crashes", "verify", "a signature that is too short") && right.siglen > 0) {
        try_length(new_forgery()->sig, right.siglen - 1);
    }
    try_lengths(fence, 0, 1, "an empty signature");
    try_lengths(fence, 1, right.siglen ? right.siglen - 1 : 0, "a signature that is too short");
    try_lengths(fence, right.siglen + 1, most - right.siglen, "a signature with bytes appended");
    try_lengths(fence, most + 1, EXCESS, "a signature that is too long");
    try_lengths(fence, 2 * most + EXCESS, 1, "a signature that is too long");
}

/* Make `right` anew, and return whether it verifies. The message may lie in the signature's buffer.
 */
static bool signs(size_t mlen, bool is_in_place) {
    steps_reseed(7);
    generator(right.m, right.mlen = mlen);
    const uint8_t *m = memcpy(is_in_place ? right.sig : forged.m, right.m, mlen);
    return scheme_functions.sign(right.sig, &right.siglen, m, mlen, sk) == 0 &&
           right.siglen <= kembench_sizes.sig + mlen && accepts(*new_forgery(), pk) &&
           is_same_message;
}

static void try_long_message(size_t mlen, double share, const char *counted) {
    char subject[48];
    snprintf(subject, sizeof subject, "a message of %zu bytes", mlen);
    if (!step_begin("crashes", "sign or verify", subject)) {
        return;
    }
    right.siglen = 0;
    if (signs(mlen, false)) {
        try_changed_messages(share, counted);
    } else if (right.siglen > 0 && right.siglen <= kembench_sizes.sig + mlen) {
        found("wrong", "its own signature of %s does not verify", subject);
    } else {
        step_found("refuses", "sign", subject);
    }
}

void check_forgeries(const struct arguments *valid, const struct arguments *other) {
    const size_t mlen = bytes_in_use(valid, SIGN_MESSAGE),
                 most = mlen > LONG_MESSAGE ? mlen : LONG_MESSAGE;
    step_end();
    pk = valid->buffers[SIGN_PK];
    sk = valid->buffers[SIGN_SK];
    right = (struct signed_message){buffer_new(room_for(most)), buffer_new(most + 1),
                                    bytes_in_use(valid, SIGN_SIG), mlen};
    forged = (struct signed_message){buffer_new(room_for(most)), buffer_new(most + 1), 0, 0};
    opened = buffer_new(room_for(most));
    memcpy(right.sig, valid->buffers[SIGN_SIG], right.siglen);
    memcpy(right.m, valid->buffers[SIGN_MESSAGE], mlen);

    if (step_begin("crashes", "verify", "an altered message")) {
        try_changed_messages(0.2, NULL);
    }
    if (step_begin("crashes", "verify", "an altered signature") && !ignores_a_part()) {
        try_changed_signatures();
    }
    if (step_begin("crashes", "verify", "a signature for another key") &&
        accepts(*new_forgery(), other->buffers[SIGN_PK])) {
        found("wrong", "%s", "verify accepts a signature under another public key");
    }
    try_all_lengths();
    try_long_message(MEDIUM_MESSAGE, 1, "message_bytes");
    try_long_message(LONG_MESSAGE, 0.2, NULL);
    if (kembench_is_attached && step_begin("not-in-place", "sign", "") &&
        !signs(MEDIUM_MESSAGE, true)) {
        step_found("not-in-place", "sign", "");
    }
}

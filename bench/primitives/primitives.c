/* The primitives that the runner measures: a KEM, public-key encryption on the KEM's key pairs, and
 * the signature of signature.c. scripts/kembench/model/primitive.py describes the same ones, and a
 * test compares the two. */
#include "primitives/primitives.h"

#include <string.h>

#include "core/functions.h"
#include "generator.h"
#include "primitives/kem.h"
#include "primitives/loaded.h"
#include "primitives/signature.h"
#include "scheme.h"

static const struct buffer kem_buffers[MOST_BUFFERS + 1] = {
    [PK] = {"pk", "public key", &kembench_sizes.pk, .in_key_pair = true, .is_preloaded = true},
    [SK] = {"sk", "secret key", &kembench_sizes.sk, .in_key_pair = true, .is_secret = true,
            .is_preloaded = true},
    [CT] = {"ct", "ciphertext", &kembench_sizes.ct, .is_preloaded = true},
    [SS] = {"ss", "shared secret", &kembench_sizes.ss, .is_secret = true},
    [DECAPSULATED] = {"ss", "shared secret", &kembench_sizes.ss, .is_secret = true,
                      .is_recovered = true},
    [MESSAGE] = {"message", "message", &kembench_sizes.message, .is_secret = true},
    [DECRYPTED] = {"message", "message", &kembench_sizes.message, .is_secret = true,
                   .is_recovered = true},
    [KEM_BUFFERS] = {0},
};

static void prepare_nothing(struct arguments *args) {
    (void)args;
}

/* Fill an output with the complement of its right value, so that a scheme which never writes to it
 * fails the check. */
static void complement(struct arguments *args, size_t output, size_t right) {
    for (size_t i = 0; i < *kem_buffers[right].size; i++) {
        args->buffers[output][i] = (uint8_t)~args->buffers[right][i];
    }
}

static bool are_equal(const struct arguments *args, size_t first, size_t second) {
    return memcmp(args->buffers[first], args->buffers[second], *kem_buffers[first].size) == 0;
}

/* Key encapsulation. */

static void run_keygen(struct arguments *args) {
    args->status = scheme_functions.keygen(args->buffers[PK], args->buffers[SK]);
}

static void run_encaps(struct arguments *args) {
    args->status = scheme_functions.encaps(args->buffers[CT], args->buffers[SS], args->buffers[PK]);
}

static void run_decaps(struct arguments *args) {
    args->status =
        scheme_functions.decaps(args->buffers[DECAPSULATED], args->buffers[CT], args->buffers[SK]);
}

static void run_loaded_encaps(struct arguments *args) {
    args->status = kembench_loaded_encaps(args->buffers[CT], args->buffers[SS], args->loaded[PK]);
}

static void run_loaded_decaps(struct arguments *args) {
    args->status =
        kembench_loaded_decaps(args->buffers[DECAPSULATED], args->buffers[CT], args->loaded[SK]);
}

static void prepare_decaps(struct arguments *args) {
    run_encaps(args);
    complement(args, DECAPSULATED, SS);
}

/* The altered byte is early in the ciphertext. There no scheme keeps padding, which it could refuse
 * without doing the work of a decapsulation. */
static void prepare_reject(struct arguments *args) {
    prepare_decaps(args);
    args->buffers[CT][kembench_sizes.ct / 4] ^= 0xFF;
}

static bool decaps_is_right(struct arguments *args) {
    return args->status == 0 && are_equal(args, SS, DECAPSULATED);
}

static bool reject_is_right(struct arguments *args) {
    return !decaps_is_right(args);
}

static bool encaps_is_right(struct arguments *args) {
    if (args->status != 0) {
        return false;
    }
    complement(args, DECAPSULATED, SS);
    run_decaps(args);
    return decaps_is_right(args);
}

static bool keygen_is_right(struct arguments *args) {
    if (args->status != 0) {
        return false;
    }
    run_encaps(args);
    return encaps_is_right(args);
}

static const char secrets_differ[] = "the two shared secrets differ";

static const struct operation kem_operations[] = {
    {
        .name = "keygen",
        .prepare = prepare_nothing,
        .run = run_keygen,
        .writes = BUFFER(PK) | BUFFER(SK),
        .is_right = keygen_is_right,
        .mismatch = secrets_differ,
        .checked_by = "encaps or decaps",
    },
    {
        .name = "encaps",
        .prepare = prepare_nothing,
        .run = run_encaps,
        .run_loaded = run_loaded_encaps,
        .reads = BUFFER(PK),
        .writes = BUFFER(CT) | BUFFER(SS),
        .is_right = encaps_is_right,
        .mismatch = secrets_differ,
        .checked_by = "decaps",
    },
    {
        .name = "decaps",
        .prepare = prepare_decaps,
        .run = run_decaps,
        .run_loaded = run_loaded_decaps,
        .reads = BUFFER(SK) | BUFFER(CT),
        .writes = BUFFER(DECAPSULATED),
        .is_right = decaps_is_right,
        .mismatch = secrets_differ,
    },
    {
        .name = "reject",
        .prepare = prepare_reject,
        .run = run_decaps,
        .reads = BUFFER(SK) | BUFFER(CT),
        .writes = BUFFER(DECAPSULATED),
        .is_right = reject_is_right,
        .mismatch = "an altered ciphertext gave the same secret",
        .rejection_of = "decaps",
    },
    {0},
};

/* Public-key encryption. Every message has the greatest length that the scheme allows. */

static void run_encrypt(struct arguments *args) {
    args->status = scheme_functions.encrypt(args->buffers[CT], args->buffers[MESSAGE],
                                            kembench_sizes.message, args->buffers[PK]);
}

static void run_decrypt(struct arguments *args) {
    args->status = scheme_functions.decrypt(args->buffers[DECRYPTED], &args->recovered_length,
                                            args->buffers[CT], args->buffers[SK]);
}

static void prepare_encrypt(struct arguments *args) {
    generator(args->buffers[MESSAGE], kembench_sizes.message);
    complement(args, DECRYPTED, MESSAGE);
}

static void prepare_decrypt(struct arguments *args) {
    prepare_encrypt(args);
    run_encrypt(args);
}

static bool decrypt_is_right(struct arguments *args) {
    return args->status == 0 && args->recovered_length == kembench_sizes.message &&
           are_equal(args, MESSAGE, DECRYPTED);
}

static bool encrypt_is_right(struct arguments *args) {
    if (args->status != 0) {
        return false;
    }
    run_decrypt(args);
    return decrypt_is_right(args);
}

static const char message_differs[] = "the decrypted message differs";

static const struct operation pke_operations[] = {
    {
        .name = "encrypt",
        .prepare = prepare_encrypt,
        .run = run_encrypt,
        .reads = BUFFER(PK) | BUFFER(MESSAGE),
        .writes = BUFFER(CT),
        .is_right = encrypt_is_right,
        .mismatch = message_differs,
        .checked_by = "decrypt",
    },
    {
        .name = "decrypt",
        .prepare = prepare_decrypt,
        .run = run_decrypt,
        .reads = BUFFER(SK) | BUFFER(CT),
        .writes = BUFFER(DECRYPTED),
        .is_right = decrypt_is_right,
        .mismatch = message_differs,
    },
    {0},
};

const struct primitive primitives[] = {
    {
        .name = "kem",
        .is_implemented = &kembench_is_kem,
        .buffers = kem_buffers,
        .operations = kem_operations,
        .round_trip = "encaps",
        .received = CT,
        .kat_fields = BUFFER(PK) | BUFFER(SK) | BUFFER(CT) | BUFFER(SS),
    },
    {
        .name = "pke",
        .is_implemented = &kembench_is_pke,
        .buffers = kem_buffers,
        .operations = pke_operations,
    },
    {
        .name = "sign",
        .is_implemented = &kembench_is_sign,
        .buffers = signature_buffers,
        .operations = signature_operations,
        .round_trip = "sign",
        .received = SIGN_SIG,
        .kat_fields = BUFFER(SIGN_PK) | BUFFER(SIGN_SK) | BUFFER(SIGN_SIG) | BUFFER(SIGN_MESSAGE),
        .message = SIGN_MESSAGE,
        .set_message_bytes = signature_set_message_bytes,
    },
    {
        .name = "import",
        .is_implemented = &kembench_is_import,
        .buffers = kem_buffers, /* It uses only the key pair, which every primitive has first. */
        .operations = import_operations,
    },
    {0},
};

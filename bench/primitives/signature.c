/* The signature primitive. In NIST's attached form, the signature's buffer also holds the message.
 * In both forms, output_length counts only the bytes of the signature. */
#include "primitives/signature.h"

#include <string.h>

#include "core/functions.h"
#include "generator.h"
#include "runner.h"
#include "scheme.h"

static size_t message_bytes, attached_bytes, signed_room, opened_room;

void signature_set_message_bytes(size_t bytes) {
    message_bytes = bytes;
    attached_bytes = kembench_is_attached ? bytes : 0;
    signed_room = kembench_sizes.sig + attached_bytes;
    /* crypto_sign_open may use as many bytes as the signed message has. */
    opened_room = kembench_is_attached ? signed_room : 0;
}

static size_t signed_length(const struct arguments *args) {
    return args->output_length + attached_bytes;
}

const struct buffer signature_buffers[MOST_BUFFERS + 1] = {
    [SIGN_PK] = {"pk", "public key", &kembench_sizes.pk, .in_key_pair = true, .is_preloaded = true},
    [SIGN_SK] = {"sk", "secret key", &kembench_sizes.sk, .in_key_pair = true, .is_secret = true,
                 .is_preloaded = true},
    [SIGN_SIG] = {"sig", "signature", &signed_room, .is_preloaded = true,
                  .declared_size = &kembench_sizes.sig, .length = signed_length},
    [SIGN_MESSAGE] = {"message", "message", &message_bytes, .is_preloaded = true},
    [SIGN_OPENED] = {"message", "opened message", &opened_room, .is_recovered = true},
    [SIGN_BUFFERS] = {0},
};

static void run_keygen(struct arguments *args) {
    args->status = scheme_functions.keygen(args->buffers[SIGN_PK], args->buffers[SIGN_SK]);
}

static void run_sign(struct arguments *args) {
    size_t length = 0;
    args->status =
        scheme_functions.sign(args->buffers[SIGN_SIG], &length, args->buffers[SIGN_MESSAGE],
                              message_bytes, args->buffers[SIGN_SK]);
    args->output_length = length - attached_bytes;
    if (args->status == 0 && args->output_length > kembench_sizes.sig) {
        fail(length > signed_room ? FAILED_OVERRUN : FAILED_MISMATCH,
             "sign gave a length of %zu bytes, where %zu to %zu are possible", length,
             attached_bytes, signed_room);
    }
}

static void run_verify(struct arguments *args) {
    args->recovered_length = message_bytes;
    args->status = scheme_functions.verify(args->buffers[SIGN_OPENED], &args->recovered_length,
                                           args->buffers[SIGN_SIG], signed_length(args),
                                           args->buffers[SIGN_MESSAGE], args->buffers[SIGN_PK]);
}

static void run_loaded_sign(struct arguments *args) {
    args->status =
        kembench_loaded_sign(args->buffers[SIGN_SIG], &args->output_length,
                             args->buffers[SIGN_MESSAGE], message_bytes, args->loaded[SIGN_SK]);
}

static void run_loaded_verify(struct arguments *args) {
    args->recovered_length = message_bytes;
    args->status =
        kembench_loaded_verify(args->buffers[SIGN_SIG], args->output_length,
                               args->buffers[SIGN_MESSAGE], message_bytes, args->loaded[SIGN_PK]);
}

static void prepare_nothing(struct arguments *args) {
    (void)args;
}

static void prepare_sign(struct arguments *args) {
    generator(args->buffers[SIGN_MESSAGE], message_bytes);
}

/* A new start is enough to make a new message, and takes the same time whatever the length. */
static void renew_message(struct arguments *args) {
    generator(args->buffers[SIGN_MESSAGE], message_bytes < 8 ? message_bytes : 8);
}

/* A crypto_sign_open that never writes the message must fail the check. */
static void spoil_opened(struct arguments *args) {
    for (size_t i = 0; i < attached_bytes; i++) {
        args->buffers[SIGN_OPENED][i] = (uint8_t)~args->buffers[SIGN_MESSAGE][i];
    }
}

static void prepare_verify(struct arguments *args) {
    prepare_sign(args);
    run_sign(args);
    if (args->status != 0) {
        fail(FAILED_MISMATCH, "sign returned %d, not 0", args->status);
    }
    spoil_opened(args);
}

static bool verify_is_right(struct arguments *args) {
    return args->status == 0 && args->recovered_length == message_bytes &&
           memcmp(args->buffers[SIGN_OPENED], args->buffers[SIGN_MESSAGE], attached_bytes) == 0;
}

static bool sign_is_right(struct arguments *args) {
    if (args->status != 0) {
        return false;
    }
    spoil_opened(args);
    run_verify(args);
    const bool is_right = verify_is_right(args);
    args->status = 0; /* A refusal has its own message, which says more than its number. */
    return is_right;
}

static bool keygen_is_right(struct arguments *args) {
    if (args->status != 0) {
        return false;
    }
    prepare_sign(args);
    run_sign(args);
    return sign_is_right(args);
}

static const char not_verified[] = "its own signature does not verify, or opens to another message";

const struct operation signature_operations[] = {
    {
        .name = "keygen",
        .prepare = prepare_nothing,
        .run = run_keygen,
        .writes = BUFFER(SIGN_PK) | BUFFER(SIGN_SK),
        .is_right = keygen_is_right,
        .mismatch = not_verified,
        .checked_by = "sign or verify",
    },
    {
        .name = "sign",
        .prepare = prepare_sign,
        .renew = renew_message,
        .run = run_sign,
        .run_loaded = run_loaded_sign,
        .reads = BUFFER(SIGN_SK) | BUFFER(SIGN_MESSAGE),
        .writes = BUFFER(SIGN_SIG),
        .is_right = sign_is_right,
        .mismatch = not_verified,
        .checked_by = "verify",
    },
    {
        .name = "verify",
        .prepare = prepare_verify,
        .run = run_verify,
        .run_loaded = run_loaded_verify,
        .reads = BUFFER(SIGN_PK) | BUFFER(SIGN_SIG) | BUFFER(SIGN_MESSAGE),
        .writes = BUFFER(SIGN_OPENED),
        .is_right = verify_is_right,
        .mismatch = not_verified,
    },
    {0},
};

/* The native methods of Kem.java. Each implementation is linked with this file into a library of
 * its own, so names cannot clash. Java binds each method to one library's function, and so every
 * call says, by the address of a `struct library`, which implementation it is for. */
#include <jni.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "generator.h"
#include "scheme.h"

enum { PK, SK, CT, SS, BUFFERS };
enum { ALIGNMENT = 64, FAILED = -1 };

struct library {
    jsize sizes[BUFFERS];
    uint8_t *buffers[BUFFERS]; /* Aligned like the runner's, which Java's arrays are not. */
    int (*keygen)(uint8_t *pk, uint8_t *sk);
    int (*encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
    void (*use_fast)(uint64_t seed);
    void (*use_for_kats)(const char *name, const uint8_t seed[KAT_SEED_BYTES]);
};

static const struct library *at(jlong address) {
    return (const struct library *)(intptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static jlong nanoseconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (jlong)time.tv_sec * 1000000000 + time.tv_nsec;
}

static jlong elapsed(jlong start, int status) {
    const jlong end = nanoseconds(CLOCK_MONOTONIC);
    return status == 0 ? end - start : FAILED;
}

static uint8_t *from_java(JNIEnv *env, const struct library *kem, int buffer, jbyteArray array) {
    (*env)->GetByteArrayRegion(env, array, 0, kem->sizes[buffer], (jbyte *)kem->buffers[buffer]);
    return kem->buffers[buffer];
}

static void to_java(JNIEnv *env, const struct library *kem, int buffer, jbyteArray array) {
    (*env)->SetByteArrayRegion(env, array, 0, kem->sizes[buffer], (jbyte *)kem->buffers[buffer]);
}

static jlong keygen(JNIEnv *env, jclass type, jlong address, jbyteArray pk, jbyteArray sk) {
    (void)type;
    const struct library *kem = at(address);
    const jlong start = nanoseconds(CLOCK_MONOTONIC);
    const jlong time = elapsed(start, kem->keygen(kem->buffers[PK], kem->buffers[SK]));
    to_java(env, kem, PK, pk);
    to_java(env, kem, SK, sk);
    return time;
}

static jlong encaps(JNIEnv *env, jclass type, jlong address, jbyteArray ct, jbyteArray ss,
                    jbyteArray pk) {
    (void)type;
    const struct library *kem = at(address);
    const uint8_t *key = from_java(env, kem, PK, pk);
    const jlong start = nanoseconds(CLOCK_MONOTONIC);
    const jlong time = elapsed(start, kem->encaps(kem->buffers[CT], kem->buffers[SS], key));
    to_java(env, kem, CT, ct);
    to_java(env, kem, SS, ss);
    return time;
}

static jlong decaps(JNIEnv *env, jclass type, jlong address, jbyteArray ss, jbyteArray ct,
                    jbyteArray sk) {
    (void)type;
    const struct library *kem = at(address);
    const uint8_t *sent = from_java(env, kem, CT, ct), *key = from_java(env, kem, SK, sk);
    /* A decapsulation that writes nothing must not be left with the sender's secret. */
    memset(kem->buffers[SS], 0, (size_t)kem->sizes[SS]);
    const jlong start = nanoseconds(CLOCK_MONOTONIC);
    const jlong time = elapsed(start, kem->decaps(kem->buffers[SS], sent, key));
    to_java(env, kem, SS, ss);
    return time;
}

static jlong empty(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    return elapsed(nanoseconds(CLOCK_MONOTONIC), 0);
}

static jint size(JNIEnv *env, jclass type, jlong address, jint buffer) {
    (void)env, (void)type;
    return at(address)->sizes[buffer];
}

static void seed(JNIEnv *env, jclass type, jlong address, jlong value) {
    (void)env, (void)type;
    at(address)->use_fast((uint64_t)value);
}

static void seed_for_kat(JNIEnv *env, jclass type, jlong address, jstring name, jbyteArray bytes) {
    (void)type;
    uint8_t value[KAT_SEED_BYTES];
    (*env)->GetByteArrayRegion(env, bytes, 0, KAT_SEED_BYTES, (jbyte *)value);
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (text != NULL) { /* Otherwise an exception is pending. */
        at(address)->use_for_kats(text, value);
        (*env)->ReleaseStringUTFChars(env, name, text);
    }
}

static jlong cpu_time(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    return nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
}

static jint core(JNIEnv *env, jclass type) {
    (void)env, (void)type;
    return sched_getcpu();
}

/* A runner ends with its KAT, while this library goes on to be measured. */
static void use_fast(uint64_t value) {
    generator_makes_kats = false;
    generator_use_fast(value);
}

static struct library own = {
    .keygen = kembench_keygen,
    .encaps = kembench_encaps,
    .decaps = kembench_decaps,
    .use_fast = use_fast,
    .use_for_kats = generator_use_named,
};

static bool allocate_buffers(void) {
    const size_t sizes[BUFFERS] = {kembench_sizes.pk, kembench_sizes.sk, kembench_sizes.ct,
                                   kembench_sizes.ss};
    for (int i = 0; i < BUFFERS; i++) {
        own.sizes[i] = (jsize)sizes[i];
        own.buffers[i] = aligned_alloc(ALIGNMENT, (sizes[i] / ALIGNMENT + 2) * ALIGNMENT);
        if (own.buffers[i] == NULL) {
            return false;
        }
    }
    return true;
}

#define METHOD(name, signature, function) {name, signature, __extension__(void *)(function)}

/* Kem.load reads the address from the field `loaded`. */
JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    const JNINativeMethod methods[] = {
        METHOD("nativeKeygen", "(J[B[B)J", keygen),
        METHOD("nativeEncaps", "(J[B[B[B)J", encaps),
        METHOD("nativeDecaps", "(J[B[B[B)J", decaps),
        METHOD("nativeSize", "(JI)I", size),
        METHOD("nativeSeed", "(JJ)V", seed),
        METHOD("nativeSeedForKat", "(JLjava/lang/String;[B)V", seed_for_kat),
        METHOD("empty", "()J", empty),
        METHOD("cpuTime", "()J", cpu_time),
        METHOD("core", "()I", core),
    };
    JNIEnv *env = NULL;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_OK || !allocate_buffers()) {
        return JNI_ERR;
    }
    jclass type = (*env)->FindClass(env, "org/kembench/app/Kem");
    jfieldID loaded = type ? (*env)->GetStaticFieldID(env, type, "loaded", "J") : NULL;
    if (loaded == NULL ||
        (*env)->RegisterNatives(env, type, methods, sizeof methods / sizeof *methods) != JNI_OK) {
        return JNI_ERR;
    }
    use_fast(0);
    kembench_start();
    (*env)->SetStaticLongField(env, type, loaded, (jlong)(intptr_t)&own);
    return JNI_VERSION_1_6;
}

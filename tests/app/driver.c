/* Loads one of the app's libraries as Java would, and prints its KAT records through its JNI
 * methods: driver LIBRARY GENERATOR SEED... A Java array or string is here a pointer to its bytes.
 */
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_METHODS = 16, MOST_BYTES = 1 << 16, SEED_BYTES = 48 };

static JNINativeMethod methods[MOST_METHODS];
static jlong address;

static jclass find_class(JNIEnv *env, const char *name) {
    (void)name;
    return (jclass)env;
}

static jfieldID find_field(JNIEnv *env, jclass type, const char *name, const char *signature) {
    (void)env, (void)name, (void)signature;
    return (jfieldID)type;
}

static void set_field(JNIEnv *env, jclass type, jfieldID field, jlong value) {
    (void)env, (void)type, (void)field;
    address = value;
}

static jint bind_methods(JNIEnv *env, jclass type, const JNINativeMethod *given, jint count) {
    (void)env, (void)type;
    memcpy(methods, given, (size_t)count * sizeof *given);
    return JNI_OK;
}

static void get_bytes(JNIEnv *env, jbyteArray array, jsize start, jsize length, jbyte *to) {
    (void)env;
    memcpy(to, (jbyte *)array + start, (size_t)length);
}

static void set_bytes(JNIEnv *env, jbyteArray array, jsize start, jsize length, const jbyte *from) {
    (void)env;
    memcpy((jbyte *)array + start, from, (size_t)length);
}

static const char *get_text(JNIEnv *env, jstring text, jboolean *is_copy) {
    (void)env, (void)is_copy;
    return (const char *)text;
}

static void release_text(JNIEnv *env, jstring text, const char *bytes) {
    (void)env, (void)text, (void)bytes;
}

static const struct JNINativeInterface_ functions = {
    .FindClass = find_class,
    .GetStaticFieldID = find_field,
    .SetStaticLongField = set_field,
    .RegisterNatives = bind_methods,
    .GetByteArrayRegion = get_bytes,
    .SetByteArrayRegion = set_bytes,
    .GetStringUTFChars = get_text,
    .ReleaseStringUTFChars = release_text,
};
static JNIEnv java = &functions;

static jint get_env(JavaVM *vm, void **env, jint version) {
    (void)vm, (void)version;
    *env = (void *)&java;
    return JNI_OK;
}

static void *method(const char *name) {
    for (const JNINativeMethod *each = methods; each->name != NULL; each++) {
        if (strcmp(each->name, name) == 0) {
            return each->fnPtr;
        }
    }
    abort();
}

#define CALL(result, name, types, ...)                                                             \
    (__extension__(result(*) types) method(name))(&java, NULL, address, __VA_ARGS__)
#define TWO_ARRAYS (JNIEnv *, jclass, jlong, void *, void *)
#define THREE_ARRAYS (JNIEnv *, jclass, jlong, void *, void *, void *)

static jint size(jint buffer) {
    return CALL(jint, "nativeSize", (JNIEnv *, jclass, jlong, jint), buffer);
}

static void print(const char *name, const unsigned char *bytes, jint length) {
    printf("%s = ", name);
    for (jint i = 0; i < length; i++) {
        putchar_unlocked("0123456789ABCDEF"[bytes[i] >> 4]);
        putchar_unlocked("0123456789ABCDEF"[bytes[i] & 15]);
    }
    putchar('\n');
}

static int print_record(char *generator, const char *hex) {
    static unsigned char seed[SEED_BYTES], pk[MOST_BYTES], sk[MOST_BYTES], ct[MOST_BYTES];
    static unsigned char sent[MOST_BYTES], received[MOST_BYTES];
    for (int i = 0; i < SEED_BYTES; i++) {
        const char digits[3] = {hex[2 * i], hex[2 * i + 1]};
        seed[i] = (unsigned char)strtoul(digits, NULL, 16);
    }
    CALL(void, "nativeSeedForKat", TWO_ARRAYS, generator, seed);
    const int failed = CALL(jlong, "nativeKeygen", TWO_ARRAYS, pk, sk) < 0 ||
                       CALL(jlong, "nativeEncaps", THREE_ARRAYS, ct, sent, pk) < 0 ||
                       CALL(jlong, "nativeDecaps", THREE_ARRAYS, received, ct, sk) < 0;
    print("seed", seed, SEED_BYTES);
    print("pk", pk, size(0));
    print("sk", sk, size(1));
    print("ct", ct, size(2));
    print("ss", sent, size(3));
    return failed || memcmp(sent, received, (size_t)size(3)) != 0;
}

int main(int argc, char **argv) {
    const struct JNIInvokeInterface_ invocation = {.GetEnv = get_env};
    JavaVM vm = &invocation;
    void *library = dlopen(argv[1], RTLD_NOW);
    if (library == NULL) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    jint (*on_load)(JavaVM *, void *) =
        __extension__(jint(*)(JavaVM *, void *)) dlsym(library, "JNI_OnLoad");
    int failed = on_load(&vm, NULL) != JNI_VERSION_1_6;
    for (int i = 3; i < argc && !failed; i++) {
        printf("%scount = %d\n", i > 3 ? "\n" : "", i - 3);
        failed = print_record(argv[2], argv[i]);
    }
    return failed;
}

package org.kembench.app;

import java.util.HashMap;
import java.util.Map;

/**
 * One implementation's library. Each operation returns the nanoseconds that it took inside the
 * native code. The libraries keep state, so only one thread may use them.
 */
final class Kem {
    /** An operation did not return 0, or gave a wrong result. */
    static final class Mismatch extends Exception {
        private static final long serialVersionUID = 1;

        Mismatch(String message) {
            super(message);
        }
    }

    private static final int KAT_SEED_BYTES = 48;
    private static final Map<String, Kem> LIBRARIES = new HashMap<>();

    /** Each library writes its address here while it is being loaded. */
    private static long loaded;

    final int publicKeyBytes;
    final int secretKeyBytes;
    final int ciphertextBytes;
    final int sharedSecretBytes;
    private final long address;

    private Kem(long address) {
        this.address = address;
        publicKeyBytes = nativeSize(address, 0);
        secretKeyBytes = nativeSize(address, 1);
        ciphertextBytes = nativeSize(address, 2);
        sharedSecretBytes = nativeSize(address, 3);
    }

    static Kem load(String library) {
        if (!LIBRARIES.containsKey(library)) {
            System.loadLibrary(library);
            LIBRARIES.put(library, new Kem(loaded));
        }
        return LIBRARIES.get(library);
    }

    long keygen(byte[] publicKey, byte[] secretKey) throws Mismatch {
        require(publicKey, publicKeyBytes, "public key");
        require(secretKey, secretKeyBytes, "secret key");
        return succeeded(nativeKeygen(address, publicKey, secretKey), "keygen");
    }

    long encaps(byte[] ciphertext, byte[] sharedSecret, byte[] publicKey) throws Mismatch {
        require(ciphertext, ciphertextBytes, "ciphertext");
        require(sharedSecret, sharedSecretBytes, "shared secret");
        require(publicKey, publicKeyBytes, "public key");
        return succeeded(nativeEncaps(address, ciphertext, sharedSecret, publicKey), "encaps");
    }

    long decaps(byte[] sharedSecret, byte[] ciphertext, byte[] secretKey) throws Mismatch {
        require(sharedSecret, sharedSecretBytes, "shared secret");
        require(ciphertext, ciphertextBytes, "ciphertext");
        require(secretKey, secretKeyBytes, "secret key");
        return succeeded(nativeDecaps(address, sharedSecret, ciphertext, secretKey), "decaps");
    }

    /** Draws from the generator that every runner is timed with, which has no security. */
    void seed(long value) {
        nativeSeed(address, value);
    }

    /** Draws from a generator that KATs are made with. */
    void seedForKat(String generator, byte[] seed) {
        if (generator == null) {
            throw new NullPointerException("The generator's name is null.");
        }
        require(seed, KAT_SEED_BYTES, "seed");
        nativeSeedForKat(address, generator, seed);
    }

    private static void require(byte[] array, int length, String name) {
        if (array == null) {
            throw new NullPointerException("The " + name + " is null.");
        }
        if (array.length != length) {
            throw new IllegalArgumentException("The " + name + " has " + array.length +
                                               " bytes, and must have " + length + ".");
        }
    }

    private static long succeeded(long time, String operation) throws Mismatch {
        if (time < 0) {
            throw new Mismatch(operation + " did not return 0");
        }
        return time;
    }

    /** Reads the clock twice, as each operation does, with nothing in between. */
    static native long empty();

    /** The nanoseconds that all threads of the app have run. */
    static native long cpuTime();

    /** The number of the core that this thread is on. */
    static native int core();

    private static native long nativeKeygen(long address, byte[] pk, byte[] sk);

    private static native long nativeEncaps(long address, byte[] ct, byte[] ss, byte[] pk);

    private static native long nativeDecaps(long address, byte[] ss, byte[] ct, byte[] sk);

    private static native int nativeSize(long address, int buffer);

    private static native void nativeSeed(long address, long value);

    private static native void nativeSeedForKat(long address, String generator, byte[] seed);
}

package org.kembench.app;

import java.util.Arrays;

/** The keys, the ciphertext and both parties' secrets of one key exchange. */
final class Exchange {
    /** What can be called. The empty call is the baseline of the others. */
    enum Operation { KEYGEN, ENCAPS, DECAPS, EMPTY }

    final byte[] publicKey;
    final byte[] secretKey;
    final byte[] ciphertext;
    final byte[] sent;
    private final byte[] received;
    private final Kem kem;

    Exchange(Kem kem) {
        this.kem = kem;
        publicKey = new byte[kem.publicKeyBytes];
        secretKey = new byte[kem.secretKeyBytes];
        ciphertext = new byte[kem.ciphertextBytes];
        sent = new byte[kem.sharedSecretBytes];
        received = new byte[kem.sharedSecretBytes];
    }

    /** Returns the nanoseconds inside the native code. */
    long call(Operation operation) throws Kem.Mismatch {
        if (operation == Operation.KEYGEN) {
            return kem.keygen(publicKey, secretKey);
        }
        if (operation == Operation.ENCAPS) {
            return kem.encaps(ciphertext, sent, publicKey);
        }
        if (operation == Operation.DECAPS) {
            return kem.decaps(received, ciphertext, secretKey);
        }
        return Kem.empty();
    }

    void requireAgreement() throws Kem.Mismatch {
        if (!Arrays.equals(sent, received)) {
            throw new Kem.Mismatch("the shared secrets differ");
        }
    }

    /** Makes a whole exchange, and returns its nanoseconds inside the native code. */
    long run() throws Kem.Mismatch {
        long time = call(Operation.KEYGEN) + call(Operation.ENCAPS) + call(Operation.DECAPS);
        requireAgreement();
        return time;
    }
}

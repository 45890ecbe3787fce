"""One test vector, in the same form whoever published it."""

from dataclasses import dataclass, field

KEY_GENERATION, ENCAPSULATION, DECAPSULATION = "key generation", "encapsulation", "decapsulation"
SIGNING, VERIFICATION, INVALID_SIGNATURE = "signing", "verification", "invalid signature"
ENCRYPTION, DECRYPTION, INVALID_CIPHERTEXT = "encryption", "decryption", "invalid ciphertext"
PUBLIC_KEY_CHECK, SECRET_KEY_CHECK = "check of the public key", "check of the secret key"
CONTEXT_CHECK, NORM_CHECK = "check of the context", "check of the signature's norm"
# NIST's C interface takes no length of a key or a ciphertext, and has no such functions.
WRONG_LENGTH, OTHER_INTERFACE = "wrong length", "pre-hash or internal"

# A scheme that fails only these gets a caution.
INPUT_CHECKS = (PUBLIC_KEY_CHECK, SECRET_KEY_CHECK, CONTEXT_CHECK, NORM_CHECK)
CANNOT_RUN = (WRONG_LENGTH, OTHER_INTERFACE)


@dataclass
class Case:
    kind: str
    operation: str = ""
    inputs: dict[str, bytes] = field(default_factory=dict)  # By the names of the buffers.
    expected: dict[str, bytes] | None = None  # The outputs, or None if the call must fail.
    coins: bytes = b""  # What randombytes gives.
    context: bytes = b""
    seed: bytes = b""  # The coins of key generation, if they stand in for the secret key.
    source: str = ""
    name: str = ""  # Where to find it.

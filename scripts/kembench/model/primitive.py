"""The primitives that kembench measures. bench/primitives.c describes the same ones in C."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Buffer:
    name: str  # In KAT files, and in the metric NAME_bytes.
    meta_key: str  # PQClean's META.yml gives its size as length-META_KEY.
    macro: str  # NIST's api.h gives its size as CRYPTO_MACRO.


@dataclass(frozen=True)
class Operation:
    name: str  # In the runner's options, and in the results' `operation` column.
    title: str
    buffers: tuple[str, ...]  # The names of its C arguments. Each has a metric NAME_bytes.
    inputs: tuple[str, ...] = ()  # The buffers that it only reads. In C they come last.
    functions: tuple[str, ...] = ()  # How its C function's name may end. The first is NIST's.
    # Its only secret is the secret key, so the audit can run on it without knowing the scheme.
    always_audited: bool = False

    @property
    def needs_key(self) -> bool:
        return bool(self.inputs)


@dataclass(frozen=True)
class Rejection:
    """An operation run on an invalid input. It has that operation's metrics, prefixed NAME_."""

    name: str
    operation: str


@dataclass(frozen=True)
class Primitive:
    name: str
    operations: tuple[Operation, ...]  # A total is the sum over these.
    buffers: tuple[Buffer, ...] = ()  # Those that api.h gives a size, in the order of a KAT record.
    sent: tuple[str, ...] = ()  # The names of the buffers that cross the network.
    rejections: tuple[Rejection, ...] = ()

    @property
    def kat_fields(self) -> tuple[str, ...]:
        """The lines of one record in NIST's KAT files, after its count."""
        return "seed", *(buffer.name for buffer in self.buffers)

    @property
    def operation_names(self) -> tuple[str, ...]:
        return tuple(operation.name for operation in self.operations)


KEM = Primitive(
    "kem",
    operations=(
        Operation("keygen", "key generation", ("pk", "sk"), functions=("keypair", "keygen")),
        Operation(
            "encaps",
            "encapsulation",
            ("pk", "ct", "ss"),
            inputs=("pk",),
            functions=("enc", "encaps", "encap", "encapsulate"),
        ),
        Operation(
            "decaps",
            "decapsulation",
            ("sk", "ct", "ss"),
            inputs=("ct", "sk"),
            functions=("dec", "decaps", "decap", "decapsulate"),
            always_audited=True,
        ),
    ),
    buffers=(
        Buffer("pk", "public-key", "PUBLICKEYBYTES"),
        Buffer("sk", "secret-key", "SECRETKEYBYTES"),
        Buffer("ct", "ciphertext", "CIPHERTEXTBYTES"),
        Buffer("ss", "shared-secret", "BYTES"),
    ),
    sent=("pk", "ct"),
    rejections=(Rejection("reject", "decaps"),),
)
# Public-key encryption, on the key pairs of the same scheme's KEM.
PKE = Primitive(
    "pke",
    operations=(
        Operation("encrypt", "encryption", ("pk", "ct", "message"), inputs=("message", "pk")),
        Operation("decrypt", "decryption", ("sk", "ct", "message"), inputs=("ct", "sk")),
    ),
)
PRIMITIVES = (KEM, PKE)

OPERATIONS = {each.name: each for primitive in PRIMITIVES for each in primitive.operations}
REJECTIONS = {each.name: each for primitive in PRIMITIVES for each in primitive.rejections}


def operation_of(name: str) -> Operation:
    """The operation of this name, or the one that the rejection of this name runs."""
    return OPERATIONS[REJECTIONS[name].operation if name in REJECTIONS else name]

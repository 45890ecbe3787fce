"""The primitives that kembench measures. bench/primitives/ describes the same ones in C."""

from collections.abc import Iterable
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
    # It may retry, so a median would flatter it. Its time is the mean, whatever --statistic says.
    by_mean: bool = False
    prepared_by: str = ""  # The operation that makes its input, if that can be far slower than it.
    has_loaded_form: bool = False  # It can also run on a key that is already imported.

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
    operations: tuple[Operation, ...]
    buffers: tuple[Buffer, ...] = ()  # Those that api.h gives a size, in the order of a KAT record.
    sent: tuple[str, ...] = ()  # The names of the buffers that cross the network.
    rejections: tuple[Rejection, ...] = ()
    title: str = ""  # What one of its schemes is called.
    outside_total: tuple[str, ...] = ()  # The operations that no single use of it includes.
    # Its operations take a message, whose length --message-bytes sets. A KAT record has one too.
    has_messages: bool = False

    @property
    def folder(self) -> str:
        """Where its families are, and how the names of NIST's functions begin."""
        return f"crypto_{self.name}"

    @property
    def kat_fields(self) -> tuple[str, ...]:
        """The lines of one of the runner's KAT records, after its count."""
        return "seed", *(each.name for each in self.buffers), *["message"] * self.has_messages

    @property
    def operation_names(self) -> tuple[str, ...]:
        return tuple(operation.name for operation in self.operations)

    @property
    def with_loaded_form(self) -> tuple[str, ...]:
        """The names of the operations that a total on loaded keys adds up."""
        return tuple(each.name for each in self.operations if each.has_loaded_form)

    @property
    def summed(self) -> tuple[str, ...]:
        """The names of the operations that a total adds up."""
        return tuple(name for name in self.operation_names if name not in self.outside_total)


_KEYGEN = Operation("keygen", "key generation", ("pk", "sk"), functions=("keypair", "keygen"))
_KEY_PAIR = (
    Buffer("pk", "public-key", "PUBLICKEYBYTES"),
    Buffer("sk", "secret-key", "SECRETKEYBYTES"),
)

KEM = Primitive(
    "kem",
    title="KEM",
    operations=(
        _KEYGEN,
        Operation(
            "encaps",
            "encapsulation",
            ("pk", "ct", "ss"),
            inputs=("pk",),
            functions=("enc", "encaps", "encap", "encapsulate"),
            has_loaded_form=True,
        ),
        Operation(
            "decaps",
            "decapsulation",
            ("sk", "ct", "ss"),
            inputs=("ct", "sk"),
            functions=("dec", "decaps", "decap", "decapsulate"),
            has_loaded_form=True,
            always_audited=True,
        ),
    ),
    buffers=(
        *_KEY_PAIR,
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
SIGN = Primitive(
    "sign",
    title="signature",
    operations=(
        _KEYGEN,
        Operation(
            "sign",
            "signing",
            ("sk", "message", "sig"),
            inputs=("message", "sk"),
            functions=("signature",),
            always_audited=True,
            by_mean=True,
            has_loaded_form=True,
        ),
        Operation(
            "verify",
            "verification",
            ("pk", "message", "sig"),
            inputs=("sig", "message", "pk"),
            functions=("verify",),
            prepared_by="sign",
            has_loaded_form=True,
        ),
    ),
    buffers=(*_KEY_PAIR, Buffer("sig", "signature", "BYTES")),
    sent=("pk", "sig"),
    outside_total=("keygen",),
    has_messages=True,
)
# Loading a key of a KEM or a signature: parsing, checking and expanding it once, for many calls.
IMPORT = Primitive(
    "import",
    operations=(
        Operation("import_public", "public-key import", ("pk",), inputs=("pk",)),
        Operation("import_secret", "secret-key import", ("sk",), inputs=("sk",)),
    ),
)
PRIMITIVES = (KEM, PKE, SIGN, IMPORT)
RANKED = {each.name: each for each in (KEM, SIGN)}  # Every scheme is ranked as one of these.

DEFAULT_MESSAGE_BYTES = 59  # The length of a signed message, as in SUPERCOP's tables.
MOST_MESSAGE_BYTES = 16 << 20

OPERATIONS = {each.name: each for primitive in PRIMITIVES for each in primitive.operations}
REJECTIONS = {each.name: each for primitive in PRIMITIVES for each in primitive.rejections}
# The runner's names for the operations on a loaded key, whose metrics are prefixed loaded_.
LOADED_FORMS = {f"loaded_{name}": name for name in OPERATIONS if OPERATIONS[name].has_loaded_form}


def buffers(primitives: Iterable[Primitive]) -> list[str]:
    """The names of the keys and other buffers that the primitives' operations use."""
    operations = (operation for each in primitives for operation in each.operations)
    return list(dict.fromkeys(name for operation in operations for name in operation.buffers))


def buffer_title(name: str) -> str:
    """`public key` for pk."""
    keys = {buffer.name: buffer.meta_key for each in PRIMITIVES for buffer in each.buffers}
    return keys.get(name, name).replace("-", " ")


def operation_of(name: str) -> Operation:
    """The operation of this name, or the one whose rejection or loaded form has this name."""
    name = REJECTIONS[name].operation if name in REJECTIONS else name
    return OPERATIONS[LOADED_FORMS.get(name, name)]


def find_operation(name: str) -> Operation | None:
    """The same, or None for what is timed and is no operation, such as an inner function."""
    return operation_of(name) if name in {*OPERATIONS, *REJECTIONS, *LOADED_FORMS} else None

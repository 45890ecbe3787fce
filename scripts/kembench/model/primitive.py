"""The primitives that kembench measures. bench/primitives.c describes the same ones in C."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Operation:
    name: str  # In the runner's options, and in the results' `operation` column.
    title: str
    buffers: tuple[str, ...]  # What the caller holds during it. Each has a metric NAME_bytes.
    needs_key: bool = True
    # Its only secret is the secret key, so the audit can run on it without knowing the scheme.
    always_audited: bool = False


@dataclass(frozen=True)
class Rejection:
    """An operation run on an invalid input. Its metrics are the operation's, after `NAME_`."""

    name: str
    operation: str


@dataclass(frozen=True)
class Primitive:
    name: str
    operations: tuple[Operation, ...]  # A total is the sum over these.
    sent: tuple[str, ...] = ()  # The buffers that cross the network.
    kat_fields: tuple[str, ...] = ()  # Of one record of NIST's KAT files, after its count.
    rejections: tuple[Rejection, ...] = ()

    @property
    def operation_names(self) -> tuple[str, ...]:
        return tuple(operation.name for operation in self.operations)


KEM = Primitive(
    "kem",
    operations=(
        Operation("keygen", "key generation", ("pk", "sk"), needs_key=False),
        Operation("encaps", "encapsulation", ("pk", "ct", "ss")),
        Operation("decaps", "decapsulation", ("sk", "ct", "ss"), always_audited=True),
    ),
    sent=("pk", "ct"),
    kat_fields=("seed", "pk", "sk", "ct", "ss"),
    rejections=(Rejection("reject", "decaps"),),
)
# Public-key encryption, on the key pairs of the same scheme's KEM.
PKE = Primitive(
    "pke",
    operations=(
        Operation("encrypt", "encryption", ("pk", "ct", "message")),
        Operation("decrypt", "decryption", ("sk", "ct", "message")),
    ),
)
PRIMITIVES = (KEM, PKE)

OPERATIONS = {each.name: each for primitive in PRIMITIVES for each in primitive.operations}
REJECTIONS = {each.name: each for primitive in PRIMITIVES for each in primitive.rejections}


def operation_of(name: str) -> Operation:
    """The operation of this name, or the one that the rejection of this name runs."""
    return OPERATIONS[REJECTIONS[name].operation if name in REJECTIONS else name]

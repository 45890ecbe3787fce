"""KINDI's five parameter sets, under the names that docs/kindi.md gives them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ParameterSet:
    """One parameter set. `rank` is the rank of the module, and `claimed_failure` is log2 of the
    failure probability that the specification claims."""

    n: int
    rank: int
    p: int
    t: int
    k: int
    m: int
    claimed_failure: int

    @property
    def name(self) -> str:
        return f"kindi-{self.n}-{self.rank}-{self.p}-{self.t}"

    @property
    def code(self) -> str:
        """The value of the C macro KINDI_SET that selects this set."""
        return f"{self.n}{self.rank}{self.p}{self.t}"

    @property
    def q(self) -> int:
        return 1 << self.k


SETS = (
    ParameterSet(n=256, rank=3, p=4, t=2, k=14, m=1, claimed_failure=-192),
    ParameterSet(n=512, rank=2, p=2, t=2, k=13, m=1, claimed_failure=-284),
    ParameterSet(n=512, rank=2, p=4, t=1, k=14, m=1, claimed_failure=-165),
    ParameterSet(n=256, rank=5, p=2, t=2, k=14, m=2, claimed_failure=-216),
    ParameterSet(n=512, rank=3, p=2, t=1, k=13, m=1, claimed_failure=-276),
)

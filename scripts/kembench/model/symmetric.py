"""The settings of --symmetric: which Keccak, AES and SHA-2 the schemes run on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kembench.util.names import match_names

Symmetric = Literal["common", "fastest", "own"]


@dataclass(frozen=True)
class SymmetricSetting:
    """docs/symmetric.md explains each."""

    name: Symmetric
    title: str
    # Its sentence in a paper. {parts} stands for the code that the run recorded, and {exceptions}
    # for the rows that did not run on it.
    method: str
    keeps_own: bool = False  # A scheme gets the common code only where it brings none.
    is_chosen_by_timing: bool = False  # The choice then serves every kind of implementation.

    @property
    def suffix(self) -> str:
        """How the name of a build ends."""
        return "" if self is COMMON else f" +{self.name}"


COMMON = SymmetricSetting(
    "common",
    "the common symmetric code",
    "Every scheme's Keccak{exceptions} was the common code for its kind{parts}, which also "
    "supplied AES and SHA-2 to schemes without their own.",
)
FASTEST = SymmetricSetting(
    "fastest",
    "the fastest symmetric code",
    "Every scheme's Keccak{exceptions} was the same code, the fastest of several candidates on "
    "this machine{parts}.",
    is_chosen_by_timing=True,
)
OWN = SymmetricSetting(
    "own",
    "each scheme's own symmetric code",
    "Each scheme ran on the Keccak, AES and SHA-2 in its own sources, and on PQClean's where it "
    "has none.",
    keeps_own=True,
)
SETTINGS: dict[str, SymmetricSetting] = {each.name: each for each in (COMMON, FASTEST, OWN)}


def settings_named(given: Sequence[str]) -> list[SymmetricSetting]:
    names = match_names(list(given), list(SETTINGS), "setting of --symmetric")
    return [SETTINGS[name] for name in names] or [COMMON]

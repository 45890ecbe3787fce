"""Named selections of schemes."""

import yaml

from kembench.util import paths
from kembench.util.names import match_names


def suites() -> dict[str, list[str]]:
    named: dict[str, list[str]] = yaml.safe_load(
        (paths.ROOT / "crypto_kem" / "suites.yml").read_bytes()
    )
    return named


def suite_patterns(names: list[str]) -> list[str]:
    known = suites()
    return [glob for name in match_names(names, list(known), "suite") for glob in known[name]]

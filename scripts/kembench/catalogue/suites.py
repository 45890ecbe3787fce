"""Named selections of schemes."""

from kembench.util import paths
from kembench.util.names import match_names


def suites() -> dict[str, list[str]]:
    return paths.read_yaml("crypto_kem/suites.yml")


def suite_patterns(names: list[str]) -> list[str]:
    known = suites()
    return [glob for name in match_names(names, list(known), "suite") for glob in known[name]]

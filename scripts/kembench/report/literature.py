"""A row's name and reference in the literature. An added scheme may be any variant of its family,
so it keeps the name that the user gave it, and has no reference."""

from kembench.analysis.rows import Row
from kembench.catalogue import literature


def name(row: Row) -> str:
    return row.scheme if row.entry.source else literature.scheme_name(row.info.family, row.scheme)


def with_code(row: Row) -> str:
    return f"{name(row)} ({row.entry.implementation})"


def family(row: Row) -> str:
    return row.scheme if row.entry.source else literature.family_name(row.info.family)


def reference(row: Row) -> tuple[str, str]:
    """The key and the text of its BibTeX entry, or empty strings."""
    return (None if row.entry.source else literature.reference(row.info.family)) or ("", "")

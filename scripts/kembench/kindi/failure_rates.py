"""KINDI's decryption failure probabilities, which a run stores for its report."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from kembench import kindi
from kembench.util import paths
from kembench.util.files import write_text


def of(schemes: Collection[str]) -> list[dict[str, Any]]:
    """Worked out once for each version of the code, since it takes a few seconds."""
    if not any(scheme.startswith("kindi-") for scheme in schemes):
        return []
    sources = sorted(Path(kindi.__file__).parent.glob("*.py"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    stored = paths.build_dir() / "findings" / f"failure-{digest[:16]}.json"
    if not stored.exists():
        from kembench.kindi.failure import failure_table

        write_text(stored, json.dumps(failure_table()))
    return [row for row in json.loads(stored.read_bytes()) if row["scheme"] in schemes]

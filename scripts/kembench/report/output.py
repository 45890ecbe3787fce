"""Write a document's files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kembench.report.document import Document
from kembench.report.formats import html, latex, markdown, spreadsheet
from kembench.util.errors import KembenchError
from kembench.util.files import write_text

# Lists the files of the last report here, so that the next removes those it does not make again.
MANIFEST = ".report-files"


def wants_plots() -> bool:
    return os.environ.get("KEMBENCH_PLOTS") != "0"


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Turn a full disk or a read-only folder into a message."""
    try:
        yield
    except OSError as error:
        raise KembenchError(
            f"{folder} cannot be written: {error.strerror}. Name another folder with --out."
        ) from error


def write(document: Document, folder: Path, stem: str) -> None:
    """`stem`.md, `stem`.html and tables/, beside the plots that are already drawn."""
    tables = document.tables()
    files = {
        f"{stem}.md": markdown.document(document),
        f"{stem}.html": html.document(document, folder / "plots"),
        "tables/all.tex": latex.document(tables),
    }
    for table in tables:
        files[f"tables/{table.name}.md"] = markdown.table(table)
        files[f"tables/{table.name}.csv"] = spreadsheet.table(table)
        files[f"tables/{table.name}.tex"] = latex.table(table)
    for name, text in files.items():
        write_text(folder / name, text)
    sweep(folder / "tables", {Path(name).name for name in files if name.startswith("tables/")})


def sweep(folder: Path, made: set[str]) -> None:
    """Remove what an earlier report made in `folder` and this one did not, and nothing else."""
    manifest = folder / MANIFEST
    if manifest.exists():
        stale = set(manifest.read_text(encoding="utf-8", errors="replace").splitlines()) - made
        for path in folder.iterdir():
            if path.name in stale:
                path.unlink()
    if made or manifest.exists():
        write_text(manifest, "".join(f"{name}\n" for name in sorted(made)))

"""kembench failure-rate."""

from typing import Annotated

import typer


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Work out how often KINDI fails to decrypt, beside its specification's claim."""
    import json

    from rich import box
    from rich.table import Table

    from kembench.kindi.failure import failure_table
    from kembench.util.console import out

    rows = failure_table()
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    table = Table("set", title="log2 of the failure probability", box=box.SIMPLE_HEAD)
    for heading in ("claimed", "as printed", "drift removed"):
        table.add_column(heading, justify="right")
    for row in rows:
        values = (
            f"{row['claimed']:.0f}",
            f"{row['as_printed']:.1f}",
            f"{row['drift_removed']:.1f}",
        )
        table.add_row(row["scheme"], *values)
    out.print(table)
    out.print(
        "Claimed: by the specification. As printed: by its algorithms. Drift removed: by this\n"
        "project's decryption, which subtracts the noise's mean. Exact convolution of independent\n"
        "terms, averaged over keys, with a union bound over the coefficients.",
        soft_wrap=True,
    )

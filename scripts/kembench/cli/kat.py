"""kembench kat."""

import re
import sys
from typing import Annotated

import typer

from kembench.cli import options
from kembench.util.errors import UsageError

_MOST_SIGNED_RECORDS = 1000


def command(
    scheme: Annotated[str, typer.Argument(metavar="SCHEME", help="Such as kindi-256-3-4-2.")],
    impl: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default its first, the portable one.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=10_000, metavar="N", help="Records.")] = 1,
    seed: Annotated[
        str | None, typer.Option(metavar="HEX", help="48 bytes, in place of the bytes 0..47.")
    ] = None,
    add: options.Add = None,
    cc: options.Cc = None,
    cflags: options.Cflags = None,
    symmetric: options.Symmetric = None,
    target: options.TargetName = "local",
    timeout: options.Timeout = None,
) -> None:
    """Print NIST known-answer records of one scheme."""
    from kembench.catalogue import vectors
    from kembench.catalogue.selection import Selection
    from kembench.runner.matrix import BuildOptions, open_matrix
    from kembench.runner.verify import in_published_layout, kat_records

    if seed is not None and not re.fullmatch(r"[0-9A-Fa-f]{96}", seed):
        raise UsageError("--seed must be 48 bytes: give exactly 96 hexadecimal digits.")
    chosen = Selection([], [impl] if impl else [], added=add or [], schemes=[scheme]).resolve()
    if len(names := {each.scheme for each in chosen}) > 1:
        raise UsageError(f"This selects {', '.join(sorted(names))}. Name just one of them.")
    if reference := chosen[0].reference:
        raise UsageError(
            f"{chosen[0].name} draws its own random bytes, so it has no KAT. "
            f"Give --impl {reference.name}, which it is checked against."
        )
    if chosen[0].primitive.has_messages and count > _MOST_SIGNED_RECORDS:
        raise UsageError(
            f"--count {count}: a signature's messages grow with each record. "
            f"Give at most {_MOST_SIGNED_RECORDS:,}."
        )
    selection = Selection([], [chosen[0].name], added=add or [], schemes=[chosen[0].scheme])
    with open_matrix(
        BuildOptions(
            selection,
            (cc or [])[:1],
            (cflags or [])[:1],
            target,
            timeout,
            symmetric=symmetric or [],
        )
    ) as matrix:
        matrix.build()
        benchmark = matrix.benchmarks[0]
        if benchmark.ok:
            with benchmark.attempt():
                entropy = {"entropy": seed} if seed else {}
                records = kat_records(benchmark.runner, count, expected=count, **entropy)
                sys.stdout.write(vectors.format_records(in_published_layout(benchmark, records)))
        matrix.show_logs()
        raise typer.Exit(0 if benchmark.ok else 1)

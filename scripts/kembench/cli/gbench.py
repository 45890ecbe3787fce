"""kembench gbench."""

import shlex
from typing import Annotated

import typer

from kembench.cli import options
from kembench.model.primitive import DEFAULT_MESSAGE_BYTES


def command(
    flags: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- FLAGS]", help="Google Benchmark's own, after --."),
    ] = None,
    kem: options.Kem = None,
    sig: options.Sig = None,
    impl: options.Impl = None,
    suite: options.Suite = None,
    category: options.Category = None,
    add: options.Add = None,
    message_bytes: options.MessageBytes = DEFAULT_MESSAGE_BYTES,
    cc: options.Cc = None,
    cflags: options.Cflags = None,
    symmetric: options.Symmetric = None,
    timeout: options.Timeout = None,
    counter: Annotated[str | None, typer.Option(metavar="NAME", help="Force a counter.")] = None,
) -> None:
    """Run the same operations of the same builds under Google Benchmark."""
    from kembench.catalogue.selection import Selection
    from kembench.measure import gbench
    from kembench.measure.options import check_counter
    from kembench.runner.matrix import BuildOptions, open_matrix

    selection = Selection(
        kem or [], impl or [], suite or [], category or [], add or [], sigs=sig or []
    )
    request = BuildOptions(
        selection,
        cc or [],
        cflags or [],
        timeout=timeout,
        message_bytes=message_bytes,
        symmetric=symmetric or [],
    )
    check_counter(counter)
    gbench.library_flags()  # A missing library is named before any waiting.
    with open_matrix(request, shlex.join(options.command_line())) as matrix:
        program = gbench.front_end()
        matrix.build()
        matrix.verify()
        status = gbench.run(matrix, program, counter, flags or [])
        matrix.show_logs()
    raise typer.Exit(2 if status == 2 else 1 if status or matrix.failed else 0)

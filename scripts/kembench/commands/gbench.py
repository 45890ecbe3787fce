"""kembench gbench."""

from typing import Annotated

import typer

from kembench.commands import options


def command(
    flags: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- FLAGS]", help="Google Benchmark's own, after --."),
    ] = None,
    kem: options.Kem = None,
    impl: options.Impl = None,
    suite: options.Suite = None,
    category: options.Category = None,
    add: options.Add = None,
    cc: options.Cc = None,
    cflags: options.Cflags = None,
    timeout: options.Timeout = 60,
    counter: Annotated[str | None, typer.Option(metavar="NAME", help="Force a counter.")] = None,
) -> None:
    """Run the same operations of the same builds under Google Benchmark."""
    from kembench import gbench
    from kembench.benchmark import alone_on_this_machine
    from kembench.catalogue.selection import Selection
    from kembench.field import Request, open_field

    selection = Selection(kem or [], impl or [], suite or [], category or [], add or [])
    request = Request(selection, cc or [], cflags or [], timeout=timeout, counter=counter)
    gbench.library_flags()  # A missing library is named before any waiting.
    with open_field(request, alone_on_this_machine()) as field:
        program = gbench.front_end()
        field.build()
        field.verify()
        status = gbench.run(field, program, counter, flags or [])
        field.show_logs()
    raise typer.Exit(2 if status == 2 else 1 if status or field.failed else 0)

"""kembench verify."""

from typing import Annotated

import typer

from kembench.commands import options


def command(
    kem: options.Kem = None,
    impl: options.Impl = None,
    suite: options.Suite = None,
    category: options.Category = None,
    add: options.Add = None,
    cc: options.Cc = None,
    cflags: options.Cflags = None,
    target: options.TargetName = "local",
    timeout: options.Timeout = 60,
    quick: Annotated[
        bool, typer.Option("--quick", help="Allow 0.2 s for each one's round trips, not 2 s.")
    ] = False,
) -> None:
    """Build the selected schemes and check their KATs and round trips, measuring nothing."""
    from rich import box
    from rich.table import Column, Table

    from kembench.catalogue.selection import Selection
    from kembench.console import out
    from kembench.field import Request, open_field

    selection = Selection(kem or [], impl or [], suite or [], category or [], add or [])
    request = Request(selection, cc or [], cflags or [], target, timeout, quick)
    with open_field(request) as field:
        field.build()
        field.verify()
        for contender in field.contenders:
            entry = contender.entry
            proof = f"{entry.kat_records} KAT record(s)" if entry.kat_records else "no KAT"
            code = f"{entry.keccak} Keccak".replace("outside Keccak", "outside the common code")
            detail = f"{proof}, {code}" if contender.ok else entry.detail
            out.print(f"{contender} ({entry.build}): {entry.status}: {detail}", soft_wrap=True)
            for note in entry.notes:
                out.print(f"  {note}", style="dim", soft_wrap=True)
        names = (Column(name, overflow="fold") for name in ("implementation", "build"))
        counts = (Column(name, justify="right") for name in ("round trips", "key pairs"))
        table = Table(*names, *counts, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for each in field.running:
            trips, keys = each.entry.round_trips, each.key_pairs
            table.add_row(str(each), each.entry.build, f"{trips:,}", f"{keys:,}")
        if table.rows:
            out.print()
            out.print(table)
        field.show_logs()
        raise typer.Exit(1 if field.failed else 0)

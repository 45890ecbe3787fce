"""kembench doctor."""

from typing import Annotated

import typer

from kembench.cli import options


def command(
    cc: options.Cc = None,
    target: options.TargetName = "local",
    recalibrate: Annotated[
        bool, typer.Option("--recalibrate", help="Forget how this core behaves when undisturbed.")
    ] = False,
) -> None:
    """Show this machine's tools, counters and noise, and how to improve them."""
    from kembench.cli import doctor_output

    raise typer.Exit(0 if doctor_output.examine(cc or [], target, recalibrate) else 1)

"""kembench lib."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    cc: Annotated[
        str | None, typer.Option(help="The C compiler, which may be a cross-compiler.")
    ] = None,
    cflags: Annotated[str | None, typer.Option(help="Its flags.", show_default="-O3")] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder that gets lib/ and include/.", show_default="build"),
    ] = None,
    impl: Annotated[
        str | None,
        typer.Option(
            help="Build it from one portable implementation: small, clean or fft.",
            show_default="the fastest for each processor",
        ),
    ] = None,
) -> None:
    """Build libkindi, static and shared, with kindi.h and a pkg-config file."""
    from kembench.kindi.library import any_toolchain, build
    from kembench.util import paths
    from kembench.util.console import say

    toolchain = any_toolchain(cc, cflags)
    implementations, files = build(toolchain, (out or paths.build_dir()).absolute(), impl)
    say(f"Built libkindi ({', '.join(implementations)}) with {toolchain.name}:")
    for path in files:
        print(path)

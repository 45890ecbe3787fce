"""kembench app."""

from pathlib import Path
from typing import Annotated

import typer

from kembench.cli import options


def command(
    kem: options.Kem = None,
    impl: options.Impl = None,
    suite: options.Suite = None,
    category: options.Category = None,
    add: options.Add = None,
    library: options.Library = None,
    cc: options.Cc = None,
    cflags: options.Cflags = None,
    symmetric: options.Symmetric = None,
    timeout: options.Timeout = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for kembench.apk.", show_default="build"),
    ] = None,
) -> None:
    """Build an Android app that checks and measures KEMs through JNI, as a signed APK.

    By default it has NewHope, KINDI and ML-KEM."""
    from kembench.android import apk, app, libraries
    from kembench.catalogue.libraries import parse_prefixes
    from kembench.catalogue.selection import Selection
    from kembench.model.symmetric import settings_named
    from kembench.runner.matrix import BuildOptions, open_matrix
    from kembench.util import paths
    from kembench.util.console import say
    from kembench.util.errors import UsageError

    if not (kem or suite):
        kem, suite = app.DEFAULT_KEMS, [app.DEFAULT_SUITE]
    folder = (out or paths.build_dir()).absolute()
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"--out {out} is a file. Name the folder that is to get kembench.apk.")
    for each in (each for each in settings_named(symmetric or []) if each.is_chosen_by_timing):
        raise UsageError(
            f"--symmetric {each.name} chooses by timing, and no phone is here. Use common or own."
        )
    apk.require_tools()
    request = BuildOptions(
        Selection(kem or [], impl or [], suite or [], category or [], add or []),
        list(map(libraries.compiler, cc or ["clang"])),
        cflags or [],
        app.TARGET,
        timeout,
        symmetric=symmetric or [],
        prefixes=parse_prefixes(library or []),
    )
    with open_matrix(request) as matrix:
        app.build(matrix, folder / "kembench.apk", options.command_line())
        matrix.show_logs()
    say(f"Built the app with {len(matrix.running)} implementation(s). Install it on the phone:")
    print(folder / "kembench.apk")
    raise typer.Exit(int(bool(matrix.failed)))

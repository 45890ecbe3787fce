"""Options that several commands take."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from kembench.pipeline import Request

_SELECTION = "Selection"
_BUILD = "Build"

Kem = Annotated[
    list[str] | None,
    typer.Option(
        "--kem", metavar="GLOB", help="KEMs, such as 'kindi-*'.", rich_help_panel=_SELECTION
    ),
]
Sig = Annotated[
    list[str] | None,
    typer.Option(
        "--sig", metavar="GLOB", help="Signatures, such as 'ml-dsa-*'.", rich_help_panel=_SELECTION
    ),
]
MessageBytes = Annotated[
    int,
    typer.Option(
        "--message-bytes",
        metavar="N",
        help="The length of signed messages.",
        rich_help_panel=_SELECTION,
    ),
]
Impl = Annotated[
    list[str] | None,
    typer.Option(
        "--impl", metavar="NAME", help="Only these implementations.", rich_help_panel=_SELECTION
    ),
]
Suite = Annotated[
    list[str] | None,
    typer.Option(
        "--suite",
        metavar="NAME",
        help="A named selection; `kembench list` names them.",
        rich_help_panel=_SELECTION,
    ),
]
Category = Annotated[
    list[str] | None,
    typer.Option(
        "--category", metavar="N", help="Only these claimed categories.", rich_help_panel=_SELECTION
    ),
]
Add = Annotated[
    list[Path] | None,
    typer.Option(
        "--add",
        metavar="DIR",
        help="A scheme's folder, a NIST package, or a KpqClean, PQClean or SUPERCOP checkout. "
        "DIR:category=3,name=mine sets its claims.",
        rich_help_panel=_SELECTION,
    ),
]
Library = Annotated[
    list[str] | None,
    typer.Option(
        "--library",
        metavar="NAME=PREFIX",
        help="Your own build of openssl, aws-lc or liboqs, in place of the pinned one.",
        rich_help_panel=_BUILD,
    ),
]
Cc = Annotated[
    list[str] | None,
    typer.Option("--cc", metavar="CC", help="Compiler. Repeat to compare.", rich_help_panel=_BUILD),
]
Cflags = Annotated[
    list[str] | None,
    typer.Option(
        "--cflags",
        metavar="FLAGS",
        help="Compiler flags, in place of -O3. Repeat to compare.",
        rich_help_panel=_BUILD,
    ),
]
Symmetric = Annotated[
    list[str] | None,
    typer.Option(
        "--symmetric",
        metavar="SETTING",
        help="The Keccak, AES and SHA-2: common (the default), fastest or own. Repeat to compare.",
        rich_help_panel=_BUILD,
    ),
]
TargetName = Annotated[
    str,
    typer.Option(
        "--target",
        metavar="T",
        help="local, ssh://user@host, adb://SERIAL; or under QEMU aarch64-linux, arm-linux or "
        "cortex-m4.",
        rich_help_panel=_BUILD,
    ),
]
Timeout = Annotated[
    int | None,
    typer.Option(
        "--timeout",
        min=1,
        max=86_400,
        metavar="SECONDS",
        help="When one step of one scheme counts as hung: 60 by default, or 600 under an emulator.",
        rich_help_panel=_BUILD,
    ),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A new folder, in place of results/<date>.")
]


def command_line() -> list[str]:
    return ["kembench", *sys.argv[1:]]


def request(context: typer.Context, **fixed: Any) -> "Request":
    """Check a command's options as the Python interface does, whose keywords have their names."""
    from kembench import api

    given = {k: value for k, value in context.params.items() if k in api.RunOptions.__annotations__}
    return api.request(**given, **fixed)

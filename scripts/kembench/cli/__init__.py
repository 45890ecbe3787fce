"""The kembench command, with one module for each subcommand. Those import the rest of the package
inside their functions, so that --help is quick."""

import gc
import importlib
import io
import math
import os
import signal
import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from kembench.util import sudo
from kembench.util.console import PLAIN_SIGNS, say
from kembench.util.errors import KembenchError, explain

_SECONDS_TO_SAVE = 5

# From each subcommand to its module in kembench.cli.
COMMANDS = {
    "run": "run",
    "report": "report",
    "compare": "compare",
    "list": "listing",
    "doctor": "doctor",
    "kat": "kat",
    "verify": "verify",
    "audit": "audit",
    "gbench": "gbench",
    "lib": "lib",
    "app": "android",
    "failure-rate": "failure_rate",
}

app = typer.Typer(
    help="Verified, repeatable benchmarks of post-quantum KEMs and signatures.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name, _module in COMMANDS.items():
    # An option takes one word. These commands take those that follow `--tables NAME`.
    _settings = {"allow_extra_args": _name in ("run", "report")}
    _command = importlib.import_module(f"kembench.cli.{_module}").command
    app.command(_name, context_settings=_settings)(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"kembench {version('kembench')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _discard(descriptor: int) -> None:
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)


def _interrupt_on_signals() -> None:
    """A hangup and SIGTERM end a run as Ctrl-C does. They often come in twos, from the terminal and
    from the shell, so those that follow at once are ignored while the results are saved."""
    terminals = list(filter(os.isatty, (1, 2)))
    last = -math.inf

    def interrupt(number: int, _: object) -> None:
        nonlocal last
        if number == signal.SIGHUP:
            for descriptor in terminals:
                _discard(descriptor)
        if time.monotonic() - last > _SECONDS_TO_SAVE:
            last = time.monotonic()
            raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As nohup leaves it.
            signal.signal(number, interrupt)


def main() -> None:
    # NumPy's threads would spin beside the timing core, and nothing here needs them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # The default spends a fifth of the start-up on collections.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=PLAIN_SIGNS)
    _interrupt_on_signals()
    try:
        sudo.leave_root()
        app()
    except KembenchError as error:
        say(f"kembench: {error}", "red")
        sys.exit(error.exit_status)
    except (OSError, MemoryError) as error:
        say(f"kembench: {explain(error)}", "red")
        sys.exit(1)
    finally:
        gc.freeze()  # Collecting pandas and matplotlib at exit would only delay it.
        try:
            sys.stderr.flush()
        except OSError:  # Python would try again, and replace the exit status with its own.
            _discard(2)

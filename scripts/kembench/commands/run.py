"""kembench run."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from kembench.commands import options
from kembench.errors import UsageError


def _timing(metavar: str | None, text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Timing", **limits)


def _report(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Report")


def command(
    kem: options.Kem = None,
    impl: options.Impl = None,
    suite: options.Suite = None,
    category: options.Category = None,
    add: options.Add = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST", help="Of time, size, memory, profile (the default), audit, energy."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder, in place of results/<date>.")
    ] = None,
    cc: options.Cc = None,
    cflags: options.Cflags = None,
    target: options.TargetName = "local",
    timeout: options.Timeout = 60,
    counter: Annotated[str | None, _timing("NAME", "Force a counter; `doctor` lists them.")] = None,
    quick: Annotated[bool, _timing(None, "Aim at ±2%, on a short budget.", "--quick")] = False,
    precision: Annotated[
        str | None,
        _timing(
            "PERCENT", "The interval to reach: ±0.5%, or ±3% where the cost depends on the input."
        ),
    ] = None,
    budget: Annotated[
        float | None, _timing("SECONDS", "The most time to spend timing.", min=0.1, max=604_800)
    ] = None,
    iterations: Annotated[
        int | None, _timing("N", "Take N raw samples, and keep them all.", min=1, max=1_000_000)
    ] = None,
    statistic: Annotated[str, _timing("NAME", "iqm (interquartile mean), median or mean.")] = "iqm",
    recalibrate: Annotated[
        bool, _timing(None, "Forget how this core behaves when quiet.", "--recalibrate")
    ] = False,
    baseline: Annotated[
        str | None, _report("SCHEME[/IMPL]", "Give ratios to this scheme or implementation.")
    ] = None,
    max_stack: Annotated[str | None, _report("SIZE", "Show what fits, such as 16KiB.")] = None,
    max_ram: Annotated[str | None, _report("SIZE", "The same for RAM and buffers.")] = None,
    max_rom: Annotated[str | None, _report("SIZE", "The same for code and data.")] = None,
) -> None:
    """Build, verify and measure the selected schemes, then rank them."""
    from kembench import benchmark
    from kembench.catalogue.select import match_names
    from kembench.catalogue.selection import Selection
    from kembench.field import Request
    from kembench.measure import registry
    from kembench.report.limits import Limits
    from kembench.report.selection import check_baseline
    from kembench.timing.effort import STATISTICS, Effort

    if budget is not None and math.isnan(budget):
        raise UsageError("--budget is not a number. Give it in seconds, such as 60.")
    limits = Limits.parse(max_stack, max_ram, max_rom)
    selection = Selection(kem or [], impl or [], suite or [], category or [], add or [])
    pairs = [(each.scheme, each.name) for each in selection.resolve()]
    if baseline:
        check_baseline(baseline, pairs)
    effort = Effort(
        counter=counter or None,
        statistic=match_names([statistic or "iqm"], list(STATISTICS), "statistic")[0],
        precision=_percent(precision) if precision else None,
        budget=budget,
        iterations=iterations,
        quick=quick,
        recalibrate=recalibrate,
    )
    request = Request(selection, cc or [], cflags or [], target, timeout)
    ending = benchmark.run(request, registry.choose(measure or []), effort, out)

    from kembench.report import publish

    publish(ending.folder, limits=limits, baseline=baseline)
    raise typer.Exit(ending.status)


def _percent(text: str) -> float:
    try:
        percent = float(text.strip("±% "))
    except ValueError:
        percent = math.nan
    if not 0.01 <= percent <= 50:
        raise UsageError(f"--precision '{text}': give a percentage from 0.01 to 50, such as 0.5.")
    return percent

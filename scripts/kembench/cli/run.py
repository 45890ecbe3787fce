"""kembench run."""

from typing import Annotated, Any

import typer

from kembench.cli import options, report
from kembench.model.primitive import DEFAULT_MESSAGE_BYTES


def _timing(metavar: str | None, text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Timing", **limits)


def _report(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Report")


def command(
    context: typer.Context,
    kem: options.Kem = None,
    sig: options.Sig = None,
    impl: options.Impl = None,
    suite: options.Suite = None,
    category: options.Category = None,
    add: options.Add = None,
    message_bytes: options.MessageBytes = DEFAULT_MESSAGE_BYTES,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="Of time, size, memory, profile (the default), conformance, audit, instructions, "
            "energy, cold, throughput, functions.",
        ),
    ] = None,
    out: options.Out = None,
    library: options.Library = None,
    cc: options.Cc = None,
    cflags: options.Cflags = None,
    symmetric: options.Symmetric = None,
    target: options.TargetName = "local",
    timeout: options.Timeout = None,
    counter: Annotated[str | None, _timing("NAME", "Force a counter; `doctor` lists them.")] = None,
    quick: Annotated[bool, _timing(None, "Aim at ±2%, on a short budget.", "--quick")] = False,
    precision: Annotated[
        str | None,
        _timing(
            "PERCENT", "The interval to reach: ±0.5%, or ±3% where the cost depends on the input."
        ),
    ] = None,
    budget: Annotated[
        float | None,
        _timing(
            "SECONDS",
            "The most time to spend timing, for all measurements together.",
            min=0.1,
            max=604_800,
        ),
    ] = None,
    iterations: Annotated[
        int | None, _timing("N", "Take N raw samples, and keep them all.", min=1, max=1_000_000)
    ] = None,
    statistic: Annotated[
        str | None,
        _timing(
            "NAME",
            "iqm (interquartile mean), median or mean. By default iqm, or the mean where the cost "
            "depends on the input.",
        ),
    ] = None,
    recalibrate: Annotated[
        bool, _timing(None, "Forget how this core behaves when undisturbed.", "--recalibrate")
    ] = False,
    focus: report.Focus = None,
    tables: report.Tables = None,
    baseline: Annotated[
        str | None, _report("SCHEME[/IMPL]", "Give ratios to this scheme or implementation.")
    ] = None,
    max_stack: Annotated[str | None, _report("SIZE", "Show what fits, such as 16KiB.")] = None,
    max_ram: Annotated[str | None, _report("SIZE", "The same for RAM and buffers.")] = None,
    max_rom: Annotated[str | None, _report("SIZE", "The same for code and data.")] = None,
) -> None:
    """Build, verify and measure the selected schemes, then rank them."""
    from kembench import pipeline
    from kembench.analysis.filters import match_baseline, match_focus
    from kembench.analysis.limits import Limits
    from kembench.cli.report_output import publish

    limits = Limits.parse(max_stack, max_ram, max_rom)
    request = options.request(context)
    names = report.table_names(tables, context.args)
    chosen = request.build.selection.resolve(request.build.target) if baseline or focus else []
    match_focus(focus or [], [each.scheme for each in chosen])
    if baseline:
        match_baseline(baseline, [(each.scheme, each.name) for each in chosen])
    finished = pipeline.run(request, out, options.command_line())
    publish(finished.folder, limits=limits, baseline=baseline, focus=focus or [], tables=names)
    raise typer.Exit(finished.exit_status)

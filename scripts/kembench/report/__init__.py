"""Rankings, tables and figures, made from a results folder and nothing else."""

from pathlib import Path

from kembench.report.limits import Limits
from kembench.util import console
from kembench.util.errors import UsageError


def publish(folder: Path, *, limits: Limits | None = None, baseline: str | None = None) -> None:
    """Write report.md, report.html, tables/ and plots/ into `folder`, and print the rankings."""
    from kembench.analysis.filters import check_baseline
    from kembench.report.publishing import make_report  # Keeps Limits cheap to import.
    from kembench.results.read import read

    if baseline:
        pairs = [(entry.scheme, entry.implementation) for entry in read(folder).info.entries]
        try:
            check_baseline(baseline, pairs)
        except UsageError as error:  # The run skipped it, which must not cost the report.
            console.say(f"{error} Ratios are to the best of each group instead.", "yellow")
            baseline = None
    make_report(folder, limits=limits, baseline=baseline)

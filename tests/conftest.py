import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from support import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure():
    """The workers share one build folder, which is not the user's. Each has a machine lock of its
    own: tests time nothing, so they need not wait for each other."""
    worker = os.environ.get("PYTEST_XDIST_WORKER", "tests")
    if worker == "tests":  # The workers inherit this.
        builds = Path(os.environ.get("KEMBENCH_BUILD_DIR", ROOT / "build"))
        os.environ["KEMBENCH_BUILD_DIR"] = str(builds / "tests")
    os.environ.setdefault("KEMBENCH_ROUND_TRIP_SECONDS", "0.02")
    if worker != "tests":
        scratch = Path(tempfile.gettempdir()) / f"kembench-{os.getuid()}-{worker}"
        scratch.mkdir(exist_ok=True)
        os.environ["TMPDIR"] = str(scratch)


def pytest_collection_modifyitems(items):
    """The files that build most go first, so that no worker is left alone with one at the end."""
    first = ["as_shipped", "default_suite", "families", "macos", "audit", "library", "cortex_m4"]
    order = {f"test_{name}.py": index for index, name in enumerate(first)}
    items.sort(key=lambda item: order.get(item.path.name, len(first)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every tool, so there a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("KEMBENCH_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report

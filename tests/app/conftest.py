import subprocess

import pytest

from added.toys import bare, write
from support import need


@pytest.fixture(scope="session")
def run():
    """Run a tool that must succeed, and return what it printed."""

    def call(tool, *arguments, **options):
        done = subprocess.run([need(tool), *arguments], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return call


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """Write a toy KEM with further code, and return its folder."""
    folder = tmp_path_factory.mktemp("toys")

    def make(name, top="", **bodies):
        bare(folder / name, f"#include <stdlib.h>\n{top}", **bodies)
        return write(folder / name, {"META.yml": "category: 1\nsecurity: CPA\n"})

    return make

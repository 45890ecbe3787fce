import pytest
from typer.testing import CliRunner

from kembench.cli import app
from kembench.util.errors import KembenchError


@pytest.fixture(autouse=True)
def no_plots_and_a_wide_terminal(monkeypatch):
    monkeypatch.setenv("KEMBENCH_PLOTS", "0")
    monkeypatch.setattr("kembench.util.console.out.width", 200)


@pytest.fixture
def cli():
    """Runs a command in this process, and gives its exit status and all that it said."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)))
        if isinstance(result.exception, KembenchError):
            return result.exception.exit_status, f"{result.output}{result.exception}"
        if result.exception and not isinstance(result.exception, SystemExit):
            raise result.exception
        return result.exit_code, result.output

    return run

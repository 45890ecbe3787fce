import errno
import os
import pty
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from kembench import api, cli, measure, pipeline
from kembench.cli import COMMANDS
from kembench.measure import memory, size
from kembench.results import claim, write
from kembench.util.errors import UsageError
from kembench.util.files import locked
from support import BIN, ROOT, kembench
from toys import BRIEF, Results, catalogue, run_toys, toy_records


@pytest.mark.parametrize("command", COMMANDS)
def test_help(command):
    done = kembench(command, "--help")
    assert done.returncode == 0
    assert f"kembench {command}" in done.stdout


def test_the_help_names_every_measurement():
    shown = kembench("run", "--help").stdout
    listed = re.findall(r"\w+", shown[shown.index("--measure") : shown.index("--out")])
    assert {each.name for each in measure.choose(["*"])} <= set(listed)


def test_version_is_the_packages():
    (declared,) = re.findall(r'^version = "(.+)"', (ROOT / "pyproject.toml").read_text(), re.M)
    assert kembench("--version").stdout == f"kembench {declared}\n"


def test_list_shows_claims_and_implementations():
    (line,) = [line for line in kembench("list").stdout.splitlines() if "ml-kem-768" in line]
    assert {"ML-KEM", "3", "CCA", "standardised", "clean", "avx2"} <= set(line.split())


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["run", "--kem", "mlkem768"], "ml-kem-768"),
        (["kat", "kindi256342"], "kindi-256-3-4-2"),
        (["kat", "kyber*"], "one of them"),
        (["kat", "saber", "--seed", "00ff"], "96 hexadecimal digits"),
        (["run", "--kem", "saber", "--impl", "avx"], "avx2"),
        (["run", "--measure", "tiem"], "time"),
        (["run", "--precision", "tight"], "such as 0.5"),
        (["run", "--statistic", "mode"], "median"),
        (["run", "--budget", "nan"], "--budget"),
        (["run", "--max-rom", "lots"], "KiB"),
        (["run", "--cflags", "-O2 '"], "Balance the quotes"),
        (["run", "--cflags", "-O2\n-g"], "line break"),
        (["run", "--kem", "kindi-256-3-4-2", "--category", "1"], "kembench list"),
        (["run", "--kem", "saber", "--baseline", "saber/avx"], "avx2"),
        (["run", "--kem", "saber", "--counter", "rdtcs"], "rdtsc"),
        (["gbench", "--kem", "saber", "--counter", "rdtcs"], "rdtsc"),
        (["run", "--kem", "saber", "--cflags", "--no-such-flag"], "no-such-flag"),
        (["run", "--kem", "saber", "--target", "moon"], "ssh://"),
        (["run", "--kem", "saber", "--out", "/dev/null/out"], "/dev/null is not a folder"),
    ],
)
def test_wrong_usage_names_the_cure_without_waiting_or_writing(arguments, cure, tmp_path):
    with locked(Path(tempfile.gettempdir()) / "kembench.lock", ""):
        done = kembench(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert cure in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_missing_compiler_names_its_install_command(tmp_path):
    done = kembench("run", "--cc", "no-such-cc", cwd=tmp_path)
    assert done.returncode == 1
    assert ("xcode-select" if sys.platform == "darwin" else "apt-get install") in done.stderr


def test_cargo_is_needed_only_until_the_packages_are_there(tmp_path):
    env = catalogue(tmp_path, {"toy": []})
    assert kembench("kat", "toy", env=env).returncode == 0
    (tmp_path / "bin").mkdir()
    for folder in ("/usr/bin", "/bin"):
        for tool in {"cc", "as", "ld", "sh"} & set(os.listdir(folder)):  # noqa: PTH208
            if not (tmp_path / "bin" / tool).exists():
                (tmp_path / "bin" / tool).symlink_to(f"{folder}/{tool}")
    env |= {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path)}
    assert kembench("kat", "toy", env=env).stdout == toy_records(1)

    fresh = kembench("kat", "toy", env=env | {"KEMBENCH_BUILD_DIR": str(tmp_path / "fresh")})
    assert fresh.returncode == 1
    assert "cargo was not found. Install it with: " in fresh.stderr


def test_kat_prints_records_for_any_seed(tmp_path):
    seed = bytes(range(100, 148))
    env = catalogue(tmp_path, {"toy": ["CHATTER"]})
    done = kembench("kat", "TOY", "--count", "3", "--seed", seed.hex(), env=env)
    assert done.stdout == toy_records(3, seed)


def test_an_earlier_run_is_never_overwritten(tmp_path):
    (tmp_path / "summary.csv").write_text("precious")
    done = kembench("run", "--out", tmp_path)
    assert done.returncode == 2
    assert (tmp_path / "summary.csv").read_text() == "precious"


def test_paths_and_flags_stay_text(tmp_path):
    awkward = tmp_path / "a b$c|e'f"
    flags = "-O0 '-DNOTE=\"$(touch pwned); `id`, $out\"'"
    env = {"KEMBENCH_BUILD_DIR": str(awkward / "build:1")}
    results = run_toys(awkward, {"toy": []}, "--measure", "size,memory", "--cflags", flags, env=env)
    assert results.done.returncode == 0, results.done.stderr
    assert "$(touch pwned)" in results.row("toy", "", "rom").build
    assert not list(tmp_path.rglob("pwned"))


def start(tmp_path, *arguments, env=None, output=None):
    def as_from_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    return subprocess.Popen(
        [BIN / "kembench", "run", "--kem", "toy", "--out", tmp_path / "out", *arguments],
        env=os.environ | catalogue(tmp_path, {"toy": []}) | (env or {}),
        stdout=output or subprocess.DEVNULL,
        stderr=output or subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=as_from_a_terminal,
    )


def test_ctrl_c_keeps_what_was_measured(tmp_path):
    with start(tmp_path, "--precision", "0.01", "--budget", "600") as process:
        next(line for line in process.stderr if line.startswith("Timing"))
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    results = Results(tmp_path / "out")
    assert results.run["interrupted"]
    assert results.value("toy", "encaps", "time") > 0
    assert results.row("toy", "", "rom").status == "interrupted"
    assert (results.folder / "report.md").exists()


def test_a_hangup_keeps_what_was_measured_though_the_terminal_is_gone(tmp_path):
    terminal, device = pty.openpty()
    endless = ["--precision", "0.01", "--budget", "600"]
    process = start(tmp_path, *endless, output=device, env={"TERM": "xterm"})
    os.close(device)
    shown = b""
    while shown.count(b"Timing") < 8:
        shown += os.read(terminal, 4096)
    os.close(terminal)
    for _ in range(2):  # From the kernel, and from the shell.
        process.send_signal(signal.SIGHUP)
        time.sleep(0.01)
    assert process.wait() == 130
    results = Results(tmp_path / "out")
    assert results.run["interrupted"]
    assert results.value("toy", "encaps", "time") > 0
    assert (results.folder / "report.md").exists()


def test_a_closed_pipe_does_not_end_a_run(tmp_path):
    with start(tmp_path, "--measure", "size") as process:
        process.stderr.close()
    assert process.returncode == 0
    assert Results(tmp_path / "out").value("toy", "", "rom") > 0


def test_a_killed_run_opens_with_the_measurements_that_it_finished(tmp_path):
    stuck = tmp_path / "bin/valgrind"
    stuck.parent.mkdir()
    stuck.write_text("#!/bin/sh\nkill -9 $PPID\n")
    stuck.chmod(0o755)
    env = {"PATH": f"{stuck.parent}{os.pathsep}{os.environ['PATH']}"}
    with start(tmp_path, "--measure", "time,size,profile", *BRIEF, env=env) as process:
        process.stderr.read()
    assert process.returncode == -signal.SIGKILL
    results = Results(tmp_path / "out")
    assert results.run["interrupted"]
    assert results.value("toy", "encaps", "time") > 0 and results.value("toy", "", "rom") > 0
    assert results.row("toy", "encaps", "executed_instructions").status == "interrupted"
    assert kembench("report", results.folder, env={"KEMBENCH_PLOTS": "0"}).returncode == 0


def test_a_folder_is_refused_while_a_run_holds_it_and_free_once_that_is_killed(tmp_path):
    with start(tmp_path, "--precision", "0.01", "--budget", "600") as process:
        next(line for line in process.stderr if line.startswith("Verifying"))
        try:
            with pytest.raises(UsageError, match=f"Another run.*Process {process.pid} "):
                claim.check_free(tmp_path / "out")
        finally:
            process.kill()
    assert [each.name for each in (tmp_path / "out").iterdir()] == [".running"]
    assert run_toys(tmp_path, {"toy": []}, "--measure", "size").done.returncode == 0


@pytest.fixture
def run_in_a_thread(tmp_path, monkeypatch):
    for name, value in catalogue(tmp_path, {"toy": []}).items():
        monkeypatch.setenv(name, value)

    def run(*measured):
        request = api.request(kem="toy", measure=measured, quick=True, budget=0.3)
        with ThreadPoolExecutor(1) as pool:
            ending = pool.submit(pipeline.run, request, tmp_path / "out", ["test"]).result()
        return ending.exit_status, Results(ending.folder)

    return run


def test_saving_again_writes_no_large_file_again_and_repeats_no_row(run_in_a_thread, monkeypatch):
    written, replacing = [], write.replacing
    monkeypatch.setattr(
        write, "replacing", lambda path: written.append(path.name) or replacing(path)
    )
    status, results = run_in_a_thread("time", "size", "memory")
    assert (status, results.run["interrupted"]) == (0, False)
    counts = [written.count(name) for name in ("summary.csv", "samples.csv.gz", "symbols.csv")]
    assert counts == [3, 1, 1]
    assert "interrupted" not in set(results.summary.status)
    assert not results.summary.duplicated(["operation", "metric"]).any()


def test_a_file_that_cannot_be_written_is_named_and_costs_no_other(
    run_in_a_thread, monkeypatch, capsys
):
    def enlarge_the_samples_and_limit_files(session):
        measure(session)
        session.samples.append(pd.DataFrame({"value": np.random.default_rng(1).random(50_000)}))
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))

    limits, measure = resource.getrlimit(resource.RLIMIT_FSIZE), memory.MEASUREMENT.measure
    changed = replace(memory.MEASUREMENT, measure=enlarge_the_samples_and_limit_files)
    monkeypatch.setattr(memory, "MEASUREMENT", changed)
    try:
        status, results = run_in_a_thread("memory")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    said = capsys.readouterr().err
    assert f"{results.folder}/samples.csv.gz: File too large" in said and "ulimit -f" in said
    assert status == 1 and results.value("toy", "encaps", "stack") > 0
    assert not list(results.folder.glob("*samples*"))
    if results.entry("toy")["memory_method"] == "massif":  # Its files come after the samples.
        assert list(results.folder.glob("massif/*"))


def test_an_unexpected_error_in_one_measurement_leaves_the_others(run_in_a_thread, monkeypatch):
    monkeypatch.setattr(size, "MEASUREMENT", replace(size.MEASUREMENT, measure=lambda _: [][0]))
    status, results = run_in_a_thread("size", "time")
    assert (status, results.row("toy", "", "rom").status) == (1, "error")
    assert "IndexError" in (results.folder / "logs/size.log").read_text()
    assert results.value("toy", "encaps", "time") > 0


@pytest.mark.parametrize(
    ("encoding", "signs"), [("latin-1", "±1 × µs > -"), ("ascii", "+/-1 x us > -")]
)
def test_signs_that_the_locale_lacks_are_spelt_plainly(encoding, signs):
    done = subprocess.run(
        [BIN / "kembench", "run", "--precision", "±1 × µs → —"],
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
    )
    assert done.returncode == 2 and signs in done.stderr.decode(encoding)


def test_a_run_in_an_ascii_locale_with_a_path_that_is_not_ascii(tmp_path):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    results = run_toys(tmp_path / "é", {"toy": []}, "--measure", "time", *BRIEF, env=env)
    assert results.done.returncode == 0, results.done.stderr
    assert "+/-" in results.done.stdout and str(results.folder) in results.done.stdout
    assert str(results.folder) in results.run["command"]


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (MemoryError(), "Out of memory. Close other programs, raise the limit (`ulimit -v`)"),
        (OSError(errno.ENOSPC, "No space", "a.csv"), "a.csv: No space. Free some space"),
        (OSError(errno.EMFILE, "Too many"), ": Too many. Raise the limit on open files"),
    ],
)
def test_an_error_of_the_system_names_its_own_cure(error, said, monkeypatch, capsys):
    monkeypatch.setattr(cli, "app", Mock(side_effect=error))
    monkeypatch.setattr(signal, "signal", Mock())
    with pytest.raises(SystemExit, match="1"):
        cli.main()
    assert said in capsys.readouterr().err


def test_a_second_run_is_told_who_has_the_lock_and_waits(tmp_path):
    with locked(tmp_path / "kembench.lock", "", "kembench doctor"):
        process = start(tmp_path, "--measure", "size", env={"TMPDIR": str(tmp_path)})
        told = process.stderr.readline()
        assert "timing needs an idle one" in told
        assert re.search(
            rf"Process {os.getpid()} has held the lock since \d+-.*: kembench doctor", told
        )
        assert not (tmp_path / "out").exists()
    process.communicate()
    assert process.returncode == 0


def test_doctor_reports_tools_settings_counters_and_noise():
    done = kembench("doctor")
    assert done.returncode == 0, done.stderr
    for word in ("cargo", "governor", "turbo", "SMT", "chosen, and reported as", "undisturbed"):
        assert word in done.stdout

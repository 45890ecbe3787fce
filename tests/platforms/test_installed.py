"""The package, installed from a wheel and from a git URL, with the checkout gone."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import packages_distributions, requires
from types import SimpleNamespace

import pytest

from kembench.util.files import locked
from support import ROOT, need


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    folders = ["bench", "common", "crypto_kem", "crypto_sign", "platforms", "profiling", "scripts"]
    for name in folders:
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(ROOT / "results/published", folder / "results/published")
    for name in ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        shutil.copy(ROOT / name, folder)
    git = [need("git"), "-C", folder, "-c", "user.name=T", "-c", "user.email=t@example.org"]
    alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        call(*git, *step, env=alone)
    return SimpleNamespace(folder=folder, commit=call(*git, "rev-parse", "--short=12", "HEAD"))


def install(source, checkout):
    """Into a new environment, which borrows only the dependencies from this one."""
    home = checkout.folder.with_name("an install")
    call(sys.executable, "-m", "venv", "--without-pip", home)
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    call(home / "bin/python", "-m", "pip", "install", *offline, source)
    (home / "bin/ninja").symlink_to(need("ninja"))
    shutil.rmtree(checkout.folder)
    return home / "bin/kembench", packages / "kembench"


def test_two_runs_of_the_wheel_wait_their_turn_and_both_finish(checkout, tmp_path):
    call(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path / "dist", checkout.folder)
    program, package = install(next((tmp_path / "dist").glob("*.whl")), checkout)
    desk, shipped = tmp_path / "desk", sorted((package / "data").rglob("*"))
    desk.mkdir()
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "TMPDIR": str(tmp_path)}
    env.pop("KEMBENCH_BUILD_DIR", None)
    command = [program, "run", "--kem=kindi-256-3-4-2", "--impl=clean", "--cflags=-O1", "--quick"]
    command += ["--budget=0.3", "--measure=time,size"]
    with locked(tmp_path / "kembench.lock", ""):
        runs = [
            subprocess.Popen(command, cwd=desk, env=env, stderr=subprocess.PIPE, text=True)
            for _ in range(2)
        ]
        told = [next(line for line in run.stderr if "Fetching" not in line) for run in runs]
    said = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], said
    assert all("timing needs an idle one" in line for line in told)
    saved = [json.loads(path.read_text()) for path in desk.glob("results/*/run.json")]
    assert [(run["commit"], run["entries"][0]["kat"]) for run in saved] == 2 * [
        (checkout.commit, "matched")
    ]
    assert len(list(desk.glob("results/*/report.html"))) == 2
    assert sorted((package / "data").rglob("*")) == shipped
    if sys.platform == "linux":
        assert any(tmp_path.glob("cache/kembench/*/schemes"))


def test_a_git_url_installs(checkout, tmp_path):
    program, package = install(f"git+{checkout.folder.as_uri()}", checkout)
    assert "kindi-256-3-4-2" in call(program, "list", "--kem", "kindi-*", cwd=tmp_path)
    assert (package / "data/COMMIT").read_text().strip() == checkout.commit


def test_all_that_is_imported_is_declared():
    sources = "".join(path.read_text() for path in (ROOT / "scripts/kembench").rglob("*.py"))
    imported = set(re.findall(r"^ *(?:from|import) (\w+)", sources, re.MULTILINE))
    owners = packages_distributions()
    needed = {owners[name][0].lower().replace("_", "-") for name in imported & owners.keys()} - {
        "kembench"
    }
    declared = {
        re.split(r"[^\w-]", line)[0] for line in requires("kembench") if "extra" not in line
    }
    assert {"pandas"} < needed <= declared

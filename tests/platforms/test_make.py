"""The Makefile and platforms/setup.sh."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support import ROOT, kembench, need

AFTER_3_81 = re.compile(
    r"\.(ONESHELL|RECIPEPREFIX|SHELLFLAGS|WAIT|NOTINTERMEDIATE|EXTRA_PREREQS)|(!|::)=|&:"
    r"|\$\((file|guile|let|intcmp) |^(undefine|private) |^define \S+ *[:+?]?=|override export",
    re.MULTILINE,
)


@pytest.fixture
def make(tmp_path):
    """Returns the arguments that kembench is given."""
    folder = tmp_path / "a $checkout"
    (folder / ".venv/bin").mkdir(parents=True)
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy2(ROOT / name, folder)
    (folder / ".venv/bin/kembench").write_text("#!/bin/sh\nprintf '%s\\0' \"$@\"\n")
    (folder / ".venv/bin/kembench").chmod(0o755)
    (folder / ".venv/ready").touch()

    def run(*arguments, **variables):
        env = {"PATH": os.environ["PATH"], **variables}
        printed = subprocess.check_output([need("make"), *arguments], cwd=folder, env=env)
        return printed.decode().split("\0")[:-1]

    return run


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text("a $(){}'\"`\\#,;*%=é"))
def test_variables_stay_text(make, text):
    value = f"x{text}$(error expanded)"
    assert make("bench", f"OUT={value}", CFLAGS=value) == [
        "run",
        f"--cflags={value}",
        f"--out={value}",
    ]


def test_only_what_is_given_is_passed(make):
    assert make("bench", "KEM=") == ["run"]
    assert make("memory", "CC=clang", "ARGS=--add 'a $b'") == [
        *("run", "--cc=clang", "--add", "a $b", "--measure", "memory")
    ]


def test_verify_takes_everything_unless_told(make):
    assert make("verify") == ["verify", "--suite", "all"]
    assert make("verify", "KEM=saber") == ["verify", "--kem=saber"]


@pytest.mark.parametrize("name", ["a $b", "a `b` \"c\" 'd' \\N", "$b" + "c" * 150, "plain"])
def test_commands_start_wherever_the_checkout_is(name, tmp_path):
    """The launcher is written by pip's own code, as it would be for an installed command."""
    from pip._vendor.distlib.scripts import ScriptMaker, enquote_executable

    programs = tmp_path / name / ".venv/bin"
    programs.mkdir(parents=True)
    (programs / "python").symlink_to(sys.executable)
    maker = ScriptMaker(None, str(programs))
    maker.executable, maker.set_mode = enquote_executable(str(programs / "python")), True
    maker.make("tool = json.tool:main")
    (tmp_path / "link").symlink_to(programs / "tool")
    for _ in range(2):
        script = ROOT / "platforms/venv.sh"
        subprocess.run(["sh", script, "--launchers"], cwd=tmp_path / name, check=True)
        assert subprocess.check_output([tmp_path / "link", "--compact"], input=b"[ 1 ]") == b"[1]\n"
        assert subprocess.check_output([programs / "tool"], input=b"1", env={"PATH": ""}) == b"1\n"


def test_the_makefile_stays_within_make_3_81():
    assert AFTER_3_81.search("A != date") and AFTER_3_81.search("$(file >a,b)")
    assert not AFTER_3_81.search((ROOT / "Makefile").read_text())


@pytest.fixture
def setup(program, tmp_path):
    """Runs setup.sh where every probe passes, but for the changes. Returns what it installed."""
    log = tmp_path / "log"
    log.touch()
    record = f'echo "${{0##*/}} $*" >>"{log}"; : >"{tmp_path}/done"'
    scripts = dict.fromkeys(["cc", "nm", "objdump", "size", "addr2line", "pkg-config"], ":")
    scripts |= dict.fromkeys(["valgrind", "python3", "xcode-select", "ninja", "c++"], ":")
    scripts |= dict.fromkeys(["cmake", "make", "perl"], ":")
    scripts |= dict.fromkeys(["apt-get", "brew", "pkg"], record)
    scripts |= {"uname": "echo Linux", "id": "echo 0", "cargo": "echo cargo 1.75.0"}
    policy = "if [ \"$LC_ALL\" = C ]; then echo 'Candidate: 1'; else echo 'Candidat : 1'; fi"
    scripts |= {"apt-cache": policy, "sudo": f'echo sudo >>"{log}"; "$@"'}
    old_cargo = f'if [ -e "{tmp_path}/done" ]; then echo cargo 1.80.0; else echo cargo 1.65.0; fi'

    def run(changes, *purposes, **variables):
        for name, script in (scripts | changes).items():
            if script:
                program(name, old_cargo if script == "old" else script)
        for name in ("sh", "dirname", "mktemp", "rm", "cut", "grep", "env"):
            (tmp_path / "bin" / name).symlink_to(need(name))
        env = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path), **variables}
        command = ["/bin/sh", ROOT / "platforms/setup.sh", *purposes]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        return done.returncode, log.read_text(), done.stderr

    return run


def test_nothing_is_installed_twice(linux_only, setup):
    assert setup({}, "gbench") == (0, "", "setup: nothing is missing\n")


@pytest.mark.parametrize(
    ("changes", "variables", "ending"),
    [
        ({"cargo": "old"}, {}, " install cargo-web\n"),
        ({"cc": "exit 1", "clang": "exit 1"}, {}, " install libc6-dev\n"),
        ({"cc": None, "valgrind": None}, {}, " install gcc libc6-dev valgrind\n"),
        ({"uname": "echo Darwin", "cargo": "old", "valgrind": None}, {}, "brew install rust\n"),
        ({"valgrind": None}, {"LC_ALL": "fr_FR.UTF-8"}, " install valgrind\n"),
        ({"perl": "exit 2"}, {}, " install perl\n"),
        ({"ninja": None}, {"TERMUX_VERSION": "0.118"}, "pkg install -y ninja\n"),
    ],
)
def test_only_what_is_missing_is_installed(linux_only, setup, changes, variables, ending):
    status, log, _ = setup(changes, **variables)
    assert status == 0 and log.endswith(ending) and "sudo" not in log


def test_the_tools_for_a_cortex_m4_are_installed_on_request(linux_only, setup):
    status, log, _ = setup({}, "cortex-m4")
    assert status == 0
    assert log.endswith(" install gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm\n")


def test_an_ordinary_user_goes_through_sudo(setup):
    status, log, _ = setup({"id": "echo 1000", "valgrind": None})
    assert status == 0 and log.count("sudo\napt-get") == 2


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"id": "echo 1000", "sudo": None, "valgrind": None}, "no sudo: valgrind"),
        ({"apt-get": None, "valgrind": None}, "equivalents of: valgrind"),
        ({"apt-get": None, "perl": "exit 2"}, "on Fedora, perl is perl-core"),
        ({"apt-cache": ":", "valgrind": None}, "apt has none of: valgrind"),
        ({"cargo": "echo cargo 1.65.0"}, "rustup"),
        ({"uname": "echo Darwin", "xcode-select": "exit 2"}, "xcode-select --install"),
    ],
)
def test_it_says_what_it_cannot_do(setup, changes, said):
    status, _, complaint = setup(changes)
    assert status == 1 and said in complaint


def test_every_tool_of_a_run_speaks_english(program, tmp_path):
    """Each wrapper fails unless its output would be untranslated."""
    for name in "cc", "nm", "objdump", "size", "addr2line":
        program(name, f'[ "$LC_ALL" = C ] || exit 3; exec {need(name)} "$@"')
    options = "--add", ROOT / "tests/added/toy", "--kem", "toy", "--measure", "size,profile"
    german = {"LC_ALL": "de_DE.UTF-8", "KEMBENCH_PLOTS": "0"}
    done = kembench("run", *options, "--quick", "--out", tmp_path / "out", env=german)
    assert done.returncode == 0, done.stderr

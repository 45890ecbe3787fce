"""An sshd on loopback and a simulated phone, each with its client first on the PATH."""

import os
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import need


def write_tree(root, files):
    for name, text in files.items():
        path = root / str(name).lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")


def write_program(path, script):
    write_tree(path.parent, {path.name: f"#!/bin/sh\n{script}"})
    path.chmod(0o755)


@pytest.fixture
def tree(tmp_path):
    """Writes files under tmp_path."""
    return lambda files: write_tree(tmp_path, files)


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script first on the PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return lambda name, script: write_program(tmp_path / "bin" / name, script)


@pytest.fixture(autouse=True)
def _no_plots(monkeypatch):
    monkeypatch.setenv("KEMBENCH_PLOTS", "0")


@pytest.fixture
def linux_only():
    if sys.platform != "linux":
        pytest.skip("this machine stands in for the target, which must be Linux")


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    home = tmp_path_factory.mktemp("sshd")
    for name in ("host", "user"):
        keygen = [need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", home / name]
        subprocess.run(keygen, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = [
        f"ListenAddress 127.0.0.1:{port}",
        f'HostKey "{home}/host"',
        f'AuthorizedKeysFile "{home}/user.pub"',
        "AuthenticationMethods publickey",
        "PermitUserRC no",
        "PidFile none",
        "StrictModes no",
    ]
    if os.geteuid() == 0 and sys.platform == "linux":
        Path("/run/sshd").mkdir(exist_ok=True)  # As root, sshd needs this folder.
        settings.append("UsePAM yes")  # To admit an account that has no password.
    write_tree(home, {"sshd_config": "\n".join(settings)})
    command = [need("sshd"), "-D", "-f", home / "sshd_config", "-E", home / "log"]
    with subprocess.Popen(command) as server:
        try:
            while not (home / "log").exists() or "listening" not in (home / "log").read_text():
                assert server.poll() is None, "sshd did not start"
                time.sleep(0.05)
            yield SimpleNamespace(home=home, port=port)
        finally:
            server.terminate()


@pytest.fixture
def pi(linux_only, sshd, tmp_path, program):
    """The real ssh, with a configuration of its own. `calls` gains a process id for each use."""
    folder, known, calls = tmp_path / "it's $HOME", tmp_path / "known_hosts", tmp_path / "calls"
    folder.mkdir()
    known.write_text(f"[127.0.0.1]:{sshd.port} {(sshd.home / 'host.pub').read_text()}")
    settings = [
        f'IdentityFile "{sshd.home}/user"',
        f'UserKnownHostsFile "{known}"',
        "IdentitiesOnly yes",
        "IdentityAgent none",
        "BatchMode yes",
    ]
    write_tree(tmp_path, {"config": "\n".join(settings)})
    ssh = shlex.join([need("ssh"), "-F", str(tmp_path / "config")])
    program("ssh", f'echo $$ >>{shlex.quote(str(calls))}\nexec {ssh} "$@"')
    address = f"ssh://127.0.0.1:{sshd.port}{folder}"
    return SimpleNamespace(address=address, folder=folder, known=known, calls=calls)


@pytest.fixture
def phone(linux_only, tmp_path, program, monkeypatch):
    """The root of a phone whose big core is the first, with Android's shell and utilities."""
    root, big = tmp_path / "phone", min(os.sched_getaffinity(0))
    cpu = "sys/devices/system/cpu"
    files = {
        "proc/cpuinfo": f"processor\t: {big}\nCPU implementer\t: 0x41\nCPU part\t: 0xd44",
        "proc/sys/kernel/osrelease": "5.10.0-android13",
        f"{cpu}/online": f"{big}-{big + 2}",
        f"{cpu}/cpu{big}/cpu_capacity": 1024,
        f"{cpu}/cpu{big + 1}/cpu_capacity": 160,
        f"{cpu}/cpu{big + 2}/cpu_capacity": 160,
        f"{cpu}/cpu{big}/cpufreq/cpuinfo_max_freq": 2802000,
        f"{cpu}/cpu{big}/cpufreq/scaling_max_freq": 2048000,
        "sys/class/thermal/thermal_zone0/type": "BIG",
        "sys/class/thermal/thermal_zone0/temp": 61500,
        "sys/class/thermal/thermal_zone1/type": "modem",
        "sys/class/thermal/thermal_zone1/temp": 80000,
    }
    write_tree(root, files)
    (root / "data/local/tmp").mkdir(parents=True)
    programs = root / "system/bin"
    write_program(
        programs / "getprop",
        "case $1 in ro.product.model) echo Pixel 6 ;; ro.build.version.release) echo 13 ;; esac",
    )
    write_program(
        programs / "dumpsys",
        "[ $1 = thermalservice ] && echo 'Thermal Status: 2' || echo '  temperature: 312'",
    )
    (programs / "sh").symlink_to(need("mksh"))
    for name in ["cat", "chmod", "head", "mktemp", "printf", "rm", "tail", "timeout", "uname"]:
        (programs / name).symlink_to(need("toybox"))
    stand_in = [sys.executable, str(Path(__file__).with_name("adb_stand_in.py")), str(root)]
    program("adb", f'exec {shlex.join(stand_in)} "$@"')
    monkeypatch.setenv("PHONES", "A1")
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    return SimpleNamespace(root=root, big=big, scratch=root / "data/local/tmp")

"""A whole arm64 Debian 13 under QEMU, made from packages and reached by ssh on loopback."""

import hashlib
import itertools
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement

from kembench.catalogue import packages
from kembench.util import paths
from kembench.util.hashing import short_hash
from support import ROOT, need

PACKAGES = [
    *("linux-image-cloud-arm64", "busybox", "dropbear-bin", "base-files", "dash", "coreutils"),
    *("libc-bin", "gcc", "libc6-dev", "binutils", "valgrind", "libc6-dbg", "python3", "libstdc++6"),
]
PYTHON = "3.13"
WHEELS = [f"--platform=manylinux_2_{minor}_aarch64" for minor in (17, 24, 26, 27, 28, 31, 34)]
SITE = "/opt/packages"
_BOOT_SECONDS = 300


def _call(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, text=True, **options)


def _dependencies():
    project = packages.tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return [each.partition(";")[0] for each in project["dependencies"]]


def _extract(root, packages, *options):
    mode = ["--mode=chrootless"] * (os.getuid() != 0)
    options = "--quiet", "--variant=extract", f"--include={','.join(packages)}", *options
    _call(need("mmdebstrap"), *mode, *options, "trixie", root)


def _install_wheels(root):
    pins = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if _holds(line)]
    (root / "pins.txt").write_text("".join(f"{each.partition(';')[0]}\n" for each in pins))
    options = "--only-binary=:all:", f"--python-version={PYTHON}", "--no-compile", "--quiet"
    options += ("--ignore-requires-python",)  # Older pips compare it with their own Python.
    where = f"--target={root}{SITE}", "-c", root / "pins.txt"
    _call(sys.executable, "-m", "pip", "install", *options, *WHEELS, *where, *_dependencies())


def _compile_python(root, *folders):
    """The guest would take minutes to write its bytecode, so the same Python for this CPU does."""
    own = root.with_name("python")
    (loader,) = own.glob("usr/lib/*-linux-gnu/ld-linux*")
    python = loader, "--library-path", loader.parent, own / "usr/bin/python3"
    options = "-q", "-x", "/(tests|matplotlib|fontTools|PIL)/"
    environment = {"PYTHONHOME": own / "usr"}
    _call(*python, "-m", "compileall", *options, *(f"{root}{x}" for x in folders), env=environment)


def _unpacked(folder):
    """Debian's packages and PyPI's wheels. No Arm code runs, and no maintainer script."""
    root = folder / short_hash([PACKAGES, (ROOT / "constraints.txt").read_text(), _dependencies()])
    if (root / "unpacked").exists():
        return root
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    _extract(root, PACKAGES, "--arch=arm64")
    _extract(root.with_name("python"), ["python3"])
    _install_wheels(root)
    _compile_python(root, f"/usr/lib/python{PYTHON}", SITE)
    (root / "etc/passwd").write_text("root::0:0::/root:/bin/sh\n")
    (root / "etc/dropbear").mkdir(exist_ok=True)
    (root / "unpacked").touch()
    return root


def _holds(pin):
    """pip would judge a pin's marker by the Python that runs it."""
    marker = Requirement(pin).marker
    return not marker or marker.evaluate({"python_full_version": f"{PYTHON}.5"})


def _add_project(root):
    """The sources and the packages have the same paths as here."""
    shutil.rmtree(Path(f"{root}{ROOT}"), ignore_errors=True)
    folders = ["scripts", "bench", "common", "crypto_kem", "crypto_sign", "platforms", "profiling"]
    folders += ["results/published", "tests/toy"]
    skipped = shutil.ignore_patterns("__pycache__")
    for folder in [*(ROOT / name for name in folders), packages.locate(packages.COMMON)]:
        shutil.copytree(folder, f"{root}{folder}", ignore=skipped, dirs_exist_ok=True)
    _compile_python(root, ROOT / "scripts")
    described = Path(f"{root}{SITE}", "kembench-0.dist-info")
    described.mkdir(exist_ok=True)
    (described / "METADATA").write_text(f"Name: kembench\nVersion: {version('kembench')}\n")
    shutil.copy(Path(__file__).with_name("init"), root / "init")
    shutil.copy(Path(__file__).with_name("cc"), root / "usr/bin/cc")


def _add_objects(root, graph):
    """What the guest's `cc` copies in place of compiling it."""
    folder = root / "opt/objects"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for output, step in graph.steps.items():
        if "-MD" in step.command and output.exists():
            pairs = itertools.pairwise(step.command)
            words = "".join(f" {word}" for last, word in pairs if last not in ("-o", "-MF"))
            shutil.copy(output, folder / hashlib.sha256(words.encode()).hexdigest())


def _make_disk(root, folder):
    _call(need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / "key")
    (root / "root/.ssh").mkdir(0o700, exist_ok=True)
    shutil.copy(folder / "key.pub", root / "root/.ssh/authorized_keys")
    _call(need("mkfs.ext4"), "-q", "-d", root, folder / "disk", "3G", stdout=subprocess.DEVNULL)


@contextmanager
def booted(folder, graph, files):
    """Under -icount, its PMU counts a cycle for each instruction. `graph` has the objects that were
    cross-compiled for it, and it gets a copy of the folder `files`."""
    root = _unpacked(paths.build_dir() / "arm-guest")
    _add_project(root)
    _add_objects(root, graph)
    shutil.copytree(files, f"{root}{files}", dirs_exist_ok=True)
    _make_disk(root, folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        *(need("qemu-system-aarch64"), "-M", "virt", "-cpu", "cortex-a72", "-m", "2G"),
        *("-icount", "shift=0", "-nographic", "-no-reboot"),
        *("-kernel", next(root.glob("boot/vmlinuz-*"))),
        *("-append", "root=/dev/nvme0n1 rw init=/init panic=-1 quiet mitigations=off"),
        *("-drive", "file=disk,format=raw,if=none,id=disk,cache=unsafe"),
        *("-device", "nvme,drive=disk,serial=1", "-device", "virtio-net,netdev=net,romfile="),
        *("-netdev", f"user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:22"),
    ]
    with (folder / "console").open("w") as console:
        streams = {"stdin": subprocess.DEVNULL, "stdout": console, "stderr": console}
        with subprocess.Popen(command, cwd=folder, **streams) as qemu:
            try:
                guest = Guest(folder, port)
                guest.wait(qemu)
                yield guest
            finally:
                qemu.kill()
                (folder / "disk").unlink()


@dataclass
class Guest:
    folder: Path
    port: int

    def __post_init__(self):
        """The `ssh` of `environment` uses no file of the user's."""
        options = (
            "StrictHostKeyChecking=no UserKnownHostsFile=/dev/null LogLevel=error BatchMode=yes"
        )
        words = [need("ssh"), "-F", os.devnull, "-i", str(self.folder / "key")]
        words += [f"-o{each}" for each in options.split()]
        (self.folder / "bin").mkdir(exist_ok=True)
        self._ssh = self.folder / "bin" / "ssh"
        self._ssh.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        self._ssh.chmod(0o755)
        self.target = f"ssh://root@127.0.0.1:{self.port}"
        self.environment = {"PATH": f"{self._ssh.parent}:{os.environ['PATH']}"}

    def run(self, *words, text=True):
        command = [self._ssh, "-oConnectTimeout=60", self.target, shlex.join(map(str, words))]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=text)

    def wait(self, qemu):
        deadline = time.monotonic() + _BOOT_SECONDS
        while self.run("true").returncode != 0:
            is_booting = qemu.poll() is None and time.monotonic() < deadline
            assert is_booting, (self.folder / "console").read_text()
            time.sleep(1)

    def kembench(self, *arguments, env=None):
        """The guest's own kembench, with the guest's own compiler."""
        variables = {"PYTHONPATH": f"{ROOT}/scripts:{SITE}", "PATH": f"/usr/bin:{SITE}/bin"}
        variables |= {"KEMBENCH_BUILD_DIR": paths.build_dir(), **(env or {})}
        assigned = [f"{name}={value}" for name, value in variables.items()]
        done = self.run("env", *assigned, "python3", "-m", "kembench.cli", *arguments)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def fetch(self, folder, destination):
        packed = self.run("busybox", "tar", "-cC", folder, ".", text=False).stdout
        destination.mkdir()
        subprocess.run([need("tar"), "-xC", destination], input=packed, check=True)

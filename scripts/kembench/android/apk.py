"""Compile the app's Java, and package and sign it with its libraries."""

import sys
from importlib.metadata import version
from pathlib import Path

from kembench.android import jars
from kembench.android.libraries import FOLDER
from kembench.build import releases
from kembench.build.ninja import Graph, Word
from kembench.util import paths, tools
from kembench.util.errors import KembenchError
from kembench.util.files import locked, replacing
from kembench.util.hashing import digest, short_hash
from kembench.util.text import last_lines

_FRAMEWORK = Path("/usr/share/android-framework-res/framework-res.apk")
_PASSWORD = "kembench"  # keytool insists on one. The file's permissions protect the key.


def require_tools() -> None:
    """Name a missing tool before anything is built."""
    jars.jdk()
    for tool in ("mvn", "aapt", "zipalign", "apksigner"):
        tools.require(tool)
    if not _FRAMEWORK.exists():
        raise KembenchError(tools.missing(_FRAMEWORK.name, "aapt"))


def _signing_key() -> Path:
    """It is made on first use. Android updates an app only from an APK with the same key."""
    key = paths.build_dir() / "app-key.p12"
    with locked(key.with_suffix(".lock"), ""):
        if not key.exists():
            with replacing(key) as scratch:
                command: list[Word] = [jars.jdk() / "bin" / "keytool", "-genkeypair"]
                command += ["-keystore", scratch, "-storetype", "PKCS12", "-storepass", _PASSWORD]
                command += ["-keyalg", "RSA", "-keysize", "2048", "-validity", "36500"]
                done = tools.run([*command, "-alias", "app", "-dname", "CN=kembench"], umask=0o077)
                if done.returncode != 0:
                    said = last_lines(done.stdout + done.stderr)
                    raise KembenchError(f"keytool could not make a signing key:\n{said}")
    return key


def classes_folder(graph: Graph) -> Path:
    """Its name follows the sources, so it never holds a class that they no longer have."""
    return graph.folder / f"classes-{short_hash(list(map(digest, _sources())))}"


def _sources() -> list[Path]:
    return sorted(FOLDER.glob("java/**/*.java"))


def _plan_dex(graph: Graph) -> Path:
    """dx reads Java 8's class files, and refuses a lambda, which Android could not run."""
    classes, programs = classes_folder(graph), jars.jdk() / "bin"
    activity, dex = classes / "org/kembench/app/MainActivity.class", graph.folder / "classes.dex"
    javac: list[Word] = [programs / "javac", "--release", "8", "-encoding", "UTF-8"]
    javac += ["-nowarn", "-cp", jars.locate("android"), "-d", classes]
    graph.add_tool(activity, _sources(), [*javac, *_sources()])
    dx: list[Word] = [programs / "java", "-cp", jars.locate("dx"), "com.android.dx.command.Main"]
    dx += ["--dex", f"--output={dex}", classes]
    return graph.add_tool(dex, [activity], dx)


def _plan_resources(graph: Graph) -> Path:
    manifest, output = FOLDER / "AndroidManifest.xml", graph.folder / "resources.apk"
    release = version("kembench")
    code = "".join(f"{each:02}" for each in releases.numbers(release)).lstrip("0")
    command: list[Word] = [tools.require("aapt"), "package", "-f", "-0", "arsc", "-M", manifest]
    command += ["-S", FOLDER / "res", "-I", _FRAMEWORK, "-F", output]
    command += ["--version-name", release, "--version-code", code]
    return graph.add_tool(output, [manifest, *FOLDER.glob("res/*/*")], command)


def plan(graph: Graph, files: dict[str, Path]) -> Path:
    """Plan a signed APK that also holds `files`, which are given by their names in it."""
    files, resources = {"classes.dex": _plan_dex(graph), **files}, _plan_resources(graph)
    whole, aligned, signed = (graph.folder / f"{x}.apk" for x in ("whole", "aligned", "signed"))
    archive: list[Word] = [sys.executable, FOLDER / "archive.py", whole, resources]
    pairs = [word for name in files for word in (name, files[name])]
    graph.add_tool(whole, [resources, *files.values()], [*archive, *map(str, pairs)])
    graph.add_tool(aligned, [whole], [tools.require("zipalign"), "-f", "4", whole, aligned])
    key = _signing_key()
    sign: list[Word] = [tools.require("apksigner"), "sign", "--ks", key]
    sign += ["--ks-pass", f"pass:{_PASSWORD}", "--out", signed, aligned]
    return graph.add_tool(signed, [aligned, key], sign)

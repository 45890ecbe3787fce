"""The pinned jars that the app is built with. Maven fetches them, by the user's own settings."""

import tempfile
from pathlib import Path

from kembench.util import paths, tools
from kembench.util.console import say
from kembench.util.errors import KembenchError
from kembench.util.hashing import digest
from kembench.util.text import last_lines

DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"


def locate(name: str) -> Path:
    """The jar that platforms/android/packages.yml has under this name."""
    pinned = paths.read_yaml("platforms/android/packages.yml")[name]
    artifact = pinned["artifact"]
    jar = paths.build_dir() / "packages" / f"{'-'.join(artifact.split(':')[1:])}.jar"
    if jar.exists():
        return jar
    command = [tools.require("mvn"), "--batch-mode", "--quiet", f"{DEPENDENCY_PLUGIN}:copy"]
    say(f"Fetching {artifact}")
    jar.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
        done = tools.run([*command, f"-Dartifact={artifact}", "-DoutputDirectory=."], cwd=scratch)
        fetched = Path(scratch, jar.name)
        if not fetched.exists():
            raise KembenchError(
                f"Maven could not fetch {artifact}. The first build needs the network. Maven "
                f"said:\n{last_lines(done.stdout + done.stderr)}"
            )
        if digest(fetched) != pinned["sha256"]:
            raise KembenchError(
                f"The {artifact} that Maven fetched has another SHA-256 than the pinned one. "
                "Remove it from ~/.m2/repository, and check the mirrors in ~/.m2/settings.xml."
            )
        fetched.replace(jar)
    return jar


def jdk() -> Path:
    """The folder of the JDK whose javac is on the PATH."""
    return Path(tools.require("javac", "jdk")).resolve().parents[1]

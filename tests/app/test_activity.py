"""The real activity under Robolectric, on the same JNI code built for this machine."""

import json
import os
import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from matplotlib.image import imread

import kembench as package
from kembench.android import apk, app, jars
from kembench.build.ninja import Graph
from kembench.catalogue.selection import Selection
from kembench.runner.matrix import BuildOptions, open_matrix
from kembench.targets.platform import own_architecture
from kembench.util import paths
from kembench.util.hashing import digest
from support import kembench

HERE = Path(__file__).parent
# These pass every check of the build, and go wrong only in the app.
IN_APP = 'getenv("IN_APP")'
TOYS = {
    "different": dict.fromkeys(["enc", "dec"], f"if ({IN_APP}) ss[0] ^= 1;"),
    "refusing": {"enc": f"if ({IN_APP}) return 1;"},
    "tiring": {"dec": f"static int calls; if ({IN_APP} && ++calls > 1010) ss[0] ^= 1;"},
    "silent": {
        "top": "static unsigned char *kept;\n#define shake256(out, n, in, m) "
        f"(kept == out && {IN_APP} ? (void)(kept = 0) : shake256(out, n, in, m))",
        "enc": "kept = ss;",
    },
}


def robolectric(run):
    """The folder with the jars of pom.xml, and those jars with Android's own last."""
    folder = paths.build_dir() / f"robolectric-{digest(HERE / 'pom.xml')[:12]}"
    if not (folder / "fetched").exists():
        goal = f"{jars.DEPENDENCY_PLUGIN}:copy-dependencies"
        run("mvn", "-B", "-q", "-f", HERE / "pom.xml", goal, f"-DoutputDirectory={folder}")
        for library in folder.glob("*.aar"):
            with ZipFile(library) as archive:
                library.with_suffix(".jar").write_bytes(archive.read("classes.jar"))
        (folder / "fetched").touch()
    return folder, sorted(folder.glob("*.jar"), key=lambda jar: jar.name.startswith("android-all"))


def build_for_this_machine(folder, toy):
    added = [toy(name, **code) for name, code in TOYS.items()]
    chosen = Selection(["kindi-256-3-4-2,newhope512cca"], ["fft", "clean"], added=added)
    with open_matrix(BuildOptions(chosen)) as matrix:
        app.build(matrix, folder / "app.apk", ["kembench", "app"], system=lambda _: [])
        assert matrix.running == matrix.benchmarks
    with ZipFile(folder / "app.apk") as archive:
        archive.extractall(folder / "files")
    settings = folder / "classes/com/android/tools/test_config.properties"
    settings.parent.mkdir(parents=True)
    settings.write_text(
        f"android_resource_apk={folder / 'app.apk'}\nandroid_custom_package=org.kembench.app\n"
        f"android_merged_manifest={paths.ROOT / 'platforms/android/AndroidManifest.xml'}\n"
        f"android_merged_assets={folder / 'files/assets'}\n"
    )


@pytest.fixture(scope="module")
def out(tmp_path_factory, toy, run):
    """Runs ActivityTest.java, which leaves its files and pictures in build/tests/app-screens."""
    folder, out = tmp_path_factory.mktemp("app"), paths.build_dir() / "app-screens"
    out.mkdir(parents=True, exist_ok=True)
    for each in out.iterdir():
        each.unlink()
    build_for_this_machine(folder, toy)
    fetched, libraries = robolectric(run)
    own = apk.classes_folder(Graph(paths.build_dir() / "app"))
    path = os.pathsep.join(map(str, [folder / "classes", own, *libraries]))
    warnings = ["-Xlint:all,-classfile,-path", "-Werror", "-proc:none", "-encoding", "UTF-8"]
    # javac cannot read the Android that Robolectric has instrumented.
    plain = f"{jars.locate('android')}{os.pathsep}{path}"
    run("javac", *warnings, "-cp", plain, "-d", folder / "classes", HERE / "ActivityTest.java")
    properties = {
        "out": out,
        "abi": {"aarch64": "arm64-v8a"}.get(own_architecture(), own_architecture()),
        "java.library.path": folder / "files/lib/arm64-v8a",
        "robolectric.conscryptMode": "OFF",
        "robolectric.offline": "true",
        "robolectric.dependency.dir": fetched,
    }
    options = [f"-D{name}={value}" for name, value in properties.items()]
    tests = ["org.junit.runner.JUnitCore", "org.kembench.app.ActivityTest"]
    said = run(
        "java", "-Xcheck:jni", *options, "-cp", path, *tests, env=os.environ | {"IN_APP": "1"}
    )
    assert f"OK ({(HERE / 'ActivityTest.java').read_text().count('@Test')} tests)" in said
    assert "org.kembench.app.Kem.native" not in said  # Where -Xcheck:jni would have warned.
    return out


def test_the_saved_file_has_the_phone_and_times_only_for_what_passed(out):
    results = package.load(out / "whole.json")
    assert results.problems == []
    assert {each.scheme: each.status for each in results.info.entries} == {
        "kindi-256-3-4-2": "ok",
        "newhope512cca": "ok",
        "different": "kat-failed",
        "refusing": "mismatch",
        "tiring": "mismatch",
        "silent": "mismatch",
    }
    machine = results.info.machine
    assert (machine.cpu, machine.os) == ("Robolectric Test Phone", "Android 15 (API 35)")
    assert machine.conditions["throttling after"] == "moderate"
    assert machine.conditions["battery temperature before"] == "31.5 °C"
    assert set(results.samples.scheme) == {"kindi-256-3-4-2", "newhope512cca"}
    for entry in json.loads((out / "whole.json").read_text())["entries"]:
        assert len(entry["blocks"]) == 4 * 30 * (entry["status"] == "ok")
        for block in entry["blocks"]:
            assert np.all(np.array(block["java_ns"]) >= block["native_ns"])
            assert block["cpu_ns"] > 0
            assert block["resident_bytes"] > 1 << 20


def test_report_and_compare_open_it(out, tmp_path):
    done = kembench("report", out / "whole.json", "--out", tmp_path / "report")
    assert done.returncode == 0, done.stderr
    for words in ("in an Android app", "moderate thermal throttling", "empty call"):
        assert words in " ".join(done.stdout.split())
    assert (tmp_path / "report/report.html").exists()
    table = package.compare(out / "whole.json", "published:newhope/pixel")
    assert re.search(r"newhope512cca.*6514600", table.to_csv())


def test_a_cancelled_measurement_is_interrupted_and_noisy(out):
    results = package.load(out / "cancelled.json")
    assert results.info.interrupted
    assert set(results.samples.slice) == {1, 2, 3}
    assert set(results.summary.query("metric == 'time'").status) == {"noisy"}


def test_each_step_changes_the_screen(out):
    pictures = [imread(out / f"{name}.png") for name in ("checked", "exchanged", "measured")]
    assert all(len(np.unique(each)) > 50 for each in pictures)
    assert len({each.tobytes() for each in pictures}) == 3

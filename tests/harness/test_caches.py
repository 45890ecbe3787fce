"""A cached value is used only while everything that it came from is unchanged."""

import subprocess
from contextlib import closing

from kembench.build import symbols
from kembench.build.toolchain import toolchains
from kembench.targets.local import Local
from kembench.util.cache import CacheFile


def test_a_value_is_computed_again_only_for_a_new_key_or_a_damaged_file(tmp_path, monkeypatch):
    monkeypatch.setenv("KEMBENCH_BUILD_DIR", str(tmp_path))
    values = iter([[], [2], [3], [4]])

    def get(key):
        return CacheFile("test", key, list[int]).read_or(values.__next__)

    assert [get("a"), get("a")] == [[], []]
    (file,) = (tmp_path / "test").iterdir()
    for damage, value in ((b"[1,", [2]), (b'["\xff"]', [3])):
        file.write_bytes(damage)
        assert [get("a"), get("a")] == [value, value]
    assert get("b") == [4]


def test_the_symbols_of_a_replaced_object_are_read_again(tmp_path):
    with closing(Local()) as target:
        (toolchain,) = toolchains([], [], target)
    command = [*toolchain.command, "-c", "-x", "c", "-", "-o", tmp_path / "a.o"]
    for name in ("one", "two"):
        subprocess.run(command, input=f"int {name} = 1;", text=True, check=True)
        assert symbols.table(toolchain, [tmp_path / "a.o"]).defined == {name}

"""Sizes and symbols of cross-linked Mach-O files."""

import pytest

from kembench.build.plan import Plan
from kembench.build.toolchain import for_macos
from kembench.catalogue.selection import Selection
from kembench.measure.size import rom
from support import need
from toys import catalogue


def test_rom_of_each_operation_is_exact_and_not_rounded_to_pages(tmp_path, monkeypatch):
    need("llvm-size"), need("llvm-nm")
    for name, value in catalogue(tmp_path, {"toy": ["TABLES"]}).items():
        monkeypatch.setenv(name, value)
    (toy,) = Selection(["toy"]).resolve()
    plan = Plan(for_macos("aarch64"))
    program = plan.add(toy, toy.spec())
    images = rom.plan_images(program, toy.operations)
    plan.graph.build_or_fail([image.path for image in images], "Linking")
    assert images[0].path.read_bytes()[:4] == bytes.fromhex("cffaedfe")

    findings = rom.read_images(program, images)
    size = {(each.operation, each.metric): each.value for each in findings.quantities}
    assert 10_000 < size["keygen", "text"] < 10_600
    assert size["encaps", "text"] < 400
    assert size["encaps", "data"] == pytest.approx(3000, abs=16)
    assert size["decaps", "bss"] == pytest.approx(7000, abs=16)
    assert 13_000 < size["", "rom"] < 14_000
    assert size["keygen", "rom_with_common"] == size["keygen", "rom"]
    assert size["encaps", "rom_with_common"] > size["encaps", "rom"] + 1000
    largest = findings.tables["symbols.csv"][0]
    assert largest == ["keygen_table", "text", "scheme", pytest.approx(10_000, abs=16)]

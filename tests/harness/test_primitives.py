"""The runner's description of the primitives, in bench/primitives/, agrees with the Python one."""

import subprocess
from dataclasses import replace

import pytest

from kembench.catalogue.selection import Selection
from kembench.model.primitive import KEM, PRIMITIVES
from kembench.runner.matrix import BuildOptions, open_matrix
from toys import catalogue

TOY, KINDI = "toy", "kindi-256-3-4-2"


@pytest.fixture(scope="module")
def benchmarks(tmp_path_factory):
    environment = catalogue(tmp_path_factory.mktemp("toys"), {TOY: ["PRINTS_CORE_LIMIT"]})
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        with open_matrix(BuildOptions(Selection([TOY, KINDI], ["clean"]))) as matrix:
            matrix.build()
            yield {each.entry.scheme: each for each in matrix.running}


def described_in_c(answer):
    operations = [each for each in answer["operations"] if not each["rejection_of"]]
    return {
        "name": answer["name"],
        "operations": [
            (each["name"], {*each["reads"], *each["writes"]}, {*each["reads"]})
            for each in operations
        ],
        "rejections": [
            (each["name"], each["rejection_of"])
            for each in answer["operations"]
            if each not in operations
        ],
        "kat_fields": answer["kat_fields"],
    }


def described_in_python(primitive):
    return {
        "name": primitive.name,
        "operations": [
            (each.name, {*each.buffers}, {*each.inputs}) for each in primitive.operations
        ],
        "rejections": [(each.name, each.operation) for each in primitive.rejections],
        "kat_fields": [name for name in primitive.kat_fields if name != "seed"],
    }


def test_c_and_python_describe_the_same_primitives(benchmarks):
    in_c = [described_in_c(answer) for answer in benchmarks[TOY].runner.ask("primitives")]
    assert in_c == [described_in_python(primitive) for primitive in PRIMITIVES]
    for change in ({"operations": KEM.operations[:2]}, {"rejections": ()}, {"buffers": ()}):
        assert described_in_python(replace(KEM, **change)) not in in_c


@pytest.mark.parametrize(("scheme", "expected"), [(TOY, ["kem"]), (KINDI, ["kem", "pke"])])
def test_a_runner_implements_the_primitives_of_its_scheme(benchmarks, scheme, expected):
    answers = benchmarks[scheme].runner.ask("primitives")
    assert [each["name"] for each in answers if each["is_implemented"]] == expected
    assert [each.name for each in benchmarks[scheme].implementation.primitives] == expected


def test_info_gives_each_size_once(benchmarks):
    answer = subprocess.check_output([benchmarks[TOY].runner.path, "info"], text=True)
    assert answer == '{"pk":32,"sk":32,"ct":32,"ss":32,"message":0}\n{}\n'


def test_the_runner_forbids_core_files(benchmarks):
    command = [benchmarks[TOY].runner.path, "kat"]
    assert "core limit 0\n" in subprocess.run(command, capture_output=True, text=True).stderr

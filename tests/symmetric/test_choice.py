"""What `fastest` offers, checks and chooses."""

from contextlib import closing
from dataclasses import replace

import pytest

from kembench.build.plan import Plan
from kembench.build.symmetric import candidates, code, parts
from kembench.build.toolchain import for_macos, toolchains
from kembench.model.failure import Failure
from kembench.model.symmetric import FASTEST
from kembench.runner import fastest
from kembench.targets.local import Emulated, Local
from support import need


def plan_for(target, flags):
    (toolchain,) = toolchains([], [flags], target, ["fastest"])
    return Plan(toolchain, target.machine.features)


def test_every_aarch64_candidate_matches_the_vectors_and_none_is_timed_under_emulation():
    need("aarch64-linux-gnu-gcc")
    with closing(Emulated("aarch64-linux")) as target:
        target.emulator[-1] = "max"
        target.machine.features = ["asimd", "aes", "sha2", "sha3", "sha512"]
        plan = plan_for(target, "-O1")
        choice, results = fastest.choose(plan, target)
    assert len(results) == 16
    assert {(each.problem, each.nanoseconds) for each in results} == {("", None)}
    described = code.describe(plan.cpu, FASTEST, choice)
    assert described["two-way Keccak"] == "PQClean, SHA-3"
    assert {described[name] for name in ("AES", "SHA-256", "SHA-512")} == {"CPU instructions"}


def test_a_cpu_is_offered_nothing_that_it_cannot_run():
    def offered(*cpu):
        cpu = parts.Cpu(*cpu)
        found = [each for ways in (1, 2, 4) for each in candidates.permutations(cpu, ways)]
        sources = [source for each in found for source in each.sources("f")]
        sources += [each.source for each in candidates.accelerated(cpu)]
        return sources, {flag for each in sources for flag in each.flags if flag.startswith("-m")}

    assert offered("x86_64", ["popcnt"])[1] == {"-mpopcnt"}
    assert not [each for each in offered("x86_64", [])[0] if "keccak4" in each.path.name]
    assert "-mavx512vl" not in offered("x86_64", [*parts.VECTOR_CLASS, "avx512f"])[1]
    assert offered("arm", ["neon", "aes"])[1] == set()
    sources, flags = offered("aarch64", ["asimd"])
    assembly = [each.path for each in sources if each.path.name.startswith("sha3_")]
    assert len(assembly) == 3 and not flags
    assert not [path for path in assembly if "eor3" in path.read_text()]


def test_the_candidates_for_apple_silicon_compile():
    plan = Plan(replace(for_macos("aarch64", "-O0"), symmetric=FASTEST), ["asimd", "sha3"])
    cpu = replace(plan.cpu, features=["asimd", "aes", "sha2", "sha3", "sha512"])
    found = [each for ways in (1, 2, 4) for each in candidates.permutations(cpu, ways)]
    sources = [s for each in found for s in each.sources("f") if s.path.name != "keccak_rounds.c"]
    objects = plan.objects_of([*sources, *(each.source for each in candidates.accelerated(cpu))])
    assert plan.graph.build(objects, "Compiling for macOS") == {}


def test_the_quickest_is_chosen_from_those_that_are_right(tmp_path):
    """The times differ by factors of 9 or more, so no disturbance can change their order."""

    def written(name, body):
        file = tmp_path / f"{name}.c"
        file.write_text(f"void keccak_f1600(void *); void NAME(long *s) {{ {body} }}")
        return parts.Permutation(name, lambda s: [parts.SourceFile(file, (f"-DNAME={s}",))])

    waste = "long w[25] = {0}; for (int i = 0; i < 9; i++) keccak_f1600(w);"
    offered = [
        written("empty", ""),
        written("broken", "not C"),
        written("wrong in its capacity", "keccak_f1600(s); s[24] ^= 1;"),
        written("slow", f"{waste} keccak_f1600(s);"),
        written("right", "keccak_f1600(s);"),
    ]
    with closing(Local()) as target:
        plan = plan_for(target, "-O3")
        lower = plan.objects_of(parts.in_c("", 1).sources("keccak_f1600"))
        chosen, results = fastest.choose_permutation(plan, target, 1, offered, lower)
        with pytest.raises(Failure, match="no candidate for one-way Keccak matches"):
            fastest.choose_permutation(plan, target, 1, offered[:3], lower)
    assert chosen.name == "right"
    assert [each.chosen for each in results] == [False] * 4 + [True]
    problems = [each.problem.partition(":")[0] for each in results]
    assert problems == ["fails FIPS 202's vectors", "did not build", problems[0], "", ""]


def test_an_earlier_runs_time_is_never_given_as_this_runs(monkeypatch):
    monkeypatch.setattr(fastest.CacheFile, "read", lambda _: [0.5])
    monkeypatch.setattr(fastest.CacheFile, "write", lambda *_: None)
    with closing(Local()) as target:
        plan = plan_for(target, "-O3")
        _, (result,) = fastest.choose_permutation(plan, target, 1, [parts.in_c("C", 1)], [])
    assert result.nanoseconds > result.least_nanoseconds == 0.5


@pytest.mark.parametrize("flags", ["-mcpu=apple-m1", "-march=armv8.5-a+nocrypto"])
def test_on_apple_silicon_the_keccak_is_what_its_name_says(flags):
    """The second is what Apple's clang makes of -march=native."""
    command = [need("clang"), "--target=arm64-apple-macos11"]
    toolchain = replace(for_macos("aarch64", flags), command=command)
    cpu = Plan(toolchain, ["asimd", "aes", "sha2", "sha3", "sha512"]).cpu

    def macros(source):
        return replace(toolchain, flags=[flags, *source.flags]).arm_features()

    def assembly(sources):
        return [each for each in sources if each.path.name == "feat.S"]

    assert all("SHA3" in macros(each) for each in assembly(code.vectorised(cpu)))
    for candidate in candidates.permutations(cpu, 2):
        for source in assembly(candidate.sources("f")):
            assert ("SHA3" in macros(source)) == ("SHA-3" in candidate.name)
    aes, *_ = candidates.accelerated(cpu)
    assert "AES" in macros(aes.source)

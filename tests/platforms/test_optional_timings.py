"""Cold calls, throughput and inner functions on other systems than this one."""

from kembench.build.plan import Plan
from kembench.build.toolchain import for_macos
from kembench.catalogue.selection import Selection
from kembench.measure.functions import programs
from support import kembench
from toys import BRIEF, Results


def test_all_three_are_measured_over_ssh(pi, tmp_path):
    chosen = ["--kem", "lightsaber", "--impl", "clean", "--measure", "cold,throughput,functions"]
    done = kembench("run", *chosen, *BRIEF, "--target", pi.address, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    run = Results(tmp_path / "out")
    for operation, metric in [
        ("decaps", "cold_time"),
        ("", "throughput"),
        ("pack", "function_time"),
    ]:
        assert run.value("lightsaber", operation, metric) > 0
    assert not any(pi.folder.iterdir())


def test_an_inner_functions_runner_links_for_apple_silicon():
    plan = Plan(for_macos("aarch64", "-O0"))
    (saber,) = Selection(["lightsaber"], ["aarch64"]).resolve()
    program = plan.add(saber, saber.spec())
    runner = programs.plan_for(program, program.spec.functions["ntt"]).executable
    assert plan.graph.build([runner], "Linking for macOS") == {}
    assert b"_kembench_next_calls" in runner.read_bytes()

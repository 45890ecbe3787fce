"""Run test vectors on one binary, and judge its answers. bench/checks/vectors.c makes the calls."""

import tempfile
from pathlib import Path
from typing import Any, Literal

from kembench.measure.conformance import cases
from kembench.measure.conformance.cases import Case
from kembench.model.failure import Failure
from kembench.model.status import Status
from kembench.runner.benchmark import Benchmark

_ORDER = ("pk", "sk", "ct", "sig", "message")  # Of the buffers in bench/primitives/.

Verdict = Literal["passed", "failed", "skipped"]
Answer = dict[str, Any] | Failure | None  # None if the scheme has no function for the call.


def _attached(buffers: dict[str, bytes], case: Case, benchmark: Benchmark) -> dict[str, bytes]:
    if "sig" in buffers and benchmark.program.spec.form == "attached":
        return buffers | {"sig": buffers["sig"] + case.inputs["message"]}
    return buffers


def _encoded(case: Case, benchmark: Benchmark) -> bytes:
    inputs = _attached(case.inputs, case, benchmark)
    fields = [case.operation.encode(), case.coins, case.context]
    fields += [inputs[name] for name in _ORDER if name in inputs]
    return b"".join(len(each).to_bytes(4, "little") + each for each in fields)


def answers(benchmark: Benchmark, listed: list[Case]) -> list[Answer]:
    """A hang ends the run, since each further call might take as long."""
    found: list[Answer] = [None] * len(listed)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "cases"
        file.write_bytes(b"".join(_encoded(case, benchmark) for case in listed))
        options: dict[str, object] = {"cases": benchmark.runner.target.upload(file)}
    for step, answer in benchmark.runner.steps("vectors", options):
        found[step["step"]] = answer
        if isinstance(answer, Failure) and answer.status == Status.TIMEOUT:
            break
    return found


def _is_right(answer: dict[str, Any], expected: dict[str, bytes]) -> bool:
    found = {name: bytes.fromhex(answer.get(name, "")) for name in expected}
    if "message" in found:
        found["message"] = found["message"][: answer["recovered"]]
    return found == expected


def judge(benchmark: Benchmark, case: Case, answer: Answer) -> Verdict:
    if answer is None:
        return "skipped"
    if isinstance(answer, Failure):
        return "failed"
    if case.expected is None:
        return "passed" if answer["status"] != 0 else "failed"
    # A vector does not say whether its ciphertext is valid, and some return an error if it is not.
    if _is_right(answer, _attached(case.expected, case, benchmark)) and (
        answer["status"] == 0 or case.kind == cases.DECAPSULATION
    ):
        return "passed"
    checks = benchmark.entry.checks
    has_own_coins = checks is not None and case.operation in checks.varying
    is_deterministic = answer["drawn"] == 0 and not any(case.coins) and not has_own_coins
    took_coins = not case.coins or answer["drawn"] == len(case.coins) or is_deterministic
    return "failed" if took_coins or answer["status"] != 0 else "skipped"

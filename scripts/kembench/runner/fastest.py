"""Choose the symmetric code of `fastest`, by checking and timing each candidate on the target."""

import hashlib
import json
from pathlib import Path

from kembench.build.ninja import first_error
from kembench.build.plan import Plan
from kembench.build.symmetric import candidates, parts
from kembench.build.symmetric.code import TITLES, Choice
from kembench.build.symmetric.parts import PERMUTATIONS, Permutation
from kembench.model.failure import Failure
from kembench.model.run import CandidateResult
from kembench.model.status import Status
from kembench.targets.base import Target
from kembench.util.cache import CacheFile
from kembench.util.hashing import digest, short_hash

_MILLISECONDS = 150  # For all the candidates of one width.
_TIMEOUT = 60
_TIE = 1.02  # Times this close count as equal, so that noise does not change the choice.
# The outputs for the empty message, as in NIST's examples for FIPS 202, in keccak_trial.c's order.
_VECTORS = [
    hashlib.shake_128().hexdigest(512),
    hashlib.shake_256().hexdigest(512),
    hashlib.sha3_256().hexdigest(),
    hashlib.sha3_512().hexdigest(),
]


def _is_right(outputs: list[str], ways: int) -> bool:
    expected = [_VECTORS[(first + state) % 4] for first in range(4) for state in range(ways)]
    return len(outputs) == len(expected) and all(map(str.startswith, outputs, expected))


def _build_trial(
    plan: Plan, ways: int, offered: list[Permutation], lower: list[Path]
) -> tuple[Path, list[str]]:
    """The program, and each candidate's build error. It holds those whose error is empty."""
    symbols = [f"candidate_{ways}_{index}" for index in range(len(offered))]
    objects = [plan.objects_of(each.sources(s)) for each, s in zip(offered, symbols, strict=True)]
    title = f"Building the candidates for {TITLES[ways]}"
    logs = plan.graph.build([path for each in objects for path in each], title)
    errors = [next((first_error(logs[p]) for p in each if p in logs), "") for each in objects]
    usable = [index for index, error in enumerate(errors) if not error]
    if not usable:
        raise Failure(Status.BUILD_FAILED, errors[0], next(iter(logs.values())))
    listed = ",".join(symbols[index] for index in usable)
    main = parts.ours("keccak_trial.c", f"-DKECCAK_WAYS={ways}", f"-DKECCAK_CANDIDATES={listed}")
    linked = parts.plan_objects(plan.graph, plan.harness_compiler, [main])
    linked += [path for path in plan.harness if path.name.startswith("system_")]
    linked += [*lower, *(path for index in usable for path in objects[index])]
    output = plan.graph.folder / "symmetric" / f"trial-{short_hash(linked)}"
    program = plan.link(output, linked, plan.toolchain.platform.link_flags)
    plan.graph.build([program], title)
    plan.graph.require(program)
    return program, errors


def _run_trial(program: Path, target: Target, ways: int) -> list[tuple[bool, float, float]]:
    """Whether each candidate is right, its time, and the least that this machine ever gave it."""
    machine = target.machine
    arguments = [0 if machine.emulated else _MILLISECONDS, machine.core]
    command = [target.install(program), *(str(each) for each in arguments if each is not None)]
    done = target.run(command, _TIMEOUT)
    if done.status != 0:
        detail = f"the trial of {TITLES[ways]} ended with status {done.status}"
        raise Failure(Status.CRASHED, detail, f"{program}\n{done.stderr}")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    times = [each["ns"] for each in answers]
    memory = CacheFile("fastest", (machine.target, machine.cpu, digest(program)), list[float])
    least = list(map(min, times, memory.read() or times))
    memory.write(least)
    right = [_is_right(each["outputs"], ways) for each in answers]
    return list(zip(right, times, least, strict=True))


def choose_permutation(
    plan: Plan, target: Target, ways: int, offered: list[Permutation], lower: list[Path]
) -> tuple[Permutation, list[CandidateResult]]:
    """`lower` holds the narrower permutations, which a candidate may call. An emulator's times
    mean nothing, so there the first candidate that is right is taken."""
    program, errors = _build_trial(plan, ways, offered, lower)
    answers = iter(_run_trial(program, target, ways))
    results = [CandidateResult(part=TITLES[ways], name=each.name) for each in offered]
    for result, error in zip(results, errors, strict=True):
        is_right, nanoseconds, least = (False, 0, 0) if error else next(answers)
        if not is_right:
            result.problem = f"did not build: {error}" if error else "fails FIPS 202's vectors"
        elif not target.machine.emulated:
            result.nanoseconds, result.least_nanoseconds = nanoseconds, least
    sound = [each for each in results if not each.problem]
    if not sound:
        detail = f"no candidate for {TITLES[ways]} matches FIPS 202's vectors"
        raise Failure(Status.KAT_FAILED, detail, "\n".join(map(repr, results)))
    least = min(each.least_nanoseconds or 0 for each in sound)
    best = next(each for each in sound if (each.least_nanoseconds or 0) <= _TIE * least)
    best.chosen = True
    return offered[results.index(best)], results


def choose(plan: Plan, target: Target) -> tuple[Choice, list[CandidateResult]]:
    chosen, results, lower = {}, [], list[Path]()
    for ways, symbol in PERMUTATIONS.items():
        offered = candidates.permutations(plan.cpu, ways)
        chosen[ways], tried = choose_permutation(plan, target, ways, offered, lower)
        results += tried
        lower += plan.objects_of(chosen[ways].sources(symbol))

    faster = {plan.objects_of([e.source])[0]: e for e in candidates.accelerated(plan.cpu)}
    for path, log in plan.graph.build(list(faster), "Building AES and SHA-2").items():
        part, problem = faster.pop(path).name, f"did not build: {first_error(log)}"
        results.append(CandidateResult(part=part, name="CPU instructions", problem=problem))
    return Choice(chosen, list(faster.values())), results

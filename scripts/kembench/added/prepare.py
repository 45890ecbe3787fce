"""Building an added scheme by trial, and saying on its row what the trials showed."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

from kembench import packages
from kembench.added import layout, shake, units, vectorised
from kembench.added.assembly import LIBRARIES, RESEED, SUPPLIED, Assembly
from kembench.added.layout import Place
from kembench.build import libraries, symbols
from kembench.build.plan import MissingLibrary, first_error
from kembench.catalogue import source
from kembench.catalogue.model import Recipe
from kembench.catalogue.vectors import Record
from kembench.contender import Contender, Failure
from kembench.verify import kat_records

_TRIAL_RECORDS = 3
# C as compilers took it before gcc 10 and 14, and clang 11 and 16.
_LENIENT = ["-w", "-fcommon"] + [
    f"-Wno-error={fault}"
    for fault in (
        "implicit-function-declaration",
        "implicit-int",
        "int-conversion",
        "incompatible-pointer-types",
    )
]
_SUPERCOP = SUPPLIED / "supercop.h"


def _starting_recipe(contender: Contender, place: Place, text: str) -> tuple[Recipe, list[str]]:
    """Also why each library that its sources mention cannot be had."""
    recipe, plan = contender.recipe, contender.plan
    wanted, lacking = list(recipe.libraries), []
    for name, (header, _) in LIBRARIES.items():
        if re.search(rf'#\s*include\s*[<"]{header}', text):
            try:
                plan.library_flags([name], "--cflags")
                wanted.append(name)
            except MissingLibrary as missing:
                lacking.append(str(missing))
    given = [*plan.toolchain.flags, *recipe.flags]
    flags = [] if any(flag.startswith("-std=") for flag in given) else ["-std=gnu17"]
    if "CRYPTO_NAMESPACE" in text or "CRYPTO_ALIGN" in text or "CRYPTO_SHARED" in text:
        flags += ["-include", str(_SUPERCOP)]
    cfiles = packages.locate(packages.COMMON) / "cfiles"
    return replace(
        recipe,
        flags=[*flags, *recipe.flags, *_LENIENT],
        includes=[*recipe.includes, SUPPLIED, cfiles / "keccak4x", cfiles / "keccak2x"],
        libraries=list(dict.fromkeys(wanted)),
    ), lacking


def _build(contender: Contender, recipe: Recipe) -> None:
    entry, plan = contender.entry, contender.plan
    contender.recipe = recipe
    contender.program = plan.add(entry.scheme, entry.implementation, recipe)
    runner = contender.program.runner
    if logs := plan.graph.build([runner], f"Linking {contender}"):
        if "recompile with -fPI" in logs[runner] and "-no-pie" not in recipe.link_flags:
            # Older assembly uses absolute addresses.
            return _build(contender, replace(recipe, link_flags=[*recipe.link_flags, "-no-pie"]))
        raise Failure("build-failed", first_error(logs[runner]), logs[runner])
    contender.installed = contender.target.install(runner)


def _build_as_written(contender: Contender, place: Place, text: str) -> Assembly:
    """Intrinsics get their flags if the code is known to be vectorised, or fails without them."""
    recipe, lacking = _starting_recipe(contender, place, text)
    machine, plan = contender.target.machine, contender.plan
    usable = vectorised.used_features(text) & set(machine.features) - set(recipe.features)
    narrower = {feature for feature in usable if not feature.startswith("avx512")}
    extras = [
        set() if not vectorised.needs_vectors(recipe.features) else narrower,
        narrower,
        usable,
    ]
    tries = list(dict.fromkeys(tuple(sorted({*recipe.features, *extra})) for extra in extras))
    while True:
        recipe = built = replace(recipe, features=list(tries.pop(0)))
        assembly = Assembly(contender, recipe, place)
        try:
            assembly.find_interface()
            final = assembly.recipe_for(shake.Swap())
            built = replace(recipe, sources=final.sources)
            _build(contender, final)
            return assembly
        except Failure as failure:
            if not assembly.broken:
                raise
            if not tries:
                raise _blame(failure, assembly, lacking) from None
        finally:
            contender.entry.source = source.describe(
                place.folder, built, plan.scheme_compiler(built)
            )


def _blame(failure: Failure, assembly: Assembly, lacking: list[str]) -> Failure:
    """A missing name is only the symptom where the source that holds it did not compile."""
    missing = set(re.findall(r"\w+", failure.detail))
    names = {name for name in missing if "_" in name or name in units.wanted(assembly.units)}
    logs = sorted(
        assembly.broken.items(),
        key=lambda each: (
            not names & set(re.findall(r"\w+", vectorised.text_of([each[0]]))),
            each[0].stem in ("rng", "randombytes"),
        ),
    )
    cause = first_error(logs[0][1])
    if lacking and any(header in logs[0][1] for header, _ in LIBRARIES.values()):
        return Failure("unsupported", lacking[0])
    whole = [f"{failure.detail}\n{failure.log}", *(log for _, log in reversed(logs))]
    return Failure("build-failed", cause, "\n".join(whole))


def _try_common_shake(contender: Contender, assembly: Assembly, own: list[Record] | None) -> None:
    """`own` is None if the scheme's outputs do not repeat, so that nothing can be compared."""
    swap, written = assembly.swap(), contender.recipe
    names = ", ".join(unit.source.name for unit in swap.displaced)
    if not names:
        return
    reason = "its outputs do not repeat, so they cannot be compared"
    if own is not None:
        try:
            _build(contender, assembly.recipe_for(swap))
            if kat_records(contender, _TRIAL_RECORDS) == own:
                contender.entry.notes.append(f"The common SHAKE stands in for its {names}.")
                return
            reason = "its outputs change on the common one"
        except Failure as failure:
            reason = f"the common one does not fit ({failure.status})"
        _build(contender, written)
    contender.entry.notes.append(f"Keeps the SHAKE of its {names}: {reason}.")
    contender.recipe = replace(written, private_shake=True)


def _uses_vectors(contender: Contender, text: str) -> bool:
    recipe = contender.recipe
    in_c = [file for file in recipe.sources if file.suffix == ".c"]
    if vectorised.REGISTERS.search(vectorised.text_of(set(recipe.sources) - set(in_c))):
        return True
    if vectorised.INLINE_ASSEMBLY.search(vectorised.text_of(in_c)):
        return True
    if not vectorised.INTRINSICS.search(text):
        return False
    command = [*contender.plan.scheme_compiler(recipe), "-M", *in_c]
    headers = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return bool(vectorised.INTRINSICS_HEADER.search(headers.stdout))


def _mark_libraries(contender: Contender) -> None:
    entry, recipe, toolchain = contender.entry, contender.recipe, contender.plan.toolchain
    runner = contender.program.runner
    used = libraries.called(contender.plan, contender.program)
    entry.libraries = libraries.versions(used, recipe.libraries)
    if used and entry.kind == "portable" and not recipe.stated_kind:
        entry.kind = "unknown"
        entry.notes.append(
            f"Whether {libraries.names(used)} uses vector instructions was not examined. "
            "META.yml can state 'kind: portable' or 'kind: vectorised'."
        )
    for library in used:
        if library.file and symbols.private_keccak(toolchain, runner, [library.file]):
            contender.recipe = replace(recipe, outside_common_code=True)


def _mark(contender: Contender, assembly: Assembly, text: str) -> None:
    entry, program, toolchain = contender.entry, contender.program, contender.plan.toolchain
    if _uses_vectors(contender, text):
        entry.kind = "vectorised"
    if entry.kind == "vectorised" and contender.recipe.stated_kind == "portable":
        entry.notes.append(
            "Ranks as vectorised, though META.yml says portable: its code needs SIMD."
        )
    _mark_libraries(contender)
    linked = symbols.table(toolchain, [program.runner])
    if RESEED in linked.defined:
        entry.notes.append("Reseeds NIST's generator, whose slow AES is then part of its time.")
    for name, (_, start) in LIBRARIES.items():
        if calls := sorted(filter(start.match, linked.undefined)):
            entry.notes.append(f"Calls {name} ({', '.join(calls[:3])}).")
            if name == "libcrypto":
                contender.recipe = replace(contender.recipe, outside_common_code=True)
    own = symbols.table(toolchain, [each for each in program.objects if each not in program.glue])
    if any(map(shake.NAME.search, own.defined & linked.defined)) and not any(
        map(shake.NAME.search, own.undefined - own.defined)
    ):
        contender.recipe = replace(contender.recipe, private_shake=True)
    if left_out := [each.name for each in assembly.broken if each.stem != "rng"]:
        entry.notes.append(f"Left out {', '.join(left_out)}, which did not compile.")


def _links_that_matter(place: Place) -> list[Path]:
    """The dangling links, with sources and headers first."""
    return sorted(place.dangling, key=lambda link: link.suffix not in (".c", ".h", ".s", ".S"))


def prepare(contender: Contender, place: Place) -> Record:
    """Give the contender its final recipe and program. Returns its first KAT record, less the
    contents of the fields if they do not repeat."""
    text = vectorised.text_of({*contender.recipe.sources, *place.having(".h", ".inc")})
    lost = [layout.dangling(link) for link in _links_that_matter(place)[:3]]
    try:
        assembly = _build_as_written(contender, place, text)
    except Failure as failure:
        if failure.status != "build-failed" or not lost:
            raise
        detail = f"{failure.detail}. {lost[0]}: restore that file if the scheme needs it"
        raise Failure(failure.status, detail, "\n".join([failure.log, *lost])) from None
    contender.entry.notes += [f"Skipped a file: {each}." for each in lost]
    records = kat_records(contender, _TRIAL_RECORDS)
    repeats = kat_records(contender, 1) == records[:1]
    if not repeats:
        contender.entry.notes.append("One seed gives differing outputs: it has its own randomness.")
    elif records[0]["pk"] == records[1]["pk"]:
        contender.entry.notes.append("Every seed gives the same key: it ignores randombytes.")
    _try_common_shake(contender, assembly, records if repeats else None)
    _mark(contender, assembly, text)
    return {name: value if repeats else bytes(len(value)) for name, value in records[0].items()}

"""Bring a results folder of an earlier format version up to the current one, in memory.

No other module knows that there are earlier versions. What is written here describes what those
releases stored, so it must not follow later changes of the catalogue or of the notes' sentences."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from kembench.model import notes
from kembench.model.noise import Cause
from kembench.model.note import Note

Fields = dict[str, Any]

_CATALOGUE_OF_VERSION_1 = re.compile(
    r"bike-l[135]|frodokem(640|976|1344)(shake|aes)|hqc-(128|192|256)|kyber(512|768|1024)"
    r"|kindi-(256-3-4-2|512-2-2-2|512-2-4-1|256-5-2-2|512-3-2-1)|ml-kem-(512|768|1024)"
    r"|mceliece(348864|460896|6688128|6960119|8192128)f?|newhope(512|1024)c[pc]a|sntrup761"
    r"|ntruhps(2048509|2048677|4096821)|ntruhrss701|ntruplus(768|864|1152)|(light|fire)?saber"
    r"|smaug-t(128|192|256)|timer|x25519"
)
_NTRU_CATEGORY = (
    "NTRU's categories (1, 3, 3, 5) are its claims in the local model of computation. In the "
    "non-local model, its submission claims none, 1, 1 and 3."
)
_EARLIER_SYMMETRIC_CODE = {
    "portable": "PQClean",
    "vectorised": "PQClean without BMI, partly under a sponge of single bytes",
}
_ADDED_BY_KEMBENCH = {"-fPIC", "-ffunction-sections", "-fdata-sections", "-falign-functions=64"}
_ADDED_BY_KEMBENCH |= {"-fno-semantic-interposition", "-fcommon", "-fpermissive", "-fwrapv"}
_ADDED_BY_KEMBENCH |= {"-DSUPERCOP", "-DPQM4"}
# How the notes of versions 1 to 3 began. Any other is from a META.yml.
_NOTES = {
    "Built with its Makefile's": notes.DEFINES_USED,
    "Built without its Makefile's": notes.DEFINES_IGNORED,
    "Skipped a file:": notes.DANGLING_LINK,
    "Left out .*, which did not compile": notes.SOURCES_LEFT_OUT,
    "Ranks as vectorised": notes.NEEDS_VECTORS,
    "Whether .* uses vector instructions": notes.LIBRARY_UNEXAMINED,
    "Calls its checkout's": notes.SUBROUTINES,
    "Calls NTL": notes.CALLS_NTL,
    r"Calls \S+ \(": notes.CALLS_LIBRARY,
    "The set-up in its META.yml": notes.SETUP_NOT_MEASURED,
    "It is public-key encryption": notes.ENCRYPTION_AS_KEM,
    ".*, (as you built it|built with its release defaults)": notes.LIBRARY_BUILD,
    "Neither --cflags": notes.LIBRARY_IGNORES_OPTIONS,
    "The common SHAKE stands in": notes.SHAKE_REPLACED,
    "Keeps the SHAKE": notes.SHAKE_KEPT,
    "Carries its own Keccak": notes.KECCAK_FOUND,
    "It ran on PQClean's": notes.BORROWS_SYMMETRIC,
    "Draws randomness of its own": notes.OWN_GENERATOR,
    "One seed gives differing": notes.OUTPUTS_VARY,
    "Every seed gives": notes.IGNORES_SEED,
    "Reseeds NIST's": notes.RESEEDS,
    "Its KAT is SUPERCOP's": notes.CHECKSUM_AS_KAT,
    ".* was not checked:": notes.KAT_NOT_CHECKED,
    r"No \S+: .*\(logs/": notes.MEASUREMENT_FAILED,
    "No instruction counts": notes.NO_INSTRUCTIONS,
    "Its assembly hides": notes.CALLERS_HIDDEN,
    "ROM is withheld|ROM leaves out|It has no ROM figure": notes.ROM_WITHHELD,
    "ROM includes": notes.ROM_WITH_LIBRARIES,
    r"\w+ leaks ": notes.LEAK,
    r"(RAM|RAM of \w+|The heap) is withheld": notes.RAM_WITHHELD,
    "The second method gives": notes.HEAP_NOT_COUNTED,
    r"\w+ holds too many blocks": notes.TOO_MANY_BLOCKS,
    r"\w+ maps [\d,]+ bytes": notes.MAPS_MEMORY,
    "RAM leaves out": notes.HEAP_AT_START,
    "RAM is by painting, since": notes.NO_MASSIF,
    "RAM is by painting and": notes.RAM_OF_LIBRARY,
    r"\w+: massif reads": notes.METHODS_DISAGREE,
    "Branches and addresses were not": notes.BRANCHES_NOT_AUDITED,
    "Divisions in": notes.DIVISIONS_NOT_AUDITED,
    "Of a library's divisions": notes.ONLY_DIVISIONS_THAT_RAN,
}
# How the causes of noise of versions 2 and 3 began.
_CAUSES = {
    "The core was (often |seldom un)disturbed": Cause.DISTURBED,
    "The budget allowed": Cause.FEW_PROCESSES,
    "Calls on the same input": Cause.UNREPEATABLE,
    "The core seldom stayed": Cause.TOO_LONG,
    "--iterations keeps": Cause.KEEPS_DISTURBED,
    "The counter's steps": Cause.RESOLUTION,
    "The core's frequency": Cause.FREQUENCY,
    "No single run": Cause.BEYOND_ONE_RUN,
    "The cost depends": Cause.FEW_INPUTS,
    "The time differs": Cause.PROCESSES_DIFFER,
}


def _objects(value: object) -> Iterator[Fields]:
    """The objects in a list or a mapping. A damaged part is left for the reader to name."""
    listed = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return (each for each in listed if isinstance(each, dict))


def _from_1(run: Fields) -> None:
    has_added = "'--add" in repr(run.get("command"))
    for entry in _objects(run.get("entries")):
        if "libraries" in entry:  # The last commits of version 1 already wrote these keys.
            continue
        if has_added and not _CATALOGUE_OF_VERSION_1.fullmatch(str(entry.get("scheme"))):
            entry.setdefault("source", {})
        if entry.get("keccak") == "outside" and entry.get("kind") == "portable":
            entry["kind"] = "unknown"  # A library's code was called portable unexamined.
        if "'audit'" in repr(run.get("measured")) and isinstance(entry.get("notes"), list):
            entry["notes"].append(notes.AUDITED_UNRECORDED())
    for scheme in _objects(run.get("schemes")):
        if scheme.get("family") == "NTRU":
            scheme.setdefault("category_note", _NTRU_CATEGORY)
    for timing in _objects([run.get("timing")]):
        timing["repeats_inputs"] = False


def _from_2(run: Fields) -> None:
    for build in _objects(run.get("builds")):
        build.setdefault("symmetric_code", _EARLIER_SYMMETRIC_CODE)


def _note(text: object) -> object:
    if not isinstance(text, str):
        return text
    kind = next((kind for start, kind in _NOTES.items() if re.match(start, text)), notes.STATED)
    sentence = text.removesuffix(f" {kind.advice}")
    return Note(kind=kind.name, level=kind.level, text=sentence, advice=text[len(sentence) + 1 :])


def _noise(text: object) -> object:
    if not isinstance(text, str):
        return text
    evidence = re.search(r" \(([^()]*\d[^()]*)\)\.", text)
    for start, cause in _CAUSES.items():
        if evidence and re.match(start, text):
            return {"cause": cause, "evidence": evidence[1]}
    return {"cause": Cause.UNKNOWN, "evidence": text}


def _from_3(run: Fields) -> None:
    for candidate in (
        x for y in _objects(run.get("builds")) for x in _objects(y.get("candidates"))
    ):
        candidate["least_nanoseconds"] = candidate.pop("nanoseconds", None)
    for entry in _objects(run.get("entries")):
        kinds = set()
        if isinstance(entry.get("notes"), list):
            entry["notes"] = list(map(_note, entry["notes"]))
            kinds = {each.definition for each in entry["notes"] if isinstance(each, Note)}
        if entry.get("generator") or kinds & notes.ON_OWN_RANDOMNESS:
            entry["randomness"] = "own"
        if entry.get("source") is not None:
            given = _ADDED_BY_KEMBENCH | set(str(entry.get("build")).split())
            flags = str(entry.get("flags")).split()
            entry["own_flags"] = [
                x for x in flags if x.startswith(("-O", "-D", "-f")) and x not in given
            ]
        if isinstance(entry.get("noise"), dict):
            entry["noise"] = {name: _noise(text) for name, text in entry["noise"].items()}


def run_json(fields: Fields) -> None:
    """`format_version` stays as it is, since it says what made the folder."""
    stated = fields.get("format_version")
    for version, step in enumerate([_from_1, _from_2, _from_3], 1):
        if not isinstance(stated, int) or stated <= version:
            step(fields)


def samples(frame: pd.DataFrame) -> pd.DataFrame:
    """Version 1 has no `group`, since its intervals treat each worker process as one cluster."""
    if "group" in frame:
        return frame
    return frame.assign(group=frame["slice"].where(frame["kept"] == 1).astype("Int64"))

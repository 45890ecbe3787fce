"""The compiler's commands in a Makefile, which is read but never run."""

import re
from collections.abc import Iterator
from pathlib import Path

from kembench.catalogue.external.defines.words import UNKNOWN, Variables, Word, split, unsure
from kembench.catalogue.external.vectorised import text_of

# In pqm4, the config.mk of an implementation sets the flags of its programs.
_OF_PQM4 = re.compile(r"^elf/\S+: *(?=CPPFLAGS)", re.MULTILINE)
_DEFAULT = re.compile(r"^\s*ifndef\s+(\w+)\s+\1\s*:?=(.*)\n\s*endif", re.MULTILINE)
_FUNCTION = re.compile(r"\$\([\w-]+\s((?:[^()]|\([^()]*\))*)\)")
_ASSIGNMENT = re.compile(
    r"\s*(?:([^=:]+):\s*)?(?:(?:export|override)\s+)*([\w.-]+)\s*([:+?!]*)=(.*)"
)
_COMPILER = re.compile(r"\$[({]\w*(CC|CXX)\w*[)}]|(?<![\w.-])(g?cc|clang|[gc]\+\+)\b")
_COMPILES = re.compile(r"(?<!\S)(-c|-D\S+|\S+\.(c|cc|cpp|S))(?!\S)")
_FLAGS = re.compile(r"\w*(FLAGS|DEFINES|DEFS)")
_MOST_DEPTH = 5


def _lines(file: Path, folder: Path, above: tuple[Path, ...] = ()) -> Iterator[str]:
    text = _OF_PQM4.sub("", text_of([file]).lstrip("\ufeff").replace("\\\n", " "))
    for line in _DEFAULT.sub(r"\1 ?=\2", re.sub(r"(?<!\\)#.*", "", text)).splitlines():
        if not (included := re.match(r" *[-s]?include\s+(.*)", line)):
            yield line
            continue
        for other in (folder / name for name in included[1].split()):
            if other.is_file() and other not in (*above, file) and len(above) < _MOST_DEPTH:
                yield from _lines(other, folder, (*above, file))


def _words(text: str) -> list[Word]:
    """What one of make's functions gives is unknown, except for the -D flags in its arguments."""
    inside: list[str] = []
    while calls := _FUNCTION.findall(text):
        inside += re.findall(r"-D\s*(?:\$\(\w+\)|[^\s,()])+", " ".join(calls))
        text = _FUNCTION.sub(UNKNOWN, text)
    text = re.sub(r"\$\$\{?\w+\}?|\$[*@<^]|`[^`]*`", UNKNOWN, text)
    return split(text) + split(" ".join(inside), is_sure=False)


def commands(file: Path) -> list[list[Word]]:
    """One for each recipe that compiles, or else one with all the variables of flags."""
    variables, depth = Variables(r"\$(?:[({]([^(){}]+)[)}]|(\w))"), 0
    recipes: list[list[Word]] = []
    for line in _lines(file, file.parent):
        first = re.split(r"[\s(]", line.strip())[0]
        if first in ("ifeq", "ifneq", "ifdef", "ifndef", "define", "endif", "endef"):
            depth = max(0, depth + (-1 if first.startswith("end") else 1))
        elif _COMPILER.search(line) and (line[:1].isspace() or ";" in line) and not _is_set(line):
            recipes.append(_words(line) if depth == 0 else unsure(_words(line)))
        elif assigned := _ASSIGNMENT.match(line):
            target, name, how, value = assigned.groups()
            words = [Word(UNKNOWN)] if how == "!" else _words(value)
            if how.startswith(":"):
                words = variables.expand(words)
            if how != "?" or name not in variables.values:
                variables.assign(name, words, depth == 0 and not target, appends=how == "+")

    expanded = [variables.expand(each) for each in recipes]
    found = [each for each in expanded if _COMPILES.search(" ".join(x.text for x in each))]
    flags = [Word(f"$({name})") for name in variables.values if _FLAGS.fullmatch(name)]
    given = {word.text for each in found for word in each}
    # Flags that no recipe names may still reach make's own rule, or another Makefile.
    if not found:
        return [variables.expand(flags)]
    found[0] += unsure([word for word in variables.expand(flags) if word.text not in given])
    return found


def _is_set(line: str) -> bool:
    assigned = _ASSIGNMENT.match(line)
    return bool(assigned and not assigned[1] and not line.startswith("\t"))

"""The macros that an external folder's Makefile or CMakeLists.txt defines."""

import re
import shlex
from collections import defaultdict
from pathlib import Path

from kembench.catalogue.external.defines import cmake, make
from kembench.catalogue.external.defines.words import UNKNOWN, Word
from kembench.catalogue.external.vectorised import text_of
from kembench.model.scheme import Define

_READERS = {
    **dict.fromkeys(["makefile", "gnumakefile", "config.mk"], make.commands),
    "cmakelists.txt": cmake.commands,
}
_DEFINE = re.compile(r"-D([A-Za-z_]\w*)(=.*)?")


def _flags(command: list[Word]) -> list[Word]:
    found = []
    for text, is_sure in command:
        try:
            plain = " ".join(shlex.split(text))
        except ValueError:  # A quote is not closed.
            continue
        found += [Word(plain, is_sure)] if _DEFINE.fullmatch(plain) else []
    return found


def _name(flag: str) -> str:
    return flag[2:].partition("=")[0]


def _build_files(folder: Path, files: list[Path]) -> list[Path]:
    """Those in the implementation's folder, or else in the nearest one above or below it."""
    found = [file for file in files if file.name.lower() in _READERS]
    inside = [file.parent for file in found if file.is_relative_to(folder)]
    above = [each for each in folder.parents if each in {file.parent for file in found}]
    nearest = [*[folder] * (folder in inside), *above, *inside][:1]
    return [file for file in found if file.parent in nearest]


def _used_names(code: list[Path]) -> set[str]:
    """The names in the code, without that of test programs."""
    texts = (text_of([file]) for file in code)
    kept = (text for text in texts if not re.search(r"^\s*(int\s+)?main\s*\(", text, re.MULTILINE))
    return {name for text in kept for name in re.findall(r"\w+", text)}


def of(folder: Path, files: list[Path], code: list[Path]) -> list[Define]:
    """`files` are all of an implementation's, and `code` its sources and headers."""
    values: dict[str, dict[str, None]] = defaultdict(dict)
    sure, where = set[str](), dict[str, str]()
    for file in _build_files(folder, files):
        commands = [_flags(each) for each in _READERS[file.name.lower()](file)]
        sure |= set.intersection(*({x.text for x in each if x.is_sure} for each in commands))
        for flag in (word.text for each in commands for word in each):
            values[_name(flag)][flag] = None
            where.setdefault(_name(flag), file.name)
    used, found = _used_names(code) if values else set(), []
    for name, given in values.items():
        flags = tuple(flag for flag in given if UNKNOWN not in flag)
        is_sure = len(given) == len(flags) == 1 and flags[0] in sure
        if is_sure or name in used:  # A system's header may use one that is sure, such as NDEBUG.
            found.append(Define(name, where[name], flags, is_sure, len(flags) < len(given)))
    return found

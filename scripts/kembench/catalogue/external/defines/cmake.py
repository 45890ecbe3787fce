"""The definitions that a CMakeLists.txt gives each of its targets. It is read but never run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kembench.catalogue.external.defines.words import UNKNOWN, Variables, Word, split, unsure
from kembench.catalogue.external.vectorised import text_of

_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*")|#\[\[.*?\]\]|#[^\n]*""", re.DOTALL)
_COMMAND = re.compile(r"""(\w+)\s*\(((?:"(?:\\.|[^"\\])*"|\([^()]*\)|[^()"])*)\)""")
_DEFAULT = re.compile(
    r"if\s*\(NOT (?:DEFINED )?(\w+)\)\s*(set\s*\(\1\s[^()]*\))\s*endif\s*\(.*?\)", re.I
)
_BLOCKS = ("if", "foreach", "while", "function", "macro")
_KEYWORDS = {"PRIVATE", "PUBLIC", "INTERFACE", "BEFORE"}
_MOST_DEPTH = 5


def _commands(file: Path, above: tuple[Path, ...] = ()) -> Iterator[tuple[str, list[Word]]]:
    text = _DEFAULT.sub(r"\2", _COMMENT.sub(lambda found: found[1] or "", text_of([file])))
    for name, arguments in _COMMAND.findall(text):
        words = split(re.sub(r'(?<!\\)"', "", arguments).replace(";", " "))
        if name.lower() not in ("include", "add_subdirectory") or not words:
            yield name.lower(), words
            continue
        other = file.parent / re.sub(r"^\$\{\w+_DIR\}/", "", words[0].text)
        other = other / "CMakeLists.txt" if other.is_dir() else other
        if other.is_file() and other not in (*above, file) and len(above) < _MOST_DEPTH:
            yield from _commands(other, (*above, file))


def _as_flags(words: list[Word]) -> list[Word]:
    """Definitions may lack their -D, and one inside a generator expression has a condition."""
    found = []
    for text, is_sure in (word for word in words if word.text not in _KEYWORDS):
        bare = re.sub(r"^\$<.*:(?=[^:]*$)|>+$", "", text) if text.startswith("$<") else text
        found.append(Word("-D" + bare.removeprefix("-D"), is_sure and bare == text))
    return found


def commands(file: Path) -> list[list[Word]]:
    """One for each library, or without any for each program. Other targets' words are not sure."""
    variables, depth = Variables(r"\$\{(\w+)\}"), 0
    shared: list[Word] = []
    own: dict[str, list[Word]] = defaultdict(list)
    targets: dict[str, list[str]] = {"add_library": [], "add_executable": []}
    for name, given in _commands(file):
        depth = max(0, depth + (name in _BLOCKS) - (name in (f"end{each}" for each in _BLOCKS)))
        if not given:
            continue
        words = variables.expand(given)
        first, rest, texts = given[0].text, variables.expand(given[1:]), [x.text for x in given]
        words, placed = (words, rest) if depth == 0 else (unsure(words), unsure(rest))
        if name == "set":
            end = next((at for at, x in enumerate(texts) if x in ("CACHE", "PARENT_SCOPE")), None)
            variables.assign(first, variables.expand(given[1:end]), depth == 0)
        elif name in ("list", "string") and first == "APPEND" and given[1:]:
            variables.assign(texts[1], variables.expand(given[2:]), depth == 0, appends=True)
        elif name == "option":
            variables.assign(first, [Word(texts[-1] if texts[-1] == "ON" else "OFF")], depth == 0)
        elif name == "foreach":
            values = [x for x in rest if x.text not in ("IN", "ITEMS")]
            is_listed = not {"RANGE", "LISTS"} & set(texts)
            variables.assign(first, unsure(values) if is_listed else [Word(UNKNOWN)], True)
        elif name in targets:
            targets[name].append(first)
        elif name in ("add_definitions", "add_compile_options"):
            shared += words
        elif name == "add_compile_definitions":
            shared += _as_flags(words)
        elif name == "target_compile_options":
            own[first] += placed
        elif name == "target_compile_definitions":
            own[first] += _as_flags(placed)
        elif "COMPILE_DEFINITIONS" in texts[:-1]:
            listed = _as_flags(variables.expand(given[texts.index("COMPILE_DEFINITIONS") + 1 :]))
            is_of_target = name == "set_target_properties" and depth == 0
            own[first] += listed if is_of_target else unsure(listed)

    shared += variables.expand([Word("${CMAKE_C_FLAGS}"), Word("${CMAKE_CXX_FLAGS}")])
    built = targets["add_library"] or targets["add_executable"] or list(own) or [""]
    others = unsure([word for name in own if name not in built for word in own[name]])
    return [shared + own[name] + others for name in built]

"""Take out of a run's description whatever could identify its author or a machine."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from kembench.model.run import RunInfo

_ADDRESS = re.compile(r"\b[a-z]+://\S*[^\s.,;)]|[\w.+-]+@[\w-]+(\.[\w-]+)*")
_PATH = re.compile(r"(?<![\w)])(~\w*|\.{0,2})/\S*[^\s.,;)]")
_OPTION = re.compile(r"""[^\s=]*=|-(i[a-z]+|[A-Za-z])|""")
_QUOTED_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\\.|\S)+""")
_SETTINGS = re.compile(r":\s*[A-Za-z][\w-]*\s*=.*")


def _prose(text: str) -> str:
    return _PATH.sub("PATH", _ADDRESS.sub("ADDRESS", text))


def _flags(text: str) -> str:
    """A word with a path in it keeps only its option, as in -IPATH."""
    words, kept = _QUOTED_WORD.findall(text), []
    for before, word in zip(["", *words], words, strict=False):
        start = _OPTION.match(word.strip("'\""))
        option = start[0] if start and "/" not in start[0] else ""
        is_path = "/" in word or "@" in word or before in ("-I", "-L", "-include")
        kept.append(f"{option}PATH" if is_path or option in ("-I", "-L") else word)
    return " ".join(kept)


def _compiler(text: str) -> str:
    """The program's name without its folder, which may have spaces in its name."""
    program, _, flags = text.partition(" -")
    name = PurePath(program.strip("'")).name
    return f"{name} {_flags('-' + flags)}" if flags else name


def _folder(text: str) -> str:
    """A value of --add keeps its settings."""
    found = _SETTINGS.search(text)
    settings = re.split(r",(?=\s*[\w-]+\s*=)", found[0][1:]) if found else []
    kept = ["meta=FILE" if re.match(r"(?i)\s*meta\s*=", x) else _flags(x) for x in settings]
    return "DIR" + ":" * bool(kept) + ",".join(kept)


def _value(option: str, text: str) -> str:
    if option == "--target":
        scheme, separator, place = text.partition("://")
        return scheme + separator + ("SERIAL" if scheme == "adb" else "HOST") * bool(place)
    if option == "--library":
        return f"{text.partition('=')[0]}=PREFIX"
    return {"--add": _folder, "--cc": _compiler, "--cflags": _flags}.get(option, _prose)(text)


def _command(words: list[str]) -> Iterator[str]:
    """--out is left out, since it must name a new folder."""
    for before, word in zip(["", *words], words, strict=False):
        option, equals, value = word.partition("=")
        if "--out" in (before, option):
            continue
        if before in ("--add", "--cc", "--cflags", "--library", "--target"):
            yield _value(before, word)
        elif option.startswith("--") and equals:
            yield f"{option}={_value(option, value)}"
        else:
            yield _prose(word)


def of(given: RunInfo) -> RunInfo:
    """A commit can be looked up, and a kernel may be named after whoever built it."""
    info = given.model_copy(deep=True)
    info.command, info.commit = list(_command(info.command)), ""
    info.machine.os = re.sub(r"(Linux \d+(\.\d+)*)\S*", r"\1", info.machine.os)
    for build in info.builds.values():
        build.compiler, build.flags = _compiler(build.compiler), _flags(build.flags)
    for scheme in info.schemes.values():
        scheme.version = _prose(scheme.version)
    for entry in info.entries:
        entry.detail, entry.flags = _prose(entry.detail), _flags(entry.flags)
        entry.own_flags = list(map(_flags, entry.own_flags))
        entry.notes = [note.model_copy(update={"text": _prose(note.text)}) for note in entry.notes]
        if entry.source:
            entry.source.commit = ""
    return info

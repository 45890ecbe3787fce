"""The words of a build file's variables and commands. No condition is evaluated, so a word that
only some branch gives is there, and is not sure."""

import re
from typing import NamedTuple

UNKNOWN = "\N{HORIZONTAL ELLIPSIS}"  # Stands for whatever only running the build would show.
_MOST_WORDS, _MOST_CHARACTERS, _MOST_STEPS = 2000, 1000, 200_000


class Word(NamedTuple):
    text: str
    is_sure: bool = True


def unsure(words: list[Word]) -> list[Word]:
    return [word._replace(is_sure=False) for word in words]


def split(text: str, is_sure: bool = True) -> list[Word]:
    """Quotes stay in their word, and `-D NAME` becomes one word."""
    joined = re.sub(r"(?<!\S)-D\s+", "-D", text)
    found = re.findall(r"""(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)+""", joined)
    return [Word(each, is_sure) for each in found]


class Variables:
    def __init__(self, reference: str) -> None:
        """`reference` matches a reference to a variable, with its name as the last group."""
        self._reference = re.compile(reference)
        self._steps = 0
        self.values: dict[str, list[Word]] = {}

    def assign(self, name: str, words: list[Word], is_sure: bool, *, appends: bool = False) -> None:
        earlier = self.values.get(name, [])
        if not is_sure:
            # A word that both values have is there whichever branch is taken.
            kept = [word for word in earlier if appends or word in words]
            words = kept + unsure([word for word in earlier + words if word not in kept])
        elif appends:
            words = earlier + words
        self.values[name] = list(dict.fromkeys(words))[:_MOST_WORDS]

    def expand(self, words: list[Word], active: tuple[str, ...] = ()) -> list[Word]:
        """A word with a reference inside it becomes one for each word of the variable."""
        found: list[Word] = []
        for word in words:
            self._steps += 1
            if not (match := self._reference.search(word.text)):
                found.append(word)
                continue
            name, values = match[match.lastindex or 0], []
            if name not in active and self._steps < _MOST_STEPS and len(active) < 20:
                values = self.expand(self.values.get(name, []), (*active, name))
            before, after = word.text[: match.start()], word.text[match.end() :]
            rests = self.expand([Word(after)], active) if after else [Word("")]
            if before or after:
                self._steps += len(values) * len(rests[:20])
                is_small = len(word.text) < _MOST_CHARACTERS and self._steps < _MOST_STEPS
                values = values if values and is_small else [Word(UNKNOWN)]
            found += [
                Word(
                    before + value.text + rest.text, word.is_sure and value.is_sure and rest.is_sure
                )
                for value in values
                for rest in (rests or [Word(UNKNOWN)])[:20]
            ]
        return list(dict.fromkeys(found))[:_MOST_WORDS]

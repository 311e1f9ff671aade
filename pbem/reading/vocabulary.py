"""One language's fixed phrases and examples, and which language a text is in."""

import re
import tomllib
from collections import Counter
from functools import cache, cached_property
from math import log
from pathlib import Path
from typing import Any

import chardet

from pbem.languages.catalogues import ENGLISH, LOCALES, catalogue_files
from pbem.languages.names import language_tagged
from pbem.reading.recogniser import Recogniser
from pbem.reading.words import folded, is_cell, simplified, spaced
from pbem.rules.notation import CELL

_SIGNS = {"(": "(?:", "[": "(?:", ")": ")", "]": ")?", "|": "|", "*": r"(?:\S+ ){0,4}?"}
_SIGNS |= {"CELL": f"(?:{CELL} )", "NUMBER": "(?:[0-9]+ )"}
_SIGN = re.compile(f"({'|'.join(map(re.escape, _SIGNS))})")
_UNKNOWN_WORD = -14.0
_LONGEST_SAMPLE, _FEWEST_WORDS, _KNOWN_SHARE = 1000, 5, 0.6
"""A name or a greeting says little of the language that its writer reads."""


def pattern_of(*phrases: str) -> str:
    """The regular expression for any of these phrases in `spaced` words."""
    parts = _SIGN.split("|".join(phrases))
    return f"(?:{''.join(_SIGNS.get(part) or spaced(folded(part)) for part in parts) or '(?!)'})"


class Vocabulary:
    """Each part is prepared when it is first needed, as most clubs use few languages."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        entries = tomllib.loads((folder / "words.toml").read_text("utf-8"))
        self.commands: dict[str, list[str]] = entries["commands"]
        self.games: dict[str, str] = entries["games"]
        self.dates: dict[str, Any] = entries["dates"]
        self.phrases: dict[str, list[str]] = entries["phrases"]
        for answer in ("yes", "no"):
            self.phrases[answer] += self.commands[answer]
        self.pattern = cache(self._pattern)

    def _pattern(self, template: str) -> re.Pattern[str]:
        """A regular expression from the start of a word, in which `<name>` is those phrases."""
        filled = re.sub(r"(?<!P)<(\w+)>", lambda n: pattern_of(*self.phrases[n[1]]), template)
        return re.compile(rf"(?<!\S)(?:{filled})")

    def has(self, phrases: str, words: str) -> bool:
        return self.pattern(f"<{phrases}>").search(words) is not None

    def examples(self) -> list[tuple[str, str]]:
        """Each sentence with its meaning."""
        found, meaning = [], ""
        for line in (self._folder / "examples.txt").read_text("utf-8").splitlines():
            if line.startswith("["):
                meaning = line.strip("[] ")
            elif line.strip() and not line.startswith("#"):
                found.append((simplified(line), meaning))
        return found

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self.examples())

    @cached_property
    def _word_weights(self) -> dict[str, float]:
        phrases = [phrase for each in self.phrases.values() for phrase in each]
        text = " ".join([*(text for text, _ in self.examples()), *map(folded, phrases)])
        counts = Counter(word for word in spaced(text).split() if not is_cell(word))
        total = counts.total()
        return {word: log(n / total) for word, n in counts.items() if not word.isdecimal()}

    def knows(self, word: str) -> bool:
        return word in self._word_weights

    def fit(self, words: str) -> float:
        """The higher, the likelier it is that these words are in this language."""
        return sum(self._word_weights.get(word, _UNKNOWN_WORD) for word in words.split())


@cache
def vocabularies() -> dict[str, Vocabulary]:
    """By language, English first."""
    folders = [LOCALES / ENGLISH, *sorted(LOCALES.iterdir())]
    folders += (file.parent for file in catalogue_files().values())
    return {each.name: Vocabulary(each) for each in folders if (each / "words.toml").exists()}


def vocabulary_of(language: str | None) -> Vocabulary:
    return vocabularies().get(language or ENGLISH) or vocabularies()[ENGLISH]


def language_written(text: str) -> str | None:
    """The detector's guess, if most of the words are known in that language too."""
    words = [word for word in spaced(simplified(text[:_LONGEST_SAMPLE])).split() if word.isalpha()]
    needed = max(_FEWEST_WORDS, _KNOWN_SHARE * len(words))
    likely = [tag for tag, each in vocabularies().items() if sum(map(each.knows, words)) >= needed]
    guess = chardet.detect(text[:_LONGEST_SAMPLE].encode())["language"] if likely else None
    return next((tag for tag in likely if tag == language_tagged(guess or "")), None)

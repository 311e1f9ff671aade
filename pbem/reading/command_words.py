"""Each language's own words for commands and games."""

import re
from functools import cache

from pbem.reading.vocabulary import pattern_of, vocabularies, vocabulary_of
from pbem.reading.words import folded, is_cell, spaced

_LONGEST_OPENING = 60


def own_word(word: str, language: str) -> str:
    """The one that mails teach."""
    return vocabulary_of(language).commands[word][0]


def in_english(line: str) -> str | None:
    """The line as an English command, if it is another language's word for one, or a condition."""
    text = folded(line).strip("¿¡!. ")
    bare = text.rstrip("? ")
    if word := _commands().get(bare):
        return word + "?" * (bare != text)
    if _conditional().fullmatch(words := spaced(text)) and bare == text and '"' not in text:
        return f"if {' '.join(filter(is_cell, words.split()))}"
    return None


def without_courtesy(line: str) -> str:
    """Without a "please" before it or a "thanks" behind it."""
    return _courtesy().sub("", line)


def behind_note_opening(line: str) -> str | None:
    """The rest of a line that begins a private note."""
    words = spaced(folded(line[:_LONGEST_OPENING]))
    opening, talk = (
        max(
            (found[0] for each in _in_any_language(name) if (found := each.match(words))),
            default="",
        )
        for name in ("note", "no_note")
    )
    if len(opening) <= len(talk):
        return None
    end = next(n for n in range(len(line) + 1) if spaced(folded(line[:n])).startswith(opening))
    return line[end:].lstrip(" *_:,.)-\u2013\u2014：，、")


def with_english_games(text: str) -> str:
    """The words of a text, with each game under the name that commands use."""
    words = spaced(folded(text))
    for each in vocabularies().values():
        for game, names in each.games.items():
            words = re.sub(rf"(?<!\S){pattern_of(names)}", f"{game} ", words)
    return words


@cache
def _commands() -> dict[str, str]:
    return {
        folded(word): english
        for each in vocabularies().values()
        for english, words in each.commands.items()
        for word in words
        if english not in ("if", "then")
    }


@cache
def _courtesy() -> re.Pattern[str]:
    phrases = (phrase for each in vocabularies().values() for phrase in each.phrases["please"])
    words = "|".join(map(re.escape, phrases))
    return re.compile(f"(?i)^(?:{words}),? |,? (?:{words})[.!]*$")


@cache
def _conditional() -> re.Pattern[str]:
    both = ((each.commands["if"], each.commands["then"]) for each in vocabularies().values())
    steps = (f"({'|'.join(if_)}) CELL [{'|'.join(then)}] CELL" for if_, then in both)
    return re.compile(f"{pattern_of(*steps)}+")


@cache
def _in_any_language(name: str) -> list[re.Pattern[str]]:
    phrases = (phrase for each in vocabularies().values() for phrase in each.phrases[name])
    return [re.compile(pattern_of(phrase)) for phrase in phrases]

"""Text that Python makes before its reader is known, and that is translated when it is shown."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Self, TypeVar

from pbem.languages.catalogues import ENGLISH, translations

T = TypeVar("T")


class Translatable:
    """Templates print this in their reader's language."""

    def in_language(self, language: str) -> str:
        raise NotImplementedError


class Phrase(Translatable, str):
    """To Python it is its English text. Whatever is cut from it or joined to it stays English."""

    _word: Callable[[str], str]

    def __new__(cls, word: Callable[[str], str]) -> Self:
        """`word` gives the text in any language."""
        phrase = super().__new__(cls, word(ENGLISH))
        phrase._word = word
        return phrase

    def __reduce__(self) -> tuple[object, ...]:
        return Phrase, (self._word,)

    def in_language(self, language: str) -> str:
        return self[:] if language == ENGLISH else self._word(language)


def translatable(message: str, /, **values: object) -> Phrase:
    """Marks a message for the catalogues: `translatable("No board %(number)s.", number=7)`."""
    return Phrase(partial(translated, "gettext", [message], values))


def shown(value: T, language: str) -> T | str:
    return value.in_language(language) if isinstance(value, Translatable) else value


def translated(
    function: str,
    message: Sequence[object],
    values: Mapping[str, object],
    language: str,
    as_text: Callable[[str], str] = str,
) -> str:
    """`function` is one of gettext's, and `message` its arguments."""
    text = as_text(getattr(translations(language), function)(*message))
    try:
        return text % {name: shown(value, language) for name, value in values.items()}
    except (KeyError, TypeError, ValueError):
        if language == ENGLISH:
            raise
        # A slip in a catalogue must not cost a player their mail.
        return translated(function, message, values, ENGLISH, as_text)

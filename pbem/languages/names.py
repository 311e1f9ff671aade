"""Which of our languages a tag, a name or a header stands for."""

import re
from functools import cache

from babel import Locale

from pbem.languages.catalogues import ENGLISH, languages

_WEIGHTED_TAG = re.compile(r"([a-z][a-z0-9_-]*) *(?:; *q *= *([01](?:\.[0-9]*)?))?")
_LONGEST_HEADER = 200


def language_tagged(tag: str) -> str | None:
    """`de-AT` is `de`. The language itself counts for more than its script or region."""
    wanted = tag.lower().replace("_", "-")
    related = [each for each in languages() if _base(each) == _base(wanted)]
    exact = [each for each in related if wanted.startswith(each.lower())]
    return max(exact or related, key=len, default=None)


def language_named(name: str) -> str | None:
    """By its tag, or by its name in itself or in English."""
    named = (each for each in languages() if name.casefold() in _names(each))
    return language_tagged(name) or next(named, None)


def is_a_language(name: str) -> bool:
    """Whether it is the tag or English name of any language, ours or not."""
    english = Locale(ENGLISH).languages
    return _base(name) in english or name.title() in english.values()


@cache
def own_name(language: str) -> str:
    """Such as "Deutsch"."""
    locale = Locale.parse(language, sep="-")
    return str(locale.languages.get(language.replace("-", "_")) or locale.language_name).title()


def language_accepted(header: str) -> str | None:
    """The best of ours in an Accept-Language or Content-Language (RFC 9110, section 12.5.4)."""
    entries = _WEIGHTED_TAG.findall(header[:_LONGEST_HEADER].lower())
    ranked = sorted(entries, key=lambda entry: -float(entry[1] or 1))
    found = (language_tagged(tag) for tag, weight in ranked if float(weight or 1))
    return next(filter(None, found), None)


def _base(tag: str) -> str:
    return tag.partition("-")[0]


@cache
def _names(language: str) -> set[str]:
    locale = Locale.parse(language, sep="-")
    keys = locale.language, language.replace("-", "_")
    names = (each.languages.get(key) for each in (locale, Locale(ENGLISH)) for key in keys)
    return {name.casefold() for name in names if name}

"""Two made-up languages, under tags that we do not ship.

`LONG` has long words, and `WIDE` has wide characters and no spaces. Neither leaves a word in
English, except in quotes. The fixture `pseudo_languages` installs them, also for any daemon.
"""

import re

import pytest

from pbem.languages.catalogues import CATALOGUE, LOCALES
from pbem.languages.extraction import forms_of, updated, write_catalogue

LONG, WIDE = "fi", "ko"
_KEPT = re.compile(r'(%\(\w+\)s|%%|"[^"]*")')
_ACCENTS = str.maketrans("aeiouyAEIOUY", "äéïöüÿÄÉÏÖÜŸ")


def shipped():
    """The real languages, but English."""
    return sorted(file.parent.name for file in LOCALES.glob(f"*/{CATALOGUE}"))


def each_of(*languages):
    """Runs a test in each. `-k in_de` then picks all the tests of German."""
    return pytest.mark.parametrize("language", languages, ids="in_{}".format)


def _long(text):
    def lengthened(word):
        return word[0].translate(_ACCENTS) + "ø" * (1 + len(word[0]) // 2)

    return re.sub("[A-Za-z]+", lengthened, text)


def _wide(text):
    def characters(word):
        return "".join(chr(0x4E00 + ord(letter) * 7) for letter in word[0][::2])

    stops = str.maketrans({".": "。", ",": "、", ":": "：", "?": "？", ";": "；", " ": ""})
    return re.sub("[A-Za-z]+", characters, text).translate(stops)


def write_pseudo_languages(folder, template):
    for tag, translate in ((LONG, _long), (WIDE, _wide)):
        file = folder / tag / "messages.po"
        catalogue = updated(file, template)
        for message in filter(lambda each: each.id, catalogue):
            forms = [_translated(text, translate) for text in forms_of(message.id)]
            plurals = forms[-catalogue.num_plurals :]
            message.string = plurals if message.pluralizable else forms[0]
        write_catalogue(file, catalogue)


def _translated(text, translate):
    parts = _KEPT.split(text)
    parts[::2] = map(translate, parts[::2])
    return "".join(parts)

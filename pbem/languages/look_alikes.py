"""Telling ids that look alike, by Unicode's table of confusables (UTS #39, section 4)."""

from functools import cache
from unicodedata import normalize

from confusable_homoglyphs.utils import load


def skeleton(text: str) -> str:
    """The same for texts that look alike."""
    return normalize("NFD", normalize("NFD", text).translate(_prototypes())).lower()


@cache
def _prototypes() -> dict[int, str]:
    """The library lists a prototype's look-alikes, and for each of those only the prototype."""
    alike = {
        one: [each["c"] for each in others] for one, others in load("confusables.json").items()
    }
    return {
        ord(one): others[0]
        for one, others in alike.items()
        if len(one) == len(others) == 1 and one.isalnum()
        if len(alike[others[0]]) > 1 or len(others[0]) > 1 or others[0] < one
    }

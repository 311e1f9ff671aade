"""A list of people below a command, as it is typed, or pasted from an address book or a table."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pbem.commands.grammar import normal

_BULLET = re.compile(r"^(?:[-*+•·◦▪●・]|\(?[0-9]{1,3}(?:\)|[.:]? ))")
_WORD = re.compile(r"""[^\s<>\[\](),;:"|、]+""")
_REMARK = re.compile(r"\([^()@]*\)")
_WORDS_IN_A_NAME = 6


class _Row(NamedTuple):
    place: int
    text: str
    entrants: list[str]


def addresses_in(line: str) -> list[str]:
    return [word.strip("'.!?") for word in _WORD.findall(line) if "@" in word[1:]]


def take_entrants(
    lines: Sequence[str], is_member: Callable[[str], bool]
) -> tuple[list[str], list[str]]:
    """The ids and addresses that these lines list, and the lines that are left."""
    addressed = {place for place, line in enumerate(lines) if addresses_in(line)}
    rows = [
        _Row(place, text, _entrants_in(text, is_member, bool({place - 1, place + 1} & addressed)))
        for place, line in enumerate(lines)
        if (text := normal(line))
    ]
    taken: dict[int, list[str]] = {}
    for index, row in enumerate(rows):
        above = rows[index - 1] if index else None
        follows_on = above is None or above.place in taken
        goes_on = any(below.entrants for below in rows[index + 1 : index + 2])
        if not row.entrants:  # A heading, or the name of the address below it, is no message.
            is_name = all(word.istitle() and word[-1].isalpha() for word in row.text.split())
            belongs = follows_on and goes_on and is_name
        elif row.entrants == [row.text.lower()] and "@" not in row.text:
            ends_column = (
                above and row.place - 1 in taken and (row.text.islower() or "@" not in above.text)
            )
            belongs = goes_on or bool(ends_column)  # One id alone may be a signature.
        else:
            belongs = follows_on or goes_on
        if belongs:
            taken[row.place] = row.entrants
    left = [line for place, line in enumerate(lines) if place not in taken]
    return [entrant for each in taken.values() for entrant in each], left


def _entrants_in(line: str, is_member: Callable[[str], bool], in_column: bool) -> list[str]:
    """Empty unless the line holds only ids, or addresses with their names."""
    text = _BULLET.sub("", line)
    addresses = addresses_in(text)
    found = _WORD.findall(_REMARK.sub(" ", text))
    words = [w for w in found if "@" not in w and w.strip("-&.") and w not in ("mailto", "and")]
    if not addresses:
        ids = [word.lower() for word in words]
        return ids if all(map(is_member, ids)) else []
    if "<" not in text and all(word.islower() and is_member(word) for word in words):
        return words + addresses
    # Words in lower case make it a sentence, unless other signs say that they are a name.
    is_marked = "<" in text or text != line or "," in text or ";" in text or words[-1].istitle()
    most_in_lower_case = 2 * len(addresses) * (is_marked + in_column) or len(addresses) - 1
    is_sentence = sum(map(str.islower, words)) > most_in_lower_case
    return [] if is_sentence or len(words) > _WORDS_IN_A_NAME * len(addresses) else addresses

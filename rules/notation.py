"""How cells and moves are written, and how people's spellings of them are read."""

import re
import unicodedata
from functools import lru_cache
from string import ascii_lowercase

Cell = tuple[int, int]
"""A column and a row, from 0: a1 is (0, 0)."""

SWAP = "swap"
PASS = "pass"
CELL = r"[a-z]{1,2}[0-9]{1,3}"
"""The shape of a cell's name, on the board or not."""

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u2032\u00b4\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | dict.fromkeys([*map(chr, range(32)), "\x7f"], " ")
    | {"\u00d7": "x", "\u3002": "."}
)
_LONGEST_NORMALISED = 2000  # NFKC takes quadratic time on a run of combining marks.
# To remove the space from "a1 2", "s wap" or "at 5" would be to guess a move.
_MEANINGFUL_SPACE = re.compile(r"[0-9] [0-9]|[a-z] [a-z]|[a-z]{2} [0-9]")
_LEADING_ZEROS = re.compile(r"(?<=[a-z])0+(?=[0-9])")


def column_name(column: int) -> str:
    """`a` for 0; after `z` comes `aa`."""
    laps, letter = divmod(column, 26)
    return (ascii_lowercase[laps - 1] if laps else "") + ascii_lowercase[letter]


def cell_name(cell: Cell) -> str:
    return f"{column_name(cell[0])}{cell[1] + 1}"


def cell_named(name: str) -> Cell:
    """The cell of a name that has the shape `CELL`."""
    letters = name.rstrip("0123456789")
    column = 0
    for letter in letters:
        column = 26 * column + ascii_lowercase.index(letter) + 1
    return column - 1, int(name[len(letters) :]) - 1


def plain_characters(text: str) -> str:
    """One line with ASCII in place of the look-alikes that keyboards and mail programs put in.

    Invisible characters are removed, and control characters become spaces. Letter case stays.
    Full-width letters and the like are replaced only in a line of up to 2,000 characters.
    """
    # The table is used first because NFKC would turn an acute accent into a space and a mark,
    # and again afterwards because NFKC gives some characters that are in the table.
    text = text.translate(_LOOK_ALIKES)
    if text.isascii() or len(text) > _LONGEST_NORMALISED:
        return text
    return unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)


@lru_cache(maxsize=4)  # Each game in turn is asked whether the same line is a move.
def tidy(text: str) -> str:
    """The text in lower case, without look-alikes, needless spaces or a closing full stop."""
    text = " ".join(plain_characters(text).lower().split()).removesuffix(".").rstrip()
    if not _MEANINGFUL_SPACE.search(text):
        text = text.replace(" ", "")
    return _LEADING_ZEROS.sub("", text)


def excerpt(text: str) -> str:
    """The start of someone's text, short and printable enough to quote in an error."""
    shown = "".join(char if char.isprintable() else " " for char in text.strip()[:21])
    return shown if len(shown) <= 20 else f"{shown[:17]}..."

"""Recognises our own mail where it is quoted without marks, and perhaps rewrapped.

In every language a mail begins with one mark and ends with another. Mails of the first two
releases have neither, and are known by their footer or their sentence about a board.
"""

import re

from pbem.inbound.lines import BodyLine
from pbem.languages.marks import CLOSING_MARK, OPENING_MARK

_MARKED_OPENING = re.compile(rf"\W{{0,8}}{re.escape(OPENING_MARK)}")
_BOARD = r"[\w* ]{1,30} board \d+"
_EARLIER_OPENING = re.compile(
    rf"\W{{0,8}}(?:(?:Your move|Waiting for \S+) on|You (?:won|lost|are invited to)) {_BOARD}[:.]"
)
_EARLIER_FOOTER = "aplay-by-emailgameserver."


def has_opening_mark(line: BodyLine) -> bool:
    return bool(_MARKED_OPENING.match(line.text))


def opens_at(lines: list[BodyLine], index: int) -> bool:
    """Whether our mail begins on this line, or an earlier release's sentence about a board."""
    start = " ".join(line.text[:100] for line in lines[index : index + 3])
    return has_opening_mark(lines[index]) or bool(_EARLIER_OPENING.match(start))


def ends_at(lines: list[BodyLine], index: int) -> bool:
    if not lines[index].text.endswith("server."):
        return lines[index].text.endswith(CLOSING_MARK)
    ending = "".join(line.text[-50:] for line in lines[max(0, index - 2) : index + 1])
    is_marked = any(line.text == CLOSING_MARK for line in lines[index + 1 : index + 2])
    return ending.replace(" ", "").endswith(_EARLIER_FOOTER) and not is_marked

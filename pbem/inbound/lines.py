"""A mail's body as a limited list of lines, each with its role."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from pbem.inbound.decoding import clean

MOST_LINES = 3000
MOST_CHARACTERS = 200_000
LONGEST_LINE = 10_000

# The Bat! and Emacs put the author's initials before the mark.
_QUOTE_MARK = r"[ \t\xa0]{0,8}(?:[>＞|]|[A-Za-z]{1,4}>)"
_QUOTED = re.compile(_QUOTE_MARK)
_END_OF_QUOTE = re.compile(rf"\n(?!{_QUOTE_MARK})")
LONE_CELL = re.compile(r"[A-Za-z]{1,2}\d{1,2}(?:[-+][-+\w]{1,60})?")
_QUOTED_CELL = re.compile(rf"\n> ?({LONE_CELL.pattern}) *(?=\n|$)")
_NOT_SPACE = re.compile(r"\S")
_NEW_SENTENCE = re.compile(r"[A-Z][a-z]|I ")


class Role(Enum):
    """What a line is thought to be: new text, a quote, or something that a program added."""

    NEW = auto()
    HELD = auto()
    """It may be the sender's own words, so they are told that it was left out."""
    UNSURE = auto()
    """It is most likely ours, but a move in it is asked about."""
    QUOTE = auto()
    """Marked as a quote, so that what follows it is new again."""
    QUOTE_START = auto()
    """The HTML marks everything from here on as an older mail."""
    UNMARKED_QUOTE = auto()
    ADDED_BLOCK = auto()
    """The HTML marks it as a signature or attribution. People may type there by mistake."""
    BOILERPLATE = auto()


@dataclass(slots=True)
class BodyLine:
    """One cleaned line of a mail's body."""

    text: str
    role: Role = Role.NEW


@dataclass(slots=True)
class Body:
    """The lines of a mail's body, as far as they were read."""

    lines: list[BodyLine] = field(default_factory=list)
    complete: bool = True
    """False if some text was left unread."""
    in_quote: list[str] = field(default_factory=list)
    """Cells that stand alone inside a quote. Our mails have none, so somebody typed them."""


def make_line(text: str, role: Role = Role.NEW) -> BodyLine:
    if len(text) > LONGEST_LINE:
        # The ellipsis keeps a cut line from being read as a complete command.
        cut = _NOT_SPACE.search(text, LONGEST_LINE)
        text = text[:LONGEST_LINE].rstrip() + ("…" if cut else "")
    text = clean(text)
    return BodyLine(text, Role.QUOTE if role is Role.NEW and _QUOTED.match(text) else role)


def plain_body(text: str, *, flowed: bool = False, delete_space: bool = False) -> Body:
    """Of a run of quoted lines only the last is kept, and of blank lines only one."""
    for line_end in ("\r\n", "\r", "\u2028", "\u2029"):
        text = text.replace(line_end, "\n")
    rows: list[str] = []
    position = characters = 0
    while position < len(text) and len(rows) < MOST_LINES and characters < MOST_CHARACTERS:
        row, position = _next_row(text, position)
        rows.append(row)
        characters += min(len(row), LONGEST_LINE)
    complete = _only_repeats(text, position, rows)
    if flowed:
        rows = _unflow(rows, delete_space)
    in_quote = _QUOTED_CELL.findall(f"\n{text[:MOST_CHARACTERS]}")[:10]
    return Body([make_line(row) for row in rows], complete, in_quote)


def _next_row(text: str, start: int) -> tuple[str, int]:
    if _QUOTED.match(text, start):
        after = _END_OF_QUOTE.search(text, start)
        end = after.start() if after else len(text)
        return text[max(start, text.rfind("\n", start, end) + 1) : end], end + 1
    end = text.find("\n", start)
    end = len(text) if end < 0 else end
    row = text[start:end]
    if row.strip():
        return row, end + 1
    following = _NOT_SPACE.search(text, end)
    return "", text.rfind("\n", end, following.start()) + 1 if following else len(text)


def _only_repeats(text: str, position: int, rows: list[str]) -> bool:
    """Whether the text from `position` on has no line but those already read."""
    known = {"", *rows}
    while position < len(text):
        end = text.find("\n", position + 65_536)
        end = len(text) if end < 0 else end
        if not known.issuperset(text[position:end].split("\n")):
            return False
        position = end + 1
    return True


def _unflow(rows: list[str], delete_space: bool) -> list[str]:
    """Join the lines that the client wrapped (RFC 3676 section 4)."""
    paragraphs: list[list[str]] = []
    for row in rows:
        row = row.removeprefix(" ")
        if paragraphs and _flows_into(paragraphs[-1], row):
            if delete_space:
                paragraphs[-1][-1] = paragraphs[-1][-1][:-1]
            paragraphs[-1].append(row)
        else:
            paragraphs.append([row])
    return ["".join(paragraph) for paragraph in paragraphs]


def _flows_into(paragraph: list[str], row: str) -> bool:
    last = paragraph[-1]
    if not last.endswith(" ") or not row or "-- " in (last, row):
        return False
    if _QUOTED.match(last) or _QUOTED.match(row):
        return False
    # No client wraps after one short word: before a new sentence, that space was typed.
    lone_word = len(paragraph) == 1 and len(last) < 20 and len(last.split()) == 1
    return not (lone_word and _NEW_SENTENCE.match(row))

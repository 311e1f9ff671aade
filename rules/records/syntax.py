"""From a file's bytes to the main line of each SGF game in it.

sgfmill's parser will not do here: it drops the lower-case tags of Little Golem's TwixT moves,
and gives up the whole file at one broken game.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import webencodings

from pbem.rules.records.record import BadRecord

MAX_MOVES = 10_000
MAX_MOVE_LENGTH = 20_000

_MOVE_TAGS = ("B", "W", "b", "w", "r", "R")
_VALUE = r"\[(?P<value>[^\\\]]*+(?:\\.[^\\\]]*+)*+)\]"
# A run of marks is one token, so that deep nesting costs no step for each level.
_MARKS = r"(?P<marks>[;(][;(\s]*+|\)[)\s]*+)"
_TOKEN = re.compile(rf"\s*+(?:{_VALUE}|(?P<name>[A-Za-z]++)|{_MARKS})", re.DOTALL)
_TREE = re.compile(r"\(\s*+;")
# Only a game's first node holds FF or GM, so this finds the next game after a broken one.
_ROOT = re.compile(r"\(\s*+;\s*+(?:[A-Z]{2}\[[^\]]{0,200}+\]\s*+){0,4}?(?:FF|GM)\[\d")
_CHARSET = re.compile(rb"CA\[([-\w]{1,20})\]")
_AS_LATIN_1 = "pbem.latin-1"


class Entry(NamedTuple):
    """A move as the file has it."""

    tag: str
    value: str


@dataclass
class MainLine:
    """A game without its variations."""

    properties: dict[str, str] = field(default_factory=dict)
    """The first value of each property, wherever it stands, as text."""
    entries: list[Entry] = field(default_factory=list)


def main_lines(data: bytes) -> Iterator[MainLine | BadRecord]:
    """Each game in the file, or what is wrong with it. Text between games is skipped."""
    text, at = _decode(data), 0
    while start := _TREE.search(text, at):
        line = MainLine()
        at, fault = _scan(text, start.end(), line)
        if fault is None:
            yield line
            continue
        yield BadRecord(f"move {len(line.entries) + 1}: {fault}")
        following = _ROOT.search(text, at)
        at = following.start() if following else len(text)


def _decode(data: bytes) -> str:
    """By the byte-order mark, or else the CA property, or else as UTF-8."""
    declared = _CHARSET.search(data)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    return webencodings.decode(data, encoding or webencodings.UTF8, _AS_LATIN_1)[0]


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    """Little Golem writes names in UTF-8, but coordinates past `~` as single Latin-1 bytes."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error(_AS_LATIN_1, _as_latin_1)


def _scan(text: str, at: int, line: MainLine) -> tuple[int, str | None]:
    """Fill `line` from the game that is open at `at`. Return where it stops, and any fault."""
    depth, on_main_line, name = 1, True, ""
    while depth > 0:
        token = _TOKEN.match(text, at)
        if token is None:
            return _stumble(text, at)
        marks, value = token["marks"] or "", token["value"]
        if "(" in marks and _ROOT.match(text, text.rindex("(", at, token.end())):
            return at, "the record breaks off, and another game begins"
        if value is None:
            if name and text[at - 1] != "]":
                return at, f"{name[:20]} has no value in brackets"
            name = token["name"] or ""
            depth += marks.count("(") - marks.count(")")
            # The main line takes the first branch each time, so it ends with the first `)`.
            on_main_line = on_main_line and ")" not in marks
        elif not name:
            return at, "a value in brackets has no name before it"
        elif on_main_line and name in _MOVE_TAGS:
            if _TREE.search(value):
                return at, "the record breaks off inside a move"
            if len(line.entries) == MAX_MOVES:
                return at, f"a game may have at most {MAX_MOVES:,} moves"
            if len(value) > MAX_MOVE_LENGTH:
                return at, f"a move may have at most {MAX_MOVE_LENGTH:,} characters"
            # Many files leave the backslash of a TwixT link unescaped.
            move = re.sub(r"\\?[\r\n]|[ \t]", "", value).replace("\\\\", "\\")
            line.entries.append(Entry(name, move))
        elif on_main_line and len(name) == 2 and name not in line.properties:
            line.properties[name] = _simple_text(value)
        at = token.end()
    return at, None


def _stumble(text: str, at: int) -> tuple[int, str]:
    rest = text[at : at + 200].lstrip()
    if not rest or rest.startswith("["):
        return len(text), "the file ends in the middle of the game"
    return at, f"{rest[:12]!r} is not SGF"


def _simple_text(value: str) -> str:
    """Undo the escapes of SGF's SimpleText, in which a line end is a space."""
    lines = re.sub(r"\r\n?", "\n", value)
    return re.sub(r"\\\n|\\(.)", r"\1", lines).replace("\n", " ")

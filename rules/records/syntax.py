"""From a file's bytes to the main line of each SGF game in it.

sgfmill's parser will not do here: it drops the lower-case tags of Little Golem's TwixT moves,
and gives up the whole file at one broken game.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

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
_STRAY_BYTES = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


class RecordedMove(NamedTuple):
    """A move as the file has it."""

    tag: str
    value: str


@dataclass
class MainLine:
    """A game without its variations."""

    properties: dict[str, str] = field(default_factory=dict)
    """The first value of each property, wherever it stands, as text."""
    moves: list[RecordedMove] = field(default_factory=list)


def main_lines(data: bytes) -> Iterator[MainLine | BadRecord]:
    """Each game in the file, or what is wrong with it. Text between games is skipped."""
    text, at = _decode(data), 0
    while start := _TREE.search(text, at):
        line = MainLine()
        at, fault = _scan(text, start.end(), line)
        if fault is None:
            yield line
            continue
        yield BadRecord(f"move {len(line.moves) + 1}: {fault}")
        following = _ROOT.search(text, at)
        at = following.start() if following else len(text)


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if 0 in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    with suppress(UnicodeError):
        return data.decode()
    # In Shift JIS, GBK and Big5 a name's bytes can pass for a backslash or a bracket.
    if declared := _CHARSET.search(data):
        with suppress(LookupError, UnicodeError):
            if declared[0].decode(charset := declared[1].decode()) == declared[0].decode():
                return data.decode(charset)
    # Byte by byte, as Little Golem puts UTF-8 names and Latin-1 coordinates in one file.
    return data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)


def _scan(text: str, at: int, line: MainLine) -> tuple[int, str | None]:
    """Fill `line` from the game that is open at `at`. Return where it stops, and any fault."""
    depth, on_main_line, name = 1, True, ""
    while depth > 0:
        token = _TOKEN.match(text, at)
        if token is None:
            return _syntax_fault(text, at)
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
            if len(line.moves) == MAX_MOVES:
                return at, f"a game may have at most {MAX_MOVES:,} moves"
            if len(value) > MAX_MOVE_LENGTH:
                return at, f"a move may have at most {MAX_MOVE_LENGTH:,} characters"
            # Many files leave the backslash of a TwixT link unescaped.
            move = re.sub(r"\\?[\r\n]|[ \t]", "", value).replace("\\\\", "\\")
            line.moves.append(RecordedMove(name, move))
        elif on_main_line and len(name) == 2 and name not in line.properties:
            line.properties[name] = _simple_text(value)
        at = token.end()
    return at, None


def _syntax_fault(text: str, at: int) -> tuple[int, str]:
    rest = text[at : at + 200].lstrip()
    if not rest or rest.startswith("["):
        return len(text), "the file ends in the middle of the game"
    return at, f"{rest[:12]!r} is not SGF"


def _simple_text(value: str) -> str:
    """Undo the escapes of SGF's SimpleText, in which a line end is a space."""
    lines = re.sub(r"\r\n?", "\n", value)
    return re.sub(r"\\\n|\\(.)", r"\1", lines).replace("\n", " ")

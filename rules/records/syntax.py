"""From a file's bytes to the main line of each game in it.

sgfmill's parser will not do for SGF: it drops the lower-case tags of Little Golem's TwixT moves,
and gives up the whole file at one broken game.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import chardet
import webencodings

from pbem.rules.errors import Cause
from pbem.rules.records.record import BadRecord
from pbem.rules.records.standards import LINKS
from pbem.rules.records.text_formats import TextGame, numbered_lists, t1_game

MAX_MOVES = 10_000
MAX_MOVE_LENGTH = 20_000

_MOVE_TAGS = ("B", "W", "b", "w", "r", "R")
_SET_UP_NAMES = ("AB", "AW", "AE", "PL", LINKS)
# A backslash before `]` escapes nothing if the next `]` closes a property, as in `PB[a\]SZ[7]`.
_PROPERTY_FOLLOWS = r"\][;()\s]{0,20}+[A-Za-z]{1,20}+\[[^\\\]]{0,200}+\]"
_VALUE = rf"\[(?P<value>[^\\\]]*+(?:\\(?:(?={_PROPERTY_FOLLOWS})|.[^\\\]]*+))*+)\]"
_LONG_NAMES = {"SIZE": "SZ", "RESULT": "RE", "GAME": "GM"}
# A run of marks is one token, so that deep nesting costs no step for each level.
_MARKS = r"(?P<marks>[;(][;(\s]*+|\)[)\s]*+)"
_TOKEN = re.compile(rf"\s*+(?:{_VALUE}|(?P<name>[A-Za-z]++)|{_MARKS})", re.DOTALL)
_TREE = re.compile(r"\(\s*+(?:;|(?=[A-Z]{2}\[))")
# Little Golem escapes nothing in a name, but always writes the same properties round it.
_GOLEM_NAMES = re.compile(
    r"(\(;\s*+FF\[4\]\s*+(?:EV\[[^\]]{0,100}+\]\s*+)?PB\[)(?>(.{0,100}?)(\]\s*+PW\[))(.{0,100}?)"
    r"(?=\]\s*+(?:[A-Z]{2}\[[^\]]{0,100}+\]\s*+){0,5}?SO\[[^\]]{0,20}littlegolem)"
)
# Only a game's first node holds FF or GM, so this finds the next game after a broken one.
_ROOT = re.compile(r"\(\s*+;\s*+(?:[A-Z]{2}\[[^\]]{0,200}+\]\s*+){0,4}?(?:FF|GM)\[\d")
_CHARSET = re.compile(rb"CA\[([-\w]{1,20})\]")
# In these encodings a character's second byte may be `\` or `]`, which moves a value's end.
_DOUBLE_BYTE = ("cp932", "gb18030", "big5hkscs")
_CUT_CHARACTER = re.compile(rb"[\x81-\xfe](?:\\\]\s*+(?:[;()]|[A-Za-z]++\[)|\][\]\x80-\xff])")
_AS_LATIN_1 = "pbem.latin-1"


class RecordedMove(NamedTuple):
    """A move as the file has it."""

    tag: str
    """Empty in the formats that leave it to the order of play."""
    value: str


SetUpNode = dict[str, list[str]]
"""The values of one node's set-up properties, by name."""


@dataclass
class MainLine:
    """A game without its variations."""

    properties: dict[str, str] = field(default_factory=dict)
    """The first value of each property, wherever it stands, as text."""
    moves: list[RecordedMove] = field(default_factory=list)
    set_ups: dict[int, dict[int, SetUpNode]] = field(default_factory=dict)
    """The set-up nodes, by the number of moves before them and then by their place in the file."""
    set_up_values: int = 0

    def add(self, node: int, name: str, value: str) -> str | None:
        """Take one value of a property, or return what is wrong with it."""
        if name in _MOVE_TAGS:
            return self.add_move(name, value)
        if name in _SET_UP_NAMES:
            self.set_up_values += 1
            if self.set_up_values > MAX_MOVES:
                return str(BadRecord(Cause.TOO_MANY_PIECES, limit=MAX_MOVES))
            set_up = self.set_ups.setdefault(len(self.moves), {}).setdefault(node, {})
            set_up.setdefault(name, []).append("".join(value.split()))
        elif len(name) == 2 and name not in self.properties:
            self.properties[name] = _simple_text(value)
        return None

    def add_move(self, tag: str, value: str) -> str | None:
        if _TREE.search(value):
            return str(BadRecord(Cause.ENDS_INSIDE_MOVE))
        if len(self.moves) == MAX_MOVES:
            return str(BadRecord(Cause.TOO_MANY_MOVES, limit=MAX_MOVES))
        if len(value) > MAX_MOVE_LENGTH:
            return str(BadRecord(Cause.MOVE_TOO_LONG, limit=MAX_MOVE_LENGTH))
        if tag:
            # Many SGF files leave the backslash of a TwixT link unescaped.
            value = re.sub(r"\\?[\r\n]|[ \t]", "", value).replace("\\\\", "\\")
        self.moves.append(RecordedMove(tag, value))
        return None


def main_lines(data: bytes) -> Iterator[MainLine | BadRecord]:
    """Each game in the file, or what is wrong with it. Text between games is skipped."""
    text = _decode(data)
    if game := t1_game(text):
        yield _main_line_of(game)
    elif _TREE.search(text):
        yield from _sgf_games(_GOLEM_NAMES.sub(_escape_names, text))
    else:
        for each in numbered_lists(text):
            yield each if isinstance(each, BadRecord) else _main_line_of(each)


def _main_line_of(game: TextGame) -> MainLine | BadRecord:
    line = MainLine(game.properties)
    for move in game.moves:
        if fault := line.add_move("" if line.moves else game.first_tag, move):
            return BadRecord(Cause.FAULT_IN_MOVE, number=len(line.moves) + 1, fault=fault)
    return line


def _escape_names(found: re.Match[str]) -> str:
    def escaped(name: str) -> str:
        # A name that someone has escaped since stays as it is.
        return re.sub(r"\\?([\\\]])", r"\\\1", name)

    return found[1] + escaped(found[2]) + found[3] + escaped(found[4])


def _sgf_games(text: str) -> Iterator[MainLine | BadRecord]:
    at = 0
    while start := _TREE.search(text, at):
        line = MainLine()
        at, fault = _scan(text, start.end(), line)
        if fault is None:
            yield line
            continue
        yield BadRecord(Cause.FAULT_IN_MOVE, number=len(line.moves) + 1, fault=fault)
        following = _ROOT.search(text, at)
        at = following.start() if following else len(text)


def _decode(data: bytes) -> str:
    """By the byte-order mark, or else the CA property, or else as UTF-8."""
    declared = _CHARSET.search(data)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    if encoding in (None, webencodings.UTF8) and _CUT_CHARACTER.search(data):
        candidates = ("utf-8", *_DOUBLE_BYTE)
        found = chardet.detect(data, include_encodings=candidates, no_match_encoding="cp932")
        return data.decode(found["encoding"] or "utf-8", _AS_LATIN_1)
    return webencodings.decode(data, encoding or webencodings.UTF8, _AS_LATIN_1)[0]


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    """Little Golem writes names in UTF-8, but coordinates past `~` as single Latin-1 bytes."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error(_AS_LATIN_1, _as_latin_1)


def _scan(text: str, at: int, line: MainLine) -> tuple[int, str | None]:
    """Fill `line` from the game that is open at `at`. Return where it stops, and any fault."""
    depth, on_main_line, node, name = 1, True, at, ""
    while depth > 0:
        token = _TOKEN.match(text, at)
        if token is None:
            return _syntax_fault(text, at)
        marks, value = token["marks"] or "", token["value"]
        if "(" in marks and _ROOT.match(text, text.rindex("(", at, token.end())):
            return at, str(BadRecord(Cause.ENDS_AT_NEXT_GAME))
        if value is None:
            if name and text[at - 1] != "]":
                return at, f"{name[:20]} has no value in brackets"
            name = _short_name(token["name"] or "")
            node = at if marks else node
            depth += marks.count("(") - marks.count(")")
            # The main line takes the first branch each time, so it ends with the first `)`.
            on_main_line = on_main_line and ")" not in marks
        elif not name:
            return at, str(BadRecord(Cause.VALUE_WITHOUT_NAME))
        elif on_main_line and (fault := line.add(node, name, value)):
            return at, fault
        at = token.end()
    return at, None


def _short_name(name: str) -> str:
    """Before FF[4] only a name's capitals counted, as in `SiZe`. Move tags keep their case."""
    if len(name) == 2 or name.upper() in _LONG_NAMES:
        return _LONG_NAMES.get(name.upper(), name.upper())
    return "".join(filter(str.isupper, name)) or name


def _syntax_fault(text: str, at: int) -> tuple[int, str]:
    rest = text[at : at + 200].lstrip()
    if not rest or rest.startswith("["):
        return len(text), str(BadRecord(Cause.ENDS_INSIDE_GAME))
    return at, f"{rest[:12]!r} is not SGF"


def _simple_text(value: str) -> str:
    """Undo the escapes of SGF's SimpleText, in which a line end is a space."""
    lines = re.sub(r"\r\n?", "\n", value)
    return re.sub(r"\\\n|\\(.)", r"\1", lines).replace("\n", " ")

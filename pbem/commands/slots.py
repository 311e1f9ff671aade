"""The variable parts of a form that several commands share.

A slot gets the words that are left and the fields found so far. It yields each way in which it
fits: how many words it takes, and the fields that they give.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pbem.club.board import FIRST_BOARD
from pbem.club.keys import Purpose
from pbem.club.player import HANDLE
from pbem.commands.parties import read_parties
from pbem.rules.catalog import all_games, game_named
from pbem.rules.game import Game
from pbem.rules.notation import tidy

_BOARD = re.compile(r"#?([0-9]{3,9})(?:#([0-9]{1,5}))?[:,]?")
_NUMBERED_MOVE = re.compile(r"(.*?)(?: ?# ?([0-9]{1,5}))?")
_LONGEST_PASSWORD = 128
_MOST_NAMED = 10
LITTLE_WORDS = {"it", "that", "this", "me", "you", "them", "is", "was", "please"}
"""In the place of an id or a time zone they make a sentence, as in "Block that!"."""


@dataclass(frozen=True)
class Lookups:
    """What the grammar must know of the club."""

    is_member: Callable[[str], bool]
    game_of: Callable[[int], str | None]
    board: int | None = None
    """The board that the mail answers."""
    purpose: Purpose | None = None
    """Of the mail's key."""
    pause: Callable[[], object] = lambda: None
    """Called before each line, so that a long mail can give way to others."""


Fields = Mapping[str, Any]
Fits = Iterator[tuple[int, Fields]]
Slot = Callable[[Sequence[str], Fields, Lookups], Fits]


def plain(word: str) -> str:
    """A word in lower case and without a closing mark. Only passwords are read as typed."""
    return word.lower().rstrip(".!")


def game_spellings() -> dict[str, str]:
    return {alias: game.name for game in all_games() for alias in (game.name, *game.aliases)}


def is_move(text: str, fields: Fields, lookups: Lookups) -> bool:
    board = fields.get("board") or lookups.board
    name = fields.get("game") or (board and lookups.game_of(board))
    games: Sequence[Game] = [game_named(name)] if name else all_games()
    return any(game.is_move(text) for game in games)


def with_args(fields: Fields, *args: str) -> Fields:
    return {"args": (*fields.get("args", ()), *args)}


def game(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    spellings = game_spellings()
    for length in range(1, min(len(words), 2) + 1):
        if name := spellings.get(plain(" ".join(words[:length])).rstrip(":,")):
            yield length, {"game": name}


def games(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    names: list[str] = []
    at = 0
    while fit := next(game(words[at:], fields, lookups), None):
        at += fit[0]
        names.append(fit[1]["game"])
    if names:
        yield at, with_args(fields, *dict.fromkeys(names))


def board(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if (found := _BOARD.fullmatch(plain(words[0]))) and int(found[1]) >= FIRST_BOARD:
        yield 1, {"board": int(found[1]), "move_number": int(found[2]) if found[2] else None}


def listed(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    """A bare number may be a move's number, so it is in doubt unless a list showed that board."""
    for length, found in board(words, fields, lookups):
        yield length, {**found, "has_bare_number": True}


def boards(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    found = [fit[1] for word in words for fit in board([word], fields, lookups)]
    if len(found) == len(words):
        yield len(words), {"each": found}


def login(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    """An id and a password. Without a game or board before it, the id must be a real one."""
    handle = words[0].lower()
    fits = len(words) > 1 and HANDLE.fullmatch(handle) and len(words[1]) <= _LONGEST_PASSWORD
    if fits and ("game" in fields or "board" in fields or lookups.is_member(handle)):
        yield 2, {"login": handle, "password": words[1]}


def new_password(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if len(words[0]) <= _LONGEST_PASSWORD:
        yield 1, {"new_password": words[0]}


def handle(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    word = plain(words[0])
    if HANDLE.fullmatch(word) and (word not in LITTLE_WORDS or lookups.is_member(word)):
        yield 1, with_args(fields, word)


def member(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if lookups.is_member(plain(words[0])):
        yield from handle(words, fields, lookups)


def members(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    handles = [each for word in words if (each := plain(word).strip(",:")) not in ("", "and")]
    if 0 < len(handles) <= _MOST_NAMED and all(map(lookups.is_member, handles)):
        yield len(words), with_args(fields, *handles)


def number(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if found := re.fullmatch(r"#?([0-9]{1,6})", plain(words[0])):
        yield 1, with_args(fields, found[1])


def move(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    found = _NUMBERED_MOVE.fullmatch(plain(" ".join(words)))
    if found and is_move(found[1], fields, lookups):
        move_number = {"move_number": int(found[2])} if found[2] else {}
        yield len(words), {**with_args(fields, tidy(found[1])), **move_number}


def moves(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    each = [plain(word).strip(",;:") for word in words]
    if all(is_move(word, fields, lookups) for word in each):
        yield len(words), with_args(fields, *map(tidy, each))
    else:
        yield from move(words, fields, lookups)


def addresses(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if any("@" in word for word in words):
        found, _ = read_parties(" ".join(words), (), many=True)
        if all("@" in each for each in found):
            yield len(words), with_args(fields, *found)


SLOTS: dict[str, Slot] = {
    "ADDRESSES": addresses,
    "BOARD": board,
    "BOARDS": boards,
    "GAME": game,
    "GAMES": games,
    "ID": handle,
    "LISTED": listed,
    "LOGIN": login,
    "MEMBER": member,
    "MEMBERS": members,
    "MOVE": move,
    "MOVES": moves,
    "NEW_PASSWORD": new_password,
    "NUMBER": number,
}

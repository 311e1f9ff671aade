"""The formats that are not SGF: T1 files and numbered lists of moves.

Each game is given the SGF properties that say the same, so that one referee serves all formats.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pbem.rules.catalog import all_games, game_named
from pbem.rules.errors import Cause
from pbem.rules.game import Game
from pbem.rules.notation import SWAP, excerpt, plain_characters, tidy
from pbem.rules.records import standards
from pbem.rules.records.record import BadRecord

_T1_HEADER = re.compile(
    r"[0-9]+\n(?P<names>(?:.*\n){0,2})(?P<rows>[0-9]+)\n(?P<columns>[0-9]+)\n"
    r"[HC]\n[HC]\n(?P<starter>[12])\n[VH]\n[YN]\n[YN]\n",
    re.IGNORECASE,
)
_MOVE_START = r"(?:[-/\\]?[a-z]{1,2}'? ?[0-9]|(?:swap|pass|resign|forfeit|draw)\b)"
_NUMBER = re.compile(rf"(?<![\w.])([0-9]{{1,5}})[.)]\s*+(?={_MOVE_START})", re.IGNORECASE)
_STRAY_MOVE = re.compile(rf"[0-9]+[.)]|{_MOVE_START}\S*$", re.IGNORECASE)
_OUR_SWAP = "(swap)"
"""How our own mails list a swap. It has no number."""


class TextGame(NamedTuple):
    properties: dict[str, str]
    moves: list[str]
    first_tag: str = ""
    """The SGF tag of the first move, if the side that usually starts does not."""


def t1_game(text: str) -> TextGame | None:
    """The game in a file of T1j or twixtbot-ui: eleven lines of settings, then a move a line."""
    values = (line.partition("#")[0].strip(" \t\x1a\xa0") for line in text.splitlines())
    content = "".join(f"{value}\n" for value in values if value)
    header = _T1_HEADER.match(content)
    if header is None:
        return None
    twixt = standards.STANDARDS["twixt"]
    properties = {"GM": twixt.number, "SZ": f"{header['columns']}:{header['rows']}"}
    # Player 1 joins top and bottom. With one name blank, it is not known whose the other is.
    if len(names := header["names"].splitlines()) == 2:
        properties |= {f"P{tag}": name for tag, name in zip(twixt.tags, names, strict=True)}
    moves = [tidy(line) for line in content[header.end() :].splitlines()]
    return TextGame(properties, moves, twixt.tags[1] if header["starter"] == "2" else "")


def numbered_lists(text: str) -> Iterator[TextGame | BadRecord]:
    """Each list such as `1.e3 2.b4`. The text before it may name the game and its options."""
    preamble, *parts = _NUMBER.split("\n".join(map(plain_characters, text.splitlines())))
    numbers, items = list(map(int, parts[::2])), parts[1::2]
    starts = [place for place, number in enumerate(numbers) if number == 1]
    for start, end in zip(starts, [*starts[1:], len(numbers)], strict=False):
        is_first = start == starts[0]
        heading = (
            preamble + "".join(items[:start]) if is_first else items[start - 1].partition("\n")[2]
        )
        # In chess's style, `1. e4 e5`, a number stands before every other move.
        if re.match(r"[a-z][0-9]+ +[a-z]+[0-9]", items[start], re.IGNORECASE):
            continue
        try:
            yield _list_game(heading, _moves(numbers[start:end], items[start:end]))
        except ValueError as fault:
            yield BadRecord(fault)


def _moves(numbers: list[int], items: list[str]) -> list[str]:
    """Each item is a move, and may have remarks on further lines."""
    moves: list[str] = []
    for expected, (number, item) in enumerate(zip(numbers, items, strict=True), 1):
        if number != expected:
            raise BadRecord(Cause.MOVE_MISSING, expected=expected, number=number)
        before, swap, after = item.lower().partition(_OUR_SWAP)
        move, *remarks = (line.strip(" ,;") for line in (before + after).split("\n"))
        if stray := next(filter(_STRAY_MOVE.match, remarks), None):
            raise BadRecord(Cause.UNNUMBERED_MOVE, text=excerpt(stray), number=number)
        moves += [tidy(move), swap] if swap else [tidy(move)]
    return moves


def _list_game(heading: str, moves: list[str]) -> TextGame:
    named = _game_in(heading)
    game = named or game_named("twixt")
    options = _options_in(heading.lower(), game)
    # Bare lists come from Little Golem, unless they hold what only our own mails do.
    is_ours = any(move == _OUR_SWAP or re.search(r"[-+/\\].*[0-9]", move) for move in moves)
    if not named and not is_ours:
        options.append("pp")
    own_swap = standards.SWAP_PIECES if "pp" in options else standards.SWAP_SIDES
    swaps = {_OUR_SWAP: own_swap, SWAP: standards.SWAP_PIECES}
    properties = {standards.GAME: game.name, standards.OPTIONS: " ".join(options)}
    return TextGame(properties, [swaps.get(move, move) for move in moves])


def _game_in(heading: str) -> Game | None:
    games = []
    for game in all_games():
        names = "|".join(map(re.escape, (game.name, *game.aliases)))
        # One letter is a game's name only as a capital, or at the start of a line.
        before = r"\b" if len(game.name) > 1 else r"(?:^ *|\b(?-i:(?=[A-Z])))"
        if re.search(rf"{before}(?:{names})(?![a-z0-9])", heading, re.IGNORECASE | re.MULTILINE):
            games.append(game)
    if len(games) > 1:
        raise BadRecord(Cause.TWO_GAMES_NAMED, one=games[0].title, other=games[1].title)
    return games[0] if games else None


def _options_in(heading: str, game: Game) -> list[str]:
    """Options as a challenge has them, such as `size=11` and `pp`. A size may also be `11x11`."""
    names = "|".join(game.option_names)
    found = re.findall(rf"\b({names})\b(?:[ =:]{{1,3}}(-?[0-9]+(?:x[0-9]+)?))?", heading)
    sizes = re.findall(r"\b[0-9]{1,2} ?x ?[0-9]{1,2}\b", heading)
    options = [f"size={size.replace(' ', '')}" for size in sizes]
    return options + [f"{name}={value}" if value else name for name, value in found]

"""Tells from its content which game a record holds, and how that record writes its cells."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from pbem.rules.catalog import game_named
from pbem.rules.errors import Cause
from pbem.rules.game import Game, Options, Setup
from pbem.rules.notation import CELL, cell_name, excerpt
from pbem.rules.records import standards
from pbem.rules.records.record import BadRecord
from pbem.rules.records.syntax import MainLine

_GOLEM_GAME = re.compile(r"(?:^|\.)(twixt|hex|havannah)(?:pp)?(?![a-z])")
"""As in `hex.ch.1.1`, `hex19.ch.1.1` and `ut.havannah.1.1`."""
_GOLEM_EVENT = re.compile(r"\w+\.(ch|mc|ld|in|rt|cv)\.")
"""A tournament that is named after its game, such as `reversi.ch.1.1`."""
_GOLEM_SIZES = {"twixt": "24", "hex": "13"}
_HEX = standards.STANDARDS["hex"].number


@dataclass(frozen=True)
class Dialect:
    """Which game a record holds, and how the program that wrote it tags and spells moves."""

    game: Game
    setup: Setup
    tags: tuple[str, str]
    """The move tag of the side that starts, and of the other."""
    read_move: Callable[[str], str]
    """Turns a move that places a piece into our notation."""
    little_golem: bool = False


def dialect_of(line: MainLine) -> Dialect:
    """Raises ValueError if the record holds no game of ours, or none that we can set up."""
    properties = line.properties
    if standards.GAME in properties:
        return _own_dialect(properties)
    number = properties.get("GM", "").strip()
    tag = line.moves[0].tag if line.moves else ""
    # A game that HexGui saved again is still Little Golem's, unless its colours were put right.
    if _is_from_golem(line) and ("AP" not in properties or (tag, number) == ("W", _HEX)):
        return _little_golem(line)
    if not number and _is_bare_hex(line):
        number = _HEX
    if not number or tag.islower():
        return _little_golem(line)
    for name, standard in standards.STANDARDS.items():
        if number == standard.number:
            return _standard(game_named(name), properties)
    raise BadRecord(Cause.UNKNOWN_GAME_NUMBER, number=excerpt(number))


def _is_from_golem(line: MainLine) -> bool:
    return "littlegolem" in line.properties.get("SO", "").lower()


def _is_bare_hex(line: MainLine) -> bool:
    """HexGui opens files without GM that begin with a cell such as `c8`, set up or Black's."""
    nodes = line.set_ups.get(0, {}).values()
    cells = [cell for node in nodes for name in ("AB", "AW") for cell in node.get(name, ())]
    cells += [value for tag, value in line.moves[:1] if tag == "B"]
    return any(re.fullmatch(CELL, cell.lower()) for cell in cells)


def _own_dialect(properties: Mapping[str, str]) -> Dialect:
    game = game_named(properties[standards.GAME])
    words = (word.partition("=") for word in properties.get(standards.OPTIONS, "").split())
    setup = dict(_resolve(game, {name: value or True for name, _, value in words}))
    board = None
    with suppress(ValueError, RecursionError):
        board = json.loads(properties.get(standards.BOARD, "{}"))
    for name in setup.keys() - game.option_names:
        if not isinstance(board, dict) or type(board.get(name)) is not type(setup[name]):
            raise BadRecord(Cause.BOARD_DAMAGED, name=standards.BOARD)
        setup[name] = board[name]
    return Dialect(game, setup, standards.STANDARDS.get(game.name, standards.UNNUMBERED).tags, str)


def _standard(game: Game, properties: Mapping[str, str]) -> Dialect:
    options: dict[str, str | int | bool] = {}
    if "SZ" in properties:
        options["size"] = properties["SZ"].replace(":", "x")
    if game.name == "twixt":
        options["pp"] = properties.get("RU", "").strip().upper() == "PP"
        if sides := re.fullmatch(r" *(\d{1,3}) *: *(\d{1,3}) *", properties.get("SZ", "")):
            columns, rows = map(int, sides.groups())
            if columns != rows:
                options |= {"size": max(columns, rows), "handicap": rows - columns}
    setup = _resolve(game, options)
    return Dialect(game, setup, standards.STANDARDS[game.name].tags, partial(_letters, setup))


def _little_golem(line: MainLine) -> Dialect:
    name = _golem_game(line)
    size = line.properties.get("SZ", _GOLEM_SIZES.get(name))
    if size is None:
        raise BadRecord(Cause.SIZE_MISSING)
    game = game_named(name)
    if name == "twixt":
        setup = _resolve(game, {"size": size, "pp": True})
        return Dialect(game, setup, ("b", "r"), partial(_letters, setup), little_golem=True)
    setup = _resolve(game, {"size": size.replace(":", "x")})
    read_move = _letters if name == "hex" else _row_and_place
    return Dialect(game, setup, ("W", "B"), partial(read_move, setup), little_golem=True)


def _golem_game(line: MainLine) -> str:
    """Little Golem names the game only in a tournament's name; else the first move shows it."""
    event = line.properties.get("EV", "").lower()
    if named := _GOLEM_GAME.search(event):
        return named[1]
    if line.properties.get("RU") == "LG":
        return "havannah"
    if line.properties.get("GM") == _HEX:
        return "hex"
    if _GOLEM_EVENT.match(event):
        raise BadRecord(Cause.NO_GAME_NAMED)
    tag, value = line.moves[0] if line.moves else ("", "")
    if tag == "b":
        return "twixt"
    if tag == "W":
        return "havannah" if re.fullmatch(CELL, value.lower()) else "hex"
    return _unplayed_golem_game(line)


def _unplayed_golem_game(line: MainLine) -> str:
    """A game that ended before its first move. Havannah would have RU, so the size decides."""
    size = line.properties.get("SZ", "").strip()
    is_unplayed = all(value.lower() in standards.ENDINGS for _, value in line.moves)
    if not (_is_from_golem(line) and is_unplayed and re.fullmatch("[0-9]{1,2}", size)):
        raise BadRecord(Cause.NO_GAME_NAMED)
    return "twixt" if int(size) >= int(_GOLEM_SIZES["twixt"]) else "hex"


def _resolve(game: Game, options: Options) -> Setup:
    # The seed does not matter, as a generated board is replaced by the one in the record.
    return game.resolve(options, Random(0))


def _letters(setup: Setup, value: str) -> str:
    """A cell as two letters, column then row. Any other move is taken to be in our notation."""
    if len(value) != 2 or value[1] in "0123456789":
        return value
    if value.isascii() and not (isinstance(setup["size"], int) and setup["size"] > 26):
        value = value.lower()
    column, row = map(_letter_index, value)
    return cell_name((column, row)) if 0 <= column < 52 and 0 <= row < 52 else value


def _letter_index(letter: str) -> int:
    """Past `z`, SGF goes on with `A` and Little Golem with the next byte."""
    if "A" <= letter <= "Z":
        return ord(letter) - ord("A") + 26
    # An editor on Windows takes byte 0x80 for the euro sign, and saves it as that.
    as_windows = letter.encode("cp1252", "ignore")
    return (as_windows[0] if as_windows else ord(letter)) - ord("a")


def _row_and_place(setup: Setup, value: str) -> str:
    found = re.fullmatch(r"([a-z])([1-9][0-9]?)", value.lower())
    if found is None:
        raise BadRecord(Cause.NOT_A_PLACE_IN_ROW)
    row = ord(found[1]) - ord("a")
    return cell_name((int(found[2]) - 1 + max(0, row + 1 - int(setup["size"])), row))

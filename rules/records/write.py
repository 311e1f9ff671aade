"""Writes a game as SGF."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice

from sgfmill import sgf_grammar

from pbem.rules.game import Game, Position
from pbem.rules.notation import SWAP
from pbem.rules.options import dimensions
from pbem.rules.records import standards
from pbem.rules.records.hensel import in_hensel
from pbem.rules.records.record import Record

_REASONS = {"resign": "Resign", "time": "Time"}
_FINAL_MOVES = {"resign": "resign", "time": "forfeit"}


def file_suffix(game: Game) -> str:
    """What a record's file name ends in: `.hex.sgf`."""
    return f".{game.name}.sgf"


def write_record(record: Record) -> bytes:
    standard = standards.STANDARDS.get(record.game.name, standards.UNNUMBERED)
    # Sides are traded, if at all, by the second move.
    opening = list(islice(record.positions(), 3 if SWAP in record.moves[:2] else 1))
    traded = bool(opening[-1].side_of(0))
    # Names and the result go by the colour that each person holds at the end.
    tags = standard.tags[::-1] if traded else standard.tags
    properties = {
        "FF": "4",
        "GM": standard.number,
        "CA": "UTF-8",
        "AP": "pbem:1",
        **_setup(record),
        **{f"P{tag}": name for tag, name in zip(tags, record.players, strict=True)},
        "DT": record.date,
        "EV": record.event,
        "RE": _result(record, tags),
    }
    root = [_property(name, value) for name, value in properties.items() if value is not None]
    if record.start:
        root += _set_up(record.start, standard.tags, has_links=record.game.name == "twixt")
    first_side = opening[0].side_of(opening[0].to_move)
    moves = list(_moves(record, standard.tags, first_side, traded))
    if record.end in _FINAL_MOVES and record.winner is not None:
        moves.append((tags[1 - record.winner], _FINAL_MOVES[record.end]))
    nodes = [b";" + _property(tag, move) for tag, move in moves]
    return bytes(sgf_grammar.block_format([b"(;", *root, *nodes, b")"], width=76)) + b"\n"


def _setup(record: Record) -> dict[str, str]:
    game, setup = record.game, record.setup
    found = {}
    if game.name in standards.STANDARDS:
        columns, rows = dimensions(setup)
        found["SZ"] = str(columns) if columns == rows else f"{columns}:{rows}"
    elif "size" in setup:
        found["SZ"] = str(setup["size"]).replace("x", ":")
    if game.name == "twixt":
        found["RU"] = "PP" if setup["pp"] else "STD"
        if "handicap" in setup:
            found["HA"] = str(setup["handicap"])
    found |= {standards.GAME: game.name, standards.OPTIONS: game.describe(setup)}
    if made := {name: value for name, value in setup.items() if name not in game.option_names}:
        found[standards.BOARD] = json.dumps(made, separators=(",", ":"))
    return found


def _set_up(start: Position, tags: tuple[str, str], *, has_links: bool) -> Iterator[bytes]:
    for side, tag in enumerate(tags):
        yield from _list_property(f"A{tag}", start.pieces(side))
    if has_links:
        yield from _list_property(standards.LINKS, [":".join(ends) for ends in start.links] or [""])
    yield _property("PL", tags[start.side_of(start.to_move)])


def _result(record: Record, tags: tuple[str, str]) -> str | None:
    if record.winner is None:
        return "0" if record.end == "draw" else None
    return f"{tags[record.winner]}+{_REASONS.get(record.end, '')}"


def _moves(
    record: Record, tags: tuple[str, str], side: int, traded: bool
) -> Iterator[tuple[str, str]]:
    for move in record.moves:
        if move == SWAP:
            yield tags[side], standards.SWAP_SIDES if traded else standards.SWAP_PIECES
        else:
            yield tags[side], in_hensel(move) if record.game.name == "twixt" else move
        # After the players trade sides, the same colour is still to move.
        side ^= not (move == SWAP and traded)


def _list_property(name: str, values: Sequence[str]) -> list[bytes]:
    """In one piece for each value, so that a line can end between them."""
    return [_property("" if place else name, value) for place, value in enumerate(values)]


def _property(name: str, value: str) -> bytes:
    text = " ".join(value.splitlines()).encode(errors="replace")
    return b"%s[%s]" % (name.encode(), sgf_grammar.escape_text(text))

"""`pbem replay`: checks the games in a record file against the rules."""

import json
import sys
from pathlib import Path

from pbem.rules.records.read import MAX_BYTES, Replay, read_records
from pbem.rules.records.record import BadRecord

_ENDINGS = {
    "connection": "won on the board",
    "score": "won on points",
    "resign": "won by resignation",
    "time": "won on time",
    "draw": "A draw",
    "unfinished": "Unfinished",
}
_PERSONS = {0: "first", 1: "second", None: "none"}


def replay(path: Path, as_json: bool) -> int:
    """Print each valid game, and name each fault on standard error. Return the exit status."""
    status = 0
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as fault:
        return _complain(f"{path}: {fault.strerror}")
    try:
        for number, game in enumerate(read_records(data), 1):
            if isinstance(game, BadRecord):
                status = _complain(f"{path}: game {number}: {game}")
            else:
                print(_as_json(game) if as_json else _as_text(number, game))
    except BadRecord as fault:
        return _complain(f"{path}: {fault}")
    return status


def _complain(problem: str) -> int:
    print(problem, file=sys.stderr)
    return 1


def _as_json(game: Replay) -> str:
    record = game.record
    return json.dumps(
        {
            "game": record.game.name,
            "size": game.setup.get("size"),
            "moves": game.position.placed,
            "end": record.end,
            "winner": _PERSONS[record.winner],
        }
    )


def _as_text(number: int, game: Replay) -> str:
    record, position = game.record, game.position
    first, second = names = [
        f"{_printable(name) or _PERSONS[person]} ({record.game.sides[position.side_of(person)]})"
        for person, name in enumerate(record.players)
    ]
    winner = "" if record.winner is None else f"{names[record.winner]} "
    lines = [
        f"Game {number}: {record.game.title} {record.game.describe(game.setup)}, "
        f"{first} vs {second}",
        "",
        position.diagram(),
        "",
        f"{winner}{_ENDINGS[record.end]}. Pieces placed: {position.placed}.",
    ]
    if game.mirrored:
        lines.append("The swap mirrored the first piece and changed its colour.")
    return "\n".join([*lines, ""])


def _printable(name: str) -> str:
    """The name without control characters, and in the terminal's encoding."""
    encoding = sys.stdout.encoding or "utf-8"
    plain = "".join(char if char.isprintable() else " " for char in name).strip()
    return plain.encode(encoding, "replace").decode(encoding)

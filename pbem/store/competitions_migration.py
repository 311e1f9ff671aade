"""The step of format 2 that adds pairing systems, ladders and the history of ratings."""

import json
from typing import Any

from sqlite_utils import Database

_ADDITIONS = (
    "ALTER TABLE boards ADD COLUMN on_ladder INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX boards_on_ladders ON boards (game, stage) WHERE on_ladder",
    "CREATE TABLE ladders (game TEXT PRIMARY KEY, players JSON TEXT NOT NULL) WITHOUT ROWID",
    "ALTER TABLE seeks ADD COLUMN ratings JSON TEXT NOT NULL DEFAULT 'null'",
    """CREATE TABLE rating_history (
    player INTEGER NOT NULL, game TEXT NOT NULL, rated_at REAL NOT NULL, rating REAL NOT NULL)""",
    "CREATE INDEX rating_history_by_player ON rating_history (player, game)",
    "INSERT INTO rating_history SELECT player, game, rated_at, rating FROM ratings",
    "DROP TABLE tournaments",
    """CREATE TABLE tournaments (
    number INTEGER PRIMARY KEY, game TEXT NOT NULL, options JSON TEXT NOT NULL,
    terms JSON TEXT NOT NULL, organiser INTEGER NOT NULL, due_at REAL, system TEXT NOT NULL,
    settings JSON TEXT NOT NULL, name TEXT NOT NULL, wanted INTEGER NOT NULL,
    schedule JSON TEXT NOT NULL, stage TEXT NOT NULL, series INTEGER, season INTEGER NOT NULL,
    winners JSON TEXT NOT NULL, entrants JSON TEXT NOT NULL, guests JSON TEXT NOT NULL,
    withdrawn JSON TEXT NOT NULL, newcomers JSON TEXT NOT NULL, rulings JSON TEXT NOT NULL,
    rounds JSON TEXT NOT NULL)""",
    "CREATE INDEX tournaments_by_stage ON tournaments (stage)",
    "CREATE INDEX tournaments_by_due ON tournaments (due_at) WHERE due_at NOT NULL",
    "CREATE UNIQUE INDEX tournaments_by_season ON tournaments (series, season)",
)
_INSERT = """INSERT INTO tournaments VALUES (
    :number, :game, :options, :terms, :organiser, iif(:stage = 'entering', :starts_at, NULL),
    'roundrobin', json_object('group', :group_size, 'double', :double), '', :wanted, '{}', :stage,
    NULL, 1, :winners, :entrants, json_object('invited', json(:invited)), :withdrawn, '[]', '[]',
    :rounds)"""


def migrate(db: Database) -> None:
    """Older tournaments are round robins, whose rounds keep having no longest duration."""
    tournaments = list(db.query("SELECT * FROM tournaments"))
    for statement in _ADDITIONS:
        db.execute(statement)
    for old in tournaments:
        rounds: dict[bool, list[object]] = {}
        for group in json.loads(old["groups"]):
            matches = [_match(db, board) for board in group["boards"]]
            new = {"players": group["players"], "matches": matches}
            rounds.setdefault(group["is_final"], []).append(new)
        db.execute(_INSERT, old | {"rounds": json.dumps(list(rounds.values()))})


def _match(db: Database, board: int) -> dict[str, Any]:
    first, second, stage, end, winner = db.execute(
        "SELECT first, second, stage, end, winner FROM boards WHERE number = ?", (board,)
    ).fetchone()
    match = {"first": first, "second": second, "board": board}
    if stage != "over":
        return match
    if winner is not None:
        return match | {"scores": [1 - winner, winner]}
    if end in ("draw", "agreed", "score"):
        return match | {"scores": [0.5, 0.5]}
    return match | {"scores": [0, 0], "how": "void"}

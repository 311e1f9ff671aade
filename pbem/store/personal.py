"""All that is stored about one player. Any table with a column `player` is found by itself."""

from typing import Any

import msgspec
from sqlite_utils.db import Table

from pbem.club.player import Player
from pbem.store.store import Store

_KEPT_AFTER_ERASURE = {"handles", "seats", "outbox"}
"""Ids stay taken, the games are the opponents' too, and `Outbox.drop_for` keeps its lines right."""
_NOT_EXPORTED = {"outbox", "questions", "seats"}
"""These hold reply keys, or what others have written in the player's name."""
_SECRET_COLUMNS = {"password_hash", "withheld"}
"""A withheld message would tell its writer of a block."""
_IN_LISTS = {
    "ladders": "SELECT game, key + 1 AS place FROM ladders, json_each(players) WHERE value = ?",
    "tournaments": "SELECT number, game, name, stage, organiser = ?1 AS is_organiser"
    " FROM tournaments WHERE organiser = ?1 OR ?1 IN (SELECT value FROM json_each(entrants))",
}
"""Tables that hold their players as a list. `leave_everything` takes a player out of those."""


def rows_about(store: Store, player: Player) -> dict[str, list[dict[str, Any]]]:
    """By table, less any secret. A BLOB is always one."""
    places = {"players": "number"} | {
        table.name: "player" for table in _tables(store) if table.name not in _NOT_EXPORTED
    }
    found = {}
    for name, column in places.items():
        table = store.db.table(name)
        kinds = {each.name: each.type for each in table.columns if each.type != "BLOB"}
        found[name] = [
            {
                key: msgspec.json.decode(row[key]) if kind == "JSON TEXT" else row[key]
                for key, kind in kinds.items()
                if key not in {"player", *_SECRET_COLUMNS}
            }
            for row in table.rows_where(f"{column} = ?", [player.number])
        ]
    found |= {name: list(store.db.query(sql, [player.number])) for name, sql in _IN_LISTS.items()}
    return {name: rows for name, rows in found.items() if rows}


def delete_rows_about(store: Store, player: Player) -> None:
    for table in _tables(store):
        if table.name not in _KEPT_AFTER_ERASURE:
            store.db.execute(f"DELETE FROM {table.name} WHERE player = ?", (player.number,))


def _tables(store: Store) -> list[Table]:
    return [table for table in store.db.tables if "player" in table.columns_dict]


def move_seats(store: Store, visitor: Player, to: Player) -> None:
    for table in ("seats", "notes", "held_mail"):
        store.db.execute(
            f"UPDATE {table} SET player = ? WHERE player = ?", (to.number, visitor.number)
        )


def delete_board(store: Store, number: int) -> None:
    for table in store.db.tables:
        if "board" in table.columns_dict:
            store.db.execute(f"DELETE FROM {table.name} WHERE board = ?", (number,))
    store.boards.delete(number)
    store.changes.add(number)


def delete_visitor(store: Store, visitor: Player) -> None:
    """They must have no board left."""
    delete_rows_about(store, visitor)
    store.db.execute("DELETE FROM handles WHERE player = ?", (visitor.number,))
    store.players.delete(visitor.number)

"""Handing on and deleting what a visitor leaves in the store."""

from pbem.club.player import Player
from pbem.store.personal import delete_rows_about
from pbem.store.store import Store


def move_seats(store: Store, visitor: Player, to: Player) -> None:
    for table in ("seats", "notes", "held_mail"):
        store.db.execute(
            f"UPDATE {table} SET player = ? WHERE player = ?", (to.number, visitor.number)
        )


def delete_board(store: Store, number: int) -> None:
    for table in store.db.tables:
        if "board" in table.columns_dict:
            store.db.execute(f"DELETE FROM {table.name} WHERE board = ?", (number,))
    store.boards.rows.delete(number)
    store.changes.add(number)


def delete_visitor(store: Store, visitor: Player) -> None:
    """They must have no board left."""
    delete_rows_about(store, visitor)
    store.db.execute("DELETE FROM handles WHERE player = ?", (visitor.number,))
    store.players.rows.delete(visitor.number)

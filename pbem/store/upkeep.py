"""The SQL that only the operator's tools need."""

import sqlite3
from contextlib import closing
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from pbem.addresses import counted, folded
from pbem.club.board import DRAWN_ENDS
from pbem.club.player import Player
from pbem.store.errors import StorageLocked, StorageUnavailable, UnusableStore
from pbem.store.personal import delete_rows_about
from pbem.store.store import Store

RESTORED_AT = "restored_at"
_COPIED = ("addresses", "handles", "blocks", "stops")
_SUBSCRIPTIONS = ("watchers", "daily_puzzles")


def verify(store: Store) -> None:
    """Read the whole database, and raise UnusableStore if it is damaged or not a club's."""
    try:
        (verdict,) = store.db.execute("PRAGMA quick_check(1)").fetchone()
        store.meta.keyring()
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        raise UnusableStore(f"damaged, or no database of pbem's: {verdict.splitlines()[-1]}")


def copy_database(source: Path, target: Path) -> None:
    """A consistent and compact copy, which holds up no writer."""
    target.touch(mode=0o600, exist_ok=False)
    try:
        with _connected(source) as connection:
            connection.execute("VACUUM INTO ?", (str(target),))
    except sqlite3.DatabaseError as error:
        raise StorageUnavailable(f"cannot copy {source}: {error}") from error


def empty_the_log(file: Path) -> None:
    """Move the write-ahead log into the file, which may be of any format."""
    try:
        with _connected(file) as connection:
            busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.DatabaseError as error:
        raise StorageUnavailable(f"cannot write to {file}: {error}") from error
    if busy:
        raise StorageLocked(f"another program is using {file}")


def _connected(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=rw", uri=True, timeout=10))


def make_one_file(store: Store) -> None:
    """Fold the write-ahead log in, so that the file can be moved or put on a read-only disk."""
    store.db.disable_wal()


def board_numbers(store: Store, *, over: bool, player: Player | None = None) -> list[int]:
    """Of the running boards and invitations, and with `over` of the others too."""
    rows = store.db.execute(
        "SELECT number FROM boards WHERE (?1 OR stage != 'over')"
        " AND (?2 IS NULL OR ?2 IN (first, second)) ORDER BY number",
        (over, player and player.number),
    )
    return [number for (number,) in rows]


class FinishedGame(NamedTuple):
    last_move_at: float
    number: int
    first: int
    second: int
    winner: int | None


def finished_games(store: Store, game: str) -> list[FinishedGame]:
    """Those that count for the ratings, as `is_rated` has it."""
    rows = store.db.execute(
        "SELECT changed_at, number, first, second, winner FROM boards"
        " WHERE game = ? AND stage = 'over' AND json_extract(terms, '$.rated')"
        f" AND (winner NOT NULL OR end IN {DRAWN_ENDS})"
        " AND EXISTS (SELECT 1 FROM moves WHERE board = number AND ply = 2)",
        (game,),
    )
    return list(map(FinishedGame._make, rows))


def players_after(store: Store, number: int = 0, limit: int = -1) -> list[Player]:
    return store.players.select("WHERE number > ? ORDER BY number LIMIT ?", [number, limit])


def club_counts(store: Store) -> tuple[int, int, int]:
    """The members who have not left, those of them who are suspended, and the running boards."""
    members, suspended, boards = store.db.execute(
        "SELECT count(*), total(suspended), (SELECT count(*) FROM boards WHERE stage = 'open')"
        " FROM players WHERE kind = 'member' AND NOT (stopped OR banned)"
    ).fetchone()
    return members, int(suspended), boards


def protecting_rows(store: Store) -> dict[str, list[dict[str, Any]]]:
    """By table: who is who, and what mail they refuse. The store may be of an older format."""
    tables = map(store.db.table, (*_COPIED, *_SUBSCRIPTIONS))
    return {table.name: list(table.rows) for table in tables if table.exists()}


def take_over_rows(store: Store, later: dict[str, list[dict[str, Any]]]) -> None:
    """Bring a backup up to the `protecting_rows` of a later time. It gains no subscription."""
    for name in later:
        table, rows = store.db.table(name), later[name]
        if name in _SUBSCRIPTIONS:
            key = itemgetter(*table.pks)
            kept = set(map(key, rows))
            rows = [row for row in table.rows if key(row) in kept]
        store.db.execute(f"DELETE FROM {name}")
        for row in rows:
            marks = ", ".join("?" * len(row))
            store.db.execute(
                f"INSERT INTO {name} ({', '.join(row)}) VALUES ({marks})", [*row.values()]
            )


def drop_queued_mail(store: Store) -> None:
    store.db.execute("DELETE FROM outbox")
    store.db.execute("DELETE FROM outbox_lines")


def drop_traces(store: Store, player: Player) -> None:
    """Delete what other tables say of a player. Their ids stay taken, and a `stop` stays."""
    db = store.db
    for address in store.players.addresses_of(player.number):
        if store.players.by_address(address) is not player:
            continue
        forms = (folded(address), counted(address))
        db.execute("DELETE FROM invitations WHERE ? IN (inviter, invitee)", forms[1:])
        db.execute("DELETE FROM counters WHERE subject IN (?, ?)", forms)
        db.execute("DELETE FROM questions WHERE lower(address) = ?", forms[:1])
    db.execute("DELETE FROM blocks WHERE ? IN (player, blocked)", (player.number,))
    db.execute("UPDATE seats SET thread = NULL WHERE player = ?", (player.number,))
    for rating in store.ratings.of(player.number):
        store.ratings.delete(rating.player, rating.game)
    delete_rows_about(store, player)

"""Giving back to the disk the room that a backlog of mail has left in the database."""

from pbem.store.store import Store, translated_errors

_INCREMENTAL = 2
_SPARE_PAGES = 512
"""Enough for everyday mail, which would otherwise make the file grow and shrink all the time."""
_PAGES_AT_A_TIME = 256


def allow_shrinking(store: Store) -> None:
    """Turns incremental vacuuming on, which rewrites the database once."""
    with translated_errors():
        if store.db.execute("PRAGMA auto_vacuum").fetchone()[0] != _INCREMENTAL:
            store.db.execute(f"PRAGMA auto_vacuum = {_INCREMENTAL}")
            store.db.vacuum()
            _empty_the_log(store)


def shrink_a_little(store: Store) -> bool:
    """Call it outside any transaction. Returns whether there is more to give back."""
    with translated_errors():
        before = _free_pages(store)
        if before <= _SPARE_PAGES:
            return False
        store.db.conn.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_A_TIME})")
        has_more = _SPARE_PAGES < _free_pages(store) < before
        if not has_more:
            _empty_the_log(store)
        return has_more


def _free_pages(store: Store) -> int:
    return int(store.db.execute("PRAGMA freelist_count").fetchone()[0])


def _empty_the_log(store: Store) -> None:
    store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

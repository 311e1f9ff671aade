"""Giving the database's free room back to the disk, and getting erased bytes out of it."""

from pbem.store.store import FILE_NAME, Store, translated_errors
from pbem.store.upkeep import empty_the_log

_INCREMENTAL = 2
_EMPTY_THE_LOG = "wal_checkpoint(TRUNCATE)"
_SPARE_PAGES = 512
"""Enough for everyday mail, which would otherwise make the file grow and shrink all the time."""
_PAGES_AT_A_TIME = 256
_LAST_MAILS = "last_mails_to_erased"


def allow_shrinking(store: Store) -> None:
    """Turns incremental vacuuming on, which rewrites the database once."""
    with translated_errors():
        if _pragma(store, "auto_vacuum") != _INCREMENTAL:
            store.db.execute(f"PRAGMA auto_vacuum = {_INCREMENTAL}")
            store.db.vacuum()
            _pragma(store, _EMPTY_THE_LOG)


def shrink_a_little(store: Store) -> bool:
    """Call it outside any transaction. Returns whether there is more to give back."""
    with translated_errors():
        before = _pragma(store, "freelist_count")
        if before <= _SPARE_PAGES:
            return False
        store.db.conn.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_A_TIME})")
        has_more = _SPARE_PAGES < _pragma(store, "freelist_count") < before
        if not has_more:
            _pragma(store, _EMPTY_THE_LOG)
        return has_more


def note_erasure(store: Store) -> None:
    """The erased player's last mail is the next that is queued, and must be wiped as well."""
    row = store.db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'outbox'").fetchone()
    store.meta.set(_LAST_MAILS, [*_last_mails(store), (row[0] if row else 0) + 1])


def wipe_deleted(store: Store) -> None:
    """SQLite keeps old bytes in its log and free pages. This holds up every other writer."""
    with translated_errors():
        store.db.execute("VACUUM")
    empty_the_log(store.folder / FILE_NAME)


def wipe_last_mails(store: Store) -> None:
    """Empty the log once such a mail has left. If a reader holds the log, a later call does."""
    query = "SELECT 1 FROM outbox WHERE id = ?"
    with store.reading():
        gone = [
            mail for mail in _last_mails(store) if not store.db.execute(query, [mail]).fetchone()
        ]
    if not gone:
        return
    with translated_errors():
        busy = _pragma(store, _EMPTY_THE_LOG)
    if not busy:
        with store.transaction():
            store.meta.set(_LAST_MAILS, [m for m in _last_mails(store) if m not in gone])


def _last_mails(store: Store) -> list[int]:
    return list(store.meta.get(_LAST_MAILS) or ())


def _pragma(store: Store, name: str) -> int:
    return int(store.db.execute(f"PRAGMA {name}").fetchone()[0])

"""Getting what was erased out of the files. SQLite keeps old bytes in its log and free pages."""

from pbem.store.store import FILE_NAME, Store, translated_errors
from pbem.store.upkeep import empty_the_log

_LAST_MAILS = "last_mails_to_erased"


def note_erasure(store: Store) -> None:
    """The erased player's last mail is the next that is queued, and must be wiped as well."""
    row = store.db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'outbox'").fetchone()
    store.meta.set(_LAST_MAILS, [*_last_mails(store), (row[0] if row else 0) + 1])


def wipe_deleted(store: Store) -> None:
    """Write the whole database anew, which holds up every other writer."""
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
        busy, _, _ = store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if not busy:
        with store.transaction():
            store.meta.set(_LAST_MAILS, [m for m in _last_mails(store) if m not in gone])


def _last_mails(store: Store) -> list[int]:
    return list(store.meta.get(_LAST_MAILS) or ())

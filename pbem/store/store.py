"""The database: opening it, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from pbem.store.boards import Boards, Changes
from pbem.store.chat import Chat
from pbem.store.counters import Counters
from pbem.store.engine_tasks import EngineTasks
from pbem.store.errors import OlderFormat, StorageLocked, StorageUnavailable, UnusableStore
from pbem.store.invitations import Invitations
from pbem.store.ladders import Ladders
from pbem.store.mail_log import MailLog
from pbem.store.meta import Meta
from pbem.store.migrations import FORMAT_VERSION, migrations
from pbem.store.notes import Notes
from pbem.store.outbox import Outbox
from pbem.store.page_seats import PageSeats
from pbem.store.players import Players
from pbem.store.puzzles import Assignments, DailyPuzzles, Puzzles
from pbem.store.questions import Questions
from pbem.store.ratings import RatingHistory, Ratings, SolverRatings
from pbem.store.reviews import Analyses, Reviews
from pbem.store.rows import Rows
from pbem.store.seeks import Seeks
from pbem.store.sessions import Sessions
from pbem.store.tasks import Tasks
from pbem.store.tournaments import Tournaments
from pbem.store.watchers import Watchers

FILE_NAME = "pbem.db"
IfOlder = Literal["refuse", "keep", "migrate"]
_OPENING_PATIENCE = 10
_LOG_BYTES = 8 * 2**20
"""A write-ahead log that has grown past this is cut back when it is next reused."""


class Store:
    """One connection, for the thread that opened it."""

    def __init__(self, db: Database, folder: Path) -> None:
        self.db, self.folder = db, folder
        self.meta = Meta(db)
        self.players = Players(db)
        self.changes = Changes(db)
        self.boards = Boards(db, self.changes)
        self.chat = Chat(db)
        self.page_seats = PageSeats(db)
        self.questions = Questions(db)
        self.notes = Notes(db)
        self.invitations = Invitations(db)
        self.ratings = Ratings(db)
        self.rating_history = RatingHistory(db)
        self.puzzles = Puzzles(db)
        self.assignments = Assignments(db)
        self.daily_puzzles = DailyPuzzles(db)
        self.solver_ratings = SolverRatings(db)
        self.reviews = Reviews(db)
        self.analyses = Analyses(db)
        self.seeks = Seeks(db)
        self.sessions = Sessions(db)
        self.watchers = Watchers(db)
        self.tournaments = Tournaments(db)
        self.ladders = Ladders(db)
        self.engine_tasks = EngineTasks(db)
        self.counters = Counters(db)
        self.outbox = Outbox(db)
        self.tasks = Tasks(db)
        self.mail_log = MailLog(db)
        self._tables = [part for part in vars(self).values() if isinstance(part, Rows)]

    @classmethod
    def open(
        cls,
        folder: Path,
        *,
        patience: float = 10,
        read_only: bool = False,
        if_older: IfOlder = "refuse",
    ) -> "Store":
        """Open the database in this folder, or make it.

        Migrate an older format only with a backup at hand, and with no server on it.
        `patience` is how many seconds a write blocks for another process's lock.
        """
        path = folder / FILE_NAME
        if not read_only:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():  # Closing any handle on it would drop this process's locks.
                path.touch(mode=0o600)
        with translated_errors():
            uri = f"{path.resolve().as_uri()}?mode={'ro' if read_only else 'rw'}"
            connection = sqlite3.connect(uri, uri=True, timeout=_OPENING_PATIENCE)
            db = Database(connection, execute_plugins=False)
            try:
                stored = _format_of(db, path, if_older)
                if not read_only:
                    _prepare(db)
                if not read_only and (not stored or if_older == "migrate"):
                    _migrate(db)
                db.execute(f"PRAGMA busy_timeout = {int(patience * 1000)}")
                return cls(db, folder)
            except BaseException:
                db.close()
                raise

    def close(self) -> None:
        self.db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, and on the disk when the block ends."""
        # IMMEDIATE: a deferred one that reads first fails at once if another process wrote.
        return self._begun("BEGIN IMMEDIATE")

    def reading(self) -> AbstractContextManager[None]:
        """One consistent view, which holds up no writer."""
        return self._begun("BEGIN")

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A part of a transaction that an exception undoes. Fetch rows anew after that."""
        try:
            with self.db.atomic():
                yield
        except BaseException:
            self._forget()
            raise

    @contextmanager
    def _begun(self, begin: str) -> Iterator[None]:
        with translated_errors():
            self.db.execute(begin)
            try:
                yield
                self.db.commit()
            finally:
                self._forget()
                self.db.rollback()

    def _forget(self) -> None:
        for rows in self._tables:
            rows.forget()


def _format_of(db: Database, path: Path, if_older: IfOlder) -> int:
    stored: int = Meta(db).get("format") if db.table("meta").exists() else 0
    if stored > FORMAT_VERSION:
        raise UnusableStore(
            f"{path} has format {stored}, and this release reads up to {FORMAT_VERSION}:"
            " upgrade pbem"
        )
    if 0 < stored < FORMAT_VERSION and if_older == "refuse":
        raise OlderFormat(
            f"{path} has format {stored}, of an older release. Stop the older server if it is"
            " still running. Then start pbem serve, which makes a backup and upgrades the data."
        )
    return stored


def _prepare(db: Database) -> None:
    db.enable_wal()
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA foreign_keys = ON")
    db.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
    db.execute("PRAGMA secure_delete = ON")  # as Debian builds it; erasure relies on it


def _migrate(db: Database) -> None:
    db.execute("BEGIN IMMEDIATE")  # Two processes may open a new database at once.
    migrations.apply(db)
    Meta(db).set("format", FORMAT_VERSION)
    db.commit()


_UNAVAILABLE = {
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


@contextmanager
def translated_errors() -> Iterator[None]:
    """Tell trouble with the file from faults in our SQL, which stay as they are."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise StorageLocked(str(error)) from error
        if code == sqlite3.SQLITE_NOTADB:
            raise UnusableStore(str(error)) from error
        if code in _UNAVAILABLE:
            raise StorageUnavailable(str(error)) from error
        raise

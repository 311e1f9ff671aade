"""How the club is doing, as far as its database and its folder show."""

import shutil
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from pbem.club.clock import DAY
from pbem.features.budget import DROPPED, LOW_PRIORITY
from pbem.store.store import FILE_NAME, Store
from pbem.store.upkeep import club_counts

LAST_BACKUP = "last-backup"
"""A file in the data folder, which each backup touches, and a public club's first start."""
_OVERDUE_SECONDS = 15 * 60
_BACKUP_DAYS = 3
_SPARE_BYTES = 100 * 2**20


class Figures(Struct):
    """The names are released, in `pbem status --json` and in `/metrics`."""

    members: int
    suspended_members: int
    running_boards: int
    mails_waiting: int
    mails_withheld: int
    longest_wait_seconds: int
    quota_used: int
    tasks_waiting: int
    database_bytes: int
    free_disk_bytes: int


def read_figures(store: Store, now: float) -> Figures:
    with store.reading():
        lines = store.outbox.lines()
        return Figures(
            *club_counts(store),
            mails_waiting=sum(line.mails for line in lines),
            mails_withheld=store.outbox.count_withheld(),
            longest_wait_seconds=max(0, round(now - lines[0].oldest)) if lines else 0,
            quota_used=store.outbox.sent_in_last_day(now),
            tasks_waiting=store.tasks.count(),
            database_bytes=_database_bytes(store.folder),
            free_disk_bytes=shutil.disk_usage(store.folder).free,
        )


def is_mail_overdue(store: Store, now: float) -> bool:
    """A sender that is stuck reports nothing, so this asks the outbox."""
    with store.reading():
        return bool(store.outbox.due_lines(now - _OVERDUE_SECONDS, urgent=True, limit=1))


def stored_problems(store: Store, now: float) -> dict[str, str]:
    """What the operator must see to, by part, although no part of the daemon may report it."""
    problems, folder = {}, store.folder
    if is_mail_overdue(store, now):
        problems["relay"] = "A board has waited too long to be sent. See pbem queue."
    if withheld := store.outbox.count_withheld() - store.outbox.count_withheld(LOW_PRIORITY):
        problems["withheld"] = f"Mails withheld until the daily quota has room: {withheld}."
    elif store.counters.count(DROPPED, "", now):
        problems["withheld"] = "Answers to unproven mail or to visitors were withheld. See the log."
    if shutil.disk_usage(folder).free < _SPARE_BYTES + _database_bytes(folder):
        problems["disk"] = f"The disk of {folder} is nearly full."
    if any(folder.glob("kept-aside/*.eml")):
        problems["kept-aside"] = "A message could not be handled. See pbem queue."
    marker = folder / LAST_BACKUP
    if marker.exists() and now - marker.stat().st_mtime > _BACKUP_DAYS * DAY:
        problems["backup"] = (
            f"No backup was made for {_BACKUP_DAYS} days. Run pbem backup each night."
            f" If you make backups in another way, let that touch {marker}."
        )
    return problems


def expect_backups(folder: Path) -> None:
    """Start the count of days without a backup, unless it runs already."""
    with suppress(OSError):
        (folder / LAST_BACKUP).touch(mode=0o600, exist_ok=False)


def recent_warnings(store: Store, now: float) -> list[str]:
    """All that was mailed to the operator in the last day, or would have been."""
    with store.reading():
        return store.counters.subjects("warning", now)


def _database_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob(f"{FILE_NAME}*"))

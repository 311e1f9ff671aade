"""Copies of the database and saved mails, which must not keep an erased player for ever."""

import shutil
from collections.abc import Collection, Iterable
from math import inf
from pathlib import Path

from pbem.club.clock import DAY

KEPT_FOR = 30 * DAY
_DATABASES = ("before-upgrade-*.db", "replaced-*")
_MAILS = ("kept-aside/*.eml", "postmaster/*/*")
_LAST_ERASURE = "last-erasure"


def delete_after_erasure(data: Path, addresses: Collection[str]) -> list[Path]:
    """Delete the data folder's copies of the database, and its mails that name an address."""
    (data / _LAST_ERASURE).touch(mode=0o600)
    names = [address.lower().encode() for address in addresses]
    mails = _written_before(inf, data, _MAILS)
    theirs = [mail for mail in mails if any(name in mail.read_bytes().lower() for name in names)]
    return _delete([*_written_before(inf, data, _DATABASES), *theirs])


def delete_old(data: Path, backups: Path, before: float) -> list[Path]:
    """Delete what was written `before`, and any copy of the database from before an erasure."""
    erasure = data / _LAST_ERASURE
    outdated = max(before, erasure.stat().st_mtime) if erasure.exists() else before
    copies = {
        *_written_before(outdated, data, _DATABASES),
        *_written_before(outdated, backups, _DATABASES[:1]),
    }
    return _delete([*copies, *_written_before(before, data, _MAILS[:1])])


def _written_before(time: float, folder: Path, patterns: Iterable[str]) -> list[Path]:
    found = (path for pattern in patterns for path in folder.glob(pattern))
    return [path for path in found if path.stat().st_mtime < time]


def _delete(paths: list[Path]) -> list[Path]:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    return paths

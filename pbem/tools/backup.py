"""`pbem backup`: copies the database to one file."""

import os
import time
from contextlib import closing, suppress
from pathlib import Path

import click
from msgspec import Struct

from pbem.config import Config
from pbem.features.operator.status import LAST_BACKUP
from pbem.store.migrations import FORMAT_VERSION
from pbem.store.old_copies import KEPT_FOR, delete_old
from pbem.store.store import FILE_NAME, Store
from pbem.store.upkeep import copy_database, drop_queued_mail, make_one_file, verify
from pbem.tools.data import database_of, plain_errors, put_in_place, scratch_folder
from pbem.tools.options import with_config

LABEL = "backup"
_DATED_NAMES = f"pbem-{'[0-9]' * 8}T{'[0-9]' * 6}Z.db"


class Label(Struct):
    """Facts that are stored in the backup, for a restore on another machine."""

    made_at: float
    address: str


@click.command("backup")
@with_config()
@click.argument("target", type=click.Path(path_type=Path))
@click.option(
    "--keep",
    type=click.IntRange(1),
    metavar="N",
    help="TARGET is a folder: make it if need be, and delete all but its N latest dated backups.",
)
def command(config: Config, target: Path, keep: int | None) -> None:
    """Copy the database to TARGET, a new file or a folder. The server may be running.

    The copy holds addresses and the secret behind all reply keys: keep it private.
    """
    now, database = time.time(), database_of(config)
    with plain_errors():
        if keep:
            target.mkdir(mode=0o700, exist_ok=True)
        if target.is_dir():
            target /= f"pbem-{timestamp(now)}.db"
        if os.path.lexists(target):
            raise click.ClickException(f"{target} exists already, and is left as it is")
        if not target.parent.is_dir():
            raise click.ClickException(f"there is no folder {target.parent}")
        if back_up(config, target) < FORMAT_VERSION:
            click.echo("The data and this copy are still those of an older release.", err=True)
        if keep:
            # The new one stays even if a wrong clock has given the others later names.
            others = sorted(set(target.parent.glob(_DATED_NAMES)) - {target}, reverse=True)
            for old in others[keep - 1 :]:
                old.unlink()
            # A wrong clock alone deletes nothing: it must also be older than every kept backup.
            oldest = min(kept.stat().st_mtime for kept in (target, *others[: keep - 1]))
            for old in delete_old(database.parent, target.parent, min(oldest, now - KEPT_FOR)):
                click.echo(f"Deleted {old}, as it may hold an erased player.", err=True)
    with suppress(OSError):  # The copy is good even if the data folder is read-only.
        database.with_name(LAST_BACKUP).touch(mode=0o600)
    click.echo(target)


def back_up(config: Config, target: Path) -> int:
    """Returns the format, which the copy keeps, so that the release that wrote it can go back."""
    label = Label(time.time(), config.address)
    with scratch_folder(config, target.parent) as scratch:
        copy_database(database_of(config), scratch / FILE_NAME)
        with closing(Store.open(scratch, if_older="keep")) as copy:
            verify(copy)
            with copy.transaction():
                copy.meta.set(LABEL, label)
                drop_queued_mail(copy)
            make_one_file(copy)
            version: int = copy.meta.get("format")
        put_in_place(scratch / FILE_NAME, target)
    return version


def timestamp(now: float) -> str:
    return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(now))

"""`pbem backup`: copies the database to one file."""

import os
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec import Struct

from pbem.config import Config
from pbem.store.store import FILE_NAME, Store
from pbem.store.upkeep import copy_database, drop_queued_mail, make_one_file, verify
from pbem.tools.data import database_of, plain_errors, put_in_place
from pbem.tools.options import with_config

LABEL = "backup"


class Label(Struct):
    """Facts that are stored in the backup, for a restore on another machine."""

    made_at: float
    address: str


@click.command("backup")
@with_config()
@click.argument("target", type=click.Path(path_type=Path))
def command(config: Config, target: Path) -> None:
    """Copy the database to TARGET, a new file or a folder. The server may be running.

    The copy holds addresses and the secret behind all reply keys: keep it private.
    """
    now = time.time()
    with plain_errors():
        if target.is_dir():
            target /= f"pbem-{timestamp(now)}.db"
        if os.path.lexists(target):
            raise click.ClickException(f"{target} exists already, and is left as it is")
        if not target.parent.is_dir():
            raise click.ClickException(f"there is no folder {target.parent}")
        with TemporaryDirectory(prefix=".pbem-", dir=target.parent) as scratch:
            draft = Path(scratch, FILE_NAME)
            copy_database(database_of(config), draft)
            with closing(Store.open(draft.parent)) as copy:
                verify(copy)
                with copy.transaction():
                    copy.meta.set(LABEL, Label(now, config.address))
                    drop_queued_mail(copy)
                make_one_file(copy)
            put_in_place(draft, target)
    click.echo(target)


def timestamp(now: float) -> str:
    return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(now))

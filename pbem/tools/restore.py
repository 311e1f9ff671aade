"""`pbem restore`: prepares a copy of a backup, and then replaces the database with it."""

import os
import shutil
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from random import SystemRandom
from tempfile import mkdtemp

import click
import msgspec

from pbem.config import Config
from pbem.daemon import claim
from pbem.features.operator.restoring import Replaced, keep_protections, mail_boards, renew
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable, UnusableStore
from pbem.store.store import FILE_NAME, Store
from pbem.store.upkeep import board_numbers, copy_database, empty_the_log, make_one_file, verify
from pbem.tools.backup import LABEL, Label, timestamp
from pbem.tools.data import plain_errors, put_in_place, scratch_folder, why_unreadable
from pbem.tools.options import with_config

_BOARDS_AT_ONCE = 100


@click.command("restore")
@with_config()
@click.argument("backup", type=click.Path(readable=False, path_type=Path))
def command(config: Config, backup: Path) -> None:
    """Replace the database with BACKUP. Stop the server first.

    The replaced database is kept. Every open board is mailed afresh when the server starts.
    """
    folder = Path(config.data)
    if reason := why_unreadable(backup):
        raise click.ClickException(reason)
    with plain_errors(), claim(folder), scratch_folder(config, folder) as scratch:
        draft = scratch / FILE_NAME
        _copy_backup(backup, draft)
        replaced = _read_replaced(folder)
        with closing(Store.open(draft.parent, if_older="migrate")) as store:
            _prepare(config, store, _label(store, backup, config), replaced)
            next_board = store.meta.last_number("board") + 1
            make_one_file(store)
        if os.geteuid() == 0:  # or the server's own user could not open it
            os.chown(draft, folder.stat().st_uid, folder.stat().st_gid)
        _set_aside(folder, scratch)
        if replaced:  # It must be whole without its log, in case we are killed before the rename.
            empty_the_log(folder / FILE_NAME)
        for journal in ("wal", "shm", "journal"):  # they would be applied to the new file
            (folder / f"{FILE_NAME}-{journal}").unlink(missing_ok=True)
        put_in_place(draft, folder / FILE_NAME)
    click.echo(f"Restored. The next board is number {next_board}. Start the server now.")


def _copy_backup(backup: Path, draft: Path) -> None:
    try:
        copy_database(backup, draft)
        with closing(Store.open(draft.parent, read_only=True, if_older="keep")) as store:
            verify(store)
    except (StorageUnavailable, UnusableStore) as error:
        raise click.ClickException(
            f"nothing was changed, as {backup} is of no use: {error}"
        ) from None


def _label(store: Store, backup: Path, config: Config) -> Label:
    """The backup's label. A plain copy of the database has none."""
    if saved := store.meta.get(LABEL):
        return msgspec.convert(saved, Label)
    return Label(store.meta.uptime().seen_at or backup.stat().st_mtime, config.address)


def _read_replaced(folder: Path) -> Replaced | None:
    try:
        with closing(Store.open(folder, read_only=True, if_older="keep")) as store:
            verify(store)
            return Replaced.read(store)
    except (StorageUnavailable, UnusableStore):
        return None


def _prepare(config: Config, store: Store, label: Label, replaced: Replaced | None) -> None:
    if config.address == Config().address:
        config = msgspec.structs.replace(config, address=label.address)
    later = replaced if replaced and replaced.follows(store) else None
    open_runner = partial(TransactionRunner, config, store, time.time, SystemRandom())
    open_runner().perform(lambda tx: renew(tx, label.made_at, replaced))
    runner = open_runner()  # with the new keyring
    runner.perform(lambda tx: tx.store.meta.set(LABEL, None))
    if later:
        runner.perform(partial(keep_protections, replaced=later))
    else:
        click.echo(
            "What came after the backup is unknown. Repeat any ban, erasure or change of address."
        )
    numbers = board_numbers(store, over=False)
    for start in range(0, len(numbers), _BOARDS_AT_ONCE):
        runner.perform(partial(mail_boards, numbers=numbers[start : start + _BOARDS_AT_ONCE]))


def _set_aside(folder: Path, scratch: Path) -> None:
    """Copies the old database. If it were moved, a starting server would create an empty one."""
    if files := list(folder.glob(f"{FILE_NAME}*")):
        copies = Path(mkdtemp(prefix=f"replaced-{timestamp(time.time())}-", dir=scratch))
        for file in files:
            shutil.copy2(file, copies)
        click.echo(f"The replaced database is in {copies.rename(folder / copies.name)}")

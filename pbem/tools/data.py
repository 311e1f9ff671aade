"""What the tools that work on the database share."""

import fcntl
import getpass
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import SystemRandom
from typing import TypeVar

import click

from pbem.config import Config, ConfigError
from pbem.daemon import CannotStart
from pbem.features.operator.admin import CannotDo
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable, UnusableStore
from pbem.store.store import FILE_NAME, Store
from pbem.transaction import Transaction
from pbem.transport.oauth import OAuthError

T = TypeVar("T")

_EXPECTED = (
    CannotDo,
    CannotStart,
    ConfigError,
    OAuthError,
    OSError,
    StorageUnavailable,
    UnusableStore,
)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn an expected error into a one-line message, with no traceback."""
    try:
        yield
    except BrokenPipeError:  # click ends quietly, as after `| head`
        raise
    except _EXPECTED as error:
        raise click.ClickException(str(error)) from None


def database_of(config: Config) -> Path:
    file = Path(config.data, FILE_NAME)
    if not file.exists():
        raise click.ClickException(f"{config.data} holds no data; give --data or --config")
    return file


def why_unreadable(file: Path) -> str | None:
    """Tools run as the server's user, who may not read what the operator can."""
    try:
        file.open("rb").close()
    except PermissionError:
        user = getpass.getuser()
        return f"the user {user} may not read {file}: give them a copy in a folder of their own"
    except OSError as error:
        return f"cannot read {file}: {error.strerror}"
    return None


@contextmanager
def open_runner(config: Config) -> Iterator[TransactionRunner]:
    """Opens the database for changes. A running daemon will send any mail that they cause."""
    with plain_errors(), closing(Store.open(database_of(config).parent)) as store:
        yield TransactionRunner(config, store, time.time, SystemRandom())


def perform(config: Config, action: Callable[[Transaction], T]) -> T:
    with open_runner(config) as runner:
        return runner.perform(action)


@contextmanager
def scratch_folder(config: Config, parent: Path) -> Iterator[Path]:
    """A private folder for a copy in the making. It replaces the one that a killed run left."""
    data = Path(config.data).resolve()
    club = hashlib.sha256(os.fsencode(data)).hexdigest()[:8]  # clubs may share the parent
    folder = parent / f".pbem-unfinished-{club}"
    with _opened(data) as descriptor:
        # A lock file would not do: one that root made would shut out the server's user.
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def put_in_place(file: Path, target: Path) -> None:
    """Rename so that after a power cut the target is either as before, or whole."""
    _flush(file)
    file.replace(target)
    _flush(target.parent)


def _flush(path: Path) -> None:
    with _opened(path) as descriptor:
        os.fsync(descriptor)


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)

"""What the tools that work on the database share."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import SystemRandom

import click

from pbem.config import Config
from pbem.daemon import CannotStart
from pbem.features.operator.admin import CannotDo
from pbem.pipeline.runner import TransactionRunner
from pbem.store.errors import StorageUnavailable, UnusableStore
from pbem.store.store import FILE_NAME, Store


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn an expected error into a one-line message, with no traceback."""
    try:
        yield
    except BrokenPipeError:  # click ends quietly, as after `| head`
        raise
    except (CannotDo, CannotStart, StorageUnavailable, UnusableStore, OSError) as error:
        raise click.ClickException(str(error)) from None


def database_of(config: Config) -> Path:
    file = Path(config.data, FILE_NAME)
    if not file.exists():
        raise click.ClickException(f"{config.data} holds no data; give --data or --config")
    return file


@contextmanager
def open_office(config: Config) -> Iterator[TransactionRunner]:
    """Opens the database for changes. A running daemon will send any mail that they cause."""
    with plain_errors(), closing(Store.open(database_of(config).parent)) as store:
        yield TransactionRunner(config, store, time.time, SystemRandom())


def put_in_place(file: Path, target: Path) -> None:
    """Rename so that after a power cut the target is either as before, or whole."""
    _flush(file)
    file.replace(target)
    _flush(target.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

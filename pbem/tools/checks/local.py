"""The files and programs that the settings name."""

import os
import shutil
import ssl
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pbem.config import Config, Listen
from pbem.store.errors import StorageUnavailable, UnusableStore
from pbem.store.store import FILE_NAME, Store
from pbem.store.upkeep import verify
from pbem.tools.checks.result import CheckResult, failed, note, ok
from pbem.tools.data import why_unreadable


def check_local(config: Config) -> Iterator[CheckResult]:
    yield ok("settings", f"the club's address is {config.address}")
    if not (config.operator or config.alarm_command):
        result = failed if config.relay.is_public else note
        yield result("operator", "nobody is told of trouble", "Set operator to your own address.")
    yield _data(Path(config.data).absolute())
    if config.listen.certificate_file:
        yield _certificate(config.listen.certificate_file, config.listen)
    if config.alarm_command and shutil.which(config.alarm_command[0]) is None:
        remedy = "Give the program's whole path in alarm_command."
        yield failed("alarm", f"{config.alarm_command[0]} cannot be run", remedy)
    for name, engine in config.computer.engines.items():
        if shutil.which(engine.command[0]) is None:
            remedy = f"Give the program's whole path in computer.engines.{name}.command."
            yield failed("engine", f"{engine.command[0]} cannot be run", remedy)


def _data(folder: Path) -> CheckResult:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        remedy = "Set data to a folder that the server's user owns, and run this as that user."
        return failed("data", f"cannot write in {nearest}", remedy)
    if not (folder / FILE_NAME).exists():
        return ok("data", f"a new club will begin in {folder}")
    try:
        with closing(Store.open(folder, read_only=True, if_older="keep")) as store:
            verify(store)
    except (StorageUnavailable, UnusableStore) as error:
        remedy = "Look at the file's owner and the disk. If it is damaged, run pbem restore."
        return failed("data", f"{folder / FILE_NAME}: {error}", remedy)
    return ok("data", f"{folder / FILE_NAME} is sound")


def _certificate(file: str, listen: Listen) -> CheckResult:
    for name in filter(None, (file, listen.key_file)):
        if reason := why_unreadable(Path(name)):
            return failed("STARTTLS", reason, "Name a file that the server's user can read.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file, listen.key_file, password="")
    except OSError as error:
        remedy = "Set listen.certificate_file and listen.key_file to a matching pair of PEM files."
        return failed("STARTTLS", f"cannot use {file}: {error}", remedy)
    return ok("STARTTLS", f"{file} and its key match")

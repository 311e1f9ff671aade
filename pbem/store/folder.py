"""The data folder itself: who may read it, and what the daemon notes there for the tools."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from pbem.config import Config, Listen, Web

_SERVED = "served.json"
_PROBLEMS = "problems.json"


def make_private(folder: Path) -> None:
    """Create the folder if need be, and keep all that this process writes from other users."""
    os.umask(0o077)
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):  # one that holds other things may be meant to be shared
        folder.chmod(0o700)


def note_served(config: Config, smtp: str | None) -> None:
    """Leave word for the tools, so that they need no more flags than `--data`."""
    served = {
        "address": config.address,
        "listen": Listen(smtp=smtp),
        "web": Web(url=config.web_url),
    }
    with suppress(OSError):  # a full disk is no reason not to start
        Path(config.data, _SERVED).write_bytes(msgspec.json.encode(served))


def last_served(folder: Path) -> Config:
    """The default settings, with the addresses that the daemon last had."""
    try:
        return msgspec.json.decode((folder / _SERVED).read_bytes(), type=Config)
    except (OSError, msgspec.DecodeError):
        return Config()


def note_problems(folder: Path, problems: dict[str, str]) -> None:
    """Not in the database, which may be the problem."""
    draft = folder / f"{_PROBLEMS}.new"
    draft.write_bytes(msgspec.json.encode(problems))
    draft.replace(folder / _PROBLEMS)


def noted_problems(folder: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode((folder / _PROBLEMS).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}

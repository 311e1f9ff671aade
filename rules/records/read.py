"""Reads record files, and referees the games in them."""

from collections.abc import Iterator

from pbem.rules.errors import Cause
from pbem.rules.records.record import BadRecord
from pbem.rules.records.referee import Referee, Replay
from pbem.rules.records.syntax import main_lines

__all__ = ["MAX_BYTES", "Replay", "read_records"]

MAX_BYTES = 10 * 1024 * 1024


def read_records(data: bytes) -> Iterator[Replay | BadRecord]:
    """Each game in a file, or what is wrong with it.

    Raises BadRecord if the file is too large or holds no game.
    """
    if len(data) > MAX_BYTES:
        raise BadRecord(Cause.FILE_TOO_LARGE, mebibytes=MAX_BYTES >> 20)
    line = None
    for line in main_lines(data):
        try:
            yield line if isinstance(line, BadRecord) else Referee(line).replay()
        except ValueError as fault:
            yield BadRecord(fault)
    if line is None:
        raise BadRecord(Cause.NO_GAME_IN_FILE)

"""Reads record files, and referees the games in them."""

from collections.abc import Iterator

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
        raise BadRecord(f"a record file may have at most {MAX_BYTES >> 20} MiB")
    line = None
    for line in main_lines(data):
        try:
            yield line if isinstance(line, BadRecord) else Referee(line).replay()
        except ValueError as fault:
            yield BadRecord(fault)
    if line is None:
        raise BadRecord(
            'no game is in it: SGF begins with "(;", a T1 file with eleven lines of settings, '
            'and a list has a number before each move, as in "1.e3 2.b4"'
        )

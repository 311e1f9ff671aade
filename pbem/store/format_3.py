"""The step from format 2 to format 3."""

from sqlite_utils import Database

_STATEMENTS: tuple[str, ...] = ()


def migrate(db: Database) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)

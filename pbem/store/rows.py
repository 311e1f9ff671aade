"""What the parts of the store are built on: queries, and dataclasses as the rows of a table."""

from collections.abc import Sequence
from sqlite3 import Cursor
from typing import Any, Generic, TypeVar

import msgspec
from sqlite_utils import Database

T = TypeVar("T")
Values = Sequence[object]


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Queries:
    """The SQL about one subject."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def _run(self, sql: str, values: Values = ()) -> Cursor:
        return self._db.execute(sql, values)

    def _column(self, sql: str, values: Values = ()) -> list[Any]:
        return [value for (value,) in self._run(sql, values)]

    def _value(self, sql: str, values: Values = ()) -> T | None:
        row = self._run(sql, values).fetchone()
        return row[0] if row else None

    def _count(self, sql: str, values: Values = ()) -> int:
        return int(self._value(sql, values) or 0)

    def _exists(self, sql: str, values: Values = ()) -> bool:
        return self._value(sql, values) is not None


class Rows(Queries, Generic[T]):
    """Maps each column to the field of its name; a `JSON TEXT` column holds a nested value.

    Within a transaction a row is always the same object, so that no change to it is
    overwritten through a stale copy.
    """

    table: str
    kind: type[T]

    def __init__(self, db: Database) -> None:
        self._db, table = db, self.table
        columns = db.table(table).columns
        self._names = [column.name for column in columns]
        self._json = {column.name for column in columns if column.type == "JSON TEXT"}
        self._key_places = [index for index, column in enumerate(columns) if column.is_pk]
        self._by_key = " AND ".join(f"{self._names[index]} = ?" for index in self._key_places)
        self._select = f"SELECT {', '.join(f'{table}.{n}' for n in self._names)} FROM {table} "
        self._loaded: dict[tuple[Any, ...], tuple[T, Sequence[Any]]] = {}

    def find(self, *key: Any) -> T | None:
        if key in self._loaded:
            return self._loaded[key][0]
        return self.first(f"WHERE {self._by_key}", key)

    def get(self, number: int) -> T:
        if (item := self.find(number)) is None:
            raise KeyError(f"{self.table} has no row {number}")
        return item

    def first(self, clause: str, values: Values = ()) -> T | None:
        return next(iter(self.select(f"{clause} LIMIT 1", values)), None)

    def select(self, clause: str, values: Values = ()) -> list[T]:
        return [self._item(row) for row in self._db.execute(self._select + clause, values)]

    def add(self, item: T) -> T:
        row = self._row(item)
        marks = ", ".join("?" * len(row))
        self._run(f"INSERT INTO {self.table} ({', '.join(self._names)}) VALUES ({marks})", row)
        self._remember(item, row)
        return item

    def save(self, item: T) -> None:
        """Write the columns that changed, which leaves the other columns' indexes alone."""
        row = self._row(item)
        key = self._key(row)
        before = self._loaded[key][1] if key in self._loaded else [...] * len(row)
        changed = {
            n: new for n, old, new in zip(self._names, before, row, strict=True) if old != new
        }
        if changed:
            settings = ", ".join(f"{name} = ?" for name in changed)
            self._run(
                f"UPDATE {self.table} SET {settings} WHERE {self._by_key}",
                [*changed.values(), *key],
            )
        self._remember(item, row)

    def delete(self, *key: Any) -> None:
        self._db.execute(f"DELETE FROM {self.table} WHERE {self._by_key}", key)
        self._loaded.pop(key, None)

    def forget(self) -> None:
        self._loaded.clear()

    def _key(self, row: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(row[index] for index in self._key_places)

    def _remember(self, item: T, row: Sequence[Any]) -> None:
        if self._db.conn.in_transaction:
            self._loaded[self._key(row)] = item, row

    def _item(self, row: Sequence[Any]) -> T:
        if known := self._loaded.get(self._key(row)):
            return known[0]
        fields = dict(zip(self._names, row, strict=True))
        for name in self._json:
            fields[name] = msgspec.json.decode(fields[name])
        item = msgspec.convert(fields, self.kind, strict=False)
        self._remember(item, row)
        return item

    def _row(self, item: T) -> list[Any]:
        return [
            as_json(getattr(item, name)) if name in self._json else getattr(item, name)
            for name in self._names
        ]

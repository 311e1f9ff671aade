"""Work that waits for a transaction of its own."""

from typing import Any, NamedTuple

import msgspec

from pbem.store.rows import Queries, as_json


class StoredTask(NamedTuple):
    id: int
    name: str
    arguments: str
    low_priority: bool
    failures: int
    payer: str | None

    def decoded(self) -> tuple[list[Any], dict[str, Any]]:
        return msgspec.json.decode(self.arguments, type=tuple[list[Any], dict[str, Any]])


class Tasks(Queries):
    """Times are club time."""

    def add(
        self, name: str, arguments: object, low_priority: bool, due_at: float, payer: str | None
    ) -> None:
        """A task that already waits with the same arguments is not added again."""
        self._run(
            "INSERT OR IGNORE INTO tasks (name, arguments, low_priority, due_at, payer)"
            " VALUES (?, ?, ?, ?, ?)",
            [name, as_json(arguments), low_priority, due_at, payer],
        )

    def next_due(self, club_time: float, *, low_priority: bool) -> StoredTask | None:
        row = self._run(
            "SELECT id, name, arguments, low_priority, failures, payer FROM tasks"
            " WHERE low_priority = ? AND due_at <= ? ORDER BY due_at, id LIMIT 1",
            [low_priority, club_time],
        ).fetchone()
        return StoredTask._make(row) if row else None

    def take(self, task: StoredTask) -> bool:
        return self._run("DELETE FROM tasks WHERE id = ?", [task.id]).rowcount > 0

    def postpone(self, task: StoredTask, until: float) -> None:
        self._run(
            "UPDATE tasks SET due_at = ?, failures = failures + 1 WHERE id = ?", [until, task.id]
        )

    def make_due(self, name: str) -> None:
        self._run("UPDATE tasks SET due_at = 0 WHERE name = ?", [name])

    def count(self) -> int:
        return self._count("SELECT count(*) FROM tasks")

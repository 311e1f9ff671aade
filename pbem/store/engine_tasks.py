"""What the computer players have yet to think about."""

from typing import Literal, NamedTuple

from pbem.store.rows import Queries


class EngineTask(NamedTuple):
    board: int
    kind: Literal["move", "draw", "hint"]
    revision: int


class DueTask(NamedTuple):
    task: EngineTask
    player: int
    computer: str
    """Its id."""
    is_live: bool
    waited: float
    is_visitors: bool


class EngineTasks(Queries):
    """At most one of each kind for a board, so the queue cannot outgrow the boards."""

    def add(self, task: EngineTask, now: float) -> None:
        self._run("INSERT OR REPLACE INTO engine_tasks VALUES (?, ?, ?, ?)", [*task, now])

    def due(self, now: float) -> list[DueTask]:
        rows = self._run(
            "SELECT board, task.kind, task.revision, first + second - players.number, handle,"
            " coalesce(json_extract(terms, '$.minutes'), 0) > 0, ?1 - task.due_at,"
            " (SELECT kind = 'visitor' FROM players AS own"
            " WHERE own.number = first + second - players.number)"
            " FROM engine_tasks AS task CROSS JOIN boards ON boards.number = board"
            " CROSS JOIN players ON players.number IN (first, second)"
            " WHERE task.due_at <= ?1 AND players.kind = 'computer'",
            [now],
        )
        return [DueTask(EngineTask(*row[:3]), *row[3:]) for row in rows]

    def postpone(self, task: EngineTask, until: float) -> None:
        self._run(
            "UPDATE engine_tasks SET due_at = ? WHERE board = ? AND kind = ? AND revision = ?",
            [until, *task],
        )

    def drop(self, task: EngineTask) -> None:
        self._run("DELETE FROM engine_tasks WHERE board = ? AND kind = ? AND revision = ?", task)

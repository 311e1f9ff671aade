"""Tasks: the pieces of a big job, each done in a later transaction of its own."""

from collections.abc import Callable
from typing import Concatenate, Generic, ParamSpec

from pbem.transaction import Transaction

P = ParamSpec("P")

_AT_ONCE = 60
"""Club time goes back a little after a fault, which must not delay a task that is due."""


class Task(Generic[P]):
    """A function that can be scheduled. Its arguments are stored as JSON."""

    def __init__(
        self, name: str, run: Callable[Concatenate[Transaction, P], None], low_priority: bool
    ) -> None:
        self.name, self.run, self.low_priority = name, run, low_priority

    def schedule(self, tx: Transaction, /, *args: P.args, **kwargs: P.kwargs) -> None:
        self.schedule_in(tx, -_AT_ONCE, *args, **kwargs)

    def schedule_in(
        self, tx: Transaction, seconds: float, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        due_at = tx.club_time + seconds
        tx.store.tasks.add(self.name, (args, kwargs), self.low_priority, due_at, tx.payer)


def task(
    name: str, *, low_priority: bool = False
) -> Callable[[Callable[Concatenate[Transaction, P], None]], Task[P]]:
    """`name` is stored, so it must never change. `low_priority` holds for the task's mail too."""
    return lambda run: Task(name, run, low_priority)

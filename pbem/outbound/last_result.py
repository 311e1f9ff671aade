"""Both players' mails show the same position, so it is drawn only once."""

from collections.abc import Callable
from typing import Generic, TypeVar

from pbem.rules.game import Position

T = TypeVar("T")


class LastResultCache(Generic[T]):
    """Goes by identity, since equal positions may mark different last moves."""

    def __init__(self, draw: Callable[[Position], T]) -> None:
        self._draw = draw
        self._latest: tuple[Position, T] | None = None

    def __call__(self, position: Position) -> T:
        latest = self._latest
        if latest is None or latest[0] is not position:
            latest = self._latest = position, self._draw(position)
        return latest[1]

"""The seeks that a mail names."""

from collections.abc import Container, Iterable

from pbem.store.seeks import Seek
from pbem.store.store import Store

MOST_NAMED = 3


def with_handles(store: Store, seeks: Iterable[Seek]) -> list[tuple[str, Seek]]:
    return [(store.players.get(seek.player).handle, seek) for seek in seeks]


def seeks_in(store: Store, games: Container[str], reader: int) -> list[tuple[str, Seek]]:
    """A live seek would be gone before the mail is read."""
    seeks = store.seeks.open_to(reader)
    lasting = [seek for seek in seeks if seek.game in games and not seek.terms.is_live]
    return with_handles(store, lasting[:MOST_NAMED])

"""Spectators' mail, which is written a few at a time after the players have theirs."""

import msgspec

from pbem.features.tasks import task
from pbem.outbound.board_news import for_spectators
from pbem.outbound.events import BoardEvent
from pbem.transaction import Transaction

_PUBLIC = {"opened", "accepted", "moved", "planned", "undone", "taken_back", "ended"}
_AT_A_TIME = 4


def schedule_spectators_mail(tx: Transaction) -> None:
    for number, news in tx.news.by_board().items():
        events: list[object] = [e for e in news if isinstance(e, BoardEvent) and e.kind in _PUBLIC]
        board = tx.store.boards.get(number)
        if events and board.is_visible_to(None) and tx.store.watchers.of(board, limit=1):
            tell_spectators.schedule(tx, number, board.revision, board.is_over, events, after=0)


@task("tell_spectators", low_priority=True)
def tell_spectators(
    tx: Transaction, number: int, revision: int, is_over: bool, events: list[object], after: int
) -> None:
    """If the game has gone on meanwhile, the later task's mail takes the place of this one."""
    board = tx.store.boards.get(number)
    if (board.revision, board.is_over) != (revision, is_over):
        return
    watchers = tx.store.watchers.of(board, after=after, limit=_AT_A_TIME)
    readers = [tx.store.players.get(each) for each in watchers if each not in board.players]
    told = msgspec.convert(events, list[BoardEvent])
    tx.news.events += for_spectators(tx.store, board, told, readers)
    if len(watchers) == _AT_A_TIME:
        tell_spectators.schedule(tx, number, revision, is_over, events, after=watchers[-1])

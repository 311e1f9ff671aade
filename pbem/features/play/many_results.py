"""When one request ends many games, as `stop` and a ban do, most results are written by tasks."""

from collections import defaultdict
from typing import Any

from pbem.features.tasks import task
from pbem.outbound.board_news import notices_about
from pbem.outbound.events import BoardEvent, Footnote
from pbem.transaction import Transaction

_AT_ONCE = 10


def postpone_many_results(tx: Transaction) -> None:
    footnotes: dict[int | None, list[Any]] = defaultdict(list)
    for event in tx.news.events:
        if isinstance(event, Footnote) and event.to.player:
            footnotes[event.board].append((event.to.player, event.kind, event.facts))
    ends = [
        first
        for first, *more in tx.news.by_board().values()
        if not more and isinstance(first, BoardEvent) and first.kind == "ended"
    ]
    for end in ends[_AT_ONCE:]:
        tell_result.schedule(tx, end.board, end.seat, footnotes[end.board])
    if postponed := {end.board for end in ends[_AT_ONCE:]}:
        tx.news.events[:] = [
            event
            for event in tx.news.events
            if not (isinstance(event, BoardEvent | Footnote) and event.board in postponed)
        ]


@task("tell_result")
def tell_result(tx: Transaction, number: int, seat: int | None, footnotes: list[Any]) -> None:
    board = tx.store.boards.get(number)
    for player, kind, facts in footnotes:
        tx.footnote(tx.store.players.get(player), kind, board, **facts)
    for notice in notices_about(tx.store, board, [BoardEvent(number, "ended", seat)], []):
        tx.send(notice)

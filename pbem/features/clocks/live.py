"""What live games need beyond their clocks."""

from pbem.features.tasks import task
from pbem.store.page_seats import OWN_PAGE
from pbem.transaction import Transaction

SEEK_LIFE = 600
_LOOK_AGAIN = 30


@task("lapse_live_seeks")
def lapse_live_seeks(tx: Transaction, player: int) -> None:
    """A live seek outlasts its first minutes only while its player has their page open."""
    seeks = [seek for seek in tx.store.seeks.of(player) if seek.terms.is_live]
    is_here = tx.store.page_seats.is_watching(player, OWN_PAGE)
    for seek in seeks:
        if is_here or tx.now < seek.posted_at + SEEK_LIFE:
            lapse_live_seeks.schedule_in(tx, _LOOK_AGAIN, player)
        else:
            tx.store.seeks.drop(seek)


def give_back_time(tx: Transaction, since: float) -> None:
    """Charge no live clock for the club time since then, in which the site was down."""
    for board in tx.store.boards.live():
        if board.clock and (started := board.clock.since) is not None:
            board.clock.since = started + max(0, tx.club_time - max(since, started))
            tx.store.boards.save(board)


def withdraw_unattended_seeks(tx: Transaction, player: int, left_at: float) -> None:
    """Whoever has closed their page would not see a live game begin."""
    for seek in tx.store.seeks.of(player):
        if seek.terms.is_live and seek.posted_at < left_at:
            tx.store.seeks.drop(seek)

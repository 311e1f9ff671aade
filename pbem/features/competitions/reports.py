"""A tournament's mails. Those for a whole field are written a few at a time."""

from collections.abc import Iterable

from pbem.club.player import Player
from pbem.club.tournament import THE_CLUB, Tournament
from pbem.features.tasks import task
from pbem.outbound.events import Addressee
from pbem.outbound.tournament_view import TournamentView
from pbem.transaction import Transaction, addressee

AT_A_TIME = 4


def view_of(tx: Transaction, tournament: Tournament) -> TournamentView:
    return TournamentView(tx.store, tournament, tx.now)


def organiser_of(tx: Transaction, tournament: Tournament) -> Player | None:
    """The operator organises a standing championship, if they are a player too."""
    if tournament.organiser != THE_CLUB:
        return tx.store.players.get(tournament.organiser)
    return operator_as_player(tx)


def operator_as_player(tx: Transaction) -> Player | None:
    return tx.store.players.by_address(tx.config.operator) if tx.config.operator else None


def report(
    tx: Transaction, to: Player | Addressee, view: TournamentView, occasion: str, **facts: object
) -> None:
    """Mail how it stands. `occasion` is the macro in tournament_news.j2 that opens the mail."""
    reader = addressee(to).player
    tx.tell(
        to, "tournaments.report", tournament=view, reader=reader, occasion=occasion, facts=facts
    )


def report_to_field(tx: Transaction, tournament: Tournament, but: int | None = None) -> None:
    """Tell all who are still in it, and its organiser, of a new round or of the end."""
    organiser = organiser_of(tx, tournament)
    readers = [*([organiser.number] if organiser else ()), *tournament.entrants]
    left_out = {*tournament.withdrawn, but}
    report_later(tx, tournament, (each for each in readers if each not in left_out), "stage")


def report_later(
    tx: Transaction, tournament: Tournament, readers: Iterable[int], occasion: str
) -> None:
    # All the pieces are scheduled now, so that they go before the round's boards.
    for batch in in_batches(readers):
        send_reports.schedule(tx, tournament.number, batch, occasion)


def in_batches(players: Iterable[int]) -> list[list[int]]:
    each_once = list(dict.fromkeys(players))
    return [each_once[at : at + AT_A_TIME] for at in range(0, len(each_once), AT_A_TIME)]


@task("tournament_reports")
def send_reports(tx: Transaction, number: int, readers: list[int], occasion: str) -> None:
    view = view_of(tx, tx.store.tournaments.get(number))
    for reader in readers:
        report(tx, tx.store.players.get(reader), view, occasion)

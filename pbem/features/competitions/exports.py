"""A tournament's table and games, as files by mail."""

from pbem.club.clock import DAY
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, KeyScope
from pbem.features.accounts.identity import enrol
from pbem.features.competitions.lookup import named_tournament, number_from_subject
from pbem.features.competitions.reports import view_of
from pbem.features.tasks import task
from pbem.outbound.events import Attachment, Notice
from pbem.outbound.result_files import GAMES_AT_A_TIME, games_sgf, tournament_csv
from pbem.transaction import Transaction, addressee

EXPORTS_A_DAY = 20


@CommandSpec(
    "tournament_export",
    ["[GAME] tournament export|csv|sgf [NUMBER] [LOGIN]"],
    help="tournament",
    key_scope=KeyScope.PLAYER,
    resolve=number_from_subject,
)
def export(ctx: CommandContext) -> None:
    tournament, player = named_tournament(ctx), enrol(ctx)
    if not ctx.tx.spend_allowance("tournament_export", player, EXPORTS_A_DAY, DAY):
        raise Refusal("competitions.too_many_exports", limit=EXPORTS_A_DAY)
    gather_games.schedule(ctx.tx, tournament.number, player.number, 0, "")


@task("tournament_export")
def gather_games(tx: Transaction, number: int, reader: int, done: int, records: str) -> None:
    """Add some games to the `records`, and mail them once all are there."""
    view = view_of(tx, tx.store.tournaments.get(number))
    boards = view.state.boards()[done:]
    records += games_sgf(tx.store, view, boards[:GAMES_AT_A_TIME])
    if boards[GAMES_AT_A_TIME:]:
        gather_games.schedule(tx, number, reader, done + GAMES_AT_A_TIME, records)
        return
    files = [Attachment(f"tournament-{number}.csv", tournament_csv(view))]
    files += [Attachment(f"tournament-{number}.sgf", records.encode())] if records else []
    to, facts = addressee(tx.store.players.get(reader)), {"tournament": view}
    tx.send(Notice(to, "tournaments.files", facts, attachments=files))

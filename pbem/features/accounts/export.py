"""A player's own games and data as files."""

import msgspec

from pbem.club.clock import DAY
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Typos
from pbem.features.accounts.identity import enrol
from pbem.features.tasks import task
from pbem.outbound.events import Attachment, Notice
from pbem.outbound.records import record_file
from pbem.store.personal import rows_about
from pbem.store.store import Store
from pbem.transaction import Transaction, addressee

_GAMES_IN_AN_EXPORT_MAIL = 500
_GAMES_AT_A_TIME = 50
_EXPORTS_PER_DAY = 3


@CommandSpec("export", ["export [LOGIN]"], help="record", typos=Typos(alone="export"))
def export(ctx: CommandContext) -> None:
    """Sends one file for each kind of game, and one with what is stored about the player."""
    tx, player = ctx.tx, enrol(ctx)
    if not tx.spend_allowance("export", player, _EXPORTS_PER_DAY, DAY):
        raise Refusal("accounts.too_many_exports", limit=_EXPORTS_PER_DAY)
    gather_games.run(tx, player.number, 0, 0, {})


@task("export")
def gather_games(
    tx: Transaction, reader: int, done: int, count: int, records: dict[str, str]
) -> None:
    """Add some games to the `count` in `records`, and mail these once there are enough."""
    player = tx.store.players.get(reader)
    is_first_mail = done < _GAMES_IN_AN_EXPORT_MAIL
    wanted = min(_GAMES_AT_A_TIME, _GAMES_IN_AN_EXPORT_MAIL - done % _GAMES_IN_AN_EXPORT_MAIL)
    for board in tx.until_full(tx.store.boards.all_of(reader, wanted, done)):
        done += 1
        if not board.is_mere_invitation:
            name, content = record_file(tx.store, board)
            name = f"{board.game}-games.{name.rpartition('.')[2]}"
            records[name] = records.get(name, "") + content.decode()
            count += 1
    has_more = bool(tx.store.boards.all_of(reader, 1, done))
    if not has_more or done % _GAMES_IN_AN_EXPORT_MAIL == 0:
        files = [Attachment(name, text.encode()) for name, text in records.items()]
        files += [_own_data(tx.store, player)] if is_first_mail else []
        facts = {"count": count, "with_data": is_first_mail}
        tx.news.answered.add(player.address or "")
        tx.send(Notice(addressee(player), "account.export", facts, attachments=files))
        count, records = 0, {}
    if has_more:
        gather_games.schedule(tx, reader, done, count, records)


def _own_data(store: Store, player: Player) -> Attachment:
    content = msgspec.json.format(msgspec.json.encode(rows_about(store, player)))
    return Attachment("your-data.json", content)

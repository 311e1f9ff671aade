"""A player's own games and data as files."""

from collections import defaultdict
from itertools import count

import msgspec

from pbem.club.clock import DAY
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Typos
from pbem.features.accounts.identity import enrol
from pbem.outbound.events import Attachment, Notice
from pbem.outbound.records import record_file
from pbem.store.personal import rows_about
from pbem.store.store import Store
from pbem.transaction import addressee

_GAMES_IN_AN_EXPORT_MAIL = 500
_EXPORTS_PER_DAY = 3


class TooManyExports(Refusal):
    limit: int


@CommandSpec("export", ["export [LOGIN]"], help="record", typos=Typos(alone="export"))
def export(ctx: CommandContext) -> None:
    """Sends one file for each kind of game, and one with what is stored about the player."""
    tx, player = ctx.tx, enrol(ctx)
    if not tx.spend_allowance("export", player, _EXPORTS_PER_DAY, DAY):
        raise TooManyExports(_EXPORTS_PER_DAY)
    for skipped in count(0, _GAMES_IN_AN_EXPORT_MAIL):
        boards = tx.store.boards.all_of(player.number, _GAMES_IN_AN_EXPORT_MAIL, skipped)
        if skipped and not boards:
            return
        played = [board for board in boards if not board.is_mere_invitation]
        records = defaultdict(list)
        for board in played:
            name, content = record_file(tx.store, board)
            records[f"{board.game}-games.{name.rpartition('.')[2]}"].append(content)
        files = [Attachment(name, b"".join(parts)) for name, parts in records.items()]
        files += [] if skipped else [_own_data(tx.store, player)]
        facts = {"count": len(played), "with_data": not skipped}
        tx.send(Notice(addressee(player), "account.export", facts, attachments=files))


def _own_data(store: Store, player: Player) -> Attachment:
    content = msgspec.json.format(msgspec.json.encode(rows_about(store, player)))
    return Attachment("your-data.json", content)

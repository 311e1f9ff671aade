"""A player's own games as files."""

from collections import defaultdict
from itertools import count

from pbem.club.clock import DAY
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Typos
from pbem.features.accounts.identity import enrol
from pbem.outbound.events import Attachment, Notice
from pbem.outbound.records import record_file
from pbem.transaction import addressee

_GAMES_IN_AN_EXPORT_MAIL = 500
_EXPORTS_PER_DAY = 3


class TooManyExports(Refusal):
    limit: int


@CommandSpec("export", ["export [LOGIN]"], help="record", typos=Typos(alone="export"))
def export(ctx: CommandContext) -> None:
    """Sends one file for each kind of game."""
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
        tx.send(Notice(addressee(player), "club.export", {"count": len(played)}, attachments=files))

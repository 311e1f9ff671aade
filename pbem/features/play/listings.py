"""`list` and the daily digest."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.commands.actor import Actor
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Needs, Typos
from pbem.outbound.events import Notice
from pbem.outbound.open_seeks import seeks_in
from pbem.outbound.view import BoardView
from pbem.store.store import Store
from pbem.transaction import Transaction, addressee

MOST_LISTED = 100
MOST_PICTURED = 12
_DIGEST_TIME = time(8)


def _needs_for_list(store: Store, actor: Actor) -> Needs:
    return Needs.PROOF if store.boards.has_private_running(actor.player or 0) else Needs.NOTHING


@CommandSpec(
    "list",
    ["list [LOGIN]", "GAME list"],
    help="list",
    needs=_needs_for_list,
    key_scope=KeyScope.PLAYER,
    typos=Typos(alone="list"),
)
def list_boards(ctx: CommandContext) -> None:
    if ctx.player:
        send_list(ctx.tx, ctx.player)
    else:
        ctx.tell("lists.listing", views=[], waiting=0, pictured=[], unlisted=0, digest=False)


def send_list(tx: Transaction, player: Player, *, digest: bool = False) -> None:
    """Send the list. Its key proves moves on the boards that it pictures, and on no others."""
    boards = tx.store.boards.running_of(player.number, MOST_LISTED)
    views = [BoardView(tx.store, board, player, tx.now) for board in boards]
    waiting = [view for view in views if view.your_turn]
    if digest and not waiting:
        return
    pictured = waiting[:MOST_PICTURED]
    revisions = {view.board.number: view.board.revision for view in pictured}
    number = tx.store_question("listing", player, revisions=revisions).number
    facts = {
        "views": waiting if digest else views,
        "waiting": tx.store.boards.count_waiting(player.number),
        "pictured": pictured,
        "unlisted": tx.store.boards.count_running(player.number) - len(views),
        "digest": digest,
        "seeks": seeks_in(tx.store, {board.game for board in boards}, player.number),
    }
    tx.send(
        Notice(
            addressee(player),
            "lists.listing",
            facts,
            "digest" if digest else "info",
            purpose=Purpose.LISTING,
            question=number,
            unsubscribe=Purpose.QUIT_DIGEST if digest else None,
        )
    )


def schedule_digest(tx: Transaction, player: Player) -> None:
    local = datetime.fromtimestamp(tx.now, ZoneInfo(player.preferences.timezone))
    day = local.date() + timedelta(days=local.time() >= _DIGEST_TIME)
    player.digest_at = datetime.combine(day, _DIGEST_TIME, local.tzinfo).timestamp()
    tx.store.players.save(player)

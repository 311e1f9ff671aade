"""`stop`, `start`, and unsubscribing."""

from pbem.club.board import Board
from pbem.club.clock import DAY
from pbem.club.keys import Key, Purpose
from pbem.club.ladder import DAYS_PLACE_IS_KEPT
from pbem.club.player import Player
from pbem.commands.actor import Actor
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Needs, Typos
from pbem.features.challenges.invitations import call_off
from pbem.features.challenges.seeks import withdraw_seeks
from pbem.features.competitions.ladders import leave_ladders
from pbem.features.competitions.tournaments import withdraw_entrant
from pbem.features.play.moves import resign_board
from pbem.features.tasks import task
from pbem.outbound.events import Notice
from pbem.rules.catalog import all_games
from pbem.store.store import Store
from pbem.transaction import Transaction

_BOARDS_AT_ONCE = 30


def _needs_for_stop(store: Store, actor: Actor) -> Needs:
    """A stranger's needs no proof, and one that would resign games is always asked about."""
    player = store.players.find(actor.player or 0)
    if player is None or player.kind != "member":
        return Needs.NOTHING
    # From another address it may be a forwarded mail's key, which must cost nobody their place.
    has_place = not actor.trusted and (
        any(each.has_entry_of(player.number) for each in store.tournaments.unfinished())
        or any(player.number in store.ladders.order(game) for game in store.ladders.games())
    )
    is_final = has_place or store.boards.count_running(player.number)
    return Needs.CONFIRMATION if is_final else Needs.PROOF


@CommandSpec(
    "stop",
    ["stop [LOGIN]", "signoff|delete LOGIN"],
    help="stop",
    needs=_needs_for_stop,
    key_scope=KeyScope.ANY_SENDER,
    typos=Typos(in_reply="stop", before_password="signoff"),
    needs_plain_yes=True,
    suggested_by={"stop": lambda wish: wish.command()},
)
def stop(ctx: CommandContext) -> None:
    stop_writing(ctx.tx, ctx.actor.address, ctx.player)
    if ctx.player and ctx.player.kind == "member":
        ctx.tx.send(Notice(ctx.to, "account.stopped", despite_stop=True))


@CommandSpec(
    "start",
    ["start [LOGIN]"],
    help="stop",
    key_scope=KeyScope.ANY_SENDER,
    typos=Typos(alone="start"),
    despite_stop=True,
)
def start(ctx: CommandContext) -> None:
    ctx.tx.store.players.set_stopped(ctx.actor.address, False)
    if ctx.player:
        ctx.player.stopped = False
        ctx.tx.store.players.save(ctx.player)
    ctx.tell("account.started")


def leave_everything(tx: Transaction, player: Player) -> None:
    """Give up every tournament, ladder, board, seek, session and subscription."""
    for tournament in tx.store.tournaments.unfinished():
        if tournament.has_entry_of(player.number):
            withdraw_entrant(tx, tournament, player)
    for game in tx.store.ladders.games():
        tx.store.ladders.remove(game, player.number)
    running = [board.number for board in tx.store.boards.running_of(player.number)]
    give_up_boards.run(tx, player.number, running)
    withdraw_seeks(tx, player)
    tx.store.sessions.drop_for(player.number)
    tx.store.watchers.drop_for(player.number)
    tx.store.daily_puzzles.drop_for(player.number)
    tx.store.questions.drop_for(player.number)


@task("give_up_boards")
def give_up_boards(tx: Transaction, player: int, numbers: list[int]) -> None:
    for board in map(tx.store.boards.get, numbers[:_BOARDS_AT_ONCE]):
        if not board.is_over:
            give_up(tx, board, player)
    if rest := numbers[_BOARDS_AT_ONCE:]:
        give_up_boards.schedule(tx, player, rest)


def give_up(tx: Transaction, board: Board, player: int) -> None:
    end = call_off if board.may_lapse and not board.accepted else resign_board
    end(tx, board, board.players.index(player))


def stop_writing(tx: Transaction, address: str, player: Player | None) -> None:
    """Write to this address no more. A member's own `+tag`s may go on playing."""
    tx.store.players.set_stopped(address, True)
    if player:
        player.stopped, player.digest_at = True, None
        tx.store.players.save(player)
        tx.store.outbox.drop_for(player.number)
        leave_everything(tx, player)


def unsubscribe(tx: Transaction, key: Key) -> bool:
    """Obey the key of a List-Unsubscribe, silently. False if we cannot tell whose it is.

    One click ends only the kind of mail that it came with, and costs a member nothing else.
    """
    player = tx.store.players.find(key.player)
    if player is None or player.address is None:
        if key.question:
            tx.store.players.stop_by_digest(key.question)
        return key.purpose != Purpose.QUIT_ALL or key.question != 0
    if key.purpose == Purpose.QUIT_REMINDERS:
        player.preferences.reminders = False
    elif key.purpose == Purpose.QUIT_DIGEST:
        player.digest_at = None
    elif key.purpose == Purpose.QUIT_PUZZLES:
        tx.store.daily_puzzles.drop_for(player.number)
    elif player.kind == "member":
        player.preferences.unsubscribed_games = [game.name for game in all_games()]
        leave_ladders.schedule_in(tx, DAYS_PLACE_IS_KEPT * DAY, player.number)
    else:
        stop_writing(tx, player.address, player)
    tx.store.players.save(player)
    return True

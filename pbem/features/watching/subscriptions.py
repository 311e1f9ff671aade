"""Getting the moves or results of other people's games."""

from dataclasses import replace

from pbem.club.refusal import Refusal
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandContext, CommandSpec
from pbem.commands.grammar import board_word_forms
from pbem.features.accounts.identity import enrol
from pbem.features.accounts.leaving import stop
from pbem.store.store import Store


@CommandSpec(
    "subscribe",
    [*board_word_forms("subscribe|sub"), "GAME subscribe|sub [LOGIN] BOARDS"],
    help="subscribe",
    topics="watch",
)
def subscribe(ctx: CommandContext) -> None:
    _watch(ctx, every_move=True)


@CommandSpec("notify", ["GAME notify [LOGIN] BOARDS"], help="subscribe")
def notify(ctx: CommandContext) -> None:
    _watch(ctx, every_move=False)


def _watch(ctx: CommandContext, *, every_move: bool) -> None:
    if ctx.board.is_over:
        raise Refusal("club.game_over")
    ctx.tx.store.watchers.add(ctx.board.number, enrol(ctx).number, every_move=every_move)
    ctx.tell_with_board("watching.watching", every_move=every_move)


def _stop_unless_watching(store: Store, command: Command, reply: Reply) -> Command:
    """From anyone but a spectator a bare `unsubscribe` may mean `stop`, or far less."""
    board = store.boards.find(reply.board or 0)
    if command.board or (board and reply.actor.player not in board.players):
        return command
    return replace(command.as_other(stop), doubtful=True)


@CommandSpec(
    "unsubscribe",
    [*board_word_forms("unsubscribe|unsub"), "GAME unsubscribe|unsub [LOGIN] BOARDS"],
    help="subscribe",
    everyday_word=True,
    resolve=_stop_unless_watching,
)
def unsubscribe(ctx: CommandContext) -> None:
    board, watchers, player = ctx.board, ctx.tx.store.watchers, ctx.to.player or 0
    if not (watchers.drop(board.number, player) or watchers.drop(board.game, player)):
        raise Refusal("watching.not_watching")
    ctx.tell("watching.unsubscribed", game=board.rules)


@CommandSpec(
    "subscribe_all", ["GAME subscribe|sub all [LOGIN]", "GAME subscribe|sub LOGIN all"], "subscribe"
)
def subscribe_all(ctx: CommandContext) -> None:
    ctx.tx.store.watchers.add(ctx.game.name, enrol(ctx).number, every_move=True)
    ctx.tell("watching.subscribed", game=ctx.game, every_move=True)


@CommandSpec(
    "unsubscribe_all",
    ["GAME unsubscribe|unsub all [LOGIN]", "GAME unsubscribe|unsub LOGIN all"],
    help="subscribe",
)
def unsubscribe_all(ctx: CommandContext) -> None:
    ctx.tx.store.watchers.drop(ctx.game.name, enrol(ctx).number)
    ctx.tell("watching.unsubscribed", game=ctx.game)


@CommandSpec("notify_all", ["GAME notify [LOGIN]"], help="subscribe")
def notify_all(ctx: CommandContext) -> None:
    """Switches on and off, as on pbmserv."""
    watchers, player = ctx.tx.store.watchers, enrol(ctx).number
    if watchers.drop(ctx.game.name, player):
        ctx.tell("watching.unsubscribed", game=ctx.game)
    else:
        watchers.add(ctx.game.name, player, every_move=False)
        ctx.tell("watching.subscribed", game=ctx.game, every_move=False)

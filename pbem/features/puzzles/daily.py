"""A puzzle each day, for those who ask for it and for as long as they answer."""

from contextlib import suppress
from dataclasses import replace

from pbem.club.assignment import DailyPuzzle
from pbem.club.clock import DAY
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, KeyScope
from pbem.features.accounts.identity import enrol
from pbem.features.puzzles.solving import new_puzzle
from pbem.features.tasks import task
from pbem.outbound.events import Notice
from pbem.rules.catalog import game_named
from pbem.transaction import Transaction, addressee

MOST_UNANSWERED = 7


@CommandSpec(
    "puzzles_on", ["GAME puzzles|puzzle on [LOGIN]"], help="puzzles", key_scope=KeyScope.PLAYER
)
def puzzles_on(ctx: CommandContext) -> None:
    tx, player, game = ctx.tx, enrol(ctx), ctx.game
    if not tx.store.puzzles.ratings(game.name):
        raise Refusal("puzzles.no_puzzles_left", game=game, has_any=False)
    if not tx.store.daily_puzzles.find(player.number, game.name):
        tx.store.daily_puzzles.add(DailyPuzzle(player.number, game.name))
    send_daily_puzzle.schedule(tx, player.number, game.name)
    ctx.tell("puzzles.daily_on", game=game, most=MOST_UNANSWERED)


@CommandSpec(
    "puzzles_off", ["[GAME] puzzles|puzzle off [LOGIN]"], help="puzzles", key_scope=KeyScope.PLAYER
)
def puzzles_off(ctx: CommandContext) -> None:
    tx, player = ctx.tx, ctx.to.player or 0
    if ctx.command.game:
        tx.store.daily_puzzles.delete(player, ctx.command.game)
    else:
        tx.store.daily_puzzles.drop_for(player)
    ctx.tell("puzzles.daily_off", game=ctx.command.game and ctx.game)


@CommandSpec(
    "unsubscribe_puzzles",
    ["unsubscribe|unsub"],
    help="puzzles",
    key_scope=KeyScope.PLAYER,
    replies_to=Purpose.PUZZLE,
)
def unsubscribe_puzzles(ctx: CommandContext) -> None:
    ctx.tx.store.daily_puzzles.drop_for(ctx.to.player or 0)
    ctx.tell("puzzles.daily_off", game=None)


@task("daily_puzzle", low_priority=True)
def send_daily_puzzle(tx: Transaction, number: int, game: str) -> None:
    daily, player = tx.store.daily_puzzles.find(number, game), tx.store.players.get(number)
    if daily is None:
        return
    send_daily_puzzle.schedule_in(tx, DAY, number, game)
    if player.gets_mail and player.vacation.until <= tx.club_time:
        daily.unanswered += 1
        tx.store.daily_puzzles.save(daily)
        tx.send(replace(_todays(tx, player, daily), unsubscribe=Purpose.QUIT_PUZZLES))


def _todays(tx: Transaction, player: Player, daily: DailyPuzzle) -> Notice:
    is_ignored = daily.unanswered > MOST_UNANSWERED
    if not is_ignored:
        with suppress(Refusal):  # None is left.
            return new_puzzle(tx, player, daily.game, daily=True)
    tx.store.daily_puzzles.delete(daily.player, daily.game)
    facts = {"game": game_named(daily.game), "ignored": MOST_UNANSWERED if is_ignored else 0}
    return Notice(addressee(player), "puzzles.daily_ended", facts)

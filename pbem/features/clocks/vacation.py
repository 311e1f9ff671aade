"""Vacations, during which a player's clocks stand."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from math import ceil
from zoneinfo import ZoneInfo

from pbem.club.clock import DAY
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope, Typos
from pbem.commands.slots import Fields, Fits, Lookups, with_args
from pbem.commands.typos import misuse, plain_words
from pbem.commands.wish import Wish
from pbem.features.accounts.identity import enrol
from pbem.features.accounts.settings import tell_settings
from pbem.features.tasks import task
from pbem.outbound.events import Notice
from pbem.reading.dates import is_only_dates, period_in, read_dates
from pbem.reading.vocabulary import vocabulary_of
from pbem.transaction import Transaction, addressee

_USUAL_DAYS = 14
_TOLD_AT_ONCE = 4


def _failed_vacation(line: str, lookups: Lookups) -> Refusal | None:
    words = plain_words(line)
    has_days = words[0] == "vacation" and len(words) <= 9 and re.search("[0-9]", line)
    return misuse("vacation") if has_days else None


def _dates(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if is_only_dates(text := " ".join(words).lower().rstrip("!")):
        yield len(words), with_args(fields, text)


def _wish_for_vacation(wish: Wish) -> Command | None:
    """It is cut to the days that are left, as some are better than none."""
    tx, player = wish.tx, wish.tx.store.players.find(wish.reply.actor.player or 0)
    if player is None or not tx.store.boards.count_running(player.number):
        return None
    today, left = _today(tx, player), max(1, _days_left(tx, player))
    period = period_in(wish.text, today, wish.vocabulary, _USUAL_DAYS)
    if period.is_dated:
        last = min(period.last, period.first + timedelta(left - 1))
        return wish.command(str(max(period.first, today)), str(last))
    is_away = player.vacation.until >= tx.club_time + period.days * DAY / 2
    return None if is_away else wish.command(str(min(period.days, left)))


@CommandSpec(
    "vacation",
    ["vacation NUMBER [days|day] [LOGIN]", "vacation =off [LOGIN]", "vacation DATES"],
    help="clock",
    key_scope=KeyScope.NO_FINISHED_BOARD,
    topics="clocks days",
    slots={"DATES": _dates},
    typos=Typos(before_argument="vacation", detect=_failed_vacation),
    suggested_by={"vacation": _wish_for_vacation, "away_notice": _wish_for_vacation},
)
def vacation(ctx: CommandContext) -> None:
    """Stops the player's clocks from now, or books that. `off` also drops a booking."""
    tx, player, asked = ctx.tx, enrol(ctx), " - ".join(ctx.args)
    player.vacation.before_it_began = None
    if asked == "off":
        player.vacation.starts_at = None
        _stop_clocks(tx, player, 0)
    elif asked.isdecimal():
        _stop_clocks(tx, player, int(asked))
    else:
        zone = ZoneInfo(player.preferences.timezone)
        own = vocabulary_of(player.preferences.language.tag)
        first, last, _ = read_dates(asked, _today(tx, player), own)
        _book(tx, player, _midnight(first, zone), _midnight(last + timedelta(days=1), zone))
    tell_settings(ctx, "vacation")


def begin_booked_vacation(tx: Transaction, player: Player) -> None:
    """Its days are spent only now. If too few are left by now, it is that much shorter."""
    booked = replace(player.vacation, before_it_began=None)
    player.vacation.starts_at = None
    running = (booked.until - tx.club_time) / DAY
    days = min((booked.ends_at - tx.now) / DAY, _days_left(tx, player))
    if days > max(0, running):
        _stop_clocks(tx, player, days)
    player.vacation.before_it_began = booked
    tx.store.players.save(player)


def undo_early_vacations(tx: Transaction) -> None:
    """After the system clock went back: those that its wrong date began are booked again."""
    for player in tx.store.players.early_on_vacation(tx.now):
        player.vacation = player.vacation.before_it_began or player.vacation
        _pause_boards(tx, player, max(tx.club_time, player.vacation.until))
        tx.store.players.save(player)


def _today(tx: Transaction, player: Player) -> date:
    return datetime.fromtimestamp(tx.now, ZoneInfo(player.preferences.timezone)).date()


def _midnight(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def _book(tx: Transaction, player: Player, starts_at: float, ends_at: float) -> None:
    if starts_at <= tx.now:
        _stop_clocks(tx, player, (ends_at - tx.now) / DAY)
        return
    left = player.vacation.days_left(tx.config.vacation_days, starts_at)
    if round((ends_at - starts_at) / DAY) > left:
        raise Refusal("clocks.too_few_vacation_days", left=left)
    player.vacation.starts_at, player.vacation.ends_at = starts_at, ends_at


def _days_left(tx: Transaction, player: Player) -> int:
    """Whole days of a running vacation that have not yet begun come back."""
    yearly, unused = tx.config.vacation_days, max(0.0, player.vacation.until - tx.club_time) // DAY
    return min(yearly, player.vacation.days_left(yearly, tx.now) + int(unused))


def _stop_clocks(tx: Transaction, player: Player, days: float) -> None:
    # The hour that the end of summer time adds costs no further day.
    left, spent = _days_left(tx, player), ceil(days - 1 / 23)
    if spent > left:
        raise Refusal("clocks.too_few_vacation_days", left=left)
    player.vacation.until = tx.club_time + days * DAY
    player.vacation.set_days_left(left - spent, tx.config.vacation_days, tx.now)
    _pause_boards(tx, player, player.vacation.until)
    if days and tx.spend_allowance("vacation news", player, 2, DAY):
        tell_opponents.schedule(tx, player.number, after=0)


@task("tell_of_vacation", low_priority=True)
def tell_opponents(tx: Transaction, number: int, after: int) -> None:
    """Each gets one mail, about their first board with this player."""
    player = tx.store.players.find(number)
    if player is None or player.vacation.until <= tx.club_time:
        return
    boards = [each for each in tx.store.boards.running_of(number) if each.stage == "open"]
    shared = {sum(b.players) - number: b.number for b in boards[::-1] if not b.terms.is_live}
    readers = sorted(each for each in shared if each > after and each != number)[:_TOLD_AT_ONCE]
    facts = {"until": tx.now + player.vacation.until - tx.club_time}
    for reader in readers:
        to = addressee(tx.store.players.get(reader))
        tx.send(Notice(to, "board.opponent_away", facts, board=shared[reader]))
    if len(readers) == _TOLD_AT_ONCE:
        tell_opponents.schedule(tx, number, after=readers[-1])


def _pause_boards(tx: Transaction, player: Player, until: float) -> None:
    for board in tx.store.boards.waiting_for(player.number):
        if board.clock and not board.terms.is_live:
            board.clock.pause_until(board.turn, tx.club_time, until)
            tx.store.boards.save(board)

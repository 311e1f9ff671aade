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
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Typos
from pbem.commands.slots import Fields, Fits, Lookups, with_args
from pbem.commands.typos import Misuse, plain_words
from pbem.features.accounts.identity import enrol
from pbem.features.accounts.settings import tell_settings
from pbem.features.clocks.dates import DATES, read_dates
from pbem.transaction import Transaction


class TooFewVacationDays(Refusal):
    left: int


def _failed_vacation(line: str, lookups: Lookups) -> Refusal | None:
    words = plain_words(line)
    has_days = words[0] == "vacation" and len(words) <= 9 and re.search("[0-9]", line)
    return Misuse("vacation") if has_days else None


def _dates(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    if DATES.fullmatch(text := " ".join(words).lower().rstrip("!")):
        yield len(words), with_args(fields, text)


@CommandSpec(
    "vacation",
    ["vacation NUMBER [days|day] [LOGIN]", "vacation =off [LOGIN]", "vacation DATES"],
    help="clock",
    key_scope=KeyScope.NO_FINISHED_BOARD,
    topics="clocks days",
    slots={"DATES": _dates},
    typos=Typos(before_argument="vacation", detect=_failed_vacation),
)
def vacation(ctx: CommandContext) -> None:
    """Stops the player's clocks from now, or books that. `off` also drops a booking."""
    tx, player, asked = ctx.tx, enrol(ctx), ctx.args[0]
    player.vacation.before_it_began = None
    if asked == "off":
        player.vacation.starts_at = None
        _stop_clocks(tx, player, 0)
    elif asked.isdecimal():
        _stop_clocks(tx, player, int(asked))
    else:
        zone = ZoneInfo(player.preferences.timezone)
        first, last = read_dates(asked, datetime.fromtimestamp(tx.now, zone).date())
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


def _midnight(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def _book(tx: Transaction, player: Player, starts_at: float, ends_at: float) -> None:
    if starts_at <= tx.now:
        _stop_clocks(tx, player, (ends_at - tx.now) / DAY)
        return
    left = player.vacation.days_left(tx.config.vacation_days, starts_at)
    if round((ends_at - starts_at) / DAY) > left:
        raise TooFewVacationDays(left)
    player.vacation.starts_at, player.vacation.ends_at = starts_at, ends_at


def _days_left(tx: Transaction, player: Player) -> int:
    """Whole days of a running vacation that have not yet begun come back."""
    yearly, unused = tx.config.vacation_days, max(0.0, player.vacation.until - tx.club_time) // DAY
    return min(yearly, player.vacation.days_left(yearly, tx.now) + int(unused))


def _stop_clocks(tx: Transaction, player: Player, days: float) -> None:
    # The hour that the end of summer time adds costs no further day.
    left, spent = _days_left(tx, player), ceil(days - 1 / 23)
    if spent > left:
        raise TooFewVacationDays(left)
    player.vacation.until = tx.club_time + days * DAY
    player.vacation.set_days_left(left - spent, tx.config.vacation_days, tx.now)
    _pause_boards(tx, player, player.vacation.until)


def _pause_boards(tx: Transaction, player: Player, until: float) -> None:
    for board in tx.store.boards.waiting_for(player.number):
        if board.clock and not board.terms.is_live:
            board.clock.pause_until(board.turn, tx.club_time, until)
            tx.store.boards.save(board)

"""Vacations, during which a player's clocks stand."""

from datetime import UTC, datetime

from pbem.club.clock import DAY
from pbem.club.player import Vacation
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Typos
from pbem.commands.slots import Lookups
from pbem.commands.typos import Misuse, plain_words
from pbem.features.accounts.identity import enrol
from pbem.features.accounts.settings import tell_settings


class TooFewVacationDays(Refusal):
    left: int


def _failed_vacation(line: str, lookups: Lookups) -> Refusal | None:
    words = plain_words(line)
    has_days = words[0] == "vacation" and len(words) <= 4 and any(map(str.isdecimal, words))
    return Misuse("vacation") if has_days else None


@CommandSpec(
    "vacation",
    ["vacation NUMBER [days|day] [LOGIN]", "vacation =off [LOGIN]"],
    help="clock",
    key_scope=KeyScope.PLAYER,
    topics="clocks days",
    typos=Typos(before_argument="vacation", detect=_failed_vacation),
)
def vacation(ctx: CommandContext) -> None:
    """Stops the player's clocks for that long from now. Whole days not yet begun come back."""
    tx, player, yearly = ctx.tx, enrol(ctx), ctx.tx.config.vacation_days
    days = 0 if ctx.args[0] == "off" else int(ctx.args[0])
    unused = int(max(0.0, player.vacation.until - tx.club_time) // DAY)
    left = min(yearly, player.vacation.days_left(yearly, tx.now) + unused)
    if days > left:
        raise TooFewVacationDays(left)
    until, year = tx.club_time + days * DAY, datetime.fromtimestamp(tx.now, UTC).year
    player.vacation = Vacation(until, year, yearly - left + days)
    for board in tx.store.boards.running_of(player.number):
        if board.clock and not board.terms.is_live and board.players[board.turn] == player.number:
            board.clock.pause_until(board.turn, tx.club_time, until)
            tx.store.boards.save(board)
    tell_settings(ctx, "vacation")

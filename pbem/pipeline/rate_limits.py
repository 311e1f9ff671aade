"""The limits on how much mail we take and answer."""

from pbem.addresses import counted
from pbem.club.clock import DAY, HOUR
from pbem.commands.actor import Actor
from pbem.transaction import Transaction

_IDLE_MAILS_COUNT_FOR = 365 * DAY


class TooMuchMail(Exception):
    """A player is past their rate. Their server is to try again later."""


def admit_mail(tx: Transaction, actor: Actor, *, is_idle: bool) -> int | None:
    """Count a mail. Returns how many more without a command are answered; None if not this one.

    Raises TooMuchMail.
    """
    limits, subject, counters = tx.config.limits, counted(actor.address), tx.store.counters
    if not limits.rate_limits:
        return limits.mails_without_command
    if actor.trusted:
        if counters.count("proven", subject, tx.now) >= limits.proven_mails_per_hour:
            raise TooMuchMail
        counters.add("proven", subject, tx.now + HOUR)
    if not is_idle:
        for kind in ("idle", "idle_unproven"):
            counters.clear(kind, subject)
        return limits.mails_without_command
    kind = "idle" if actor.trusted else "idle_unproven"
    left = limits.mails_without_command - counters.count(kind, subject, tx.now)
    if left <= 0:
        return None
    if has_answers_left(tx, actor):  # Otherwise a flood of junk would leave a row for each mail.
        counters.add(kind, subject, tx.now + _IDLE_MAILS_COUNT_FOR)
    return left - 1


def is_shut_out(tx: Transaction, actor: Actor, *, despite_stop: bool = False) -> bool:
    """Whether the actor is banned, has no address any more, or has said `stop`."""
    players = tx.store.players
    player = players.find(actor.player) if actor.player else None
    if not actor.address or (player and player.banned):
        return True
    is_member = player is not None and player.kind == "member"
    stopped = player.stopped if player and is_member else players.has_stopped(actor.address)
    return stopped and not despite_stop


def spend_answer(tx: Transaction, actor: Actor) -> bool:
    """Whether we may answer. A From can be forged, so answers to unproven mail are limited."""
    if not has_answers_left(tx, actor):
        return False
    for kind, subject, period, _ in _allowances(tx, actor):
        tx.store.counters.add(kind, subject, tx.now + period)
    tx.news.answered.add(actor.address)
    return True


def give_answer_back(tx: Transaction, actor: Actor) -> None:
    """A question that got its yes reached no bystander."""
    tx.store.counters.take_back("answer", counted(actor.address))


def has_answers_left(tx: Transaction, actor: Actor) -> bool:
    return all(
        tx.store.counters.count(kind, subject, tx.now) < most
        for kind, subject, _, most in _allowances(tx, actor)
    )


def _allowances(tx: Transaction, actor: Actor) -> list[tuple[str, str, int, int]]:
    """Each is a counter's kind and subject, its period, and the most that it allows."""
    limits, quota = tx.config.limits, tx.config.relay.daily_quota
    if actor.trusted or not limits.rate_limits:
        return []
    allowances = [
        ("answer", counted(actor.address), DAY, limits.unproven_answers_per_address_per_day),
        ("answers_in_hour", "", HOUR, limits.unproven_answers_per_hour),
    ]
    if quota:
        allowances.append(("answers_in_day", "", DAY, int(quota * limits.unproven_share_of_quota)))
    return allowances

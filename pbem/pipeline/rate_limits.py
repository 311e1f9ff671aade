"""The limits on how much mail we take and answer."""

from typing import NamedTuple

from pbem.addresses import counted
from pbem.club.clock import DAY, HOUR
from pbem.club.outgoing import Charge
from pbem.commands.actor import Actor
from pbem.features.accounts.sessions import LINK_LIFE
from pbem.features.budget import OWN_SHARE, Budget, note_dropped_answer, payer_at
from pbem.transaction import Transaction

_IDLE_MAILS_COUNT_FOR = 365 * DAY
_IDLE_SHARE = 1 / 2
"""Of the answers to unproven mail, what junk can take."""
_UNUSED_LINKS = 2
_VISITORS = "visitors"


class Allowance(NamedTuple):
    """A counter, and the most that it may count within `period` seconds."""

    kind: str
    subject: str
    period: float
    most: float


class TooMuchMail(Exception):
    """A player is past their rate. Their server is to try again later."""


def admit_mail(tx: Transaction, actor: Actor, *, is_idle: bool) -> int | None:
    """Count a mail. Returns how many more without a command are answered; None if not this one.

    Raises TooMuchMail.
    """
    limits, subject, counters = tx.config.limits, counted(actor.address), tx.store.counters
    tx.payer = _payer(actor)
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
    if left <= 0 or not has_room_for_idle_mail(tx, actor):
        return None
    counters.add(kind, subject, tx.now + _IDLE_MAILS_COUNT_FOR)
    return left - 1


def has_room_for_idle_mail(tx: Transaction, actor: Actor) -> bool:
    return _has_room(tx, _allowances(tx, actor, _IDLE_SHARE), _payer(actor))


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
    if is_allowed := _spend(tx, _allowances(tx, actor)):
        tx.news.answered.add(actor.address)
    return is_allowed


def spend_for_visitor(tx: Transaction, visitor: str, address: str) -> bool:
    """Whether a visitor of the site may have this address mailed. It costs no answer by mail.

    An address is refused only while it has links that still work, or to one who keeps asking.
    """
    tx.payer, limits = _VISITORS, tx.config.limits
    reader, asker = payer_at(address), payer_at(f"{visitor}@site")
    pool = _pool(tx, _VISITORS)
    allowances = [
        Allowance("links", reader, LINK_LIFE, _UNUSED_LINKS),
        Allowance("links", f"{reader} {asker}", DAY, limits.unproven_answers_per_address_per_day),
        *pool,
        *(each._replace(subject=asker, most=each.most * OWN_SHARE) for each in pool),
    ]
    return _spend(tx, allowances if limits.rate_limits else [])


def give_links_back(tx: Transaction, address: str) -> None:
    """A link that was used reached no bystander."""
    tx.store.counters.clear_beginning("links", payer_at(address))


def give_answer_back(tx: Transaction, actor: Actor) -> None:
    """A question that got its yes reached no bystander."""
    tx.store.counters.take_back("answer", counted(actor.address))


def has_answers_left(tx: Transaction, actor: Actor) -> bool:
    return _has_room(tx, _allowances(tx, actor))


def _payer(actor: Actor) -> str:
    """Mail that anyone could have forged is never charged to the person whom it names."""
    if actor.trusted:
        return payer_at(actor.address)
    return "unproven players" if actor.player else "unproven newcomers"


def _spend(tx: Transaction, allowances: list[Allowance]) -> bool:
    if not _has_room(tx, allowances):
        note_dropped_answer(tx)
        return False
    for kind, subject, period, _ in allowances:
        tx.store.counters.add(kind, subject, tx.now + period)
    return True


def _has_room(tx: Transaction, allowances: list[Allowance], payer: str = "") -> bool:
    counters = tx.store.counters
    if any(counters.count(kind, subject, tx.now) >= most for kind, subject, _, most in allowances):
        return False
    return not allowances or Budget(tx).has_room(Charge(payer or tx.payer or "", OWN_SHARE))


def _allowances(tx: Transaction, actor: Actor, share: float = 1) -> list[Allowance]:
    if actor.trusted or not tx.config.limits.rate_limits:
        return []
    most = tx.config.limits.unproven_answers_per_address_per_day
    return [
        Allowance("answer", counted(actor.address), DAY, most),
        *_pool(tx, _payer(actor), share),
    ]


def _pool(tx: Transaction, payer: str, share: float = 1) -> list[Allowance]:
    """What all who share this payer get together."""
    limits, quota = tx.config.limits, tx.config.relay.daily_quota
    pool = [Allowance("answers_in_hour", payer, HOUR, share * limits.unproven_answers_per_hour)]
    if quota:
        most = share * int(quota * limits.unproven_share_of_quota)
        pool.append(Allowance("answers_in_day", payer, DAY, most))
    return pool

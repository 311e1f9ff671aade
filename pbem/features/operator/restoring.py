"""Making a backup fit to serve, although the players have seen what came after it."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from pbem.club.clock import DAY
from pbem.club.player import Player, Vacation
from pbem.features.accounts.leaving import stop_writing
from pbem.features.operator.admin import exclude, forget, reissue_board
from pbem.store.meta import NumberSeries
from pbem.store.store import Store
from pbem.store.upkeep import (
    RESTORED_AT,
    drop_queued_mail,
    players_after,
    protecting_rows,
    take_over_rows,
)
from pbem.transaction import Transaction

MARGIN = 1000
"""Numbers skipped when nobody knows how many were used, and as many for each day of the gap."""
_OWN_CHOICES = ("handle", "address", "password_hash", "preferences", "digest_at", "suspended")


@dataclass(frozen=True)
class Replaced:
    """What is still worth knowing of the database that the backup replaces."""

    secrets: set[str]
    last_numbers: dict[NumberSeries, int]
    players: list[Player]
    rows: dict[str, list[dict[str, Any]]]

    @classmethod
    def read(cls, store: Store) -> "Replaced":
        return cls(
            _secrets(store), _last_numbers(store), players_after(store), protecting_rows(store)
        )

    def follows(self, backup: Store) -> bool:
        """Whether it is the same club at a later time, and not, say, a new and empty one."""
        later = all(self.last_numbers[name] >= last for name, last in _last_numbers(backup).items())
        return later and not self.secrets.isdisjoint(_secrets(backup))


def renew(tx: Transaction, made_at: float, replaced: Replaced | None) -> None:
    """Retire the keys, skip the numbers handed out since, and stop the clocks for the gap.

    Mail written before this has committed carries retired keys, so this writes none.
    """
    meta, known = tx.store.meta, _last_numbers(tx.store)
    keyring = meta.keyring().renewed(
        tx.rng.randbytes(32).hex(),
        last_player=known["player"],
        last_board=known["board"],
        last_question=known["question"],
    )
    exact = replaced is not None and replaced.follows(tx.store)
    margin = 0 if exact else int(MARGIN * (1 + max(0, tx.now - made_at) / DAY))
    for name, last in known.items():
        meta.set_last_number(
            name, max(last, replaced.last_numbers[name] if replaced else 0) + margin
        )
    meta.set("keyring", keyring)
    tx.store.sessions.drop_all()
    uptime = meta.uptime()
    uptime.seen_at = uptime.seen_at or made_at
    uptime.skip_to(tx.now, turned_mail_away=True)
    meta.set("uptime", uptime)
    meta.set(RESTORED_AT, tx.now)
    drop_queued_mail(tx.store)


def keep_protections(tx: Transaction, replaced: Replaced) -> None:
    """A restore gives no former mailbox or password its power back, and ends no refusal of mail."""
    players = tx.store.players
    for later in replaced.players:
        player = players.find(later.number)
        if player is None:  # Others may have blocked them, or the operator banned them.
            players.add(replace(later, vacation=Vacation()), with_address=False)
        elif later.kind != "erased":
            for name in _OWN_CHOICES:
                setattr(player, name, getattr(later, name))
            players.save(player)
            for question in tx.store.questions.to_other_addresses(
                later.number, later.address or ""
            ):
                tx.store.questions.settle(question)
        elif player.kind != "erased":
            forget(tx, player)
    take_over_rows(tx.store, replaced.rows)
    for later in replaced.players:
        if later.address and (later.stopped or later.banned):
            player = players.get(later.number)
            if later.stopped and not player.stopped:
                stop_writing(tx, later.address, player)
            if later.banned and not player.banned:
                exclude(tx, player)


def mail_boards(tx: Transaction, numbers: list[int]) -> None:
    for board in map(tx.store.boards.get, numbers):
        board.conditional_moves = [[], []]  # a player may have thought better of them since
        reissue_board(tx, board, "restored")


def _secrets(store: Store) -> set[str]:
    keyring = store.meta.keyring()
    return {keyring.secret, *(old.secret for old in keyring.retired)}


def _last_numbers(store: Store) -> dict[NumberSeries, int]:
    return {name: store.meta.last_number(name) for name in get_args(NumberSeries)}

"""Making a backup fit to serve, although the players have seen what came after it."""

from dataclasses import dataclass
from typing import get_args

from pbem.club.clock import DAY
from pbem.club.player import Player
from pbem.features.accounts.leaving import stop_writing
from pbem.features.operator.admin import exclude, forget, reissue_board
from pbem.store.meta import NumberSeries
from pbem.store.store import Store
from pbem.store.upkeep import RESTORED_AT, all_players, drop_queued_mail, stopped_addresses
from pbem.transaction import Transaction

MARGIN = 1000
"""Numbers skipped when nobody knows how many were used, and as many for each day of the gap."""


@dataclass(frozen=True)
class Replaced:
    """What is still worth knowing of the database that the backup replaces."""

    secrets: set[str]
    last_numbers: dict[NumberSeries, int]
    stopped_addresses: list[str]
    departed: list[Player]

    @classmethod
    def read(cls, store: Store) -> "Replaced":
        departed = [p for p in all_players(store) if p.stopped or p.banned or p.kind == "erased"]
        return cls(_secrets(store), _last_numbers(store), stopped_addresses(store), departed)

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


def keep_departures(tx: Transaction, replaced: Replaced) -> None:
    """Nobody who was gone is written to again because of a restore."""
    players = tx.store.players
    for address in replaced.stopped_addresses:
        players.set_stopped(address, True)
    for later in replaced.departed:
        player = players.find(later.number)
        if player is None or player.address is None:
            continue
        if later.stopped and not player.stopped:
            stop_writing(tx, player.address, player)
        if later.banned and not player.banned:
            exclude(tx, player)
        if later.kind == "erased":
            forget(tx, player)


def mail_boards(tx: Transaction, numbers: list[int]) -> None:
    for board in map(tx.store.boards.get, numbers):
        board.conditional_moves = [[], []]  # a player may have thought better of them since
        reissue_board(tx, board, "restored")


def _secrets(store: Store) -> set[str]:
    keyring = store.meta.keyring()
    return {keyring.secret, *(old.secret for old in keyring.retired)}


def _last_numbers(store: Store) -> dict[NumberSeries, int]:
    return {name: store.meta.last_number(name) for name in get_args(NumberSeries)}

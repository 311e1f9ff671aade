"""Players, their ids and addresses, and whom they refuse."""

from unicodedata import normalize

from pbem.addresses import address_digest, counted, folded
from pbem.club.player import Player
from pbem.store.rows import Rows

_DIGESTS = "@digest.invalid"
_PLAYS = (
    "(EXISTS (SELECT 1 FROM ratings WHERE ratings.player = players.number)"
    " OR EXISTS (SELECT 1 FROM seats JOIN boards ON boards.number = seats.board"
    " WHERE seats.player = players.number AND NOT json_extract(terms, '$.private')"
    " AND (accepted OR iif(challenger, second, first) = seats.player)))"
)


class Players(Rows[Player]):
    table, kind = "players", Player

    def add(self, player: Player, *, with_address: bool = True) -> Player:
        super().add(player)
        self.reserve_handle(player)
        if player.address and with_address:
            self.add_address(player.address, player.number, proven=True)
        return player

    def by_handle(self, handle: str) -> Player | None:
        """Also by an id that the player had earlier."""
        join = "JOIN handles ON handles.player = number WHERE handles.handle = ?"
        return self.first(join, [normalize("NFKC", handle).lower()])

    def handles_of_others(self, player: int | None) -> list[str]:
        """Also those that they had earlier."""
        return self._column("SELECT handle FROM handles WHERE player IS NOT ?", [player])

    def reserve_handle(self, player: Player) -> None:
        self._run("INSERT OR IGNORE INTO handles VALUES (?, ?)", [player.handle, player.number])

    def handles_from(self, stem: str) -> set[str]:
        """The stem itself if taken, and the taken ids that go on from it with a digit."""
        query = "SELECT handle FROM handles WHERE handle >= ? AND handle < ?"
        return set(self._column(query, [stem, stem + ":"]))

    def by_address(self, address: str) -> Player | None:
        """The player who has shown that this address is theirs."""
        join = "JOIN addresses ON player = number WHERE addresses.address = ? AND proven"
        return self.first(join, [folded(address)])

    def speaks_for(self, address: str, player: int) -> bool:
        return self._exists(
            "SELECT 1 FROM addresses WHERE address = ? AND player = ?", [folded(address), player]
        )

    def addresses_of(self, player: int) -> list[str]:
        return self._column("SELECT address FROM addresses WHERE player = ?", [player])

    def add_address(self, address: str, player: int, *, proven: bool) -> None:
        """An unproven address only lets the player's keys count: anyone can write it in From."""
        self._run(
            "INSERT INTO addresses (address, player, proven) VALUES (?, ?, ?)"
            " ON CONFLICT (address, player) DO UPDATE SET proven = max(proven, excluded.proven)",
            [folded(address), player, proven],
        )

    def drop_address(self, address: str, player: int) -> None:
        self._run(
            "DELETE FROM addresses WHERE address = ? AND player = ?", [folded(address), player]
        )

    def signs(self, address: str, player: int) -> bool:
        """Whether the player's mail from this address is known to carry a DKIM signature."""
        return self._exists(
            "SELECT 1 FROM addresses WHERE address = ? AND player = ? AND signs",
            [folded(address), player],
        )

    def set_signs(self, address: str, signs: bool) -> None:
        self._run(
            "UPDATE addresses SET signs = ?2 WHERE address = ?1 AND signs != ?2",
            [folded(address), signs],
        )

    def members(self, limit: int, offset: int = 0, *, containing: str = "") -> list[Player]:
        """Those who have agreed to play, and are still here."""
        clause = (
            f"WHERE kind = 'member' AND NOT (stopped OR banned) AND instr(handle, ?) AND {_PLAYS}"
            " ORDER BY handle LIMIT ? OFFSET ?"
        )
        return self.select(clause, [containing.lower(), limit, offset])

    def has_page(self, player: Player) -> bool:
        """Someone who was only invited, looks on or plays in private has not agreed to be shown."""
        if player.kind not in ("member", "computer") or player.banned:
            return False
        return self._exists(f"SELECT 1 FROM players WHERE number = ? AND {_PLAYS}", [player.number])

    def due_a_digest(self, now: float, limit: int) -> list[Player]:
        return self.select("WHERE digest_at <= ? ORDER BY digest_at LIMIT ?", [now, limit])

    def due_a_vacation(self, now: float, limit: int) -> list[Player]:
        return self.select("WHERE json_extract(vacation, '$.starts_at') <= ? LIMIT ?", [now, limit])

    def early_on_vacation(self, now: float) -> list[Player]:
        began = "json_extract(vacation, '$.before_it_began.starts_at')"
        return self.select(f"WHERE {began} > ?", [now])

    def has_stopped(self, address: str) -> bool:
        return self._exists("SELECT 1 FROM stops WHERE address IN (?, ?)", _stop_forms(address))

    def set_stopped(self, address: str, stopped: bool) -> None:
        if stopped:
            self._run("INSERT OR IGNORE INTO stops VALUES (?)", [counted(address)])
        else:
            self._run("DELETE FROM stops WHERE address IN (?, ?)", _stop_forms(address))

    def stop_by_digest(self, digest: int) -> None:
        """For an address that we no longer hold, by its `address_digest`."""
        self.set_stopped(f"{digest}{_DIGESTS}", True)

    def blocks(self, player: int, other: int) -> bool:
        return self._exists(
            "SELECT 1 FROM blocks WHERE player = ? AND blocked = ?", [player, other]
        )

    def blocked_by(self, player: int) -> list[Player]:
        return self.select("JOIN blocks ON blocked = number WHERE player = ?", [player])

    def set_blocked(self, player: int, other: int, blocked: bool) -> None:
        change = "INSERT OR IGNORE INTO blocks VALUES (?, ?)"
        undo = "DELETE FROM blocks WHERE player = ? AND blocked = ?"
        self._run(change if blocked else undo, [player, other])


def _stop_forms(address: str) -> tuple[str, str]:
    return counted(address), f"{address_digest(address)}{_DIGESTS}"

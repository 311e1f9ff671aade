"""Browser sessions, and the mailed links and codes that open them. Only hashes are stored."""

from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

import msgspec

from pbem.store.rows import Queries, as_json

MOST_SESSIONS = 50
MOST_GUESSES = 5


@dataclass(frozen=True)
class Arrival:
    """What a browser brings along when it asks to sign in."""

    path: str = "me"
    """The page to go back to."""
    visitor: int | None = None
    lessons: tuple[str, ...] = ()
    invite_link: str | None = None


class SignIn(NamedTuple):
    address: str
    arrival: Arrival


class Sessions(Queries):
    def add(self, token: str, player: int, until: float, board: int | None) -> None:
        """With a `board`, the token is good for that board alone."""
        # A player's oldest sessions make room, so the table needs no sweep.
        self._run(
            "DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions"
            " WHERE player = ? ORDER BY until DESC LIMIT -1 OFFSET ?)",
            [player, MOST_SESSIONS - 1],
        )
        self._run(
            "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?)",
            [_hash(token), player, until, board],
        )

    def player_of(self, token: str, now: float, board: int | None) -> int | None:
        return self._value(
            "SELECT player FROM sessions WHERE hash = ? AND until > ?"
            " AND (board IS NULL OR board = ?)",
            [_hash(token), now, board],
        )

    def drop(self, token: str) -> None:
        self._run("DELETE FROM sessions WHERE hash = ?", [_hash(token)])

    def drop_for(self, player: int) -> None:
        for table in ("sessions", "sign_ins"):
            self._run(f"DELETE FROM {table} WHERE player = ?", [player])

    def drop_all(self) -> None:
        for table in ("sessions", "sign_ins"):
            self._run(f"DELETE FROM {table}")

    def add_sign_in(
        self, asked: SignIn, player: int | None, until: float, link: str, browser: str, code: str
    ) -> None:
        """`browser` is a secret of the one browser in which the code counts, or empty."""
        hashes = (_hash(browser), _hash(browser + code)) if browser else (None, None)
        row = _hash(link), *hashes, asked.address, player, as_json(asked.arrival), until
        self._run("INSERT INTO sign_ins VALUES (?, ?, ?, ?, ?, ?, 0, ?)", row)

    def by_link(self, link: str, now: float) -> SignIn | None:
        return self._first("link = ?", _hash(link), now)

    def by_browser(self, browser: str, now: float) -> SignIn | None:
        """The newest whose code still counts."""
        return self._first(f"browser = ? AND guesses < {MOST_GUESSES}", _hash(browser), now)

    def spend_link(self, link: str) -> None:
        """The code stays, as a mail app may have opened the link in a browser of its own."""
        self._run("UPDATE sign_ins SET link = NULL WHERE link = ?", [_hash(link)])

    def spend_code(self, browser: str, code: str, now: float) -> SignIn | None:
        """A wrong one counts against all of that browser's codes."""
        found = self._first(f"code = ? AND guesses < {MOST_GUESSES}", _hash(browser + code), now)
        change = "DELETE FROM sign_ins" if found else "UPDATE sign_ins SET guesses = guesses + 1"
        self._run(f"{change} WHERE browser = ?", [_hash(browser)])
        return found

    def drop_expired(self, now: float) -> None:
        self._run("DELETE FROM sign_ins WHERE until <= ?", [now])

    def _first(self, test: str, hashed: bytes, now: float) -> SignIn | None:
        row = self._run(
            f"SELECT address, arrival FROM sign_ins WHERE {test} AND until > ? ORDER BY until DESC",
            [hashed, now],
        ).fetchone()
        return SignIn(row[0], msgspec.json.decode(row[1], type=Arrival)) if row else None


def _hash(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()

"""Who plays a board on the site, who is looking at one now, and whose mail is held back."""

from collections import Counter
from typing import NamedTuple

from sqlite_utils import Database

from pbem.store.rows import Queries

OWN_PAGE = 0
"""In place of a board's number: the player's page of all their boards."""


class HeldMail(NamedTuple):
    since: float
    """In club time."""
    messages: int
    """How many of the opponent's latest messages it is to hold."""


class PageSeats(Queries):
    def __init__(self, db: Database) -> None:
        self._db = db
        self.open_pages: Counter[tuple[int, int]] = Counter()
        """By player and board. It is not stored: only the daemon knows of open pages."""
        self.site_seen_at: float | None = None
        """The club time at which the site's process last gave a sign. Nor is this stored."""

    def is_watching(self, player: int, board: int) -> bool:
        return self.open_pages[player, board] > 0

    def moved_on_page(self, player: int, board: int) -> bool:
        """Whether the player's last move was made there."""
        return self._exists(
            "SELECT 1 FROM seats WHERE player = ? AND board = ? AND on_page", [player, board]
        )

    def note_move(self, player: int, board: int, *, on_page: bool) -> None:
        self._run(
            "UPDATE seats SET on_page = ?1 WHERE player = ?2 AND board = ?3 AND on_page != ?1",
            [on_page, player, board],
        )

    def held_mail(self, player: int, board: int) -> HeldMail | None:
        row = self._run(
            "SELECT since, messages FROM held_mail WHERE player = ? AND board = ?", [player, board]
        ).fetchone()
        return HeldMail(*row) if row else None

    def hold_mail(self, player: int, board: int, club_time: float, messages: int) -> None:
        self._run(
            "INSERT INTO held_mail VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET messages = messages + excluded.messages",
            [player, board, club_time, messages],
        )

    def drop_held_mail(self, player: int, board: int) -> None:
        self._run("DELETE FROM held_mail WHERE player = ? AND board = ?", [player, board])

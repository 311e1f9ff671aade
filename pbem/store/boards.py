"""Boards, their moves, and who sits at them."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlite_utils import Database

from pbem.club.board import DRAWN_ENDS, Board, Move
from pbem.store.changes import Changes
from pbem.store.rows import Rows

# As Board.is_visible_to has it for an outsider.
PUBLIC = (
    "NOT json_extract(terms, '$.private') AND stage != 'invited'"
    " AND coalesce(end, '') NOT IN ('declined', 'expired')"
)
_SEATED = "JOIN seats ON seats.board = number WHERE seats.player = ?"
_THEIR_TURN = "running = 1 AND stage = 'open' AND iif(turn, second, first) = seats.player"
_DEADLINE = (
    "coalesce(json_extract(clock, '$.since'), changed_at)"
    " + json_extract(clock, '$.banks[' || turn || ']')"
)


class Boards:
    def __init__(self, db: Database, changes: Changes) -> None:
        self._db, self._changes = db, changes
        self.rows = Rows(db, "boards", Board)

    def find(self, number: int) -> Board | None:
        board = self.rows.find(number)
        return board and self._with_moves(board)

    def find_without_moves(self, number: int) -> Board | None:
        """Enough to start its clock, at a cost that does not grow with the game."""
        return self.rows.find(number)

    def get(self, number: int) -> Board:
        board = self.find(number)
        if board is None:
            raise KeyError(f"no board {number}")
        return board

    def game_of(self, number: int) -> str | None:
        row = self._db.execute("SELECT game FROM boards WHERE number = ?", (number,)).fetchone()
        return str(row[0]) if row else None

    def add(self, board: Board) -> None:
        board.due_at = board.next_due()
        self.rows.add(board)
        for player in set(board.players):
            self._db.execute(
                "INSERT INTO seats (player, board, running) VALUES (?, ?, 1)",
                (player, board.number),
            )
        self._changes.add(board.number)

    def save(self, board: Board) -> None:
        board.due_at = board.next_due()
        self.rows.save(board)
        self._changes.add(board.number)
        if board.is_over:
            self._db.execute(
                "UPDATE seats SET running = 0 WHERE player IN (?, ?) AND board = ?",
                (*board.players, board.number),
            )

    def add_move(self, board: Board, move: Move) -> None:
        board.moves.append(move)
        in_full = None if move.in_full == move.text else move.in_full
        self._db.execute(
            "INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)",
            (board.number, len(board.moves), move.seat, move.text, in_full, int(move.played_at)),
        )

    def keep_moves(self, board: Board, count: int) -> None:
        del board.moves[count:]
        self._db.execute("DELETE FROM moves WHERE board = ? AND ply > ?", (board.number, count))

    def thread_of(self, player: int, board: int) -> str | None:
        """The id of the first mail to this player about this board."""
        row = self._db.execute(
            "SELECT thread FROM seats WHERE player = ? AND board = ?", (player, board)
        ).fetchone()
        return str(row[0]) if row and row[0] else None

    def start_thread(self, player: int, board: int, message_id: str) -> None:
        self._db.execute(
            "UPDATE seats SET thread = ? WHERE player = ? AND board = ?",
            (message_id, player, board),
        )

    def running_of(self, player: int, limit: int = -1) -> list[Board]:
        """Invitations too; those that wait for the player come first, the most urgent ahead."""
        waits = "iif(stage = 'invited', 1 - challenger, turn)"
        theirs = f"iif({waits}, second, first) = seats.player"
        order = f"ORDER BY NOT {theirs}, iif({theirs}, {_DEADLINE}, 0) NULLS LAST, number"
        return self._select(f"{_SEATED} AND running = 1 {order} LIMIT ?", (player, limit))

    def waiting_for(self, player: int) -> list[Board]:
        """The open boards on which it is their turn, without their moves."""
        return self.rows.select(f"{_SEATED} AND {_THEIR_TURN}", (player,))

    def count_waiting(self, player: int) -> int:
        counting = f"SELECT count(*) FROM boards {_SEATED} AND {_THEIR_TURN}"
        return int(self._db.execute(counting, (player,)).fetchone()[0])

    def between_people(self, at_most: int) -> list[int]:
        """The running boards to which two people have agreed."""
        found = self._db.execute(
            "SELECT number FROM boards WHERE stage = 'open' AND accepted AND first != second"
            " AND NOT EXISTS (SELECT 1 FROM players"
            " WHERE players.number IN (first, second) AND kind = 'computer') LIMIT ?",
            (at_most,),
        )
        return [number for (number,) in found]

    def running_without_moves(self, player: int) -> list[Board]:
        return self.rows.select(f"{_SEATED} AND running = 1 ORDER BY number", (player,))

    def next_waiting(self, player: int, *, after: int) -> int | None:
        """They go round by number. Deadlines change, and by those some would never come up."""
        row = self._db.execute(
            f"SELECT number FROM boards {_SEATED} AND {_THEIR_TURN} AND first != second"
            " AND number != ?2 ORDER BY number < ?2, number LIMIT 1",
            (player, after),
        ).fetchone()
        return int(row[0]) if row else None

    def finished_of(self, player: int, limit: int) -> list[Board]:
        """The latest first."""
        clause = f"{_SEATED} AND running = 0 ORDER BY changed_at DESC LIMIT ?"
        return self._select(clause, (player, limit))

    def live(self) -> list[Board]:
        """The running live games, without their moves."""
        return self.rows.select("WHERE stage = 'open' AND json_extract(terms, '$.minutes')")

    def has_private_running(self, player: int) -> bool:
        private = f"{_SEATED} AND running = 1 AND json_extract(terms, '$.private')"
        return self.rows.first(private, (player,)) is not None

    def count_running(self, player: int, game: str | None = None) -> int:
        counting = f"SELECT count(*) FROM boards {_SEATED} AND running = 1"
        found = self._db.execute(f"{counting} AND game = coalesce(?, game)", (player, game))
        return int(found.fetchone()[0])

    def all_of(self, player: int, limit: int, offset: int = 0) -> list[Board]:
        return self._select(f"{_SEATED} ORDER BY board LIMIT ? OFFSET ?", (player, limit, offset))

    def public(
        self,
        *,
        limit: int,
        game: str | None = None,
        player: int | None = None,
        over: bool | None = None,
        before: int | None = None,
    ) -> list[Board]:
        """Boards that anyone may see, the newest first; `before` is a board number."""
        number = "number" if player is None else "seats.board"
        wanted = {
            "seats.player = ?": player,
            "game = ?": game,
            "stage = ?": None if over is None else "over" if over else "open",
            f"{number} < ?": before,
        }
        tests = {test: value for test, value in wanted.items() if value is not None}
        join = "" if player is None else "JOIN seats ON seats.board = number"
        where = " AND ".join((PUBLIC, *tests))
        clause = f"{join} WHERE {where} ORDER BY {number} DESC LIMIT ?"
        return self._select(clause, (*tests.values(), limit))

    def has_shown(self, player: int, handle: str) -> bool:
        """Whether the player began a public board under this id."""
        clause = f"{_SEATED} AND {PUBLIC} AND (title GLOB ? OR title GLOB ?)"
        return self.rows.first(clause, (player, f"*: {handle} vs *", f"* vs {handle}")) is not None

    def head_to_head(self, player: int, other: int) -> list[tuple[str, int, int, int]]:
        """For each game: its name, and the public boards that `player` won, lost and drew."""
        rows = self._db.execute(
            "SELECT game, total(iif(winner, second, first) = ?1 AND winner NOT NULL),"
            " total(iif(winner, second, first) = ?2 AND winner NOT NULL),"
            f" total(winner IS NULL AND end IN {DRAWN_ENDS})"
            " FROM seats JOIN boards ON number = board WHERE player = ?1 AND running = 0"
            f" AND first + second - ?1 = ?2 AND {PUBLIC} GROUP BY game",
            (player, other),
        )
        return [(game, int(won), int(lost), int(drawn)) for game, won, lost, drawn in rows]

    def due(self, club_time: float, limit: int) -> list[Board]:
        return self._select("WHERE due_at <= ? ORDER BY due_at LIMIT ?", (club_time, limit))

    def first_due_at(self) -> float | None:
        row = self._db.execute("SELECT min(due_at) FROM boards WHERE due_at NOT NULL").fetchone()
        return None if row[0] is None else float(row[0])

    def _select(self, clause: str, values: Sequence[Any]) -> list[Board]:
        return [self._with_moves(board) for board in self.rows.select(clause, values)]

    def _with_moves(self, board: Board) -> Board:
        if not board.moves:
            rows = self._db.execute(
                "SELECT seat, move, coalesce(in_full, move), played_at FROM moves"
                " WHERE board = ? ORDER BY ply",
                (board.number,),
            )
            board.moves = msgspec.convert(rows.fetchall(), list[Move])
        return board

"""Boards, their moves, who sits at them, and which of them changed last."""

import msgspec
from sqlite_utils import Database

from pbem.club.board import DRAWN_ENDS, Board, Move
from pbem.store.rows import Queries, Rows, Values

_CHANGES_KEPT = 1000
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


class Changes(Queries):
    """From these the site knows whom to tell."""

    def add(self, board: int) -> None:
        number = self._run("INSERT INTO changes (board) VALUES (?)", [board]).lastrowid or 0
        if number % _CHANGES_KEPT == 0:
            self._run("DELETE FROM changes WHERE number <= ?", [number - _CHANGES_KEPT])

    def after(self, number: int) -> tuple[int, set[int] | None]:
        """The latest change's number, and the boards; None if some changes are no longer kept."""
        rows = self._run(
            "SELECT number, board FROM changes WHERE number > ? ORDER BY number", [number]
        ).fetchall()
        if rows and rows[0][0] != number + 1:
            return rows[-1][0], None
        return rows[-1][0] if rows else number, {board for _, board in rows}


class Boards(Rows[Board]):
    table, kind = "boards", Board

    def __init__(self, db: Database, changes: Changes) -> None:
        super().__init__(db)
        self._changes = changes

    def find(self, *key: int) -> Board | None:
        board = super().find(*key)
        return board and self._with_moves(board)

    def find_without_moves(self, number: int) -> Board | None:
        """Enough to start its clock, at a cost that does not grow with the game."""
        return super().find(number)

    def game_of(self, number: int) -> str | None:
        return self._value("SELECT game FROM boards WHERE number = ?", [number])

    def add(self, board: Board) -> Board:
        board.due_at = board.next_due()
        super().add(board)
        for player in set(board.players):
            self._run(
                "INSERT INTO seats (player, board, running) VALUES (?, ?, 1)",
                [player, board.number],
            )
        self._changes.add(board.number)
        return board

    def save(self, board: Board) -> None:
        board.due_at = board.next_due()
        super().save(board)
        self._changes.add(board.number)
        if board.is_over:
            self._run(
                "UPDATE seats SET running = 0 WHERE player IN (?, ?) AND board = ?",
                [*board.players, board.number],
            )

    def add_move(self, board: Board, move: Move) -> None:
        board.moves.append(move)
        in_full = None if move.in_full == move.text else move.in_full
        row = board.number, len(board.moves), move.seat, move.text, in_full, int(move.played_at)
        self._run("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)", row)

    def keep_moves(self, board: Board, count: int) -> None:
        del board.moves[count:]
        self._run("DELETE FROM moves WHERE board = ? AND ply > ?", [board.number, count])

    def thread_of(self, player: int, board: int) -> str | None:
        """The id of the first mail to this player about this board."""
        return self._value(
            "SELECT thread FROM seats WHERE player = ? AND board = ?", [player, board]
        )

    def start_thread(self, player: int, board: int, message_id: str) -> None:
        self._run(
            "UPDATE seats SET thread = ? WHERE player = ? AND board = ?",
            [message_id, player, board],
        )

    def running_of(self, player: int, limit: int = -1) -> list[Board]:
        """Invitations too; those that wait for the player come first, the most urgent ahead."""
        waits = "iif(stage = 'invited', 1 - challenger, turn)"
        theirs = f"iif({waits}, second, first) = seats.player"
        order = f"ORDER BY NOT {theirs}, iif({theirs}, {_DEADLINE}, 0) NULLS LAST, number"
        return self._whole(f"{_SEATED} AND running = 1 {order} LIMIT ?", [player, limit])

    def waiting_for(self, player: int) -> list[Board]:
        """The open boards on which it is their turn, without their moves."""
        return self.select(f"{_SEATED} AND {_THEIR_TURN}", [player])

    def count_waiting(self, player: int) -> int:
        return self._count(f"SELECT count(*) FROM boards {_SEATED} AND {_THEIR_TURN}", [player])

    def between_people(self, at_most: int) -> list[int]:
        """The running boards to which two people have agreed."""
        return self._column(
            "SELECT number FROM boards WHERE stage = 'open' AND accepted AND first != second"
            " AND NOT EXISTS (SELECT 1 FROM players"
            " WHERE players.number IN (first, second) AND kind = 'computer') LIMIT ?",
            [at_most],
        )

    def running_without_moves(self, player: int) -> list[Board]:
        return self.select(f"{_SEATED} AND running = 1 ORDER BY number", [player])

    def next_waiting(self, player: int, *, after: int) -> int | None:
        """They go round by number. Deadlines change, and by those some would never come up."""
        return self._value(
            f"SELECT number FROM boards {_SEATED} AND {_THEIR_TURN} AND first != second"
            " AND number != ?2 ORDER BY number < ?2, number LIMIT 1",
            [player, after],
        )

    def finished_of(self, player: int, limit: int) -> list[Board]:
        """The latest first."""
        clause = f"{_SEATED} AND running = 0 ORDER BY changed_at DESC LIMIT ?"
        return self._whole(clause, [player, limit])

    def live(self) -> list[Board]:
        """The running live games, without their moves."""
        return self.select("WHERE stage = 'open' AND json_extract(terms, '$.minutes')")

    def has_private_running(self, player: int) -> bool:
        private = f"{_SEATED} AND running = 1 AND json_extract(terms, '$.private')"
        return self.first(private, [player]) is not None

    def count_running(self, player: int, game: str | None = None) -> int:
        counting = f"SELECT count(*) FROM boards {_SEATED} AND running = 1"
        return self._count(f"{counting} AND game = coalesce(?, game)", [player, game])

    def all_of(self, player: int, limit: int, offset: int = 0) -> list[Board]:
        return self._whole(f"{_SEATED} ORDER BY board LIMIT ? OFFSET ?", [player, limit, offset])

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
        return self._whole(clause, [*tests.values(), limit])

    def has_shown(self, player: int, handle: str) -> bool:
        """Whether the player began a public board under this id."""
        clause = f"{_SEATED} AND {PUBLIC} AND (title GLOB ? OR title GLOB ?)"
        return self.first(clause, [player, f"*: {handle} vs *", f"* vs {handle}"]) is not None

    def head_to_head(self, player: int, other: int) -> list[tuple[str, int, int, int]]:
        """For each game: its name, and the public boards that `player` won, lost and drew."""
        rows = self._run(
            "SELECT game, total(iif(winner, second, first) = ?1 AND winner NOT NULL),"
            " total(iif(winner, second, first) = ?2 AND winner NOT NULL),"
            f" total(winner IS NULL AND end IN {DRAWN_ENDS})"
            " FROM seats JOIN boards ON number = board WHERE player = ?1 AND running = 0"
            f" AND first + second - ?1 = ?2 AND {PUBLIC} GROUP BY game",
            [player, other],
        )
        return [(game, int(won), int(lost), int(drawn)) for game, won, lost, drawn in rows]

    def due(self, club_time: float, limit: int) -> list[Board]:
        return self._whole("WHERE due_at <= ? ORDER BY due_at LIMIT ?", [club_time, limit])

    def first_due_at(self) -> float | None:
        return self._value("SELECT min(due_at) FROM boards WHERE due_at NOT NULL")

    def _whole(self, clause: str, values: Values = ()) -> list[Board]:
        return [self._with_moves(board) for board in self.select(clause, values)]

    def _with_moves(self, board: Board) -> Board:
        if not board.moves:
            rows = self._run(
                "SELECT seat, move, coalesce(in_full, move), played_at FROM moves"
                " WHERE board = ? ORDER BY ply",
                [board.number],
            )
            board.moves = msgspec.convert(rows.fetchall(), list[Move])
        return board

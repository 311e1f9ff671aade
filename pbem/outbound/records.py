"""A board as a game record."""

from datetime import UTC, datetime
from typing import Literal

from pbem.club.board import Board
from pbem.outbound.events import Attachment
from pbem.rules.records.record import Record
from pbem.rules.records.write import file_suffix, write_record
from pbem.store.store import Store


def current_title(store: Store, board: Board) -> str:
    """The stored title may hold an id that its player has given up."""
    first, second = (store.players.get(number).handle for number in board.players)
    return f"{board.title.partition(':')[0]}: {first} vs {second}"


def record_file(store: Store, board: Board, event: str | None = None) -> Attachment:
    first, second = (store.players.get(number).handle for number in board.players)
    record = Record(
        game=board.rules,
        setup=board.setup,
        moves=tuple(move.text for move in board.moves),
        players=(first, second),
        end=_end(board),
        winner=board.winner,
        date=datetime.fromtimestamp(board.opened_at, UTC).date().isoformat(),
        event=event or current_title(store, board),
    )
    return Attachment(
        f"{board.game}-{board.number}{file_suffix(board.rules)}", write_record(record)
    )


def _end(board: Board) -> Literal["connection", "score", "resign", "time", "draw", "unfinished"]:
    if board.winner is None:
        return "draw" if board.is_drawn else "unfinished"
    match board.end:
        case "resign" | "operator" | "ruling":
            return "resign"
        case "time" | "overdue":
            return "time"
        case "score":
            return "score"
    return "connection"

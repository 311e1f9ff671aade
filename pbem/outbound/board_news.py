"""Who hears of what happened on a board, and in what kind of mail."""

from collections.abc import Iterator, Sequence

from pbem.club.board import Board
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.outbound.events import Addressee, Attachment, BoardEvent, ChatMessage, Event, Notice
from pbem.outbound.records import record_file
from pbem.store.store import Store


def notices_about(
    store: Store, board: Board, board_events: Sequence[BoardEvent], messages: Sequence[ChatMessage]
) -> Iterator[Notice]:
    has_record = board.is_over and board.moves and board_events
    record = [record_file(store, board)] if has_record else []
    # The player to move first, so that a backlog holds up the game least.
    for number in dict.fromkeys((board.players[board.turn], board.players[1 - board.turn])):
        seat = board.seat_of(number)
        messages_in = [
            message for message in messages if message.seat != seat and not board.is_solo
        ]
        if notice := _for_player(
            board, store.players.get(number), board_events, messages_in, record
        ):
            yield notice


def for_spectators(
    store: Store, board: Board, board_events: Sequence[BoardEvent], readers: Sequence[Player]
) -> list[Notice]:
    record = [record_file(store, board)] if board.is_over and board.moves else []
    return [_board_mail(board, reader, board_events, [], record) for reader in readers]


def invitation(to: Addressee, board: Board, messages: Sequence[ChatMessage] = ()) -> Notice:
    facts, leave = {"messages": messages}, Purpose.QUIT_ALL
    return Notice(to, "invitations.invite", facts, "invite", board.number, unsubscribe=leave)


def board_event(board: Board) -> Event:
    return "result" if board.is_over else "board"


def _for_player(
    board: Board,
    player: Player,
    board_events: Sequence[BoardEvent],
    messages_in: Sequence[ChatMessage],
    record: Sequence[Attachment],
) -> Notice | None:
    seat = board.seat_of(player.number)
    to = Addressee(player.address, player.number)
    if board.stage == "invited" and any(event.kind == "invited" for event in board_events):
        if seat == board.challenger:
            return Notice(to, "invitations.sent", board=board.number)
        return invitation(to, board, messages_in)
    if player.kind == "stranger" and all(event.seat != seat for event in board_events):
        return None  # A stranger gets one invitation, and otherwise only answers.
    if not board_events:
        facts = {"messages": messages_in}
        return Notice(to, "board.message", facts, "message", board.number) if messages_in else None
    only_own_move = all((h.kind, h.seat) == ("moved", seat) for h in board_events)
    if only_own_move and board.unechoed and seat != board.turn:
        return None
    return _board_mail(board, player, board_events, messages_in, record)


def _board_mail(
    board: Board,
    reader: Player,
    board_events: Sequence[BoardEvent],
    messages_in: Sequence[ChatMessage],
    record: Sequence[Attachment],
) -> Notice:
    return Notice(
        Addressee(reader.address, reader.number),
        "board.news",
        {"board_events": board_events, "messages": messages_in},
        board_event(board),
        board.number,
        all_moves=board.is_over,
        attachments=record,
    )

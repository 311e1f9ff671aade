"""Sparing the mail of players who see a board on the site, as the relay's quota is scarce."""

from collections.abc import Sequence

from pbem.club.board import Board
from pbem.features.play.turns import start_clock
from pbem.features.tasks import task
from pbem.outbound.events import BoardEvent, ChatMessage, Notice
from pbem.transaction import Transaction, addressee

SHORTEST_HOLD = 15
"""Seconds in which a page can load, or a player come back to it."""
LONGEST_HOLD = 600
"""An open page is no proof that anyone sits before it."""
_BEGINNINGS = {"invited", "opened"}
_SIGNING_OUT = {"reissued", "restored"}
_OFFERS = {"offered", "rejected"}

News = Sequence[BoardEvent | ChatMessage]


def spare_mail(tx: Transaction) -> None:
    """Note in the news who gets no mail about a board for now. A result is always sent."""
    for number, news in tx.news.by_board().items() if tx.config.plays_on_page else ():
        board = tx.store.boards.get(number)
        for player in set(board.players):
            _note_answer(tx, board, player, news)
            if "ended" not in _kinds(news) and _sees_page(tx, board, player, news):
                tx.news.on_page.add((player, number))
                _hold(tx, board, player, news)


def _note_answer(tx: Transaction, board: Board, player: int, news: News) -> None:
    """Whoever has answered needs no mail about what came before."""
    seats, is_here = tx.store.page_seats, player == tx.news.page_player
    own = _kinds([each for each in news if _is_by(board, player, each)])
    if "moved" in own or _kinds(news) & _SIGNING_OUT:
        seats.note_move(player, board.number, on_page=is_here)
    if "moved" in own or "ended" in _kinds(news) or (is_here and not _has_turn(board, player)):
        seats.drop_held_mail(player, board.number)


def _sees_page(tx: Transaction, board: Board, player: int, news: News) -> bool:
    if player == tx.news.page_player:
        return True
    if tx.store.players.get(player).address in tx.news.answered:
        return False  # They wrote by mail, and look there for the answer.
    if tx.store.page_seats.is_watching(player, board.number):
        return True
    is_starting = board.terms.is_live and not (board.both_moved or _kinds(news) & _BEGINNINGS)
    # The opponent is on the page, so this player is likely on their way there.
    is_expected = is_starting and tx.news.page_player is not None
    return is_expected or _plays_live_on_page(tx, board, player)


def _plays_live_on_page(tx: Transaction, board: Board, player: int) -> bool:
    is_running = board.terms.is_live and board.stage == "open" and board.is_timed
    return is_running and tx.store.page_seats.moved_on_page(player, board.number)


def _hold(tx: Transaction, board: Board, player: int, news: News) -> None:
    if board.terms.is_live and _has_turn(board, player):
        start_clock(tx, board)
    is_here = player == tx.news.page_player
    theirs = [each for each in news if not (is_here or _is_by(board, player, each))]
    turn_began = _has_turn(board, player) and _kinds(news) - _OFFERS
    if (theirs or turn_began) and not _plays_live_on_page(tx, board, player):
        messages = sum(isinstance(each, ChatMessage) for each in theirs)
        tx.store.page_seats.hold_mail(player, board.number, tx.club_time, messages)
        send_held_mail.schedule_in(tx, SHORTEST_HOLD, player, board.number)


@task("send_held_mail")
def send_held_mail(tx: Transaction, player: int, number: int) -> None:
    seats = tx.store.page_seats
    if (held := seats.held_mail(player, number)) is None:
        return
    hold = LONGEST_HOLD if seats.is_watching(player, number) else SHORTEST_HOLD
    if (left := held.since + hold - tx.club_time) > 0:
        send_held_mail.schedule_in(tx, min(left, SHORTEST_HOLD), player, number)
        return
    seats.drop_held_mail(player, number)
    board = tx.store.boards.get(number)
    other_seat = 1 - board.players.index(player)
    lines = [line for line in tx.store.chat.seen_by(number, player) if line.player != player]
    messages = [ChatMessage(number, other_seat, line.text, cut=False) for line in lines]
    facts = {"messages": messages[-held.messages :] if held.messages else []}
    to = addressee(tx.store.players.get(player))
    is_talk = held.messages and not _has_turn(board, player)
    tx.send(Notice(to, "board.message", facts, "message" if is_talk else "board", number))


def _kinds(news: News) -> set[str]:
    return {each.kind for each in news if isinstance(each, BoardEvent)}


def _is_by(board: Board, player: int, event: BoardEvent | ChatMessage) -> bool:
    return event.seat is not None and board.players[event.seat] == player


def _has_turn(board: Board, player: int) -> bool:
    return board.stage == "open" and board.players[board.turn] == player

"""Moves, resigning, and the offers of a draw or an undo."""

from typing import Literal

from pbem.actions.ending import end_board
from pbem.actions.invitations import accept_challenge, decline
from pbem.actions.turns import begin_turn, change_position, stop_clock
from pbem.actions.work import Work
from pbem.club.board import ANY_MOVE, Board, Move, Offer
from pbem.club.refusal import Refusal
from pbem.rules.game import IllegalMove, Position
from pbem.store.engine_tasks import EngineTask


def require_open(board: Board) -> None:
    if board.stage != "open":
        raise Refusal("game_over" if board.is_over else "not_accepted_yet")


def tried(position: Position, move: str) -> Position:
    try:
        return position.play(move)
    except IllegalMove as reason:
        raise Refusal("illegal_move", reason=str(reason)) from None


def play_move(work: Work, board: Board, seat: int, move: str, *, planned: bool = False) -> None:
    if not (board.accepted or board.is_over) and seat != board.challenger:
        accept_challenge(work, board, seat, by_moving=True)
    require_open(board)
    if seat != board.turn:
        raise Refusal("not_your_turn")
    before, after = board.position, tried(board.position, move)
    stop_clock(work, board)
    if board.clock:
        board.clock.reward_move(seat, board.terms)
    work.store.boards.add_move(
        board, Move(seat, after.last_move, after.last_move_in_full, work.now)
    )
    board.position = after
    board.plans = [_still_foreseen(lines, before, after) for lines in board.plans]
    change_position(work, board)
    work.happened(board, "planned" if planned else "moved", seat, move=after.last_move)
    if after.outcome:
        end_board(work, board, after.outcome.how, after.outcome.winner, by=seat)
        return
    if mending := after.link_repair():
        work.footnote(work.player_at(board, seat), "mending", board, mending=mending)
    begin_turn(work, board)


def _still_foreseen(lines: list[list[str]], before: Position, after: Position) -> list[list[str]]:
    """Positions are compared, not words: a long move or another square may mean the same."""

    def leads_here(move: str) -> bool:
        try:
            return move == ANY_MOVE or before.play(move) == after
        except IllegalMove:
            return False

    matching = {move for move in {line[0] for line in lines} if leads_here(move)}
    exact = matching - {ANY_MOVE} or matching
    return [line[1:] for line in lines if line[0] in exact and len(line) > 1]


def resign(work: Work, board: Board, seat: int) -> None:
    if board.stage == "invited":
        decline(work, board, seat)
    else:
        require_open(board)
        end_board(work, board, "resign", 1 - seat, by=seat)


def offer_draw(work: Work, board: Board, seat: int) -> None:
    require_open(board)
    if not board.rules.can_draw:
        raise Refusal("no_draws")
    crossed = board.offer and (board.offer.kind, board.offer.seat) == ("draw", 1 - seat)
    if crossed or board.is_solo:
        end_board(work, board, "agreed", by=seat)
        return
    _offer(work, board, "draw", seat)
    if work.player_at(board, 1 - seat).is_computer:
        work.store.engine_tasks.add(EngineTask(board.number, "draw", board.revision), work.now)


def ask_undo(work: Work, board: Board, seat: int) -> None:
    require_open(board)
    asker = 1 - board.turn if board.is_solo else seat
    if all(move.seat != asker for move in board.moves):
        raise Refusal("nothing_to_undo")
    against_computer = work.player_at(board, 1 - seat).is_computer
    if against_computer and board.terms.rated:
        raise Refusal("rated_against_computer")
    if board.is_solo or against_computer:
        _undo(work, board, asker)
    else:
        _offer(work, board, "undo", seat)


def answer_offer(work: Work, board: Board, seat: int, *, agreed: bool) -> None:
    require_open(board)
    offer = board.offer
    if offer is None or offer.seat == seat:
        raise Refusal("no_offer")
    if not agreed:
        board.offer = None
        work.store.boards.save(board)
        work.happened(board, "rejected", seat, what=offer.kind)
    elif offer.kind == "draw":
        end_board(work, board, "agreed", by=seat)
    else:
        _undo(work, board, offer.seat)


def take_back(work: Work, board: Board, keep: int) -> list[str]:
    """Go back to just after `keep` moves, and return those that are gone."""
    gone = [move.text for move in board.moves[keep:]]
    stop_clock(work, board)
    if board.clock:
        board.clock.refill_for_replay(board.terms)
    work.store.boards.keep_moves(board, keep)
    board.position = board.position_after(keep)
    board.plans = [[], []]
    change_position(work, board)
    begin_turn(work, board)
    return gone


def _offer(work: Work, board: Board, kind: Literal["draw", "undo"], seat: int) -> None:
    if board.offer and (board.offer.kind, board.offer.seat) == (kind, seat):
        raise Refusal("already_asked")
    board.offer = Offer(kind, seat, work.store.meta.next_number("question"))
    work.store.boards.save(board)
    work.happened(board, "offered", seat, what=kind)


def _undo(work: Work, board: Board, asker: int) -> None:
    last = max(index for index, move in enumerate(board.moves) if move.seat == asker)
    work.happened(board, "undone", asker, moves=take_back(work, board, last))

"""Offers of a draw or an undo, and the answers to them and to a challenge."""

from dataclasses import replace
from typing import Literal

from pbem.club.board import Board, Offer
from pbem.club.refusal import Refusal
from pbem.commands.answers import YES
from pbem.commands.command import Command, CommandContext, CommandSpec, Needs, Order, Typos
from pbem.commands.grammar import board_word_forms
from pbem.commands.wish import Wish, while_playing
from pbem.features.challenges.invitations import accept_challenge, call_off, decline
from pbem.features.play.turns import begin_turn, change_position, end_board
from pbem.store.engine_tasks import EngineTask
from pbem.transaction import Transaction


def _wish_to_draw(wish: Wish) -> Command | None:
    offer = wish.board.offer if wish.board else None
    return (
        None if offer and (offer.kind, offer.seat) == ("draw", wish.seat) else while_playing(wish)
    )


def _wish_to_undo(wish: Wish) -> Command | None:
    """With an undo on offer, "take it back, then" agrees to that."""
    if (board := wish.running_board) and board.offer and board.offer.kind == "undo":
        return _likely_answer(replace(wish, spec=accept))
    return wish.command() if board and any(m.seat == wish.seat for m in board.moves) else None


def _likely_answer(wish: Wish) -> Command | None:
    board = wish.board
    if not (board and board.asks(wish.reply.actor.player)):
        return None
    if board.offer:
        return wish.command(str(board.offer.question))
    return wish.command() if board.stage == "invited" else None


@CommandSpec(
    "draw",
    [*board_word_forms("draw|propose"), "offer [a] draw", "LISTED draw|propose"],
    help="moves",
    needs=Needs.POSITION,
    typos=Typos(in_reply="draw"),
    suggested_by={"draw": _wish_to_draw},
)
def draw(ctx: CommandContext) -> None:
    tx, board, seat = ctx.tx, ctx.board, ctx.seat
    board.require_open()
    if not board.rules.can_draw:
        raise Refusal("play.no_draws", message_goes_on=True)
    crossed = board.offer and (board.offer.kind, board.offer.seat) == ("draw", 1 - seat)
    if crossed or board.is_solo:
        end_board(tx, board, "agreed", by=seat)
        return
    _offer(tx, board, "draw", seat)
    if tx.player_at(board, 1 - seat).is_computer:
        tx.store.engine_tasks.add(EngineTask(board.number, "draw", board.revision), tx.now)


@CommandSpec(
    "undo",
    [*board_word_forms("undo|takeback"), "LISTED undo|takeback"],
    help="moves",
    needs=Needs.POSITION,
    typos=Typos(in_reply="undo"),
    suggested_by={"undo": _wish_to_undo},
)
def undo(ctx: CommandContext) -> None:
    tx, board, seat = ctx.tx, ctx.board, ctx.seat
    board.require_open()
    asker = 1 - board.turn if board.is_solo else seat
    if all(move.seat != asker for move in board.moves):
        raise Refusal("play.nothing_to_undo")
    against_computer = tx.player_at(board, 1 - seat).is_computer
    if against_computer and board.terms.rated:
        raise Refusal("play.rated_against_computer")
    if board.is_solo or against_computer:
        _undo(tx, board, asker)
    else:
        _offer(tx, board, "undo", seat)


@CommandSpec(
    "accept",
    board_word_forms("accept", alone=False),
    help="moves",
    needs=Needs.POSITION,
    order=Order.ANSWER,
    typos=Typos(in_reply="accept"),
    suggested_by={"yes": _likely_answer},
    answers_invitation=True,
)
def accept(ctx: CommandContext) -> None:
    if ctx.board.awaits_answer_of(ctx.to.player) and not (ctx.args or ctx.board.offer):
        accept_challenge(ctx.tx, ctx.board, ctx.seat)
    else:
        _answer_named_offer(ctx, agreed=True)


@CommandSpec(
    "reject",
    board_word_forms("reject", alone=False),
    help="moves",
    needs=Needs.POSITION,
    order=Order.ANSWER,
    suggested_by={"no": _likely_answer},
    answers_invitation=True,
)
def reject(ctx: CommandContext) -> None:
    if ctx.board.offer or ctx.args or ctx.board.accepted:
        _answer_named_offer(ctx, agreed=False)
    else:
        call_off(ctx.tx, ctx.board, ctx.seat)


def _answer_named_offer(ctx: CommandContext, *, agreed: bool) -> None:
    """An argument is the number of the offer that the answered mail told of."""
    offer = ctx.board.offer
    if ctx.args and offer and str(offer.question) != ctx.args[0]:
        raise Refusal("play.other_offer")
    answer_offer(ctx.tx, ctx.board, ctx.seat, agreed=agreed)


def answer_on_board(board: Board, player: int | None, answer: Command, offer: int) -> Command:
    """The command that a yes or no stands for. `offer` is from the key, or else zero."""
    agreed = answer.spec is YES
    if offer:
        return Command.of(accept if agreed else reject, str(offer))
    if board.awaits_answer_of(player) or answer.args[0].startswith("decline"):
        return Command.of(accept if agreed else decline)
    raise Refusal("club.game_over") if board.is_over else Refusal("play.no_offer")


def answer_offer(tx: Transaction, board: Board, seat: int, *, agreed: bool) -> None:
    board.require_open()
    offer = board.offer
    if offer is None or offer.seat == seat:
        raise Refusal("play.no_offer")
    if not agreed:
        board.offer = None
        tx.store.boards.save(board)
        tx.record_event(board, "rejected", seat, what=offer.kind)
    elif offer.kind == "draw":
        end_board(tx, board, "agreed", by=seat)
    else:
        _undo(tx, board, offer.seat)


def take_back(tx: Transaction, board: Board, keep: int) -> list[str]:
    """Go back to just after `keep` moves, and return those that are gone."""
    gone = [move.text for move in board.moves[keep:]]
    if board.clock:
        board.clock.take_back([move.seat for move in board.moves[keep:]], board.terms)
    tx.store.boards.keep_moves(board, keep)
    board.position = board.position_after(keep)
    board.conditional_moves = [[], []]
    change_position(tx, board)
    begin_turn(tx, board)
    return gone


def _offer(tx: Transaction, board: Board, kind: Literal["draw", "undo"], seat: int) -> None:
    if board.offer and (board.offer.kind, board.offer.seat) == (kind, seat):
        raise Refusal("play.already_asked")
    board.offer = Offer(kind, seat, tx.store.meta.next_number("question"))
    tx.store.boards.save(board)
    tx.record_event(board, "offered", seat, what=kind)


def _undo(tx: Transaction, board: Board, asker: int) -> None:
    last = max(index for index, move in enumerate(board.moves) if move.seat == asker)
    tx.record_event(board, "undone", asker, moves=take_back(tx, board, last))

"""Moving and resigning."""

from pbem.club.board import ANY_MOVE, Board, Move
from pbem.club.refusal import Refusal
from pbem.commands.command import Command, CommandContext, CommandSpec, Needs, Order, Typos
from pbem.commands.grammar import board_word_forms
from pbem.commands.slots import Lookups
from pbem.commands.typos import BOARD_NUMBER, misuse, plain_words
from pbem.commands.wish import Wish, while_playing
from pbem.features.challenges.invitations import accept_challenge, call_off
from pbem.features.play.turns import begin_turn, change_position, end_board
from pbem.rules.game import IllegalMove, Position
from pbem.rules.notation import SWAP
from pbem.transaction import Transaction


def _named_again(asked: Command, written: Command) -> Command | None:
    """To write the move that a question asks about is as good as a yes."""
    is_same = written.spec is asked.spec and written.args == asked.args
    return asked if is_same and written.board in (None, asked.board) else None


def _wish_to_swap(wish: Wish) -> Command | None:
    board = wish.running_board
    may_swap = board and board.position.can_swap and board.turn == wish.seat
    return wish.command(SWAP) if may_swap else None


def _failed_long_form(line: str, lookups: Lookups) -> Refusal | None:
    first, second, *rest = plain_words(line)
    has_board = first in ("move", "play", "board", "resign") and BOARD_NUMBER.fullmatch(second)
    return misuse(first) if has_board and len(rest) < 5 else None


@CommandSpec(
    "move",
    [
        "[move|play] MOVE",
        "[GAME] move|play|board BOARD [LOGIN] MOVE",
        "[GAME] =swap|pass BOARD [LOGIN]",
        "LISTED MOVE",
    ],
    help="moves",
    topics="play board",
    needs=Needs.POSITION,
    order=Order.MOVE,
    typos=Typos(in_reply="swap", before_argument="move play", detect=_failed_long_form),
    takes_turn=True,
    everyday_word=True,
    suggested_by={"swap": _wish_to_swap},
    on_reply=_named_again,
)
def move(ctx: CommandContext) -> None:
    play_move(ctx.tx, ctx.board, ctx.seat, ctx.args[0])


@CommandSpec(
    "resign",
    [*board_word_forms("resign"), "LISTED resign"],
    help="moves",
    needs=Needs.POSITION,
    typos=Typos(in_reply="resign"),
    suggested_by={"resign": while_playing},
    needs_plain_yes=True,
    takes_turn=True,
)
def resign(ctx: CommandContext) -> None:
    resign_board(ctx.tx, ctx.board, ctx.seat)


def position_after(position: Position, move: str) -> Position:
    try:
        return position.play(move)
    except IllegalMove as reason:
        raise Refusal("play.illegal_move_given", reason=str(reason)) from None


def position_or_none(position: Position, move: str) -> Position | None:
    try:
        return position.play(move)
    except IllegalMove:
        return None


def play_move(
    tx: Transaction, board: Board, seat: int, move: str, *, planned: bool = False
) -> None:
    if not (board.accepted or board.is_over) and seat != board.challenger:
        accept_challenge(tx, board, seat, by_moving=True)
    board.require_open()
    if seat != board.turn:
        raise Refusal("club.not_your_turn")
    before, after = board.position, position_after(board.position, move)
    # That move's player has had no mail of it, and someone else may have made it in their name.
    is_untold = board.unechoed and not (planned or board.is_solo or tx.has_event(board))
    untold = {"untold": board.moves[-1].text} if is_untold else {}
    if board.clock:
        board.clock.stop_for_move(seat, tx.club_time)
    if board.clock and board.is_timed:
        board.clock.reward_move(seat, board.terms)
    tx.store.boards.add_move(board, Move(seat, after.last_move, after.last_move_in_full, tx.now))
    board.position = after
    board.conditional_moves = [
        _still_foreseen(lines, before, after) for lines in board.conditional_moves
    ]
    change_position(tx, board)
    mover = tx.player_at(board, seat)
    wants_echo = mover.preferences.echo and mover.number != tx.news.page_player
    board.unechoed = not (planned or wants_echo)
    tx.record_event(board, "planned" if planned else "moved", seat, move=after.last_move, **untold)
    if after.outcome:
        end_board(tx, board, after.outcome.how, after.outcome.winner, by=seat)
        return
    if blocked := [each for each in after.blocked_links() if each.by_opponent]:
        tx.footnote(tx.player_at(board, seat), "blocked", board, blocked=blocked)
    if mending := after.link_repair():
        tx.footnote(tx.player_at(board, seat), "mending", board, mending=mending)
    begin_turn(tx, board)


def _still_foreseen(lines: list[list[str]], before: Position, after: Position) -> list[list[str]]:
    """The conditional lines that survive a move. Two spellings may lead to one position."""
    firsts = {line[0] for line in lines}
    matching = {m for m in firsts if m == ANY_MOVE or position_or_none(before, m) == after}
    exact = matching - {ANY_MOVE} or matching
    return [line[1:] for line in lines if line[0] in exact and len(line) > 1]


def resign_board(tx: Transaction, board: Board, seat: int) -> None:
    if board.stage == "invited":
        call_off(tx, board, seat)
    else:
        board.require_open()
        end_board(tx, board, "resign", 1 - seat, by=seat)

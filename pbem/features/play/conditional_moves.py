"""Conditional moves: answers that a player stores for moves that they expect."""

import re
from collections.abc import Iterator, Sequence

from pbem.club.board import ANY_MOVE, Board
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, Needs, Order, Typos
from pbem.commands.grammar import board_word_forms
from pbem.commands.slots import Fields, Fits, Lookups, is_move, plain, with_args
from pbem.commands.typos import CLOSER_THAN_TALK, misuse, nearest
from pbem.features.play.moves import play_move
from pbem.outbound.events import Notice
from pbem.rules.game import IllegalMove, Position
from pbem.rules.notation import tidy
from pbem.transaction import Transaction, addressee

MOST_PLANNED_MOVES = 1000
_LINKING_WORDS = {"if", "then", "and", "play", "->", "=>", ""}
_QUEUE = "queue|qmove|moveq|qboard|boardq"


def _line(words: Sequence[str], fields: Fields, lookups: Lookups) -> Fits:
    """`m13 then n15 if o17 then p19`, with the little words left out at will."""
    each = [plain(word).strip(",;:") for word in words]
    line: list[str] = []
    for word in each:
        out_of_place = word == ("if" if len(line) % 2 else "then")
        if out_of_place or not (word in _LINKING_WORDS or is_move(word, fields, lookups)):
            return
        if word not in _LINKING_WORDS:
            line.append(tidy(word))
    if line:
        yield len(words), with_args(fields, " ".join(line))


def _failed_line(line: str, lookups: Lookups) -> Refusal | None:
    """A mistyped `queue` or `preview` has moves that must not reach the opponent."""
    first, *rest = re.findall(r"[a-z][a-z0-9]*", line.lower()) or [""]
    meant = nearest(first, ("queue", "preview"), CLOSER_THAN_TALK)
    others = sum(not is_move(word, {}, lookups) for word in rest) if meant else 0
    return misuse(meant, meant != first) if meant and others < min(2, len(rest)) else None


@CommandSpec(
    "if",
    [
        "if LINE",
        "[GAME] if BOARD [LOGIN] LINE",
        "[GAME] move|play|board BOARD [LOGIN] if LINE",
        "LISTED if LINE",
    ],
    help="conditionals",
    topics="conditional",
    needs=Needs.POSITION,
    order=Order.BEFORE_REPLY,
    slots={"LINE": _line},
    typos=Typos(detect=_failed_line),
)
def add_lines(ctx: CommandContext) -> None:
    _store(ctx, _with_lines(ctx.board, ctx.seat, [line.split() for line in ctx.args]))


@CommandSpec(
    "queue",
    ["queue MOVE", f"[GAME] {_QUEUE} BOARD [LOGIN] MOVE"],
    help="conditionals",
    needs=Needs.POSITION,
    order=Order.BEFORE_REPLY,
    typos=Typos(before_argument="queue"),
)
def queue(ctx: CommandContext) -> None:
    """Stores one move for whatever the opponent plays, so it can be checked only then."""
    _require_waiting(ctx.board, ctx.seat)
    others = [line for line in ctx.board.conditional_moves[ctx.seat] if line[0] != ANY_MOVE]
    _store(ctx, [*others, [ANY_MOVE, ctx.args[0]]])


@CommandSpec(
    "clear",
    [*board_word_forms("clear"), "if clear", "clear conditionals"],
    help="conditionals",
    needs=Needs.POSITION,
    order=Order.BEFORE_MOVE,
)
def clear(ctx: CommandContext) -> None:
    _store(ctx, [])


@CommandSpec(
    "conditionals",
    [*board_word_forms("conditionals"), "if [list]", "list conditionals"],
    help="conditionals",
    needs=Needs.SEAT,
)
def conditionals(ctx: CommandContext) -> None:
    ctx.tell_with_board("conditional_moves.plans")


def _store(ctx: CommandContext, lines: list[list[str]]) -> None:
    ctx.board.conditional_moves[ctx.seat] = lines
    ctx.tx.store.boards.save(ctx.board)
    if not ctx.tx.has_event(ctx.board) or ctx.board.unechoed:  # A board mail lists them anyway.
        ctx.tell_with_board("conditional_moves.plans")


def _with_lines(board: Board, seat: int, lines: Sequence[Sequence[str]]) -> list[list[str]]:
    """The seat's lines with these added. A new line replaces any that it contradicts."""
    _require_waiting(board, seat)
    _require_room(lines)
    replies: dict[Position, Position] = {}
    added = []
    for line in lines:
        if len(line) % 2:
            raise Refusal("play.plan_lacks_reply", move=line[-1])
        steps = list(_steps(board.position, line))
        for foreseen, reply in steps:
            if replies.setdefault(foreseen, reply) != reply:
                raise Refusal("play.plans_disagree", move=foreseen.last_move)
        added.append([position.last_move for step in steps for position in step])

    def stands(line: list[str]) -> bool:
        steps = () if line[0] == ANY_MOVE else _steps(board.position, line)
        return all(replies.get(foreseen, reply) == reply for foreseen, reply in steps)

    merged = {
        tuple(line): line for line in (*filter(stands, board.conditional_moves[seat]), *added)
    }
    beginnings = {line[:length] for line in merged for length in range(2, len(line), 2)}
    kept = [line for key, line in merged.items() if key not in beginnings]
    _require_room(kept)
    return kept


def play_conditional_moves(tx: Transaction, board: Board) -> None:
    """Play on for as long as the player to move has foreseen the position."""
    while board.stage == "open" and board.conditional_moves[board.turn]:
        seat = board.turn
        move = board.conditional_moves[seat][0][0]
        try:
            play_move(tx, board, seat, move, planned=True)
        except Refusal as refusal:
            board.conditional_moves[seat] = []
            tx.store.boards.save(board)
            to, facts = addressee(tx.player_at(board, seat)), {"move": move, **refusal.facts}
            tx.send(
                Notice(to, "conditional_moves.queued_move_failed", facts, "error", board.number)
            )


def _require_waiting(board: Board, seat: int) -> None:
    board.require_open()
    if seat == board.turn:
        raise Refusal("play.plan_on_own_turn")


def _require_room(lines: Sequence[Sequence[str]]) -> None:
    if sum(map(len, lines)) > MOST_PLANNED_MOVES:
        raise Refusal("play.too_many_plans", limit=MOST_PLANNED_MOVES)


def _steps(position: Position, line: Sequence[str]) -> Iterator[tuple[Position, Position]]:
    for pair in zip(line[::2], line[1::2], strict=True):
        reached = []
        for move in pair:
            try:
                position = position.play(move)
            except IllegalMove as reason:
                raise Refusal("play.illegal_plan", move=move, reason=str(reason)) from None
            reached.append(position)
        yield reached[0], reached[1]

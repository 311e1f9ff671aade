"""Showing a board as it is, was or might be, and as a file."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.club.board import Board
from pbem.club.keys import Purpose
from pbem.club.refusal import Refusal
from pbem.commands.command import Command, CommandContext, CommandSpec, Needs, Typos
from pbem.commands.grammar import board_word_forms
from pbem.features.challenges.challenges import set_up
from pbem.features.play.moves import move, play_move, position_after
from pbem.outbound.board_news import board_event
from pbem.outbound.events import Addressee, Notice
from pbem.outbound.records import record_file
from pbem.rules.game import Position
from pbem.transaction import Transaction


@CommandSpec(
    "show",
    [
        "show|board",
        "[GAME] show BOARDS",
        "GAME showas LOGIN BOARDS",
        "[GAME] board BOARD",
        "LISTED show",
    ],
    help="moves",
    needs=Needs.NOTHING,
    typos=Typos(in_reply="show"),
    suggested_by={"show": lambda wish: wish.command() if wish.board else None},
)
def show(ctx: CommandContext) -> None:
    show_board(ctx.tx, ctx.to, ctx.board, ctx.command.move_number)


@CommandSpec(
    "preview",
    [
        "preview|prev|submit MOVES",
        "[GAME] preview|prev BOARD MOVES",
        "GAME preview|prev|submit BOARD [LOGIN] MOVES",
    ],
    help="moves",
    needs=Needs.NOTHING,
    typos=Typos(before_argument="preview"),
)
def preview(ctx: CommandContext) -> None:
    number = ctx.command.move_number
    earlier = None if number is None or number >= ctx.board.next_move_number - 1 else number
    send_preview(ctx.tx, ctx.to, ctx.board, ctx.args, after_move=earlier)


@CommandSpec("confirm", ["GAME confirm BOARD [LOGIN]"], help="moves", needs=Needs.POSITION)
def confirm_preview(ctx: CommandContext) -> None:
    board, questions = ctx.board, ctx.tx.store.questions
    question = questions.latest_preview(board.players[ctx.seat], board.number)
    if question is None:
        raise Refusal("play.nothing_submitted")
    if question.commands[0].revision != board.revision:
        raise Refusal("club.stale", message_goes_on=True)
    questions.settle(question)
    play_move(ctx.tx, board, ctx.seat, question.commands[0].args[0])


@CommandSpec("preview_new", ["GAME preview|prev new [NUMBER] [MOVES]"], "moves", Needs.NOTHING)
def preview_new(ctx: CommandContext) -> None:
    """pbmserv wants the number of players first, which here is always two."""
    position = ctx.game.start(set_up(ctx.tx, ctx.game, {}))
    for text in ctx.args[bool(ctx.args) and ctx.args[0].isdigit() :]:
        position = position_after(position, text)
    ctx.tell("previews.new_board", game=ctx.game, position=position)


@CommandSpec(
    "record",
    board_word_forms("record"),
    help="record",
    topics="records sgf",
    needs=Needs.NOTHING,
    typos=Typos(in_reply="record"),
)
def record(ctx: CommandContext) -> None:
    files = [record_file(ctx.tx.store, ctx.board)]
    ctx.tx.send(Notice(ctx.to, "previews.record", board=ctx.board.number, attachments=files))


@CommandSpec("diagram_size", ["GAME small|medium|big|large [LOGIN]"], "pbmserv", Needs.NOTHING)
def diagram_size(ctx: CommandContext) -> None:
    raise Refusal("play.no_diagram_size")


def show_board(tx: Transaction, to: Addressee, board: Board, after_move: int | None = None) -> None:
    if after_move is None:
        tx.send(Notice(to, "board.shown", {}, board_event(board), board.number, all_moves=True))
    else:
        _show_other(tx, to, board, _earlier_position(board, after_move), [], after_move)


def send_preview(
    tx: Transaction,
    to: Addressee,
    board: Board,
    moves: Sequence[str],
    *,
    after_move: int | None = None,
    wording: str = "previews.preview",
) -> None:
    """A yes to the preview of one's own next move plays it."""
    position = board.position if after_move is None else _earlier_position(board, after_move)
    played = []
    for text in moves:
        position = position_after(position, text)
        played.append(position.last_move)
    if after_move is not None:
        _show_other(tx, to, board, position, played, after_move)
        return
    question = 0
    if len(played) == 1 and board.stage == "open" and board.seat_of(to.player) == board.turn:
        command = replace(Command.of(move, *played, board=board.number), game=board.game)
        held = [replace(command, revision=board.revision).stored()]
        question = tx.store_question("preview", to, board=board.number, commands=held).number
    facts = {"moves": played, "playable": bool(question)}
    tx.send(Notice(to, wording, facts, board=board.number, position=position, question=question))


def _earlier_position(board: Board, move_number: int) -> Position:
    if move_number >= board.next_move_number:
        raise Refusal("play.no_such_move", last=board.next_move_number - 1)
    return board.position_after(board.count_up_to(move_number))


def _show_other(
    tx: Transaction, to: Addressee, board: Board, position: Position, moves: list[str], number: int
) -> None:
    """Its key proves no move, since it does not show the position that a move would meet."""
    facts = {"number": number, "moves": moves}
    plain = Purpose.PLAIN
    tx.send(
        Notice(to, "previews.earlier", facts, board=board.number, position=position, purpose=plain)
    )

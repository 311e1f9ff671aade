"""What a player may write in reply to a puzzle or a lesson."""

from dataclasses import replace
from functools import partial

from pbem.club.assignment import Assignment
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.actor import Reply
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope, Order
from pbem.commands.wish import Wish
from pbem.features.puzzles.assignments import keep_daily_puzzle
from pbem.features.puzzles.lessons import answer_lesson, next_lesson
from pbem.features.puzzles.solving import answer_puzzle, new_puzzle
from pbem.puzzles.shipped import all_lessons
from pbem.puzzles.verdict import HINT, SOLUTION
from pbem.reading.words import cells_in, simplified, spaced
from pbem.rules.catalog import game_named
from pbem.store.store import Store


def _as_shown(store: Store, command: Command, reply: Reply) -> Command:
    return replace(command, revision=reply.key.revision if reply.key else None)


_reply = partial(
    CommandSpec,
    help="puzzles",
    key_scope=KeyScope.PLAYER,
    replies_to=Purpose.PUZZLE,
    resolve=_as_shown,
)


def _another_move(asked: Command, written: Command) -> Command | None:
    is_bare_move = written.spec.order is Order.MOVE and written.board is None
    return replace(asked, args=written.args) if is_bare_move else None


def _wish_to_answer(wish: Wish) -> Command | None:
    cells = cells_in(spaced(simplified(wish.text)))
    return _as_shown(wish.tx.store, wish.command(*cells), wish.reply) if len(cells) == 1 else None


def _wish_for_a_hint(wish: Wish) -> Command | None:
    return replace(_as_shown(wish.tx.store, wish.command(), wish.reply), doubtful=False)


@_reply(
    "puzzle_move",
    ["[move|play] MOVE"],
    question_wording="puzzles.question",
    no_reply_wording="puzzles.no_move",
    takes_turn=True,
    on_reply=_another_move,
    suggested_by={"move": _wish_to_answer},
)
def puzzle_move(ctx: CommandContext) -> None:
    _answer(ctx, ctx.args[0])


@_reply("solution", ["[show] [the] solution|answer", "[i] give up", "[i] resign"])
def solution(ctx: CommandContext) -> None:
    _answer(ctx, SOLUTION)


@_reply("puzzle_hint", ["[a] hint"], suggested_by={"hint": _wish_for_a_hint})
def puzzle_hint(ctx: CommandContext) -> None:
    _answer(ctx, HINT)


@_reply("next_puzzle", ["next|another [one|puzzle|lesson]", "puzzle|more|skip"])
def next_one(ctx: CommandContext) -> None:
    tx, (player, assignment) = ctx.tx, _answered(ctx)
    lesson = all_lessons().get(assignment.puzzle)
    if lesson and not assignment.result:
        tx.send(answer_lesson(tx, player, lesson, SOLUTION))
    else:
        tx.send((next_lesson if lesson else new_puzzle)(tx, player, assignment.game))


@_reply("show_puzzle", ["show|board|undo|retry", "[try] again"])
def show_again(ctx: CommandContext) -> None:
    """Otherwise these words would be taken for the board that the player has running."""
    _answer(ctx, "")


@_reply("puzzle_help", ["=help|rules"])
def puzzle_help(ctx: CommandContext) -> None:
    if ctx.args[0] == "rules":
        ctx.tell("help.game_rules", game=game_named(_answered(ctx)[1].game))
    else:
        ctx.tell("help.help", page="puzzles")


def _answered(ctx: CommandContext) -> tuple[Player, Assignment]:
    assignment = ctx.tx.store.assignments.find(Assignment.number_in(ctx.command.revision or 0))
    if assignment is None:
        raise Refusal("puzzles.puzzle_is_gone")
    if ctx.player is None or ctx.player.number != assignment.player:
        raise Refusal("puzzles.not_your_puzzle")
    keep_daily_puzzle(ctx.tx, assignment)
    return ctx.player, assignment


def _answer(ctx: CommandContext, answer: str) -> None:
    tx, (player, assignment) = ctx.tx, _answered(ctx)
    if lesson := all_lessons().get(assignment.puzzle):
        tx.send(answer_lesson(tx, player, lesson, answer))
    elif puzzle := tx.store.puzzles.find(assignment.puzzle, assignment.game):
        is_stale = ctx.command.spec is puzzle_move and ctx.command.revision != assignment.revision
        tx.send(answer_puzzle(tx, player, assignment, puzzle, answer, is_stale=is_stale))
    else:
        raise Refusal("puzzles.puzzle_is_gone")

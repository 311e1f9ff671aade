"""Getting a puzzle, and playing it against the stored defence."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.club.assignment import Assignment
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import CommandContext, CommandSpec, KeyScope
from pbem.features.accounts.identity import enrol
from pbem.features.puzzles.assignments import (
    assign,
    count_result,
    keep_daily_puzzle,
    next_puzzle,
    notice_about,
)
from pbem.outbound.events import Notice
from pbem.puzzles.puzzle import Attempt, Puzzle, attempt_of, solution_of
from pbem.rules.catalog import game_named
from pbem.rules.game import Game, IllegalMove
from pbem.transaction import Transaction


class NoPuzzlesLeft(Refusal):
    game: Game
    has_any: bool


@CommandSpec(
    "puzzle",
    ["GAME puzzle|puzzles [LOGIN]", "puzzle GAME"],
    help="puzzles",
    key_scope=KeyScope.PLAYER,
)
def puzzle_command(ctx: CommandContext) -> None:
    ctx.tx.send(new_puzzle(ctx.tx, enrol(ctx), ctx.game.name))


def new_puzzle(tx: Transaction, player: Player, game: str, *, daily: bool = False) -> Notice:
    found = next_puzzle(tx, player, game)
    if found is None:
        raise NoPuzzlesLeft(game_named(game), has_any=bool(tx.store.puzzles.ratings(game)))
    assignment, puzzle = found
    rating = round(tx.store.puzzles.strength(puzzle).rating)
    positions = {"position": puzzle.diagram.position()}
    return notice_about(player, assignment, "puzzles.new", positions, rating=rating, daily=daily)


def answer_puzzle(
    tx: Transaction, player: Player, assignment: Assignment, puzzle: Puzzle, move: str
) -> Notice:
    """A wrong move is not kept, so that the player may try another in its place."""
    before = attempt_of(puzzle, assignment.moves)
    if before.state != "open":
        return show_solution(tx, player, assignment, puzzle)
    try:
        attempt = before.after(move)
    except IllegalMove as reason:
        return ask_again(player, assignment, before, "illegal", str(reason))
    if attempt.state == "unproven":
        return ask_again(player, assignment, before, "unproven")
    if attempt.state != "lost":
        assignment.moves.append(move)
        tx.store.puzzles.assignments.save(assignment)
    is_over, won = attempt.state != "open", attempt.state == "won"
    change = count_result(tx, assignment, puzzle, won=won) if is_over else None
    return notice_about(
        player,
        assignment,
        f"puzzles.{attempt.state}",
        {"position": attempt.position, **({"end": attempt.end} if attempt.finish else {})},
        result=assignment.result if is_over else None,
        attempt=attempt,
        played=attempt.line[len(before.line) :],
        change=change,
    )


def ask_again(
    player: Player, assignment: Assignment, attempt: Attempt, cause: str, reason: str = ""
) -> Notice:
    positions = {"position": attempt.position}
    notice = notice_about(
        player, assignment, "puzzles.again", positions, cause=cause, reason=reason
    )
    return replace(notice, event="error")


def show_puzzle(tx: Transaction, player: Player, assignment: Assignment, puzzle: Puzzle) -> Notice:
    attempt = attempt_of(puzzle, assignment.moves)
    if attempt.state != "open":
        return show_solution(tx, player, assignment, puzzle)
    return replace(ask_again(player, assignment, attempt, "asked"), event="puzzle")


def show_solution(
    tx: Transaction, player: Player, assignment: Assignment, puzzle: Puzzle
) -> Notice:
    change = count_result(tx, assignment, puzzle, won=False)
    solution = solution_of(puzzle, assignment.moves)
    return notice_about(
        player,
        assignment,
        "puzzles.solution",
        {"position": puzzle.diagram.position(), "end": solution.end},
        result=assignment.result,
        attempt=solution,
        change=change,
    )


def record_attempt(
    tx: Transaction, player: Player, *, name: str, moves: Sequence[str], gives_up: bool
) -> None:
    """Count moves that were made on the site, which shows their outcome by itself."""
    puzzle = tx.store.puzzles.find(name)
    if puzzle is None:
        return
    assignment = assign(tx, player, puzzle.diagram.game, name)
    keep_daily_puzzle(tx, assignment)
    try:
        state = attempt_of(puzzle, moves).state
    except IllegalMove:
        return
    if gives_up or state in ("won", "lost"):
        count_result(tx, assignment, puzzle, won=state == "won")

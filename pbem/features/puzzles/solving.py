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
from pbem.pictures.marks import with_rings
from pbem.puzzles.puzzle import Puzzle
from pbem.puzzles.verdict import Verdict, judge_puzzle
from pbem.rules.catalog import game_named
from pbem.transaction import Transaction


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
        has_any = bool(tx.store.puzzles.ratings(game))
        raise Refusal("puzzles.no_puzzles_left", game=game_named(game), has_any=has_any)
    assignment, puzzle = found
    verdict, rating = judge_puzzle(puzzle, [], ""), round(tx.store.puzzles.strength(puzzle).rating)
    scenes = {"position": verdict.before.position.scene()}
    facts = {"verdict": verdict, "rating": rating, "daily": daily}
    return notice_about(player, assignment, "puzzles.new", scenes, facts)


def answer_puzzle(
    tx: Transaction,
    player: Player,
    assignment: Assignment,
    puzzle: Puzzle,
    answer: str,
    *,
    is_stale: bool = False,
) -> Notice:
    """A stale answer is to an earlier position, and only brings the present one."""
    verdict = judge_puzzle(puzzle, assignment.moves, "" if is_stale else answer)
    change, attempt = _record(tx, assignment, puzzle, verdict), verdict.attempt
    position = (verdict.before if verdict.kind == "solution" else attempt).position
    scenes = {"position": with_rings(position.scene(), verdict.hinted_cells)}
    if attempt.finish or verdict.kind == "solution":
        scenes["end"] = attempt.end.scene()
    is_stale = is_stale and verdict.kind == "shown"
    facts = {"verdict": verdict, "position": position, "change": change, "is_stale": is_stale}
    result = assignment.result if verdict.ends_the_try else None
    notice = notice_about(player, assignment, "puzzles.answered", scenes, facts, result)
    is_error = is_stale or verdict.kind in ("illegal", "unproven")
    return replace(notice, event="error") if is_error else notice


def answer_on_page(
    tx: Transaction, player: Player, *, puzzle: Puzzle, moves: Sequence[str], answer: str
) -> tuple[int, int] | None:
    """The site shows the verdict by itself, and needs only the change of the rating."""
    assignment = assign(tx, player, puzzle.diagram.game, puzzle.id)
    keep_daily_puzzle(tx, assignment)
    return _record(tx, assignment, puzzle, judge_puzzle(puzzle, moves, answer))


def note_help(tx: Transaction, *, player: int, puzzle: Puzzle) -> None:
    """A link has shown the player more of the puzzle than they had found."""
    assignment = assign(tx, tx.store.players.get(player), puzzle.diagram.game, puzzle.id)
    assignment.had_help = True
    tx.store.assignments.save(assignment)


def _record(
    tx: Transaction, assignment: Assignment, puzzle: Puzzle, verdict: Verdict
) -> tuple[int, int] | None:
    if verdict.kind in ("open", "won"):
        assignment.moves = verdict.right_moves
    assignment.had_help |= verdict.kind == "hint"
    tx.store.assignments.save(assignment)
    if not verdict.ends_the_try:
        return None
    return count_result(tx, assignment, puzzle, won=verdict.kind == "won")

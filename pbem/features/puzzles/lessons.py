"""The lessons, one after the other, and the game that is offered at their end."""

from collections.abc import Iterable
from dataclasses import replace

from pbem.club.assignment import Assignment
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.challenges import challenge
from pbem.features.puzzles.assignments import assign, notice_about
from pbem.outbound.events import Notice
from pbem.pictures.marks import with_arrows
from pbem.puzzles.lesson import Lesson
from pbem.puzzles.shipped import all_lessons, lessons_of
from pbem.puzzles.verdict import LessonVerdict, judge_lesson
from pbem.rules.catalog import game_named
from pbem.transaction import Transaction

_RESULTS = {"won": "won", "lost": "lost", "solution": "lost"}


@CommandSpec(
    "learn",
    ["GAME learn|lesson|lessons [LOGIN]", "learn GAME"],
    help="puzzles",
    key_scope=KeyScope.PLAYER,
)
def learn(ctx: CommandContext) -> None:
    if not lessons_of(ctx.game.name):
        raise Refusal("puzzles.no_lessons", game=ctx.game)
    ctx.tx.send(next_lesson(ctx.tx, enrol(ctx), ctx.game.name))


def next_lesson(tx: Transaction, player: Player, game: str) -> Notice:
    """The first one that is not done. After the last they begin anew."""
    for lesson in lessons_of(game):
        if not assign(tx, player, game, lesson.id).result:
            return _lesson_notice(tx, player, lesson)
    for lesson in lessons_of(game):
        _set_result(tx, assign(tx, player, game, lesson.id), None)
    return next_lesson(tx, player, game)


def answer_lesson(tx: Transaction, player: Player, lesson: Lesson, answer: str) -> Notice:
    """A right move brings the next lesson, and so does giving up."""
    game, verdict = lesson.diagram.game, judge_lesson(lesson, answer)
    if not verdict.is_done:
        notice = _lesson_notice(tx, player, lesson, (lesson, verdict))
        return replace(notice, event="error") if verdict.kind == "illegal" else notice
    assignment = assign(tx, player, game, lesson.id)
    _set_result(tx, assignment, won=verdict.kind == "won")
    later = lessons_of(game)[lessons_of(game).index(lesson) + 1 :]
    if later:
        return _lesson_notice(tx, player, later[0], (lesson, verdict))
    return _last_notice(tx, player, assignment, verdict)


def note_lessons_done(tx: Transaction, player: Player, *, names: Iterable[str]) -> None:
    """For lessons that were done on the site. Other names are passed over."""
    for lesson in filter(None, map(all_lessons().get, names)):
        _set_result(tx, assign(tx, player, lesson.diagram.game, lesson.id), won=True)


def _set_result(tx: Transaction, assignment: Assignment, won: bool | None) -> None:
    assignment.result = None if won is None else "won" if won else "lost"
    tx.store.assignments.save(assignment)


def _lesson_notice(
    tx: Transaction,
    player: Player,
    lesson: Lesson,
    answered: tuple[Lesson, LessonVerdict] | None = None,
) -> Notice:
    """`answered` is this lesson or the one before it, with the verdict on the player's reply."""
    lessons = lessons_of(lesson.diagram.game)
    scenes = {"position": with_arrows(lesson.position().scene(), lesson.arrows)}
    verdict = answered[1] if answered else None
    if verdict and verdict.is_done:
        scenes["done"] = verdict.position.scene()
    facts = {
        "position": lesson.position(),
        "number": lessons.index(lesson) + 1,
        "total": len(lessons),
        "answered": answered and answered[0].id,
        "verdict": verdict,
    }
    assignment = assign(tx, player, lesson.diagram.game, lesson.id)
    result = _RESULTS.get(verdict.kind) if verdict else None
    return notice_about(player, assignment, "lessons.lesson", scenes, facts, result)


def _last_notice(
    tx: Transaction, player: Player, assignment: Assignment, verdict: LessonVerdict
) -> Notice:
    """Where there is a computer player, a yes to this mail challenges it."""
    game, size = assignment.game, game_named(assignment.game).small_size
    offers_game = tx.config.computer.is_available
    facts = {
        "verdict": verdict,
        "size": size,
        "offers_game": offers_game,
        "has_puzzles": bool(tx.store.puzzles.ratings(game)),
    }
    scenes = {"done": verdict.position.scene()}
    notice = notice_about(player, assignment, "lessons.last", scenes, facts, assignment.result)
    if not offers_game:
        return notice
    options: dict[str, str | int | bool] = {"size": str(size), "level": "1", "unrated": True}
    offer = replace(Command.of(challenge, "computer"), game=game, options=options).stored()
    number = tx.store_question("confirm", player, commands=[offer]).number
    return replace(notice, purpose=Purpose.CONFIRM, question=number, revision=0)

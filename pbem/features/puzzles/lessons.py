"""The lessons, one after the other, and the game that is offered at their end."""

from dataclasses import replace

from pbem.club.assignment import Assignment
from pbem.club.keys import Purpose
from pbem.club.player import Player
from pbem.club.question import Question
from pbem.club.refusal import Refusal
from pbem.commands.command import Command, CommandContext, CommandSpec, KeyScope
from pbem.features.accounts.identity import enrol
from pbem.features.challenges.challenges import challenge
from pbem.features.puzzles.assignments import assign, notice_about
from pbem.outbound.events import Notice
from pbem.puzzles.lesson import Lesson
from pbem.puzzles.shipped import lessons_of
from pbem.rules.game import Game, IllegalMove, Position
from pbem.transaction import Transaction

FIRST_GAME_SIZES = {"twixt": 12, "randomlinks": 9, "hex": 7, "y": 8, "havannah": 4, "star": 4}


class NoLessons(Refusal):
    game: Game


@CommandSpec(
    "learn",
    ["GAME learn|lesson|lessons [LOGIN]", "learn GAME"],
    help="puzzles",
    key_scope=KeyScope.PLAYER,
)
def learn(ctx: CommandContext) -> None:
    if not lessons_of(ctx.game.name):
        raise NoLessons(ctx.game)
    ctx.tx.send(next_lesson(ctx.tx, enrol(ctx), ctx.game.name))


def next_lesson(tx: Transaction, player: Player, game: str) -> Notice:
    """The first one that is not done. After the last they begin anew."""
    for lesson in lessons_of(game):
        if not assign(tx, player, game, lesson.id).result:
            return lesson_notice(tx, player, lesson)
    for lesson in lessons_of(game):
        _set_result(tx, assign(tx, player, game, lesson.id), None)
    return next_lesson(tx, player, game)


def answer_lesson(tx: Transaction, player: Player, lesson: Lesson, move: str | None) -> Notice:
    """With no move the player gives up. That and a right move bring the next lesson."""
    try:
        if move and not lesson.is_right(move):
            return lesson_notice(tx, player, lesson, result="lost", wrong=move)
    except IllegalMove as reason:
        return replace(lesson_notice(tx, player, lesson, reason=str(reason)), event="error")
    game = lesson.diagram.game
    assignment = assign(tx, player, game, lesson.id)
    _set_result(tx, assignment, won=move is not None)
    done = lesson.position().play(move or lesson.right[0])
    later = lessons_of(game)[lessons_of(game).index(lesson) + 1 :]
    if later:
        return lesson_notice(tx, player, later[0], (lesson, done), result=assignment.result)
    return _last_notice(tx, player, assignment, done)


def _set_result(tx: Transaction, assignment: Assignment, won: bool | None) -> None:
    assignment.result = None if won is None else "won" if won else "lost"
    tx.store.puzzles.assignments.save(assignment)


def lesson_notice(
    tx: Transaction,
    player: Player,
    lesson: Lesson,
    previous: tuple[Lesson, Position] | None = None,
    *,
    result: str | None = None,
    **facts: object,
) -> Notice:
    lessons = lessons_of(lesson.diagram.game)
    return notice_about(
        player,
        assign(tx, player, lesson.diagram.game, lesson.id),
        "lessons.lesson",
        {"position": lesson.position(), **({"done": previous[1]} if previous else {})},
        result=result,
        number=lessons.index(lesson) + 1,
        count=len(lessons),
        previous=previous and previous[0].id,
        is_right=result == "won",
        **facts,
    )


def _last_notice(tx: Transaction, player: Player, assignment: Assignment, done: Position) -> Notice:
    """Where there is a computer player, a yes to this mail challenges it."""
    game, size = assignment.game, FIRST_GAME_SIZES[assignment.game]
    offers_game = tx.config.computer.is_available
    notice = notice_about(
        player,
        assignment,
        "lessons.last",
        {"done": done},
        result=assignment.result,
        is_right=assignment.result == "won",
        size=size,
        offers_game=offers_game,
        has_puzzles=bool(tx.store.puzzles.ratings(game)),
    )
    if not offers_game:
        return notice
    number = tx.store.meta.next_number("question")
    options: dict[str, str | int | bool] = {"size": str(size), "level": "1", "unrated": True}
    offer = replace(Command.of(challenge, "computer"), game=game, options=options).stored()
    address = player.address or ""
    tx.store.questions.add(
        Question(number, "confirm", player.number, address, tx.now, commands=[offer])
    )
    return replace(notice, purpose=Purpose.CONFIRM, question=number, revision=0)

"""Puzzles and lessons by tapping. The moves are in the URL, so a visitor needs no session."""

from functools import partial
from random import Random
from urllib.parse import urlencode

from aiohttp import web
from markupsafe import Markup

from pbem.features.puzzles.assignments import fitting_puzzles
from pbem.features.puzzles.lessons import FIRST_GAME_SIZES
from pbem.features.puzzles.solving import record_attempt
from pbem.outbound.wording import Wording
from pbem.pictures.svg import render_svg
from pbem.puzzles.lesson import Lesson
from pbem.puzzles.puzzle import Attempt, Puzzle, attempt_of, solution_of
from pbem.puzzles.shipped import all_lessons, lessons_of
from pbem.rules.catalog import all_games
from pbem.rules.game import IllegalMove, Position
from pbem.rules.notation import tidy
from pbem.rules.records.record import Record
from pbem.rules.records.write import write_record
from pbem.store.store import Store
from pbem.web.actions import Actions, form_of
from pbem.web.layout import BadQuery, Layout, number_in, redirect

_LONGEST_LINE = 400


def tappable(position: Position) -> Markup:
    return Markup(render_svg(position.scene(), targets=True))


def typed(request: web.Request, name: str) -> str:
    text = request.query.get(name, "")
    if len(text) > _LONGEST_LINE:
        raise BadQuery(f"“{name}” may have at most {_LONGEST_LINE} characters.")
    return text


class PuzzlePages:
    def __init__(self, store: Store, layout: Layout, actions: Actions, wording: Wording) -> None:
        self._store, self._layout, self._actions, self._wording = store, layout, actions, wording
        self._rng = Random()

    def index(self, request: web.Request) -> web.Response:
        puzzles, player = self._store.puzzles, self._actions.player(request)
        rows = [
            {
                "game": game,
                "lessons": lessons_of(game.name),
                "count": len(puzzles.ratings(game.name)),
                "rating": player and puzzles.solvers.find(game.name, player.number),
            }
            for game in all_games()
        ]
        return self._layout.page(request, "puzzles", rows=rows, ran_out="none" in request.query)

    def choose(self, request: web.Request) -> web.Response:
        """A visitor has no rating, so their links carry the difficulty and the puzzles seen."""
        player, game = self._actions.player(request), request.match_info["game"]
        if game not in (each.name for each in all_games()):
            raise web.HTTPNotFound
        near = None if player else number_in(request, "near")
        seen = typed(request, "seen").split()
        names = fitting_puzzles(self._store, player.number if player else None, game, near, seen)
        return redirect(request, f"puzzle/{self._rng.choice(names)}" if names else "puzzles?none")

    def page(self, request: web.Request) -> web.Response:
        if lesson := all_lessons().get(request.match_info["id"]):
            return self._lesson_page(request, lesson)
        puzzle, player = self._puzzle(request), self._actions.player(request)
        moves, move = typed(request, "moves").split(), tidy(typed(request, "move"))
        try:
            before = attempt_of(puzzle, moves)
        except IllegalMove as reason:
            raise BadQuery(f"These are not the puzzle’s moves: {reason}.") from None
        attempt, problem = self._tried(before, move)
        gave_up = "solution" in request.query
        if gave_up:
            attempt = solution_of(puzzle, moves)
        game, start = puzzle.diagram.rules, attempt_of(puzzle)
        line = (*attempt.line, *attempt.finish)
        at = number_in(request, "at")
        at = min(len(line), at if at is not None else 1 if gave_up else len(attempt.line))
        return self._layout.page(
            request,
            "puzzle",
            puzzle=puzzle,
            game=game,
            side=start.side,
            rating=round(self._store.puzzles.strength(puzzle).rating),
            own_rating=player and self._store.puzzles.solvers.find(game.name, player.number),
            attempt=attempt,
            played=attempt.line[len(before.line) :],
            moves_before=" ".join(moves),
            problem=problem,
            gave_up=gave_up,
            line=line,
            at=at,
            here=urlencode({k: v for k, v in request.query.items() if k != "at"}),
            picture=tappable(start.played(line[:at])),
        )

    def _tried(self, attempt: Attempt, move: str) -> tuple[Attempt, str]:
        """The attempt after the move, or else as it was with the reason."""
        if not move or attempt.state != "open":
            return attempt, ""
        try:
            after = attempt.after(move)
        except IllegalMove as reason:
            facts = {"cause": "illegal", "reason": str(reason)}
        else:
            if after.state != "unproven":
                return after, ""
            facts = {"cause": "unproven", "reason": ""}
        return attempt, self._wording.say("puzzles.why_again", facts)

    async def answer(self, request: web.Request) -> web.Response:
        """A signed-in player's move counts for their rating. The page then shows it."""
        puzzle, form = self._puzzle(request), await form_of(request)
        names = ("moves", "solution") if "solution" in form else ("moves", "move")
        fields = {name: form.get(name, "")[:_LONGEST_LINE] for name in names}
        moves = [*fields["moves"].split(), *filter(None, [tidy(fields.get("move", ""))])]
        action = partial(record_attempt, name=puzzle.id, moves=moves, gives_up="solution" in form)
        await self._actions.for_player(request, action)
        return redirect(request, f"puzzle/{puzzle.id}?{urlencode(fields)}")

    def download(self, request: web.Request) -> web.Response:
        lesson = all_lessons().get(request.match_info["id"])
        diagram = (lesson or self._puzzle(request)).diagram
        start = diagram.position() if diagram.first else None
        moves = (lesson.before,) if lesson and lesson.before else ()
        record = Record(diagram.rules, diagram.setup, moves, ("", ""), start=start)
        return web.Response(body=write_record(record), content_type="application/x-go-sgf")

    def _puzzle(self, request: web.Request) -> Puzzle:
        puzzle = self._store.puzzles.find(request.match_info["id"])
        if puzzle is None:
            raise web.HTTPNotFound
        return puzzle

    def _lesson_page(self, request: web.Request, lesson: Lesson) -> web.Response:
        gave_up, position, game = (
            "solution" in request.query,
            lesson.position(),
            lesson.diagram.rules,
        )
        move, problem = lesson.right[0] if gave_up else tidy(typed(request, "move")), ""
        try:
            is_done = bool(move) and lesson.is_right(move)
        except IllegalMove as reason:
            is_done, problem = False, f"That move cannot be played: {reason}."
        lessons = lessons_of(game.name)
        number = lessons.index(lesson) + 1
        return self._layout.page(
            request,
            "lesson",
            lesson=lesson,
            game=game,
            side=position.side_of(position.to_move),
            text=lambda part: self._wording.say("lessons.text", {"name": lesson.id, "part": part}),
            number=number,
            lessons=lessons,
            move=move,
            problem=problem,
            is_done=is_done,
            gave_up=gave_up,
            size=FIRST_GAME_SIZES[game.name],
            picture=tappable(position.play(move) if is_done else position),
        )

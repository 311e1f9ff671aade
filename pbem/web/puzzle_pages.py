"""Puzzles and lessons by tapping. The moves are in the URL, so a visitor needs no session."""

from collections.abc import Mapping
from functools import partial
from random import Random
from urllib.parse import urlencode

from aiohttp import web

from pbem.club.player import Player
from pbem.config import Config
from pbem.features.puzzles.assignments import fitting_puzzles
from pbem.features.puzzles.lessons import note_lessons_done
from pbem.features.puzzles.solving import answer_on_page, note_help
from pbem.languages.phrases import translatable
from pbem.pictures.marks import with_arrows, with_rings
from pbem.puzzles.lesson import Lesson
from pbem.puzzles.puzzle import Puzzle
from pbem.puzzles.shipped import all_lessons, lessons_of
from pbem.puzzles.verdict import SOLUTION, Verdict, judge_lesson, judge_puzzle
from pbem.rules.catalog import all_games
from pbem.rules.game import IllegalMove
from pbem.rules.notation import tidy
from pbem.rules.records.record import Record
from pbem.rules.records.write import write_record
from pbem.store.store import Store
from pbem.web.actions import Actions, form_of
from pbem.web.cookies import set_cookie
from pbem.web.fair_queue import FairQueue, visitor_of
from pbem.web.layout import BadQuery, Layout, number_in, redirect
from pbem.web.position_view import PositionView
from pbem.web.variation import Variation

LESSONS_DONE, PUZZLES_SEEN = "pbem_lessons", "pbem_puzzles"
"""Cookies, as the club stores nothing of a visitor."""
_MOST_IN_A_COOKIE = 250
_LONGEST_LINE = 400


def names_in(request: web.Request, cookie: str) -> list[str]:
    return request.cookies.get(cookie, "").replace(".", " ").split()


class PuzzlePages:
    def __init__(
        self, config: Config, store: Store, layout: Layout, actions: Actions, queue: FairQueue
    ) -> None:
        self._store, self._layout, self._actions, self._queue = store, layout, actions, queue
        self._config, self._rng = config, Random()

    def index(self, request: web.Request) -> web.Response:
        puzzles, player = self._store.puzzles, self._actions.player(request)
        rows = [
            {
                "game": game,
                "lessons": lessons_of(game.name),
                "done": self._lessons_done(request, game.name),
                "count": len(puzzles.ratings(game.name)),
                "rating": player and self._store.solver_ratings.find(player.number, game.name),
            }
            for game in all_games()
        ]
        return self._layout.page(request, "puzzles", rows=rows, ran_out="none" in request.query)

    def choose(self, request: web.Request) -> web.Response:
        """A visitor has no rating, so their link carries the difficulty."""
        player, game = self._actions.player(request), request.match_info["game"]
        if game not in (each.name for each in all_games()):
            raise web.HTTPNotFound
        near, seen = None if player else number_in(request, "near"), names_in(request, PUZZLES_SEEN)
        names = fitting_puzzles(self._store, player.number if player else None, game, near, seen)
        return redirect(request, f"puzzle/{self._rng.choice(names)}" if names else "puzzles?none")

    async def page(self, request: web.Request) -> web.Response:
        async with self._queue.turn(visitor_of(request)):
            if lesson := all_lessons().get(request.match_info["id"]):
                return self._lesson_page(request, lesson)
            puzzle, player = self._puzzle(request), self._actions.player(request)
            verdict = _judged(puzzle, request.query.get("moves", ""), _answer_in(request.query))
            response = self._puzzle_page(request, puzzle, verdict)
        if player and self._gives_away(player, puzzle, verdict):
            action = partial(note_help, player=player.number, puzzle=puzzle)
            await self._actions.for_visitor(request, action)
        return self._remembering(request, response, PUZZLES_SEEN, puzzle.id)

    async def answer(self, request: web.Request) -> web.Response:
        """A signed-in player's answer counts for their rating or progress. The page shows it."""
        name, form = request.match_info["id"], await form_of(request)
        self._actions.require_player(request)
        answer, moves = _answer_in(form), form.get("moves", "")
        query: dict[str, object] = {"moves": moves, "move": answer}
        if lesson := all_lessons().get(name):
            if judge_lesson(lesson, answer).is_done:
                await self._actions.for_player(request, partial(note_lessons_done, names=[name]))
        else:
            puzzle = self._puzzle(request)
            _judged(puzzle, moves, answer)
            action = partial(answer_on_page, puzzle=puzzle, moves=moves.split(), answer=answer)
            if change := (await self._actions.for_player(request, action)).value:
                query["was"] = change[0]
        return redirect(request, f"puzzle/{name}?{urlencode(query)}")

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

    def _puzzle_page(self, request: web.Request, puzzle: Puzzle, verdict: Verdict) -> web.Response:
        game, player, was = (
            puzzle.diagram.rules,
            self._actions.player(request),
            number_in(request, "was"),
        )
        query = {name: request.query.get(name) or None for name in ("moves", "was")}
        query["move"] = _answer_in(request.query) or None
        if verdict.ends_the_try:
            line = (*verdict.played, *verdict.attempt.finish)
            usual = 1 if verdict.kind == "solution" else len(verdict.played)
            at = usual if (asked := number_in(request, "at")) is None else min(asked, len(line))
            variation = Variation((verdict.before.played(line[:at]),))
            shown = PositionView(game, variation, puzzle.id, query, at, len(line), usual, False)
        else:
            variation = Variation.asked_for(verdict.attempt.position, request.query)
            rings = partial(with_rings, cells=verdict.hinted_cells)
            shown = PositionView(game, variation, puzzle.id, query, mark=rings)
        own = self._store.solver_ratings.find(player.number, game.name) if player else None
        return self._layout.page(
            request,
            "puzzle",
            puzzle=puzzle,
            verdict=verdict,
            shown=shown,
            rating=round(self._store.puzzles.strength(puzzle).rating),
            change=(was, round(own.rating)) if own and was is not None else None,
        )

    def _gives_away(self, player: Player, puzzle: Puzzle, verdict: Verdict) -> bool:
        """Whether a link shows the player more than they have found in a try that still counts."""
        given = self._store.assignments.of(player.number, puzzle.diagram.game, puzzle.id)
        if given and (given.result or given.had_help):
            return False
        found, moves = given.moves if given else [], verdict.right_moves
        return verdict.ends_the_try or verdict.kind == "hint" or found[: len(moves)] != moves

    def _lesson_page(self, request: web.Request, lesson: Lesson) -> web.Response:
        game, answer = lesson.diagram.rules, _answer_in(request.query)
        verdict = judge_lesson(lesson, answer)
        is_open = not verdict.is_done
        shown = PositionView(
            game,
            Variation.asked_for(verdict.position, request.query if is_open else {}),
            lesson.id,
            {"move": answer or None},
            takes_taps=is_open,
            mark=partial(with_arrows, arrows=lesson.arrows) if is_open else None,
        )
        response = self._layout.page(
            request,
            "lesson",
            lesson=lesson,
            verdict=verdict,
            shown=shown,
            lessons=lessons_of(game.name),
            done=self._lessons_done(request, game.name),
        )
        return (
            response if is_open else self._remembering(request, response, LESSONS_DONE, lesson.id)
        )

    def _lessons_done(self, request: web.Request, game: str) -> set[str]:
        player = self._actions.player(request)
        stored = (
            self._store.assignments.given_to(player.number, game, done=True) if player else set()
        )
        return stored | set(names_in(request, LESSONS_DONE))

    def _remembering(
        self, request: web.Request, response: web.Response, cookie: str, name: str
    ) -> web.Response:
        names = [*dict.fromkeys([name, *names_in(request, cookie)])][:_MOST_IN_A_COOKIE]
        return set_cookie(self._config, response, cookie, ".".join(names))


def _answer_in(fields: Mapping[str, str]) -> str:
    return SOLUTION if SOLUTION in fields else tidy(fields.get("move", "")[:_LONGEST_LINE])


def _judged(puzzle: Puzzle, moves: str, answer: str) -> Verdict:
    try:
        return judge_puzzle(puzzle, moves[:_LONGEST_LINE].split(), answer)
    except IllegalMove as reason:
        raise BadQuery(translatable("Not possible: %(reason)s.", reason=reason)) from None

"""A review on the site. Its id cannot be guessed without the game's moves, and it names nobody."""

from aiohttp import web
from markupsafe import Markup

from pbem.club.review import Review
from pbem.outbound.review_view import ReviewView
from pbem.outbound.wording import Wording
from pbem.pictures.marks import with_cursor
from pbem.pictures.svg import render_svg
from pbem.rules.game import IllegalMove
from pbem.rules.notation import tidy
from pbem.store.store import Store
from pbem.web.layout import Layout, number_in
from pbem.web.puzzle_pages import tappable, typed


class ReviewPages:
    def __init__(self, store: Store, layout: Layout, wording: Wording) -> None:
        self._store, self._layout, self._wording = store, layout, wording

    def page(self, request: web.Request) -> web.Response:
        """`at` counts the moves that are shown. With `retry` the next one may be tried again."""
        review = self._store.reviews.made(request.match_info["id"])
        if review is None:
            raise web.HTTPNotFound
        shown = ReviewView(review, min(1, number_in(request, "person") or 0))
        turning = {each.mistake.index: each for each in shown.turning_moves}
        at = number_in(request, "at")
        at = min(len(review.moves), next(iter(turning), -1) + 1 if at is None else at)
        is_retry = "retry" in request.query and at in turning
        move = tidy(typed(request, "move")) if is_retry else ""
        position, problem, verdict = review.shown(at), "", None
        try:
            if move:
                position, verdict = position.play(move), _verdict(review, at, move)
        except IllegalMove as reason:
            problem = f"That move cannot be played: {reason}."
        marked = None if is_retry else turning.get(at - 1)
        return self._layout.page(
            request,
            "review",
            review=review,
            shown=shown,
            at=at,
            is_retry=is_retry,
            marked=marked,
            move=move,
            problem=problem,
            verdict=verdict,
            side=review.rules.sides.index(review.side_name(at)),
            say=lambda name, **facts: self._wording.say(f"reviews.{name}", facts),
            picture=Markup(render_svg(marked.scene())) if marked else tappable(position),
            graph=Markup(render_svg(with_cursor(shown.graph(), at), targets=True)),
        )


def _verdict(review: Review, at: int, move: str) -> tuple[str, float | None]:
    """`played`, `wins`, `fails`, `best` or `estimate` with its chance, or `unknown`."""
    position, judgement = review.positions[at], review.judgements[at]
    reached = position.play(review.shown_move(at, move))
    if reached == review.positions[at + 1]:
        return "played", None
    if reached.outcome and reached.outcome.winner == position.to_move:
        return "wins", None
    for verdict, moves in (("wins", judgement.winning), ("fails", judgement.failing)):
        if reached in map(position.play, moves):
            return verdict, None
    for each, chance in judgement.moves.items():
        if position.play(each) == reached:
            return "best" if each == judgement.best else "estimate", chance
    return "unknown", None

"""A review on the site. Its id cannot be guessed without the game's moves, and it names nobody."""

from dataclasses import replace
from functools import partial

from aiohttp import web
from markupsafe import Markup

from pbem.club.review import Review
from pbem.outbound.review_view import ReviewView
from pbem.pictures.marks import with_cursor, with_rings
from pbem.pictures.svg import render_svg
from pbem.store.store import Store
from pbem.web.layout import Layout, number_in
from pbem.web.position_view import PositionView
from pbem.web.variation import Variation


class ReviewPages:
    def __init__(self, store: Store, layout: Layout) -> None:
        self._store, self._layout = store, layout

    def page(self, request: web.Request) -> web.Response:
        """`at` counts the moves that are shown. With `retry` the next one may be tried again.

        The link says which `board` the reader came from, and which `person` they were there.
        """
        review = self._store.reviews.made(request.match_info["id"])
        if review is None:
            raise web.HTTPNotFound
        query = {name: number_in(request, name) for name in ("board", "person")}
        view, total = ReviewView(review, min(1, query["person"] or 0)), len(review.moves)
        turning = {each.mistake.index: each for each in view.turning_moves}
        usual = next(iter(turning), -1) + 1
        at = usual if (asked := number_in(request, "at")) is None else min(total, asked)
        is_retry = "retry" in request.query and at in turning
        variation = Variation.asked_for(review.shown(at), request.query if is_retry else {})
        marked = None if is_retry else turning.get(at - 1)
        steps = PositionView(review.rules, variation, review.id, query, at, total, usual)
        shown = replace(
            steps,
            query=query | {"retry": 1} if is_retry else query,
            takes_taps=is_retry,
            mark=partial(with_rings, cells=marked.better_cells) if marked else None,
        )
        return self._layout.page(
            request,
            "review",
            review=review,
            view=view,
            shown=shown,
            link_to=steps.link,
            marked=marked,
            verdict=shown.move and _verdict(review, at, shown.move),
            graph=Markup(render_svg(with_cursor(view.graph(), at), targets=True)),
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

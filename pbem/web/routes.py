"""The site's routes, and the headers and error pages that all of them share."""

import logging
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from pathlib import PurePath

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from pbem.club.keys import UNSUBSCRIBING
from pbem.config import Config
from pbem.features.accounts import leaving
from pbem.languages.phrases import shown
from pbem.store.errors import StorageUnavailable
from pbem.store.store import Store
from pbem.web.actions import COOKIE, Actions, PageError, wants_json
from pbem.web.board_actions import BoardActions
from pbem.web.board_pages import BoardPages
from pbem.web.club_pages import ClubPages
from pbem.web.competition_pages import CompetitionPages
from pbem.web.daemon_link import DaemonClient, DaemonSilent
from pbem.web.fair_queue import FairQueue, visitor_of
from pbem.web.layout import BadQuery, Layout, redirect
from pbem.web.metrics import metrics_page
from pbem.web.own_pages import OwnPages
from pbem.web.puzzle_pages import PuzzlePages
from pbem.web.review_pages import ReviewPages
from pbem.web.sign_in import SignInPages
from pbem.web.streams import Streams

log = logging.getLogger(__name__)

MOST_POSTED_BYTES = 64 * 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
    "Server": "pbem",
}
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ROBOTS = (
    "User-agent: *\nDisallow: /*?\nDisallow: /login/\nDisallow: /unsubscribe/\nCrawl-delay: 5\n"
)
_NUMBER = "{number:[1-9][0-9]{0,8}}"
_FAILURES = {
    "listener": "mail cannot come in",
    "mailbox": "mail cannot be fetched",
    "store": "mail cannot be stored",
    "relay": "mail cannot go out",
    "daemon": "the server does not answer",
}


def make_application(config: Config, store: Store, daemon: DaemonClient) -> web.Application:
    actions = Actions(config, store, daemon)
    layout, queue, keyring = (
        Layout(config, store, actions.player),
        FairQueue(),
        store.meta.keyring(),
    )
    club, boards = ClubPages(config, store, layout), BoardPages(config, store, layout, actions)
    board_actions, streams = BoardActions(store, layout, actions), Streams(store, actions, daemon)
    competitions = CompetitionPages(store, layout, queue)

    def in_turn(page: Callable[[web.Request], web.Response]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            async with queue.turn(visitor_of(request)):
                return page(request)

        return handle

    async def health(_: web.Request) -> web.Response:
        # Only the part is named: the reason may hold an address, and is in the log.
        lines = [f"{part}: {_FAILURES.get(part, 'failing')}\n" for part in await daemon.health()]
        return web.Response(text="".join(lines) or "ok\n", status=503 if lines else 200)

    async def unsubscribe(request: web.Request) -> web.Response:
        """Filters fetch links, so only a POST does anything (RFC 8058, section 3.1)."""
        text, posted = request.match_info["key"], request.method == "POST"
        key = keyring.read(text)
        if key is None or key.purpose not in UNSUBSCRIBING:
            raise web.HTTPNotFound
        if posted and not await actions.for_visitor(request, partial(leaving.unsubscribe, key=key)):
            raise PageError(
                410,
                "We no longer know which address this link was for, so nothing was recorded. "
                f"Mail “stop” from it to {config.address}, and we never write to it again.",
            )
        return layout.page(request, "unsubscribe", purpose=key.purpose.name, done=posted)

    application = web.Application(
        middlewares=[_plain_errors(layout)], client_max_size=MOST_POSTED_BYTES
    )
    application.cleanup_ctx.append(streams.running)
    application.on_response_prepare.append(_add_headers)
    application.add_routes(
        [
            web.get("/", in_turn(club.front)),
            web.get(f"/board/{_NUMBER}", in_turn(boards.page)),
            web.get(f"/board/{_NUMBER}.{{format:txt|png|svg|sgf}}", in_turn(boards.download)),
            web.get(f"/board/{_NUMBER}.json", in_turn(board_actions.state)),
            web.get(f"/board/{_NUMBER}/events", streams.of_board, allow_head=False),
            web.post(f"/board/{_NUMBER}", board_actions.post),
            web.get("/boards", in_turn(club.boards)),
            web.get("/game/{name}", in_turn(club.game)),
            web.get("/players", in_turn(club.players)),
            web.get("/player/{id}", in_turn(club.player)),
            web.get("/tournaments", in_turn(club.tournaments)),
            web.get(f"/tournament/{_NUMBER}", in_turn(competitions.tournament)),
            web.get(f"/tournament/{_NUMBER}.csv", in_turn(competitions.table)),
            web.get(f"/tournament/{_NUMBER}.sgf", competitions.games),
            web.get("/ladder/{game:[^./]+}", in_turn(competitions.ladder)),
            web.get("/ladder/{game:[^./]+}.csv", in_turn(competitions.ladder)),
            web.get("/unsubscribe/{key}", unsubscribe),
            web.post("/unsubscribe/{key}", unsubscribe),
            web.get("/healthz", health),
            web.get("/robots.txt", _fixed(_ROBOTS.encode(), "text/plain")),
        ]
    )
    puzzles = PuzzlePages(config, store, layout, actions, queue)
    application.add_routes(
        [
            web.get("/puzzles", in_turn(puzzles.index)),
            web.get("/puzzles/{game}", in_turn(puzzles.choose)),
            web.get("/puzzle/{id:[a-z-]+}", puzzles.page),
            web.post("/puzzle/{id:[a-z-]+}", puzzles.answer),
            web.get("/puzzle/{id:[a-z-]+}.sgf", in_turn(puzzles.download)),
            web.get("/review/{id}", in_turn(ReviewPages(store, layout).page)),
        ]
    )
    if config.plays_on_page:
        sign_in, own = SignInPages(config, store, layout, actions), OwnPages(store, layout, actions)
        application.add_routes(
            [
                web.post("/login", sign_in.ask_for_link),
                web.get("/login/{key}", in_turn(sign_in.show_link)),
                web.post("/login/{key}", sign_in.use_link),
                web.post("/logout", sign_in.sign_out),
                web.get("/me", in_turn(own.me)),
                web.post("/me", own.post),
                web.get("/me/events", streams.of_own_page, allow_head=False),
                web.get("/new", in_turn(own.new_game)),
                web.post("/new", own.begin_game),
            ]
        )
    if config.web.metrics:
        application.router.add_get("/metrics", metrics_page(store, daemon))
    for file in files("pbem.web").joinpath("static").iterdir():
        if media_type := _STATIC_TYPES.get(PurePath(file.name).suffix):
            application.router.add_get(
                f"/static/{file.name}", _fixed(file.read_bytes(), media_type)
            )
    return application


def _fixed(content: bytes, media_type: str) -> Handler:
    etag = f'"{sha256(content).hexdigest()[:16]}"'

    async def handle(request: web.Request) -> web.Response:
        if etag in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers={"ETag": etag})
        return web.Response(
            body=content, content_type=media_type, charset="utf-8", headers={"ETag": etag}
        )

    return handle


def _plain_errors(layout: Layout) -> Middleware:
    @web.middleware
    async def answer(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except web.HTTPNotFound:
            if path := request.path.endswith("/") and request.rel_url.raw_path.strip("/"):
                query = request.rel_url.raw_query_string
                return redirect(request, f"{path}?{query}" if query else path, 308)
            status, reason = 404, None
        except BadQuery as error:
            status, reason = 400, str(error)
        except PageError as error:
            status, reason = error.status, str(error)
        except StorageUnavailable:
            status, reason = 503, None
        except DaemonSilent:
            status, reason = 504, "The server is slow to answer. Look whether it was done."
        except web.HTTPException:
            raise
        except Exception:
            resource = request.match_info.route.resource  # The URL itself may hold a secret.
            log.exception("a fault of ours in the page %s", resource and resource.canonical)
            status, reason = 500, None
        if wants_json(request):
            error_text = shown(reason, layout.language(request)) or HTTPStatus(status).phrase
            return web.json_response({"error": error_text}, status=status)
        return layout.page(request, "error", status=status, reason=reason)

    return answer


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if COOKIE in request.cookies and response.content_type == "text/html":
        response.headers["Cache-Control"] = "no-store"  # or Back would show it after signing out
    if "t" in request.query or "key" in request.match_info:
        response.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})

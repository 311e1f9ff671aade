"""The site's routes, and the headers and error pages that all of them share."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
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
from pbem.languages.phrases import shown, translatable
from pbem.store.errors import StorageUnavailable
from pbem.store.store import Store
from pbem.web.actions import Actions, PageError, form_of, wants_json
from pbem.web.analysis import analyse
from pbem.web.board_actions import BoardActions
from pbem.web.board_pages import BoardPages
from pbem.web.club_pages import ClubPages
from pbem.web.competition_pages import CompetitionPages
from pbem.web.cookies import COOKIE
from pbem.web.daemon_link import DaemonClient, DaemonSilent
from pbem.web.fair_queue import FairQueue, visitor_of
from pbem.web.layout import BadQuery, Layout, own_path, redirect
from pbem.web.metrics import metrics_page
from pbem.web.new_games import NewGamePages
from pbem.web.own_pages import OwnPages
from pbem.web.puzzle_pages import PuzzlePages
from pbem.web.review_pages import ReviewPages
from pbem.web.sign_in import SignInPages
from pbem.web.streams import Streams, stream_for_check

log = logging.getLogger(__name__)

MOST_POSTED_BYTES = 64 * 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
    "Server": "pbem",
}
_STATIC_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_ROBOTS = (
    "User-agent: *\nDisallow: /*?\nDisallow: /login/\nDisallow: /join/\n"
    "Disallow: /unsubscribe/\nCrawl-delay: 5\n"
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
    layout, queue, keyring = Layout(config, store, actions), FairQueue(), store.meta.keyring()
    club, boards = ClubPages(store, layout), BoardPages(config, store, layout, actions)
    board_actions, streams = BoardActions(store, layout, actions), Streams(store, actions, daemon)
    competitions = CompetitionPages(store, layout, queue)
    own = OwnPages(config, store, layout, actions)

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
            reason = translatable(
                'This link is too old. Mail "stop" to %(address)s, and we never write again.',
                address=config.address,
            )
            raise PageError(410, reason)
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
            web.post(f"/board/{_NUMBER}/analysis", partial(analyse, store, layout, actions)),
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
            web.post("/language", own.choose_language),
            web.get(
                "/manifest.webmanifest", _fixed(_manifest(config), "application/manifest+json")
            ),
            web.get("/healthz", health),
            web.get("/healthz/events", partial(stream_for_check, config.address), allow_head=False),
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
        sign_in = SignInPages(config, store, layout, actions)
        new_game = NewGamePages(config, layout, actions)
        application.add_routes(
            [
                web.get("/login", in_turn(sign_in.form)),
                web.post("/login", sign_in.ask_for_code),
                web.get("/login/code", in_turn(sign_in.code_form)),
                web.post("/login/code", sign_in.use_code),
                web.get("/login/{key}", in_turn(sign_in.show_link)),
                web.post("/login/{key}", sign_in.use_link),
                web.get("/join/{key}", in_turn(sign_in.show_invite_link)),
                web.post("/join/{key}", sign_in.use_invite_link),
                web.post("/logout", sign_in.sign_out),
                web.get("/me", in_turn(own.me)),
                web.post("/me", own.post),
                web.get("/me/events", streams.of_own_page, allow_head=False),
                web.get("/new", in_turn(new_game.form)),
                web.post("/new", new_game.begin),
                web.post("/play", new_game.play),
                web.get("/settings", in_turn(own.settings)),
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


def _manifest(config: Config) -> bytes:
    """With it a phone adds the site to its home screen."""
    manifest = {
        "name": config.name,
        "start_url": "me" if config.plays_on_page else "./",
        "scope": "./",
        "display": "standalone",
        "theme_color": "#26232b",
        "background_color": "#26232b",
        "icons": [{"src": "static/icon.png", "sizes": "512x512", "purpose": "any maskable"}],
    }
    return json.dumps(manifest).encode()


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
            status, reason = 400, error.args[0]
        except PageError as error:
            status, reason = error.status, error.text
        except StorageUnavailable:
            status, reason = 503, None
        except DaemonSilent:
            status, reason = 504, translatable("We are slow to answer. Look whether it was done.")
        except web.HTTPException:
            raise
        except Exception:
            resource = request.match_info.route.resource  # The URL itself may hold a secret.
            log.exception("a fault of ours in the page %s", resource and resource.canonical)
            status, reason = 500, None
        if wants_json(request):
            error_text = shown(reason, layout.language(request)) or HTTPStatus(status).phrase
            return web.json_response({"error": error_text}, status=status)
        back = ""
        with suppress(PageError, web.HTTPException):
            back = own_path(await form_of(request), "")
        return layout.page(request, "error", status=status, reason=reason, back=back)

    return answer


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if COOKIE in request.cookies and response.content_type == "text/html":
        response.headers["Cache-Control"] = "no-store"  # or Back would show it after signing out
    if "t" in request.query or "key" in request.match_info:
        response.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})

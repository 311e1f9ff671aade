"""Signing in to the site by a mailed link or code, and signing out."""

from base64 import b32encode
from hashlib import sha256

from pbem.club.clock import DAY, HOUR
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Needs, Typos
from pbem.features.accounts.identity import enrol
from pbem.outbound.events import Addressee, Notice
from pbem.store.sessions import Arrival, SignIn
from pbem.store.store import Store
from pbem.transaction import Transaction

LINK_LIFE = HOUR
SESSION_LIFE = 365 * DAY
CODE_DIGITS = 8


def _needs_for_login(store: Store, actor: Actor) -> Needs:
    """The link goes to a member's own address. Anyone else joins by it, and so must prove it."""
    player = store.players.find(actor.player or 0)
    return Needs.NOTHING if player and player.kind == "member" else Needs.PROOF


@CommandSpec(
    "login",
    ["login|signin [LOGIN]", "log|sign in"],
    help="web",
    topics="site page",
    needs=_needs_for_login,
    key_scope=KeyScope.PLAYER,
    typos=Typos(alone="login"),
)
def login(ctx: CommandContext) -> None:
    if not ctx.tx.config.plays_on_page:
        raise Refusal("accounts.no_play_on_page")
    player = enrol(ctx)
    send_link(ctx.tx, SignIn(player.address or "", Arrival()), player.number)


@CommandSpec(
    "logout",
    ["logout|signout [LOGIN]", "log|sign out"],
    help="web",
    key_scope=KeyScope.PLAYER,
    typos=Typos(alone="logout"),
)
def logout(ctx: CommandContext) -> None:
    if ctx.player:
        ctx.tx.store.sessions.drop_for(ctx.player.number)
    ctx.tell("page.signed_out")


def send_link(
    tx: Transaction, asked: SignIn, player: int | None, browser: str = "", inviter: str = ""
) -> None:
    """With the secret of the `browser` that asked, the mail also has a code to type there."""
    link = _spelled(tx.rng.randbytes(20))
    code = f"{tx.rng.randrange(10**CODE_DIGITS):0{CODE_DIGITS}}" if browser else ""
    tx.store.sessions.add_sign_in(asked, player, tx.now + LINK_LIFE, link, browser, code)
    facts = {"url": f"{tx.config.web_url}/login/{link}", "code": code, "inviter": inviter}
    tx.send(Notice(Addressee(asked.address, player), "page.sign_in_link", facts, urgent=True))


def session_token(secret: str, nonce: str) -> str:
    """A form that is sent twice gets the same session. The first answer may never have arrived."""
    return _spelled(sha256(f"{secret} {nonce}".encode(errors="replace")).digest()[:20])


def open_session(tx: Transaction, player: Player, board: int | None = None, token: str = "") -> str:
    """With a `board`, the session is good for that board alone."""
    token = token or _spelled(tx.rng.randbytes(20))
    tx.store.sessions.add(token, player.number, tx.now + SESSION_LIFE, board)
    return token


def end_session(tx: Transaction, token: str) -> None:
    tx.store.sessions.drop(token)


def holder_of(store: Store, token: str, now: float, board: int | None = None) -> Player | None:
    """A session for one board, or a visitor's, has a holder only when a `board` is asked about."""
    player = store.players.find(store.sessions.player_of(token, now, board) or 0)
    return None if player and player.is_visitor and board is None else player


def _spelled(secret: bytes) -> str:
    """Like a reply key, so that it is kept out of messages in the same way."""
    return b32encode(secret).decode().lower()

"""Signing in to the site by a mailed link, and signing out."""

from base64 import b32encode

from pbem.club.clock import DAY, HOUR
from pbem.club.player import Player
from pbem.club.refusal import Refusal
from pbem.commands.actor import Actor
from pbem.commands.command import CommandContext, CommandSpec, KeyScope, Needs, Typos
from pbem.features.accounts.identity import enrol
from pbem.outbound.events import Notice
from pbem.store.sessions import TokenKind
from pbem.store.store import Store
from pbem.transaction import Transaction, addressee

LINK_LIFE = HOUR
SESSION_LIFE = 365 * DAY


class NoPlayOnPage(Refusal): ...


class LinkUsedUp(Refusal): ...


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
        raise NoPlayOnPage
    send_link(ctx.tx, enrol(ctx))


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


def send_link(tx: Transaction, player: Player) -> None:
    url = f"{tx.config.web_url}/login/{_new_token(tx, 'link', player, LINK_LIFE)}"
    tx.send(Notice(addressee(player), "page.sign_in_link", {"url": url}, urgent=True))


def sign_in(tx: Transaction, link: str) -> str:
    """Use up a link, and return the token of a new session."""
    player = holder_of(tx.store, "link", link, tx.now)
    if player is None:
        raise LinkUsedUp
    tx.store.sessions.drop(link)
    return open_session(tx, player)


def open_session(tx: Transaction, player: Player, board: int | None = None) -> str:
    """With a `board`, the session is good for that board alone."""
    return _new_token(tx, "session", player, SESSION_LIFE, board)


def end_session(tx: Transaction, token: str) -> None:
    tx.store.sessions.drop(token)


def holder_of(
    store: Store, kind: TokenKind, token: str, now: float, board: int | None = None
) -> Player | None:
    """A session for one board has a holder only when that `board` is asked about."""
    number = store.sessions.player_of(kind, token, now, board)
    return store.players.find(number) if number else None


def _new_token(
    tx: Transaction, kind: TokenKind, player: Player, life: float, board: int | None = None
) -> str:
    # Spelled like a reply key, so that it is kept out of messages in the same way.
    token = b32encode(tx.rng.randbytes(20)).decode().lower()
    tx.store.sessions.add(kind, token, player.number, tx.now + life, board)
    return token

"""A daemon's site as a visitor gets it, and a quick way to give it something to show."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from random import Random, SystemRandom
from urllib.parse import urlencode, urlsplit

import lxml.html

from pbem.club.board import Board
from pbem.club.player import Player
from pbem.club.terms import Terms
from pbem.commands.actor import Actor
from pbem.commands.command import Command, CommandContext
from pbem.config import Config
from pbem.features.accounts.identity import new_player
from pbem.features.accounts.sessions import open_session
from pbem.features.consequences import apply_consequences
from pbem.features.play.moves import play_move
from pbem.features.play.turns import open_board
from pbem.rules.catalog import game_named
from pbem.store.store import Store
from pbem.transaction import Transaction
from tests.live import PATIENCE, Daemon, Received
from tests.messages import Words

WEB = ("--web", "127.0.0.1:0")


@dataclass
class Answer:
    status: int
    headers: Message
    content: bytes

    @property
    def text(self) -> str:
        return self.content.decode()

    @property
    def json(self):
        return json.loads(self.content)

    def all(self, xpath: str) -> list:
        return lxml.html.fromstring(self.text).xpath(xpath)

    def words(self, element_id: str = "main") -> Words:
        """Without what only the script would show."""
        texts = self.all(f"//*[@id='{element_id}']//text()[not(ancestor::*[@hidden])]")
        return Words("".join(texts))


def site_of(daemon: Daemon) -> str:
    return re.search(r"Web site at (\S+)", daemon.log)[1]


def link_in(mail: Received) -> str:
    return re.search(r"https?://\S+/board/\S+", mail.text)[0]


def code_in(mail: Received) -> str:
    return re.search(r"^[0-9]{8}$", mail.text.replace("\r", ""), re.MULTILINE)[0]


def fetch(url: str, method: str = "GET", body: str | None = None, **headers: str) -> Answer:
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc, timeout=PATIENCE)) as connection:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(
            method, parts._replace(scheme="", netloc="", fragment="").geturl(), body, named
        )
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


class Visitor:
    """Asks for the site's paths as a browser does, with a session's cookie if it has one."""

    def __init__(self, site: str, session: str = "") -> None:
        self.site, self.cookies = site, {"pbem_session": session}

    @property
    def session(self) -> str:
        return self.cookies["pbem_session"]

    @classmethod
    def signed_in(cls, daemon: Daemon, handle: str) -> "Visitor":
        with arranging(daemon) as tx:
            tx.rng = SystemRandom()
            return cls(site_of(daemon), open_session(tx, member(tx, handle)))

    def get(self, path: str) -> Answer:
        return self._kept(fetch(self.site + path, Cookie=self._cookie))

    def post(self, path: str, headers: dict | None = None, **fields: object) -> Answer:
        """A header that is None is left out."""
        usual = {
            "Cookie": self._cookie,
            "Origin": self.site,
            "Content_Type": "application/x-www-form-urlencoded",
        }
        sent = {name: value for name, value in (usual | (headers or {})).items() if value}
        return self._kept(fetch(self.site + path, "POST", urlencode(fields), **sent))

    @property
    def _cookie(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self.cookies.items())

    def _kept(self, answer: Answer) -> Answer:
        """A session that was ended is still sent, so that a test can see that it is dead."""
        for line in answer.headers.get_all("Set-Cookie", ()):
            name, value = line.partition(";")[0].split("=")
            if value != '""' or name != "pbem_session":
                self.cookies[name] = value
        return answer

    @property
    def is_signed_in(self) -> bool:
        return bool(self.get("/me").all("//form[@action='logout']"))


class Events:
    """A page's stream of server-sent events."""

    def __init__(self, visitor: Visitor, path: str) -> None:
        self._connection = HTTPConnection(urlsplit(visitor.site).netloc, timeout=PATIENCE)
        cookie = {"Cookie": f"pbem_session={visitor.session}"}
        self._connection.request("GET", f"{path}/events", headers=cookie)
        self._response = self._connection.getresponse()
        self.status = self._response.status

    def next(self) -> dict | None:
        """None if the stream has ended."""
        data = (line[5:] for line in self._response if line.startswith(b"data:"))
        return next(map(json.loads, data), None)

    def close(self) -> int:
        self._response.close()
        self._connection.close()
        return self.status

    def __enter__(self) -> "Events":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def arranging(daemon: Daemon) -> Iterator[Transaction]:
    """Change the club beside the running daemon, and send no mail about it."""
    with closing(Store.open(daemon.data)) as store, store.transaction():
        tx = Transaction(Config(), store, time.time(), Random(0))
        yield tx
        apply_consequences(tx)


def member(tx: Transaction, handle: str) -> Player:
    known = tx.store.players.by_handle(handle)
    return known or new_player(tx, f"{handle}@example.org", "member", handle)


def add_board(
    tx: Transaction,
    game: str,
    moves: str = "",
    handles: Sequence[str] = ("red", "black"),
    *,
    private: bool = False,
    terms: Terms | None = None,
    **options: str | int | bool,
) -> Board:
    rules = game_named(game)
    first, second = (member(tx, handle) for handle in handles)
    setup = rules.resolve(options, tx.rng)
    board = open_board(tx, rules, setup, terms or Terms(private=private), (first, second))
    for move in moves.split():
        play_move(tx, board, board.turn, move)
    return board


def run_command(tx, player, spec, **fields):
    command, actor = Command(spec.verb, spec=spec, **fields), Actor(player.address, player.number)
    spec.handler(CommandContext(tx, command, actor, player))

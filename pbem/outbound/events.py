"""What happened in a transaction, as far as anyone is to be told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pbem.club.keys import Key, Purpose
from pbem.club.player import Language
from pbem.rules.game import Position
from pbem.rules.scene import Scene

Event = Literal[
    "confirm",
    "invite",
    "board",
    "result",
    "error",
    "info",
    "message",
    "reminder",
    "digest",
    "puzzle",
    "review",
]


class Addressee(NamedTuple):
    address: str | None
    player: int | None = None


class Attachment(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Notice:
    """One mail. `wording` is `FILE.MACRO` in mail_templates, and `facts` are its arguments."""

    to: Addressee
    wording: str
    facts: Mapping[str, object] = field(default_factory=dict)
    event: Event = "info"
    board: int | None = None
    position: Position | None = None
    """To show in place of the board's own."""
    all_moves: bool = False
    purpose: Purpose | None = None
    """Of its reply key, if not the one that goes with the board."""
    question: int = 0
    revision: int = 0
    """For the key of a mail that shows something other than a board."""
    headers: Mapping[str, str] = field(default_factory=dict)
    scenes: Mapping[str, Scene] = field(default_factory=dict)
    """Its pictures other than boards', by the names that its wording gives them."""
    unsubscribe: Purpose | None = None
    attachments: Sequence[Attachment] = ()
    urgent: bool = False
    despite_stop: bool = False
    is_brief: bool = False
    """It is about its board, but does not show it."""
    replaces_earlier: bool = False
    """Of several with this wording to one reader, only the last is sent."""


@dataclass(frozen=True)
class BoardEvent:
    """A change to a board. All of one board's make one mail to each of its players.

    `kind` is a macro in mail_templates/board_events.j2, and `seat` is who did it, if a player did.
    """

    board: int
    kind: str
    seat: int | None = None
    facts: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class ChatMessage:
    """A message from one seat to the other."""

    board: int
    seat: int
    text: str
    cut: bool


@dataclass(frozen=True)
class Footnote:
    """A remark for a mail that the player gets anyway: a macro in mail_templates/footnotes.j2."""

    to: Addressee
    kind: str
    facts: Mapping[str, object] = field(default_factory=dict)
    board: int | None = None
    """With a board it goes only into a mail about that board. Without, it may be sent alone."""
    is_optional: bool = False
    """It is never sent alone."""
    alone_with: int | None = None
    """The board to show if it is sent alone, so that the reader can reply with a move."""


@dataclass
class News:
    """All that one transaction has to tell, in the order in which it happened."""

    events: list[Notice | BoardEvent | ChatMessage | Footnote] = field(default_factory=list)
    answered_id: str | None = None
    """The Message-ID of the mail that set this off."""
    answered: set[str] = field(default_factory=set)
    """The addresses that this mail spoke for."""
    language: Language = field(default_factory=Language)
    """What this mail, or the browser, shows of the language of those who are answered."""
    has_new_language: bool = False
    """That sign has changed their language, so they are told how to change it again."""
    page_player: int | None = None
    """The player who set this off on the site, and sees the outcome there."""
    kept_key: Key | None = None
    """This mail's key, if answers that need none of their own are to carry it on."""
    on_page: set[tuple[int, int]] = field(default_factory=set)
    """Each player and board of which the site tells, so that no mail does."""

    def board_events(self) -> list[BoardEvent]:
        return [event for event in self.events if isinstance(event, BoardEvent)]

    def by_board(self) -> dict[int, list[BoardEvent | ChatMessage]]:
        found: dict[int, list[BoardEvent | ChatMessage]] = {}
        for event in self.events:
            if isinstance(event, BoardEvent | ChatMessage):
                found.setdefault(event.board, []).append(event)
        return found

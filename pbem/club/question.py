"""A question that holds commands until their player says yes."""

from dataclasses import dataclass, field
from typing import Literal

from pbem.club.player import Language

QuestionKind = Literal["confirm", "choice", "preview", "listing"]
"""A `choice` is between moves, and is settled by naming one."""


@dataclass(frozen=True)
class StoredCommand:
    """The part of a command that a question keeps, which includes no password.

    Open questions outlive an upgrade, so verbs and fields keep their meaning for good.
    """

    verb: str
    game: str | None = None
    board: int | None = None
    args: tuple[str, ...] = ()
    options: dict[str, str | int | bool] = field(default_factory=dict)
    move_number: int | None = None
    revision: int | None = None
    """The revision of the board that the sender has seen, if we know."""
    new_password_hash: str | None = field(default=None, repr=False)
    doubtful: bool = False
    """It may not be meant as a command, so it is asked about whatever the proof."""
    is_fallback: bool = False
    """Its player has proven it, so at their deadline it runs rather than lose the game."""
    file: bytes = field(default=b"", repr=False)
    """An attachment that the command is about."""


@dataclass
class Question:
    """What a mail of ours asked. That mail's reply key carries the `number`."""

    number: int
    kind: QuestionKind
    player: int | None
    address: str
    asked_at: float
    board: int | None = None
    commands: list[StoredCommand] = field(default_factory=list)
    message: str = ""
    """The text that came with the commands, and goes on with them."""
    name: str = ""
    """The display name in the From of the mail that led to the question."""
    revisions: dict[int, int] = field(default_factory=dict)
    """For a listing: the revision of each board that it showed."""
    language: Language = field(default_factory=Language)
    """That of the mail which led to it, as a bare yes shows none."""

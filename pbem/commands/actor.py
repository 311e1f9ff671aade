"""For whom a command is given, and what its mail replies to."""

from collections.abc import Mapping
from dataclasses import dataclass

from pbem.club.keys import Key
from pbem.club.question import Question
from pbem.outbound.events import Addressee


@dataclass(frozen=True)
class Actor:
    """The person in whose name a command is given, and how sure we are of that."""

    address: str
    """Where answers go. For a player that is their own address, whatever the From."""
    player: int | None
    proven: bool = False
    """They have shown that this very command is theirs."""
    trusted: bool = False
    """The mail is known to be theirs, so answers to it cannot reach a bystander."""

    @property
    def to(self) -> Addressee:
        return Addressee(self.address, self.player)


@dataclass(frozen=True)
class Reply:
    """What a mail answers, which gives its short commands their meaning."""

    actor: Actor
    """The player of its key, or else its sender."""
    key: Key | None
    question: Question | None
    subject: str
    named_board: int | None
    """The board in its key or Subject."""
    board: int | None
    """That board, or else the only one that the mail or the answered list names."""
    shown: Mapping[int, int]
    """The revision at which the answered mail showed each of its boards."""
    files: tuple[bytes, ...] = ()
    """Those attached to the mail itself."""

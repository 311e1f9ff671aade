"""A finished mail, waiting for the relay."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_EVENT = re.compile(rb"\r\nX-PBeM-Event: (\w+)")


@dataclass(frozen=True)
class Outgoing:
    recipient: str
    content: bytes
    """The whole message with CRLF line ends, not yet signed."""
    urgent: bool = False
    """A "Your move" mail: these go first when the quota runs low."""
    player: int | None = None
    board: int | None = None
    starts_clock_at: int | None = None
    """The board's revision whose clock starts once the relay has this mail."""

    @property
    def event(self) -> str:
        """The kind of mail, such as `board`."""
        found = _EVENT.search(self.content)
        return found[1].decode() if found else "mail"


class Charge(NamedTuple):
    """Who pays for a mail out of the daily quota."""

    payer: str
    share: float
    board: int | None = None
    """The board whose reserve it may use."""

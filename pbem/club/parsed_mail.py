"""An incoming mail, as far as the club cares about it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Route = Literal["smtp", "lmtp", "pipe", "imap"]
MOST_FILE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Envelope:
    """How a message reached us."""

    route: Route
    sender: str | None = None
    """The envelope sender: empty for the null sender, None where the route has none."""
    recipients: tuple[str, ...] = ()


class Limit(NamedTuple):
    name: str
    most: int


@dataclass(frozen=True)
class ParsedMail:
    """Who a mail says it is from, and what they newly wrote. None of it is proven."""

    sender: str
    """The one From address in its own letter case; empty if there is not exactly one."""
    fingerprint: bytes
    """Sixteen bytes, equal for two deliveries of one message."""
    name: str = ""
    subject: str = ""
    """Decoded, on one line, without `Re:`, `Fwd:` or a gateway's `[EXTERNAL]`."""
    languages: str = ""
    """The tags in its Content-Language, and then those in its Accept-Language."""
    is_reply: bool = False
    date: float | None = None
    message_id: str | None = None
    """With its angle brackets, and safe to repeat in a header."""
    key_places: tuple[str, ...] = ()
    """Addresses and message ids that may hold a reply key, the most trustworthy first."""
    lines: tuple[str, ...] = ()
    """The new text: no quotes, attributions, signatures or gateway banners."""
    unsure_lines: tuple[str, ...] = ()
    """Text that may be new or may be quoted. It is at most asked about."""
    held_lines: tuple[str, ...] = ()
    """Those of the unsure lines that may well be the sender's own words."""
    has_quote: bool = False
    unread_part: str | None = None
    """In a mail with no text: the name of an encrypted or packed part that may hold it."""
    files: tuple[bytes, ...] = ()
    """A few attached files, but no pictures. One past MOST_FILE_BYTES is cut a byte later."""
    robot: str | None = None
    """The sign that no person wrote this, if there is one."""
    may_be_robot: bool = False
    """It has a sign that people's mail has too, which counts only if it holds no command."""
    bounced_ids: tuple[str, ...] = ()
    """In a report of final failure: every message id that it names."""
    bounce_reason: str = ""
    over_limit: Limit | None = None
    """The limit that kept the body from being read."""

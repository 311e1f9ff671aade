"""Parses a message with Python's `email` package, within limits on its size and depth."""

import re
from email.feedparser import BytesFeedParser
from email.message import Message
from email.parser import BytesHeaderParser
from email.policy import Compat32
from functools import cached_property
from itertools import count
from typing import Any, cast

from pbem.club.parsed_mail import Limit
from pbem.config import Limits
from pbem.inbound.decoding import decode_bytes

MOST_HEADER_BYTES = 256 * 1024
MOST_HEADER_FIELDS = 1000
LONGEST_VALUE = 16_384
# The parser spends time and memory on each line. Base64, at 78 bytes a line, fits well within this.
_LINES_ALWAYS_ALLOWED, _BYTES_FOR_EACH_LINE = 250_000, 50
_LONGEST_CONTENT_TYPE = 2000  # splitting its parameters takes quadratic time
_BLOCK_BYTES = 64 * 1024

_MBOX_PREFIX = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:>?From [^:\s][^\n]*\n)?")
_BLANK_LINE = re.compile(rb"\n\r?\n")


class OverLimit(Exception):
    """The message is too large, has too many parts, or nests them too deeply."""

    def __init__(self, name: str, most: int) -> None:
        self.limit = Limit(name, most)


class Part(Message):
    """A message, or one MIME part of it. Header values are unfolded text."""

    def header(self, name: str) -> str:
        """The value of the first field with this name; empty if there is none."""
        return self.get(name, "")

    def headers(self, name: str) -> list[str]:
        """The values of all fields with this name, from the top down."""
        return self.get_all(name, [])

    def raw_fields(self) -> dict[str, list[bytes]]:
        """For each lower-case name, its whole fields as they were sent, which DKIM needs."""
        fields: dict[str, list[bytes]] = {}
        for name, field in self.raw_items():
            fields.setdefault(name.lower(), []).append(_as_sent(field))
        return fields

    def parameter(self, name: str) -> str:
        """A parameter of Content-Type; empty if there is none."""
        return str(self.get_param(name, "")) if name in self.header("content-type").lower() else ""

    @cached_property
    def media_type(self) -> str:
        """In lower case. A multipart with no parts counts as plain text, so that it is read."""
        declared = super().get_content_type().partition(" ")[0]
        return "text/plain" if declared.startswith("multipart/") and not self.children else declared

    @property
    def children(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    def content(self) -> bytes:
        """The body with its transfer encoding undone; empty for a part that has children."""
        return cast(bytes, self.get_payload(decode=True) or b"")

    def text(self) -> str:
        return decode_bytes(self.content(), self.parameter("charset"))

    def get_content_type(self) -> str:
        return self._type_to_parse

    @cached_property
    def _type_to_parse(self) -> str:
        """Keeps the parser from splitting a delivery report or an encoded attached message."""
        declared = super().get_content_type()
        if not declared.startswith("message/"):
            return declared
        encoding = self.header("content-transfer-encoding").lower()
        can_split = declared == "message/rfc822" and encoding not in ("base64", "quoted-printable")
        return declared if can_split else "application/octet-stream"

    def get_param(self, param: str, failobj: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Never raises, and drops the charset of an RFC 2231 value: those that we use are ASCII."""
        try:
            value = super().get_param(param, failobj, *args, **kwargs)
        except TypeError:  # as for `name*=a; name*0=b`
            return failobj
        return value[2] if isinstance(value, tuple) else value


class _Policy(Compat32):
    """Stores each header field as it was sent. `policy.default` raises on some real mail."""

    message_factory = Part

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        return sourcelines[0].partition(":")[0], "".join(sourcelines)

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = value.partition(":")[2]
        if name.lower() == "content-type":
            value = value[:_LONGEST_CONTENT_TYPE]
        elif len(value) > LONGEST_VALUE:  # keep both ends: the newest reference is the last
            value = value[: LONGEST_VALUE // 2] + " " + value[-LONGEST_VALUE // 2 :]
        return " ".join(_as_sent(value).decode(errors="replace").split())  # UTF-8, by RFC 6532


_POLICY = _Policy()


class _LimitedPart(Part):
    """Stops the parser as soon as a limit is passed."""

    def __init__(self, limits: Limits, earlier_parts: int) -> None:
        if earlier_parts > limits.mime_parts:
            raise OverLimit("mime_parts", limits.mime_parts)
        super().__init__(_POLICY)
        self._levels_left = self._most_levels = limits.mime_depth

    def attach(self, payload: Any) -> None:
        if not self._levels_left:
            raise OverLimit("mime_depth", self._most_levels)
        payload._levels_left = self._levels_left - 1
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if len(self) >= MOST_HEADER_FIELDS:
            raise OverLimit("header_fields", MOST_HEADER_FIELDS)
        super().set_raw(name, value)


def parse_message(raw: bytes, limits: Limits) -> Part:
    """The message with all its parts. Raises OverLimit."""
    lines = raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n")
    most_lines = max(_LINES_ALWAYS_ALLOWED, limits.message_bytes // _BYTES_FOR_EACH_LINE)
    if len(raw) > limits.message_bytes:
        raise OverLimit("message_bytes", limits.message_bytes)
    if lines > most_lines:
        raise OverLimit("message_lines", most_lines)
    numbers = count()
    parser = BytesFeedParser(lambda: _LimitedPart(limits, next(numbers)), policy=_POLICY)
    for start in range(_headers_start(raw), len(raw), _BLOCK_BYTES):
        parser.feed(raw[start : start + _BLOCK_BYTES])
    return cast(Part, parser.close())


def parse_headers(raw: bytes) -> Part:
    """The message's own headers, as far as they lie within MOST_HEADER_BYTES."""
    head = split_message(raw[:MOST_HEADER_BYTES])[0]
    return cast(Part, BytesHeaderParser(policy=_POLICY).parsebytes(head))


def split_message(raw: bytes) -> tuple[bytes, bytes]:
    """The bytes before the first blank line, and the bytes after it."""
    start = _headers_start(raw)
    blank = _BLANK_LINE.search(raw, start)
    return (raw[start : blank.start() + 1], raw[blank.end() :]) if blank else (raw[start:], b"")


def _headers_start(raw: bytes) -> int:
    """Skips what a mailbox file or an editor may put before the first header."""
    prefix = _MBOX_PREFIX.match(raw)
    return prefix.end() if prefix else 0


def _as_sent(parsed: str) -> bytes:
    return parsed.encode("ascii", "surrogateescape")

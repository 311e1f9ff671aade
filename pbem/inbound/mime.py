"""The tree of MIME parts, as offsets into the message: nothing is copied or decoded unasked."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from pbem.config import Limits
from pbem.inbound.decoding import decode_bytes, undo_transfer_encoding, wide_codec
from pbem.inbound.headers import Headers, split_headers

MESSAGE_HEADER_REACH = 128 * 1024
PART_HEADER_REACH = 4 * 1024

_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_PARAMETER = re.compile(r"""[;\s]([\w-]+)(?:\*(\d*)\*?)? ?= ?(?:"([^"]*)"?|([^;\s]*))""")
_DELIMITER_END = re.compile(rb"(--)|[ \t\r]{0,200}(?:\n|\Z)")
_FIRST_DELIMITER = re.compile(rb"(?im)^--([!-~][ -~]{0,200}?)[ \t]{0,20}\r?\n(?:content|mime)-")
_BEFORE_HEADERS = re.compile(rb"\s*(?:>?From [^:\s][^\n]*\n)?")


class OverLimit(Exception):
    def __init__(self, limit: Literal["message_bytes", "mime_parts", "mime_depth"]) -> None:
        self.limit = limit


@dataclass(slots=True, eq=False)
class Part:
    raw: bytes
    start: int
    end: int
    headers: Headers
    media_type: str
    parameters: dict[str, str]
    children: list["Part"] = field(default_factory=list)

    def content(self, most: int | None = None) -> bytes:
        """The body, or its first `most` bytes, with the transfer encoding undone."""
        end = self.end if most is None else min(self.end, self.start + most)
        encoding = self.headers.get("content-transfer-encoding").lower()
        return undo_transfer_encoding(self.raw[self.start : end], encoding)

    def text(self, most: int | None = None) -> str:
        return decode_bytes(self.content(most), self.parameters.get("charset", ""))

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()


def open_message(raw: bytes) -> Part:
    """The outermost part, with its headers read and its body not yet split."""
    if codec := wide_codec(raw[:40]):
        raw = raw.decode(codec, "replace").encode()
    raw = raw.removeprefix(codecs.BOM_UTF8)
    opening = raw[:2000]
    if b"\r\r\n" in opening:
        raw = raw.replace(b"\r\r\n", b"\r\n")
    elif opening.count(b"\r") > 2 * opening.count(b"\n"):
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    skipped = _BEFORE_HEADERS.match(raw)
    return _open_part(raw, skipped.end() if skipped else 0, len(raw), MESSAGE_HEADER_REACH)


def split_parts(message: Part, limits: Limits) -> None:
    """Fill in the children of every part. Raises OverLimit as soon as one is passed."""
    parts_left = limits.mime_parts
    waiting = [(message, 0)]
    while waiting:
        part, depth = waiting.pop()
        default = "message/rfc822" if part.media_type == "multipart/digest" else "text/plain"
        for start, end in _child_spans(part, limits):
            if depth >= limits.mime_depth:
                raise OverLimit("mime_depth")
            if (parts_left := parts_left - 1) < 0:
                raise OverLimit("mime_parts")
            child = _open_part(part.raw, start, end, PART_HEADER_REACH, default)
            part.children.append(child)
            waiting.append((child, depth + 1))
        if part.media_type.startswith("multipart/") and not part.children:
            part.media_type = "text/plain"


def first_boundary(part: Part) -> str | None:
    """The boundary that the body itself shows, whatever the headers say."""
    found = _FIRST_DELIMITER.search(part.raw, part.start, min(part.end, part.start + 2000))
    return found[1].decode() if found else None


def _open_part(raw: bytes, start: int, end: int, reach: int, default: str = "text/plain") -> Part:
    headers, body = split_headers(raw, start, end, reach)
    content_type = headers.get("content-type")[:2000]
    media_type = _MEDIA_TYPE.search(content_type.partition(";")[0])
    parameters: dict[str, str] = {}
    for name, section, quoted, bare in _PARAMETER.findall(content_type):
        if section.strip("0"):  # a continuation, RFC 2231 section 3
            parameters[name.lower()] = parameters.get(name.lower(), "") + (quoted or bare)
        else:
            parameters.setdefault(name.lower(), quoted or bare)
    return Part(
        raw, body, end, headers, media_type[0].lower() if media_type else default, parameters
    )


def _child_spans(part: Part, limits: Limits) -> Iterator[tuple[int, int]]:
    if part.media_type == "message/rfc822":
        yield part.start, part.end
    elif part.media_type.startswith("multipart/"):
        declared = part.parameters.get("boundary", "").rstrip()
        found = False
        for span in _between_delimiters(part, declared, limits):
            found = True
            yield span
        if not found:
            yield from _between_delimiters(part, first_boundary(part) or "", limits)


def _between_delimiters(part: Part, boundary: str, limits: Limits) -> Iterator[tuple[int, int]]:
    if not boundary:
        return
    raw, delimiter = part.raw, b"\n--" + boundary.encode()
    position, start = max(part.start - 1, 0), None
    # A line that only begins with the boundary is mostly an inner part's delimiter. By
    # RFC 2046 section 5.1.1 it is ours, so a great many of them are too many parts.
    for _ in range(3 * limits.mime_parts + 3):
        found = raw.find(delimiter, position, part.end)
        if found < 0:
            if start is not None:
                yield start, part.end
            return
        position = found + len(delimiter)
        if ending := _DELIMITER_END.match(raw, position, part.end):
            if start is not None:
                yield start, max(start, found - (raw[found - 1] == 13))
            if ending[1]:
                return
            start = ending.end()
    raise OverLimit("mime_parts")

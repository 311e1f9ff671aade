"""Builds a mail's bytes from its headers, text, HTML, pictures and attachments."""

import quopri
import re
from collections.abc import Mapping, Sequence
from email.generator import Generator
from email.header import Header
from email.message import Message
from email.policy import Compat32
from io import StringIO

from pybase64 import encodebytes

from pbem.outbound.events import Attachment

_UNSAFE = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")
_LONGEST_LINE = 998
_MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "sgf": "application/x-go-sgf"}


class _Policy(Compat32):
    """Writes headers in UTF-8 (RFC 6532). Encoded words would break an address or a long id."""

    def fold(self, name: str, value: str) -> str:
        value = _UNSAFE.sub(" ", value)
        if name == "References":
            value = value.replace("> <", ">\r\n <")
        if name == "Subject" and (not value.isascii() or "=?" in value):  # It holds a user's text.
            value = Header(value, "utf-8", header_name=name).encode(linesep="\r\n")
        return f"{name}: {value}\r\n"


class _Generator(Generator):
    def _dispatch(self, part: Message) -> None:
        """As the library's own, which parses each part's Content-Type twice for this."""
        (self._handle_multipart if part.is_multipart() else self._handle_text)(part)  # type: ignore[attr-defined]

    def _write_lines(self, lines: str) -> None:
        """As the library's own, which takes a call for each of a picture's hundreds of lines."""
        self.write(lines.replace("\r", "").replace("\n", "\r\n"))


class _Multipart(Message):
    def __init__(self, subtype: str, boundary: str, parts: list[Message]) -> None:
        super().__init__()
        self["Content-Type"] = f'multipart/{subtype}; boundary="{boundary}"'
        self.set_payload([*parts])
        self._boundary = boundary

    def get_boundary(self, failobj: object = None) -> str:
        """The library's own parses it out of the header again."""
        return self._boundary


_POLICY = _Policy(linesep="\r\n", mangle_from_=False)


def assemble(
    headers: Mapping[str, str],
    text: str,
    *,
    html: str | None,
    pictures: Mapping[str, bytes],
    attachments: Sequence[Attachment],
    unique: str,
) -> bytes:
    """`pictures` are PNGs by content id. `unique` must be unguessable: it makes the boundaries."""
    mail = _text_part("plain", text)
    if html is not None:
        rich = _text_part("html", html)
        if pictures:
            images = [_picture_part(content_id, png) for content_id, png in pictures.items()]
            rich = _Multipart('related; type="text/html"', f"=_r{unique}", [rich, *images])
        mail = _Multipart("alternative", f"=_a{unique}", [mail, rich])
    if attachments:
        mail = _Multipart("mixed", f"=_m{unique}", [mail, *map(_attachment_part, attachments)])
    for name, value in {"MIME-Version": "1.0", **headers}.items():
        mail[name] = value
    written = StringIO()
    _Generator(written, policy=_POLICY).flatten(mail)
    return written.getvalue().encode()


def _text_part(subtype: str, text: str) -> Message:
    media_type = f'text/{subtype}; charset="utf-8"'
    if text.isascii() and max(map(len, text.split("\n"))) <= _LONGEST_LINE:
        return _part(media_type, "7bit", text)
    encoded = quopri.encodestring(text.encode(errors="replace")).decode()
    return _part(media_type, "quoted-printable", encoded)


def _picture_part(content_id: str, png: bytes) -> Message:
    part = _part("image/png", "base64", encodebytes(png).decode())
    part["Content-ID"] = f"<{content_id}>"
    part["Content-Disposition"] = f'inline; filename="{content_id.partition(".")[0]}.png"'
    return part


def _attachment_part(attachment: Attachment) -> Message:
    media_type = _MEDIA_TYPES[attachment.name.rpartition(".")[2]]
    part = _part(media_type, "base64", encodebytes(attachment.content).decode())
    part.add_header("Content-Disposition", "attachment", filename=attachment.name)
    return part


def _part(media_type: str, encoding: str, encoded: str) -> Message:
    part = Message()
    part["Content-Type"] = media_type
    part["Content-Transfer-Encoding"] = encoding
    part.set_payload(encoded)
    return part

"""Builds a mail's bytes from its headers, text, HTML, pictures and attachments."""

import base64
import re
from collections.abc import Mapping, Sequence
from email.charset import QP, Charset
from email.encoders import encode_base64
from email.header import Header
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart
from email.mime.text import MIMEText
from email.policy import Compat32
from functools import lru_cache

from pbem.outbound.events import Attachment

_UNSAFE = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")
_LONGEST_LINE = 998
_MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "sgf": "application/x-go-sgf"}


class _Policy(Compat32):
    """Writes headers in UTF-8 (RFC 6532). Encoded words would break an address or a long id."""

    def fold_binary(self, name: str, value: str) -> bytes:
        value = _UNSAFE.sub(" ", value)
        if name == "References":
            value = value.replace("> <", ">\r\n <")
        if name == "Subject" and (not value.isascii() or "=?" in value):  # It holds a user's text.
            value = Header(value, "utf-8", header_name=name).encode(linesep="\r\n")
        return f"{name}: {value}\r\n".encode()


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
            rich = MIMEMultipart("related", f"=_r{unique}", [rich, *images], type="text/html")
        mail = MIMEMultipart("alternative", f"=_a{unique}", [mail, rich])
    if attachments:
        mail = MIMEMultipart("mixed", f"=_m{unique}", [mail, *map(_attachment_part, attachments)])
    for name, value in headers.items():
        mail[name] = value
    return mail.as_bytes(policy=_POLICY)


def _text_part(subtype: str, text: str) -> MIMEBase:
    is_7bit = text.isascii() and max(map(len, text.split("\n"))) <= _LONGEST_LINE
    charset = Charset("utf-8")
    charset.body_encoding = None if is_7bit else QP  # type: ignore[assignment]
    return MIMEText(text.encode(errors="replace").decode(), subtype, charset)  # type: ignore[arg-type]


def _picture_part(content_id: str, png: bytes) -> MIMEBase:
    part = MIMENonMultipart("image", "png")
    part.set_payload(_base64(png))
    part["Content-Transfer-Encoding"] = "base64"
    part["Content-ID"] = f"<{content_id}>"
    part.add_header("Content-Disposition", "inline", filename=f"{content_id.partition('.')[0]}.png")
    return part


@lru_cache(maxsize=1)  # both players' mails show the same picture
def _base64(content: bytes) -> str:
    return base64.encodebytes(content).decode()


def _attachment_part(attachment: Attachment) -> MIMEBase:
    part = MIMENonMultipart(*_MEDIA_TYPES[attachment.name.rpartition(".")[2]].split("/"))
    part.set_payload(attachment.content)
    encode_base64(part)
    part.add_header("Content-Disposition", "attachment", filename=attachment.name)
    return part

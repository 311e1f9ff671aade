"""Mail as a webmail client writes it: plain text and HTML, above the whole quoted last mail."""

import binascii
import re
import secrets
from email import message_from_bytes
from email.message import Message
from email.utils import formatdate

from benchmarks.speed.daemon import ADDRESS

_BODY = re.compile(r"<body>(.*)</body>", re.DOTALL)
_QUOTE_STYLE = "margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex"


def fresh(sender: str, text: str) -> bytes:
    headers = {"To": ADDRESS, "Subject": "A game"}
    return _alternatives(sender, headers, text, f'<div dir="ltr">{text}</div>')


def reply(sender: str, text: str, last_mail: bytes) -> tuple[str, bytes]:
    """The reply's recipient and its bytes."""
    last = message_from_bytes(last_mail)
    attribution = f"On {last['Date']}, {ADDRESS} wrote:"
    quote = "".join(f"> {line}\n" for line in _part(last, "text/plain").splitlines())
    page = _BODY.search(_part(last, "text/html"))
    html = (
        f'<div dir="ltr">{text}</div><br><div class="gmail_quote">'
        f'<div dir="ltr" class="gmail_attr">{attribution}<br></div>'
        f'<blockquote class="gmail_quote" style="{_QUOTE_STYLE}">{page[1] if page else ""}'
        "</blockquote></div>"
    )
    headers = {
        "To": last["Reply-To"],
        "Subject": f"Re: {last['Subject']}",
        "In-Reply-To": last["Message-ID"],
        "References": "\n ".join([*last["References"].split(), last["Message-ID"]]),
    }
    return headers["To"], _alternatives(sender, headers, f"{text}\n\n{attribution}\n{quote}", html)


def envelope_headers(sender: str) -> str:
    """The fields that open every made-up mail."""
    domain = sender.partition("@")[2]
    return (
        f"Received: by mail.{domain} with SMTP id {secrets.token_hex(12)};\n {formatdate()}\n"
        f"MIME-Version: 1.0\nFrom: A Player <{sender}>\nDate: {formatdate()}\n"
        f"Message-ID: <{secrets.token_hex(24)}@mail.{domain}>\n"
    )


def _part(mail: Message, media_type: str) -> str:
    part = next(part for part in mail.walk() if part.get_content_type() == media_type)
    content = part.get_payload(decode=True)
    return content.decode().replace("\r\n", "\n") if isinstance(content, bytes) else ""


def _alternatives(sender: str, headers: dict[str, str], text: str, html: str) -> bytes:
    boundary = secrets.token_hex(14)
    fields = "".join(f"{name}: {value}\n" for name, value in headers.items())
    parts = "".join(
        f'--{boundary}\nContent-Type: text/{subtype}; charset="UTF-8"\n'
        "Content-Transfer-Encoding: quoted-printable\n\n"
        f"{binascii.b2a_qp(content.encode()).decode()}\n"
        for subtype, content in (("plain", text), ("html", html))
    )
    content_type = f'Content-Type: multipart/alternative; boundary="{boundary}"\n'
    whole = f"{envelope_headers(sender)}{fields}{content_type}\n{parts}--{boundary}--\n"
    return whole.replace("\n", "\r\n").encode()

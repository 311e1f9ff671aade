"""Mail for the reader's tests, built as bytes so that it can be as wrong as real mail."""

from pbem.club.parsed_mail import Envelope
from pbem.config import Limits
from pbem.inbound.read import parse_mail

HEADERS = (
    "From: Host <host@example.org>\n"
    "To: games+key@example.org\n"
    "Subject: Re: TwixT Board 101: host vs guest\n"
)
# The lone cell stands for anything in our text that a careless reader would take for a move.
OUR_MAIL = (
    'Your move on TwixT board 101: guest played "e5".\n\n'
    "    a  b  c\n 1  .  .  .\n\ne5\n\nReply with your move.\n"
    "-- \nPBeM server, a play-by-email game server.\n"
)
QUOTE = "".join(f"> {line}\n" for line in OUR_MAIL.splitlines())
WROTE = "On Mon, 4 Jan 2027 at 10:00, PBeM server <games+key@example.org> wrote:\n"


def as_bytes(text):
    return text if isinstance(text, bytes) else text.replace("\n", "\r\n").encode()


def part(body, content_type="text/plain; charset=utf-8", headers=""):
    return as_bytes(f"Content-Type: {content_type}\n{headers}\n") + as_bytes(body)


def multipart(subtype, *parts, boundary=None):
    boundary = boundary or f"=_{subtype.partition(';')[0]}"
    body = b"".join(as_bytes(f"--{boundary}\n") + each + b"\r\n" for each in parts)
    body += as_bytes(f"--{boundary}--\n")
    return part(body, f'multipart/{subtype};\n boundary="{boundary}"')


def mail(content, headers=HEADERS):
    """`content` is a part, or the text of a plain one."""
    return as_bytes(headers) + (part(content) if isinstance(content, str) else content)


def read_raw(raw, envelope=None, **limits):
    return parse_mail(raw, envelope or Envelope("pipe"), Limits(**limits))


def read(content, headers=HEADERS, envelope=None, **limits):
    return read_raw(mail(content, headers), envelope, **limits)


def written(letter):
    return [line for line in letter.lines if line]

"""Reads a mail's sender, reply keys and new text from its bytes."""

import hashlib
from calendar import timegm
from email.utils import parsedate_tz

from pbem.club.parsed_mail import MOST_FILE_BYTES, Envelope, Limit, ParsedMail
from pbem.config import Limits
from pbem.inbound.body import is_file, read_new_text
from pbem.inbound.bounces import read_bounce
from pbem.inbound.decoding import clean, decode_words
from pbem.inbound.header_values import addresses_in, message_ids_in, read_mailbox
from pbem.inbound.lines import MOST_LINES
from pbem.inbound.mime import OverLimit, Part, parse_headers, parse_message
from pbem.inbound.new_text import NewText
from pbem.inbound.robots import asks_for_no_robots, robot_sign
from pbem.inbound.subjects import split_subject
from pbem.inbound.wrapped_bodies import SMIME, TNEF, signed_content

MOST_PLACES_OF_A_KIND = 30

_RECIPIENT_FIELDS = ("delivered-to", "x-original-to", "to", "cc")
_AUTHORS_FIELDS = ("from", "to", "cc", "date", "subject", "message-id", "in-reply-to", "references")
_LANGUAGE_FIELDS = ("content-language", "accept-language", "x-accept-language")
_SEALED = {"S/MIME": SMIME, "winmail.dat": TNEF, "PGP": ("application/pgp-encrypted",)}
_SAMPLE_BYTES = 4096
_MOST_FILES = 3


def parse_mail(raw: bytes, envelope: Envelope, limits: Limits) -> ParsedMail:
    """Read any bytes at all. Past a limit, only the headers are read."""
    try:
        message = parse_message(raw, limits)
        text = read_new_text(_unwrapped(message, limits))
        over_limit = Limit("text_lines", MOST_LINES) if text.is_too_long else None
    except OverLimit as error:
        message, text, over_limit = parse_headers(raw), NewText(), error.limit
    authors = message.headers("from")
    name, sender = read_mailbox(authors[0]) if len(authors) == 1 else ("", "")
    whole_subject = decode_words(message.header("subject"))
    subject, has_reply_prefix = split_subject(whole_subject)
    robot = robot_sign(message, envelope, whole_subject, text.lines)
    bounced, bounce_reason = read_bounce(message, whole_subject) if robot else ((), "")
    return ParsedMail(
        sender=sender,
        fingerprint=_fingerprint(message, (*text.lines, *text.unsure_lines, *bounced)),
        name=name,
        subject=subject,
        languages=", ".join(filter(None, map(message.header, _LANGUAGE_FIELDS))),
        is_reply=has_reply_prefix
        or bool(message.header("in-reply-to") or message.header("references")),
        date=_timestamp(message.header("date")),
        message_id=next(iter(message_ids_in(message.header("message-id"))), None),
        key_places=_key_places(message, envelope, subject),
        lines=text.lines,
        unsure_lines=text.unsure_lines,
        held_lines=text.held_lines,
        has_quote=text.has_quote,
        unread_part=None if text.lines or text.unsure_lines else _unread_part(message),
        files=_files(message),
        robot=robot,
        may_be_robot=asks_for_no_robots(message) and not text.has_quote,
        bounced_ids=bounced,
        bounce_reason=bounce_reason,
        over_limit=over_limit,
    )


def _unwrapped(message: Part, limits: Limits) -> Part:
    inner = signed_content(message.content()) if message.media_type in SMIME else None
    return parse_message(inner, limits) if inner else message


def _unread_part(message: Part) -> str | None:
    parts = message.children or [message]
    if any(part.media_type == "text/plain" and is_file(part) for part in parts):
        return "an attached file"
    types = {part.media_type for part in parts}
    return next((name for name, each in _SEALED.items() if types.intersection(each)), None)


def _files(message: Part) -> tuple[bytes, ...]:
    leaves = (part for part in message.walk() if not part.children)
    parts = [each for each in leaves if is_file(each) and not each.media_type.startswith("image/")]
    return tuple(part.content()[: MOST_FILE_BYTES + 1] for part in parts[:_MOST_FILES])


def _timestamp(date: str) -> float | None:
    try:
        fields = parsedate_tz(date[:100])
        return float(timegm(fields[:6]) - (fields[9] or 0)) if fields else None
    except (ValueError, OverflowError, IndexError):
        return None


def _key_places(message: Part, envelope: Envelope, subject: str) -> tuple[str, ...]:
    kinds = [[clean(recipient) for recipient in envelope.recipients]]
    for name in _RECIPIENT_FIELDS:
        values = message.headers(name)[:10]
        kinds.append([found for value in values for found in addresses_in(value)])
    for name in ("in-reply-to", "references"):
        ids = message_ids_in(decode_words(message.header(name)))
        kinds.append(ids[::-1] if name == "references" else ids)
    places = [place for kind in kinds for place in kind[:MOST_PLACES_OF_A_KIND]]
    return tuple(dict.fromkeys(filter(None, [*places, subject])))


def _fingerprint(message: Part, text: tuple[str, ...]) -> bytes:
    """A hash of the author's headers, the new text, and the start of every other part.

    Mail servers change none of these, though they may fold, re-encode or change line ends.
    """
    digest = hashlib.sha256()
    for name in _AUTHORS_FIELDS:
        digest.update(message.header(name).replace(" ", "").encode() + b"\n")
    digest.update("\n".join(text).encode())
    for part in message.walk():
        if not part.children and not (text and part.media_type in ("text/plain", "text/html")):
            digest.update(b"\0" + b"".join(part.content()[:_SAMPLE_BYTES].split())[:512])
    return digest.digest()[:16]

"""Which parts of a message hold what its sender typed."""

import re
from dataclasses import replace

from pbem.inbound.decoding import decode_bytes
from pbem.inbound.html_body import MOST_TAGS, html_body
from pbem.inbound.lines import MOST_LINES, Body, plain_body
from pbem.inbound.mime import Part
from pbem.inbound.new_text import NewText, find_new_text
from pbem.inbound.wrapped_bodies import TNEF, tnef_text

MOST_TEXT_PARTS = 8

_COMPARED_BYTES = 8192
_WORD = re.compile(r"[^\W_]+")
_REACTION = "text/vnd.google.email-reaction+json"
_HTML_DOCUMENT = re.compile(r"\s{0,100}<(?:!doctype html|html|body|div)[\s>]", re.IGNORECASE)
_STUB = re.compile(
    r"\bhtml\b|\bmime\b|multi-?part|(?:plain.?)?text (?:version|part|body|content|alternative)"
    r"|(?:view|open|read|display).{0,40}(?:browser|online|client|viewer)|^\W*(?:empty|null)\W*$"
    r"|no (?:text|content|message body)",
    re.IGNORECASE,
)


def read_new_text(message: Part) -> NewText:
    text = _read_body(message)
    if any(part.media_type == _REACTION for part in message.walk()):
        return NewText(text.lines[:1])  # Below the emoji stands its sender's name.
    if text.lines or text.unsure_lines:
        return text
    parts = message.children or [message]
    files = [part for part in parts if part.media_type in TNEF]
    # The gateways of text messages send the body as a file, and no other text.
    if not _typed_parts(message, prefer_html=False):
        files += [part for part in parts if part.media_type == "text/plain"]
    return _read(files[:1]) if files else text


def is_file(part: Part) -> bool:
    disposition = part.header("content-disposition").lower()
    return bool(part.parameter("name")) or "filename" in disposition or "attachment" in disposition


def _read_body(message: Part) -> NewText:
    """Reads the plain text, and the HTML version too if the plain text is a stub or differs."""
    plain_parts = _typed_parts(message, prefer_html=False)
    plain = _read(plain_parts)
    rich_parts = _typed_parts(message, prefer_html=True)
    if rich_parts == plain_parts:
        return plain
    if _has_real_text(plain) and not _may_differ(plain, rich_parts[0]):
        return plain
    return _choose_version(plain, _read(rich_parts))


def _has_real_text(plain: NewText) -> bool:
    """Whether it has text, other than a stub such as "Please view this mail as HTML"."""
    lines = plain.lines
    return bool(lines) and not (len(lines) <= 5 and _STUB.search(lines[0], 0, 300))


def _choose_version(plain: NewText, rich: NewText) -> NewText:
    """The HTML version if it has text, or both versions if they share no word."""
    if not rich.lines:
        return plain if plain.lines or plain.unsure_lines else rich
    if _has_real_text(plain) and _words(plain.lines).isdisjoint(_words(rich.lines)):
        return replace(rich, lines=(*plain.lines, "", *rich.lines))
    return rich


def _may_differ(plain: NewText, html: Part) -> bool:
    """Whether the HTML seems to say something else, marks a signature, or has a symbol font."""
    start = html.content()[:_COMPARED_BYTES]
    if b"Wingdings" in start or (len(plain.lines) > 2 and b"ignature" in start):
        return True
    words = _WORD.findall(plain.lines[0], 0, 100)
    return any(word.isascii() and word.encode() not in start for word in words)


def _words(lines: tuple[str, ...]) -> set[str]:
    return set(_WORD.findall(" ".join(lines).lower()))


def _typed_parts(part: Part, *, prefer_html: bool, is_first: bool = True) -> list[Part]:
    if part.header("content-disposition").lower().startswith("attachment"):
        return []
    if part.media_type in ("text/plain", "text/html"):
        return [] if is_file(part) and not is_first else [part]
    if not part.media_type.startswith("multipart/"):
        return []
    choices = [
        _typed_parts(child, prefer_html=prefer_html, is_first=is_first and index == 0)
        for index, child in enumerate(part.children)
    ]
    chosen = _choose_children(part, list(filter(None, choices)), prefer_html=prefer_html)
    return [typed for choice in chosen for typed in choice]


def _choose_children(
    part: Part, choices: list[list[Part]], *, prefer_html: bool
) -> list[list[Part]]:
    """`choices` has the text parts of each child. Some kinds of multipart show only one child."""
    if part.media_type == "multipart/alternative":
        wanted = "text/html" if prefer_html else "text/plain"
        choices = [choice for choice in choices if choice[0].media_type == wanted] or choices
    if part.media_type in ("multipart/alternative", "multipart/related", "multipart/report"):
        return choices[:1]
    return choices


def _read(parts: list[Part]) -> NewText:
    """Apple Mail splits one text into several parts wherever a picture stands in it."""
    whole = Body()
    for index, part in enumerate(parts):
        is_costly = index >= MOST_TEXT_PARTS and len(part.content()) > 2000
        if is_costly or len(whole.lines) >= MOST_LINES or not whole.complete:
            whole.complete = False
            break
        body = _body_of(part, MOST_TAGS // min(len(parts), MOST_TEXT_PARTS))
        whole.lines += body.lines
        whole.in_quote += body.in_quote
        whole.complete = body.complete
    return find_new_text(whole)


def _body_of(part: Part, most_tags: int) -> Body:
    content, charset = part.content(), part.parameter("charset")
    is_html = part.media_type == "text/html"
    if part.media_type in TNEF:
        content, charset, is_html = tnef_text(content)
    text = decode_bytes(content, charset)
    if is_html or _HTML_DOCUMENT.match(text):
        return html_body(text, most_tags)
    return plain_body(
        text,
        flowed=part.parameter("format").lower() == "flowed",
        delete_space=part.parameter("delsp").lower() == "yes",
    )

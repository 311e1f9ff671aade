"""Turns bytes and encoded words into clean text, by their charset label."""

import re
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

_ENCODED_WORD = r"=\?[\w.:*-]{1,40}\?[bq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?: *{_ENCODED_WORD})*", re.ASCII | re.IGNORECASE)
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffc\ufffe\uffff]"
)
_ODD_SPACE = re.compile(r"[^\S ]")


def clean(text: str) -> str:
    """One line, without control or zero-width characters, and with plain spaces only."""
    if not (text.isascii() and text.isprintable()):
        text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    return text.strip()


def decode_bytes(data: bytes, charset: str) -> str:
    """Decode by the byte-order mark, or else the label. With no known label, the text is UTF-8."""
    return webencodings.decode(data, webencodings.lookup(charset) or webencodings.UTF8)[0]


def decode_words(value: str) -> str:
    """A header's text with its encoded words (RFC 2047) decoded, as one clean line."""
    return " ".join(clean(_ENCODED_WORDS.sub(_decode_run, value)).split())


def _decode_run(words: re.Match[str]) -> str:
    """`decode_header` gets only the encoded words, because it garbles UTF-8 beside them."""
    try:
        pieces = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(decode_bytes(data, (label or "").partition("*")[0]) for data, label in pieces)

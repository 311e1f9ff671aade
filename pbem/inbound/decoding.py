"""Turns bytes and encoded words into clean text."""

import codecs
import re
from email.errors import HeaderParseError
from email.header import decode_header
from typing import Any

import chardet
import webencodings

_ENCODED_WORD = r"=\?[\w.:*-]{1,40}\?[bq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?: *{_ENCODED_WORD})*", re.ASCII | re.IGNORECASE)
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffc\ufffe\uffff]"
    # A joiner is part of the spelling in Arabic and Indian scripts, and of some emoji.
    r"|(?<![\u0600-\u1cff\u2190-\u2bff\ufe0f\U0001f000-\U0001ffff])[\u200c\u200d]"
)
_BEHIND_WESTERN_LABELS = ("cp1252", "utf-8", "utf-8-sig")
_ODD_SPACE = re.compile(r"[^\S ]")


def _windows_jis(error: Any) -> tuple[str, int]:
    """Windows adds signs such as ① to JIS X 0208. Python has them only in its successor."""
    code = bytes(byte | 0x80 for byte in error.object[error.start : error.end])
    return code.decode("euc_jis_2004", "replace"), error.end


codecs.register_error("pbem.windows-jis", _windows_jis)


def clean(text: str) -> str:
    """One line, without control or zero-width characters, and with plain spaces only."""
    if not (text.isascii() and text.isprintable()):
        text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    return text.strip()


def decode_bytes(data: bytes, charset: str) -> str:
    """chardet decides where there is no label, or one that programs write without looking."""
    if b"\x1b$B" in data and data.isascii():  # ISO-2022-JP names itself.
        return data.decode("iso2022_jp_ext", "pbem.windows-jis")
    label = webencodings.lookup(charset)
    if label and label.name != "windows-1252":  # which stands for US-ASCII and Latin-1 too
        return webencodings.decode(data, label)[0]
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        include_encodings=_BEHIND_WESTERN_LABELS if label else None,
    )
    return data.decode(found["encoding"] or "cp1252", "replace")


def decode_words(value: str) -> str:
    """A header's text with its encoded words (RFC 2047) decoded, as one clean line."""
    return " ".join(clean(_ENCODED_WORDS.sub(_decode_run, value)).split())


def _decode_run(words: re.Match[str]) -> str:
    """`decode_header` gets only the encoded words, because it garbles UTF-8 beside them."""
    try:
        pieces = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(decode_bytes(data, label.partition("*")[0]) for data, label in pieces if label)

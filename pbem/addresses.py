"""Checks a mail address, and gives a domain its ASCII form (IDNA 2008)."""

import re
import unicodedata

import idna

_LOCAL_PART = r"(?:[a-zA-Z0-9.!#$%&'*+/=?^_`{|}~-]|[^\x00-\x7f])+"
_LABEL = r"(?:[a-zA-Z0-9_-]|[^\x00-\x7f])+"
_ADDRESS = re.compile(rf"{_LOCAL_PART}@{_LABEL}(?:\.{_LABEL})*")
# What mail servers route to hosts, files or programs, or read as a flag or an encoded word.
_UNSAFE_LOCAL_PART = re.compile(r"[!%/|`]|=\?|^[-.]|\.(?:\.|$)")
_UNSAFE_LABEL = re.compile(r"^-|-$|.{64}")
_NEEDLESS_QUOTES = re.compile(r'^"([^"]*)"(?=@)')


def is_address(text: str) -> bool:
    """Whether this has the form of one bare address. That is all we ask of the operator's."""
    beyond_ascii = (unicodedata.category(c)[0] for c in text if not c.isascii())
    return bool(_ADDRESS.fullmatch(text)) and (text.isascii() or set(beyond_ascii) <= set("LMN"))


def clean_address(text: str) -> str | None:
    """One bare address in its own letter case, or None if it is unsafe to take from a stranger."""
    text = text.strip(" \t")
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1].strip(" ")
    if len(text) > 254:
        return None
    text = unicodedata.normalize("NFC", _NEEDLESS_QUOTES.sub(r"\1", text).removesuffix("."))
    local, _, domain = text.rpartition("@")
    if not is_address(text) or ascii_domain(domain) is None:
        return None
    if _UNSAFE_LOCAL_PART.search(local) or any(map(_UNSAFE_LABEL.search, domain.split("."))):
        return None
    return text if len(local.encode()) <= 64 and len(text.encode()) <= 254 else None


def ascii_domain(domain: str) -> str | None:
    """A domain as the DNS spells it, in lower case."""
    try:
        return encoded_domain(domain).lower()
    except UnicodeError:
        return None


def encoded_domain(domain: str) -> str:
    """Raises UnicodeError if the domain has no ASCII form."""
    return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()

"""Checks a mail address, and gives a domain its ASCII form (IDNA 2008)."""

import re
import unicodedata

import idna

# RFC 5322's atoms, less the characters by which mail servers route to hosts, files or programs.
_ATOM = r"(?:[a-zA-Z0-9#$&'*+=?^_{}~-]|[^\x00-\x7f])+"
_LABEL = r"(?!-)(?:[a-zA-Z0-9_-]|[^\x00-\x7f]){1,63}(?<!-)"
_ADDRESS = re.compile(rf"(?!-){_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})*")
_NEEDLESS_QUOTES = re.compile(r'^"([^"]*)"(?=@)')


def clean_address(text: str) -> str | None:
    """One bare address in its own letter case, or None if it is unfit for a header or for SMTP."""
    text = text.strip(" \t")
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1].strip(" ")
    if len(text) > 254:
        return None
    text = _NEEDLESS_QUOTES.sub(r"\1", text).removesuffix(".")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        if not all(unicodedata.category(c)[0] in "LMN" for c in text if not c.isascii()):
            return None
    local, _, domain = text.rpartition("@")
    if not _ADDRESS.fullmatch(text) or "=?" in local or ascii_domain(domain) is None:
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

"""What counts as a mail address, and the forms in which addresses are compared and counted."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import sha256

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


def folded(address: str) -> str:
    """The form in which addresses are compared."""
    local, _, domain = unicodedata.normalize("NFC", address).lower().rpartition("@")
    return f"{local}@{ascii_domain(domain) or domain}"


def counted(address: str) -> str:
    """The form in which limits count an address: without its `+tag`."""
    local, _, domain = folded(address).rpartition("@")
    return f"{local.partition('+')[0]}@{domain}"


def address_digest(address: str) -> int:
    """Short enough for a key, and enough to know the address again without keeping it."""
    return int.from_bytes(sha256(counted(address).encode()).digest()[:5])


def is_listed(address: str, listed: Iterable[str] | None) -> bool:
    """Whether a list of addresses and `@domain`s admits this one. No list admits all."""
    if listed is None:
        return True
    forms = {folded(address), counted(address), "@" + folded(address).rpartition("@")[2]}
    return any(folded(entry) in forms for entry in listed)

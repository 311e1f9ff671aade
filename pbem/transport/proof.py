"""Whether a mail is really from its From address, and was meant for us, lately."""

import hashlib
import re
from collections.abc import Collection
from functools import cache
from typing import Any

from publicsuffixlist import PublicSuffixList

from pbem.club.addresses import ascii_domain, counted
from pbem.club.letter import Envelope, Letter
from pbem.config import Config
from pbem.transport.dkim import body_hash, canonical_field
from pbem.transport.dkim_signature import Signature
from pbem.inbound.addresses import addresses_in, without_remarks
from pbem.inbound.headers import Headers
from pbem.inbound.mime import Part, first_boundary, open_message
from pbem.inbound.read import read_letter
from pbem.transport.resolver import DnsFailure, Resolver, is_reserved

OLDEST_SECONDS = 7 * 86_400
CLOCK_SKEW_SECONDS = 86_400
MOST_SIGNATURES = 3

_ALWAYS_SIGNED = ("from", "date", "subject", "in-reply-to", "references")
_CONTENT_FIELDS = ("content-type", "content-transfer-encoding", "content-disposition")
_IDENTIFYING = (*_ALWAYS_SIGNED, "to", "cc", "message-id")
_RECEIVED = re.compile(rb"\nreceived:", re.IGNORECASE)
_DMARC_RESULT = re.compile(r"\s*dmarc ?= ?(\w+)")
_DMARC_DOMAIN = re.compile(r"\sheader\.from ?= ?(?:\S*@)?(\S+)")


class Prover:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._resolver = Resolver(config.proof.nameserver)

    def may_prove(self, raw: bytes, envelope: Envelope) -> bool:
        """Whether there is anything to check. Quick, and without DNS."""
        message = open_message(raw)
        has_signature = self._config.proof.dkim and "dkim-signature" in message.headers
        return has_signature or bool(self._trusted_results(message, envelope))

    def prove(self, raw: bytes, letter: Letter, envelope: Envelope, now: float) -> bytes | None:
        """Sixteen bytes that every replay of this mail shares, or None if it is unproven.

        Blocks on DNS; when that fails, the mail is unproven.
        """
        message = open_message(raw)
        headers = message.headers
        domain = ascii_domain(letter.sender.rpartition("@")[2])
        if not domain or letter.over_limit or not _is_recent(letter, now) or _is_ambiguous(headers):
            return None
        signatures = map(Signature.read, headers.fields.get("dkim-signature", []))
        aligned = [signature for signature in signatures if _aligned(signature.domain, domain)]
        if self._passed_dmarc(message, envelope, domain):
            # We cannot tell which signature passed, so all must do. With none, SPF passed.
            signed = set(headers.fields).intersection(*(signature.names for signature in aligned))
            is_sound = all(signature.is_sound(now) for signature in aligned)
            if is_sound and self._covers_command(signed, message, letter, envelope):
                return _token(message, signed)
        for signature in aligned[: MOST_SIGNATURES if self._config.proof.dkim else 0]:
            if (
                signature.is_sound(now)
                and self._verifies(signature, message)
                and self._covers_command(signature.names, message, letter, envelope)
            ):
                return _token(message, signature.names)
        return None

    def _verifies(self, signature: Signature, message: Part) -> bool:
        if is_reserved(signature.domain) or not signature.matches_body(_body(message)):
            return False
        try:
            records = self._resolver.txt(signature.key_name)
        except DnsFailure:
            return False
        return any(signature.matches_headers(message.headers, record) for record in records[:3])

    def _covers_command(
        self, signed: Collection[str], message: Part, letter: Letter, envelope: Envelope
    ) -> bool:
        """Whether the signed fields name us, and leave no way to make the mail say otherwise."""
        headers = message.headers
        if any(name in headers and name not in signed for name in _ALWAYS_SIGNED):
            return False
        recipients = [addresses_in(headers.get(name)) for name in ("to", "cc") if name in signed]
        ours = counted(self._config.address)
        if not any(counted(address) == ours for field in recipients for address in field):
            return False
        if all(
            name in signed for name in _CONTENT_FIELDS if name in headers or name == "content-type"
        ):
            return True
        bare = read_letter(_as_signed(message, signed), envelope, self._config.limits)
        return (bare.lines, bare.unsure_lines) == (letter.lines, letter.unsure_lines)

    def _trusted_results(self, message: Part, envelope: Envelope) -> list[str]:
        """The results (RFC 8601) that the operator's own server wrote, from the top down."""
        trusted = self._config.proof.trusted_authserv_id
        if not trusted or envelope.route == "smtp":
            return []
        results: list[str] = []
        fence = message.start
        fields = message.headers.fields.get("authentication-results", [])
        for field, value in zip(
            fields, message.headers.get_all("authentication-results"), strict=False
        ):
            server, *found = without_remarks(value).lower().split(";")
            position = message.raw.find(field)
            if server.split()[:1] == [trusted.lower()] and position < fence:
                results += found
                # One server may write several. What stands below its Received came from outside.
                received = _RECEIVED.search(message.raw, position, fence)
                fence = received.start() if received else fence
        return results

    def _passed_dmarc(self, message: Part, envelope: Envelope, domain: str) -> bool:
        for result in self._trusted_results(message, envelope):
            if verdict := _DMARC_RESULT.match(result):
                about = _DMARC_DOMAIN.search(result)
                return verdict[1] == "pass" and bool(about and ascii_domain(about[1]) == domain)
        return False


def _is_recent(letter: Letter, now: float) -> bool:
    return letter.date is not None and -CLOCK_SKEW_SECONDS < now - letter.date < OLDEST_SECONDS


def _is_ambiguous(headers: Headers) -> bool:
    """A signature covers the last of two fields, and a reader takes the first."""
    return not headers.whole or any(headers.count(x) > 1 for x in (*_IDENTIFYING, *_CONTENT_FIELDS))


def _aligned(signer: str, author: str) -> bool:
    """DMARC's relaxed alignment (RFC 7489 section 3.1.1)."""
    if signer == author:
        return True
    if signer.split(".")[-2:] != author.split(".")[-2:]:
        return False
    organisation = _public_suffixes().privatesuffix(author)
    return organisation is not None and organisation == _public_suffixes().privatesuffix(signer)


@cache
def _public_suffixes() -> Any:
    return PublicSuffixList()


def _body(message: Part) -> bytes:
    return message.raw[message.start :]


def _as_signed(message: Part, signed: Collection[str]) -> bytes:
    """The body under its signed content fields alone.

    Gmail leaves Content-Type unsigned, so where the body shows its own boundary, that stands in.
    """
    fields = message.headers.fields
    kept = [fields[name][0] for name in _CONTENT_FIELDS if name in signed and name in fields]
    if "content-type" not in signed and (boundary := first_boundary(message)):
        subtype = (
            message.media_type if message.media_type.startswith("multipart/") else "multipart/mixed"
        )
        kept.append(f'Content-Type: {subtype}; boundary="{boundary}"'.encode())
    return b"\n".join([b"MIME-Version: 1.0", *kept, b"", _body(message)])


def _token(message: Part, signed: Collection[str]) -> bytes:
    """Made of what was signed and not of the signature, since a mail may carry several."""
    digest = hashlib.sha256(body_hash(_body(message), relaxed=True))
    for name in _IDENTIFYING:
        if name in signed and name in message.headers:
            digest.update(canonical_field(message.headers.fields[name][0], relaxed=True) + b"\n")
    return digest.digest()[:16]

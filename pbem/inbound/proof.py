"""Checks that a mail is from its From address, is addressed to us, and is recent."""

import hashlib
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from publicsuffixlist import PublicSuffixList

from pbem.addresses import ascii_domain, counted
from pbem.club.parsed_mail import Envelope, ParsedMail
from pbem.config import Config
from pbem.inbound.comments import without_comments
from pbem.inbound.dkim import Fields, body_hash, canonical_field
from pbem.inbound.dkim_signature import Signature
from pbem.inbound.header_values import addresses_in
from pbem.inbound.mime import MOST_HEADER_BYTES, Part, parse_headers, split_message
from pbem.inbound.read import parse_mail
from pbem.inbound.resolver import DnsFailure, Resolver, is_reserved

OLDEST_SECONDS = 7 * 86_400
CLOCK_SKEW_SECONDS = 86_400
MOST_SIGNATURES = 3

_ALWAYS_SIGNED = ("from", "date", "subject")
_THREADING = ("in-reply-to", "references")
_CONTENT_FIELDS = ("content-type", "content-transfer-encoding", "content-disposition")
_IDENTIFYING = (*_ALWAYS_SIGNED, *_THREADING, "to", "cc", "message-id")
_FIRST_DELIMITER = re.compile(rb"(?im)^--([!-~][ -~]{0,200}?)[ \t]{0,20}\r?\n(?:content|mime)-")
_DMARC_RESULT = re.compile(r"\s*dmarc ?= ?(\w+)")
_DMARC_DOMAIN = re.compile(r"\sheader\.from ?= ?(?:\S*@)?(\S+)")


class SignedMail(NamedTuple):
    """A mail whose text its sender's domain has signed."""

    digest: bytes
    """The same for every replay of it."""
    is_proof: bool
    """The signature also shows that it was written to us, and in answer to what."""


class _RawMail:
    """A mail as DKIM sees it: its header fields and its body, as they were sent."""

    def __init__(self, raw: bytes) -> None:
        self.head, self.body = split_message(raw)
        self.message = parse_headers(raw)
        self.fields: Fields = self.message.raw_fields()

    def is_ambiguous(self) -> bool:
        """Whether a signature could cover other text than we read.

        A signature covers the last of two fields, and we read the first. And if some of the head
        is not a header field, we may read it as the body, though the body hash leaves it out.
        """
        parsed_bytes = sum(len(field) for fields in self.fields.values() for field in fields)
        counts = (len(self.fields.get(name, ())) for name in (*_IDENTIFYING, *_CONTENT_FIELDS))
        return parsed_bytes != len(self.head) or max(counts) > 1


class Prover:
    """Checks a mail's From address by DKIM, or by the DMARC result of the operator's server."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._resolver = Resolver(config.proof.nameserver)

    def may_prove(self, raw: bytes, envelope: Envelope) -> bool:
        """Whether there may be anything to check. Quick, and without DNS."""
        proof = self._config.proof
        if proof.dkim and b"dkim-signature" in raw[:MOST_HEADER_BYTES].lower():
            return True
        return bool(
            proof.trusted_authserv_id and self._trusted_results(parse_headers(raw), envelope)
        )

    def prove(
        self, raw: bytes, letter: ParsedMail, envelope: Envelope, now: float
    ) -> SignedMail | None:
        """Blocks on DNS; when that fails, the mail counts as unsigned."""
        mail = _RawMail(raw)
        domain = ascii_domain(letter.sender.rpartition("@")[2])
        if not domain or letter.over_limit or not _is_recent(letter, now) or mail.is_ambiguous():
            return None
        signatures = map(Signature.read, mail.fields.get("dkim-signature", []))
        aligned = [signature for signature in signatures if _aligned(signature.domain, domain)]
        found = None
        for signed in self._verified_field_names(mail, aligned, envelope, domain, now):
            names_us = self._names_us(signed, mail)
            # Microsoft signs no To, and iCloud no In-Reply-To.
            if (names_us or "to" not in signed) and self._covers_text(
                signed, mail, letter, envelope
            ):
                is_proof = names_us and _covers(signed, mail, _THREADING)
                found = SignedMail(_token(mail, signed), is_proof)
                if is_proof:
                    break
        return found

    def _verified_field_names(
        self, mail: _RawMail, aligned: list[Signature], envelope: Envelope, domain: str, now: float
    ) -> Iterator[Collection[str]]:
        """For each check that the mail passes, the names of the header fields that it covers."""
        # DMARC does not say which signature passed, so all must be good. With none, SPF passed.
        if self._passed_dmarc(mail.message, envelope, domain) and all(
            signature.is_acceptable(now) for signature in aligned
        ):
            yield set(mail.fields).intersection(*(signature.names for signature in aligned))
        for signature in aligned[: MOST_SIGNATURES if self._config.proof.dkim else 0]:
            if signature.is_acceptable(now) and self._verifies(signature, mail):
                yield signature.names

    def _verifies(self, signature: Signature, mail: _RawMail) -> bool:
        if is_reserved(signature.domain) or not signature.matches_body(mail.body):
            return False
        try:
            records = self._resolver.txt(signature.key_name)
        except DnsFailure:
            return False
        return any(signature.matches_headers(mail.fields, record) for record in records[:3])

    def _names_us(self, signed: Collection[str], mail: _RawMail) -> bool:
        fields = (mail.message.header(name) for name in ("to", "cc") if name in signed)
        ours = counted(self._config.address)
        return any(counted(address) == ours for field in fields for address in addresses_in(field))

    def _covers_text(
        self, signed: Collection[str], mail: _RawMail, letter: ParsedMail, envelope: Envelope
    ) -> bool:
        """Whether no unsigned field changes the text."""
        headers = mail.message
        if not _covers(signed, mail, _ALWAYS_SIGNED):
            return False
        if all(
            name in signed for name in _CONTENT_FIELDS if name in headers or name == "content-type"
        ):
            return True
        bare = parse_mail(_as_signed(mail, signed), envelope, self._config.limits)
        return (bare.lines, bare.unsure_lines) == (letter.lines, letter.unsure_lines)

    def _trusted_results(self, message: Part, envelope: Envelope) -> list[str]:
        """The results (RFC 8601) that the operator's own server wrote, from the top down."""
        trusted = self._config.proof.trusted_authserv_id
        if not trusted or envelope.route == "smtp":
            return []
        results: list[str] = []
        seen_trusted = False
        for name, value in message.items():
            # One server may write several. Those below its Received field came from outside.
            if name.lower() == "received" and seen_trusted:
                break
            if name.lower() == "authentication-results":
                server, *found = without_comments(value).lower().split(";")
                if server.split()[:1] == [trusted.lower()]:
                    seen_trusted = True
                    results += found
        return results

    def _passed_dmarc(self, message: Part, envelope: Envelope, domain: str) -> bool:
        for result in self._trusted_results(message, envelope):
            if verdict := _DMARC_RESULT.match(result):
                about = _DMARC_DOMAIN.search(result)
                return verdict[1] == "pass" and bool(about and ascii_domain(about[1]) == domain)
        return False


def _covers(signed: Collection[str], mail: _RawMail, names: Collection[str]) -> bool:
    return all(name in signed for name in names if name in mail.message)


def _is_recent(letter: ParsedMail, now: float) -> bool:
    return letter.date is not None and -CLOCK_SKEW_SECONDS < now - letter.date < OLDEST_SECONDS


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


def _as_signed(mail: _RawMail, signed: Collection[str]) -> bytes:
    """The body under its signed content fields alone.

    Gmail leaves Content-Type unsigned, so where the body shows its own boundary, that one is used.
    """
    fields = mail.fields
    kept = [fields[name][0] for name in _CONTENT_FIELDS if name in signed and name in fields]
    if "content-type" not in signed and (found := _FIRST_DELIMITER.search(mail.body, 0, 2000)):
        declared = mail.message.get_content_type()
        media_type = declared if declared.startswith("multipart/") else "multipart/mixed"
        kept.append(b'Content-Type: %b; boundary="%b"\n' % (media_type.encode(), found[1]))
    return b"".join([b"MIME-Version: 1.0\n", *kept, b"\n", mail.body])


def _token(mail: _RawMail, signed: Collection[str]) -> bytes:
    """A hash of what was signed. It leaves out the signature, since a mail may carry several."""
    digest = hashlib.sha256(body_hash(mail.body, relaxed=True))
    for name in _IDENTIFYING:
        if name in signed and name in mail.fields:
            digest.update(canonical_field(mail.fields[name][0], relaxed=True) + b"\n")
    return digest.digest()[:16]

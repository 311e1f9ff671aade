"""Checking one DKIM signature against its published key (RFC 6376 section 6, RFC 8301, 8463)."""

import hashlib
import re
from base64 import b64decode
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, padding, rsa

from pbem.inbound.dkim import Fields, body_hash, read_tags, signed_bytes

_RSA_BITS = range(1024, 8193)
_CANONICAL_FORMS = re.compile(r"(simple|relaxed)(?:/(simple|relaxed))?")
_SIGNATURE_VALUE = re.compile(rb"((?:^[^:]*:|;)\s*b\s*=)[^;]*")
_DNS_NAME = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})*", re.ASCII)


@dataclass(frozen=True)
class Signature:
    """One DKIM-Signature field, as it was sent and as tags."""

    field: bytes
    tags: dict[str, str]

    @classmethod
    def read(cls, field: bytes) -> "Signature":
        return cls(field, read_tags(field.partition(b":")[2].decode("ascii", "replace")))

    @property
    def domain(self) -> str:
        return self.tags.get("d", "").lower()

    @property
    def names(self) -> list[str]:
        return self.tags.get("h", "").lower().split(":")

    @property
    def key_name(self) -> str:
        return f"{self.tags.get('s', '')}._domainkey.{self.domain}"

    def is_acceptable(self, now: float) -> bool:
        """Whether it is well formed, unexpired, strong, and covers the whole body."""
        expiry = self.tags.get("x")
        return (
            self.tags.get("v") == "1"
            and self.tags.get("a") in ("rsa-sha256", "ed25519-sha256")
            and "l" not in self.tags
            and {"b", "bh"} <= self.tags.keys()
            and bool(_CANONICAL_FORMS.fullmatch(self.tags.get("c", "simple")))
            and bool(_DNS_NAME.fullmatch(self.key_name))
            and f".{self._identity_domain}".endswith(f".{self.domain}")
            and (expiry is None or (expiry.isdecimal() and float(expiry) >= now))
        )

    def matches_body(self, body: bytes) -> bool:
        digest = body_hash(body, relaxed=self.tags.get("c", "").endswith("/relaxed"))
        try:
            return b64decode(self.tags["bh"]) == digest
        except ValueError:
            return False

    def matches_headers(self, headers: Fields, key_record: str) -> bool:
        key = read_tags(key_record)
        if not self._may_use(key):
            return False
        unsigned = _SIGNATURE_VALUE.sub(rb"\1", self.field, count=1)
        relaxed = self.tags.get("c", "").startswith("relaxed")
        signed = signed_bytes(headers, self.names, unsigned, relaxed=relaxed)
        try:
            _verify(key.get("k", "rsa"), b64decode(key["p"]), b64decode(self.tags["b"]), signed)
        except (InvalidSignature, UnsupportedAlgorithm, ValueError):
            return False
        return True

    @property
    def _identity_domain(self) -> str:
        return self.tags.get("i", self.domain).rpartition("@")[2].lower()

    def _may_use(self, key: dict[str, str]) -> bool:
        """Section 3.6.1. A key that is only being tested (`t=y`) proves nothing."""
        flags = key.get("t", "").split(":")
        return (
            bool(key.get("p"))
            and key.get("v", "DKIM1") == "DKIM1"
            and self.tags["a"] == f"{key.get('k', 'rsa')}-sha256"
            and "sha256" in key.get("h", "sha256").split(":")
            and not {"*", "email"}.isdisjoint(key.get("s", "*").split(":"))
            and "y" not in flags
            and ("s" not in flags or self._identity_domain == self.domain)
        )


def _verify(kind: str, public: bytes, value: bytes, signed: bytes) -> None:
    if kind == "ed25519":
        digest = hashlib.sha256(signed).digest()
        ed25519.Ed25519PublicKey.from_public_bytes(public).verify(value, digest)
        return
    key = serialization.load_der_public_key(public)
    if not isinstance(key, rsa.RSAPublicKey) or key.key_size not in _RSA_BITS:
        raise InvalidSignature
    key.verify(value, signed, padding.PKCS1v15(), hashes.SHA256())

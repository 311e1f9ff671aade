"""DNS look-ups, with short timeouts and a small cache."""

from functools import cached_property

import dns.exception
import dns.name
import dns.rdata
import dns.resolver

from pbem.config import Endpoint

TIMEOUT_SECONDS = 3.0
CACHED_ANSWERS = 256
# Names that the public DNS never holds (RFC 6761, 6762, 7686).
RESERVED_ENDINGS = frozenset({"invalid", "local", "localdomain", "localhost", "onion"})


class DnsFailure(Exception):
    """No answer came, which says nothing about whether the record exists."""


def is_reserved(name: str) -> bool:
    labels = name.lower().rstrip(".").split(".")
    return len(labels) < 2 or labels[-1] in RESERVED_ENDINGS


class Resolver:
    """Asks `nameserver` (`IP:PORT` or `[IPv6]:PORT`), or else the system's. Blocks."""

    def __init__(self, nameserver: str | None = None, timeout: float = TIMEOUT_SECONDS) -> None:
        self._nameserver = nameserver
        self._timeout = timeout

    def txt(self, name: str) -> list[str]:
        """Each TXT record as one string; none if there are none. Raises DnsFailure."""
        return [
            b"".join(getattr(record, "strings", ())).decode("utf-8", "replace")
            for record in self._ask(name, "TXT")
        ]

    def records(self, name: str, kind: str) -> list[str]:
        """Records of another kind as a zone file has them: `10 mx.example.org.` for MX."""
        return [record.to_text() for record in self._ask(name, kind)]

    def addresses(self, name: str) -> list[str]:
        return self.records(name, "A") + self.records(name, "AAAA")

    def _ask(self, name: str, kind: str) -> list[dns.rdata.Rdata]:
        if is_reserved(name):
            return []
        try:
            question = dns.name.from_text(name)
        except (dns.exception.DNSException, UnicodeError):
            return []
        try:
            return list(self._client.resolve(question, kind, search=False))
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
            return []
        except (dns.exception.DNSException, OSError, ValueError) as error:
            raise DnsFailure(f"{kind} {name}: {error}") from error

    @cached_property
    def _client(self) -> dns.resolver.Resolver:
        client = dns.resolver.Resolver(configure=self._nameserver is None)
        if self._nameserver is not None:
            host, client.port = Endpoint.parse(self._nameserver)
            client.nameservers = [host]
        client.lifetime = self._timeout
        client.timeout = self._timeout / 2
        client.cache = dns.resolver.LRUCache(CACHED_ANSWERS)
        client.use_edns(0, payload=1232)  # so that a 4096-bit key fits in one datagram
        return client

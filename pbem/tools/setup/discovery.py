"""Finds an address's IMAP and SMTP servers: by Thunderbird's autoconfig, then by SRV records.

Only HTTPS is asked, and only servers with TLS are taken, as the password will go to them.
"""

import re
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import urlencode

from lxml import etree
from publicsuffixlist import PublicSuffixList

from pbem.addresses import ascii_domain
from pbem.config import Endpoint, Tls
from pbem.inbound.resolver import DnsFailure, Resolver, is_reserved

_DATABASE = "https://autoconfig.thunderbird.net/v1.1/"
_TIMEOUT_SECONDS = 10
_ANSWER_BYTES = 1 << 20
_SOCKET_TYPES: dict[str, Tls] = {"SSL": "implicit", "STARTTLS": "starttls"}
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")


class Server(NamedTuple):
    endpoint: Endpoint
    tls: Tls
    user: str
    takes_password: bool = True


class Servers(NamedTuple):
    imap: Server
    smtp: Server
    source: str
    provider_id: str = ""


def find_servers(address: str, resolver: Resolver) -> Servers | None:
    domain = ascii_domain(address.rpartition("@")[2])
    if domain is None or is_reserved(domain):
        return None
    for url in _autoconfig_urls(address, domain, resolver):
        with suppress(OSError, HTTPException, ValueError, etree.XMLSyntaxError):
            if found := _read_autoconfig(_fetch(url), address, url.partition("?")[0]):
                return found
    imap = next(_from_srv("imap", address, domain, resolver), None)
    smtp = next(_from_srv("submission", address, domain, resolver), None)
    return Servers(imap, smtp, f"the SRV records of {domain}") if imap and smtp else None


def _autoconfig_urls(address: str, domain: str, resolver: Resolver) -> Iterator[str]:
    """In the order of draft-ietf-mailmaint-autoconfig."""
    file = f"mail/config-v1.1.xml?{urlencode({'emailaddress': address})}"
    yield f"https://autoconfig.{domain}/{file}"
    yield f"https://{domain}/.well-known/autoconfig/{file}"
    yield _DATABASE + domain
    for _, exchanger in _by_priority(resolver, domain, "MX")[:1]:
        host = exchanger.lower().rstrip(".")
        if base := PublicSuffixList().privatesuffix(host):
            parents = dict.fromkeys((max(host.partition(".")[2], base, key=len), base))
            hosters = [each for each in parents if each != domain]
            yield from (f"https://autoconfig.{hoster}/{file}" for hoster in hosters)
            yield from (_DATABASE + hoster for hoster in hosters)


def _fetch(url: str) -> bytes:
    opener = urllib.request.OpenerDirector()  # With no handler for plain HTTP, even to redirect to.
    for handler in (
        urllib.request.HTTPSHandler(),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPErrorProcessor(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    with opener.open(url, timeout=_TIMEOUT_SECONDS) as answer:
        return bytes(answer.read(_ANSWER_BYTES))


def _read_autoconfig(content: bytes, address: str, source: str) -> Servers | None:
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    provider = root.find("emailProvider")
    if provider is None:
        return None
    imap = next(_listed(provider.findall("incomingServer[@type='imap']"), address), None)
    smtp = next(_listed(provider.findall("outgoingServer[@type='smtp']"), address), None)
    return Servers(imap, smtp, source, provider.get("id") or "") if imap and smtp else None


def _listed(elements: list[etree._Element], address: str) -> Iterator[Server]:
    for element in elements:
        host, port, socket_type, user = (
            _filled(element.findtext(name) or "", address)
            for name in ("hostname", "port", "socketType", "username")
        )
        logins = {(each.text or "").strip() for each in element.findall("authentication")}
        tls, endpoint = _SOCKET_TYPES.get(socket_type.upper()), _endpoint(host, port)
        if tls and endpoint:
            yield Server(endpoint, tls, user or address, takes_password=logins != {"OAuth2"})


def _filled(text: str, address: str) -> str:
    local, _, domain = address.rpartition("@")
    values = {"ADDRESS": address, "LOCALPART": local, "DOMAIN": domain}
    return re.sub("%EMAIL(ADDRESS|LOCALPART|DOMAIN)%", lambda name: values[name[1]], text.strip())


def _from_srv(service: str, address: str, domain: str, resolver: Resolver) -> Iterator[Server]:
    """RFC 6186. TLS from the first byte is preferred (RFC 8314)."""
    ways: dict[str, Tls] = {f"{service}s": "implicit", service: "starttls"}
    for label, tls in ways.items():
        for _, _, port, target in _by_priority(resolver, f"_{label}._tcp.{domain}", "SRV"):
            if endpoint := _endpoint(target, port):  # the target "." means no such service
                yield Server(endpoint, tls, address)


def _by_priority(resolver: Resolver, name: str, kind: str) -> list[list[str]]:
    try:
        records = [record.split() for record in resolver.records(name, kind)]
    except DnsFailure:
        return []
    return sorted(records, key=lambda fields: int(fields[0]))


def _endpoint(host: str, port: str) -> Endpoint | None:
    name = ascii_domain(host.rstrip(".")) or ""
    is_port = re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 2**16
    return Endpoint(name, int(port)) if is_port and _HOST.fullmatch(name) else None

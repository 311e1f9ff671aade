"""Checks the MX, SPF, DKIM and DMARC records of our domain, and our mail server's own."""

import smtplib
from collections.abc import Iterator
from ipaddress import ip_address

from publicsuffixlist import PublicSuffixList

from pbem.addresses import ascii_domain
from pbem.config import Config, is_loopback
from pbem.inbound.dkim import read_tags
from pbem.inbound.resolver import DnsFailure, Resolver, is_reserved
from pbem.tools.checks.result import CheckResult, failed, note, ok
from pbem.transport.signing import Signer

_TXT_STRING = 255
SPF = "v=spf1 mx -all"
DMARC = "v=DMARC1; p=none"


def check_dns(config: Config) -> Iterator[CheckResult]:
    if is_reserved(config.domain):
        remedy = "Set address to one that players can write to."
        yield note("DNS", f"{config.domain} is not a public domain, so nothing was asked", remedy)
        return
    resolver = Resolver(config.proof.nameserver)
    checks = {"MX": _mx, "SPF": _spf, "DKIM": _dkim, "DMARC": _dmarc}
    if config.relay.url and not config.relay.user and is_loopback(config.relay.endpoint().host):
        checks["reverse DNS"] = _reverse
    for topic, check in checks.items():
        try:
            yield check(config, resolver)
        except DnsFailure as error:
            remedy = "Try again, or name a resolver that works in proof.nameserver."
            yield failed(topic, f"DNS gave no answer: {error}", remedy)


def zone_line(name: str, value: str) -> str:
    parts = (value[start : start + _TXT_STRING] for start in range(0, len(value), _TXT_STRING))
    return f"{name}. IN TXT " + " ".join(f'"{part}"' for part in parts)


def _mx(config: Config, resolver: Resolver) -> CheckResult:
    domain = _domain_of(config.address)
    remedy = f"Publish the name of the host that takes our mail: {domain}. IN MX 10 HOST."
    hosts = [record.split()[-1] for record in resolver.records(domain, "MX")]
    if hosts == ["."]:  # RFC 7505
        return failed("MX", f"{domain} declares that it takes no mail", remedy)
    if hosts:
        return ok("MX", f"mail for {domain} goes to {' '.join(sorted(hosts))}")
    if resolver.addresses(domain):
        return note("MX", f"{domain} has none, so mail goes to the host of that name", remedy)
    return failed("MX", f"{domain} has none, so no mail can reach us", remedy)


def _spf(config: Config, resolver: Resolver) -> CheckResult:
    domain = _domain_of(config.bounce_address)
    records = [text for text in resolver.txt(domain) if text.lower().split()[:1] == ["v=spf1"]]
    remedy = (
        "Publish one record that names the relay, as its provider describes."
        f" For your own mail server: {zone_line(domain, SPF)}"
    )
    if len(records) != 1:  # RFC 7208, 4.5
        return failed("SPF", f"{domain} has {len(records) or 'no'} SPF records", remedy)
    terms = records[0].lower().split()[1:]
    if "all" in terms or "+all" in terms:
        return failed("SPF", f"{records[0]} lets anyone send as {domain}", "End it with -all.")
    if all(term.startswith(("-", "~", "?")) for term in terms):
        return failed("SPF", f"{records[0]} lets nobody send as {domain}", remedy)
    return ok("SPF", f"{records[0]} (whether this covers the relay cannot be seen from here)")


def _dkim(config: Config, resolver: Resolver) -> CheckResult:
    if config.signing is None:
        remedy = "Unless the relay signs for this domain, set signing.key_file (pbem init --dkim)."
        return note("DKIM", "we do not sign our mail", remedy)
    try:
        name, value = Signer(config).dns_record()
    except ValueError as error:
        return failed("DKIM", str(error), "Set signing.key_file to an RSA key in PEM form.")
    remedy = f"Publish: {zone_line(name, value)}"
    published = [read_tags(record).get("p") for record in resolver.txt(name)]
    if not published:
        return failed("DKIM", f"{name} is not published", remedy)
    if published != [read_tags(value)["p"]]:
        return failed("DKIM", f"{name} holds another key than ours", remedy)
    if _organisation(name) != _organisation(_domain_of(config.address)):
        remedy = f"Remove signing.domain, and publish the key under {config.domain}."
        return failed("DKIM", f"a key at {name} does not vouch for {config.address}", remedy)
    return ok("DKIM", f"{name} holds our key")


def _dmarc(config: Config, resolver: Resolver) -> CheckResult:
    domain = _domain_of(config.address)
    remedy = f"Publish one record, such as: {zone_line(f'_dmarc.{domain}', DMARC)}"
    for place in dict.fromkeys((domain, _organisation(domain))):  # RFC 7489, 6.6.3
        texts = resolver.txt(f"_dmarc.{place}")
        records = [text for text in texts if "".join(text.split()).startswith("v=DMARC1")]
        if len(records) > 1:
            return failed("DMARC", f"_dmarc.{place} has {len(records)} records", remedy)
        if records and read_tags(records[0].lower()).get("p") in ("none", "quarantine", "reject"):
            return ok("DMARC", records[0])
        if records:
            return failed("DMARC", f"{records[0]} names no policy", remedy)
    return failed("DMARC", f"{domain} has no record, so its mail is often taken for spam", remedy)


def _reverse(config: Config, resolver: Resolver) -> CheckResult:
    """Big providers want a sender's address to lead back to its name (RFC 8601, section 3)."""
    topic = "reverse DNS"
    try:
        with smtplib.SMTP(local_hostname=config.domain, timeout=10) as relay:
            greeting = relay.connect(*config.relay.endpoint())[1]
    except OSError:
        return note(topic, "not tried, as the relay does not answer")
    name = greeting.decode(errors="replace").partition(" ")[0].lower()
    addresses = resolver.addresses(name)
    if not addresses:
        result = failed if config.relay.is_public else note
        remedy = "Give the mail server a public name (myhostname in Postfix) with an A record."
        return result(topic, f"the relay calls itself {name}, which is not in DNS", remedy)
    for address in addresses:
        pointer = ip_address(address).reverse_pointer
        if f"{name}." not in map(str.lower, resolver.records(pointer, "PTR")):
            remedy = f"Ask whoever hosts this machine for: {pointer}. IN PTR {name}."
            return failed(topic, f"{address} does not lead back to {name}", remedy)
    return ok(topic, f"{' and '.join(addresses)} and {name} lead to each other")


def _domain_of(address: str) -> str:
    domain = address.rpartition("@")[2]
    return ascii_domain(domain) or domain


def _organisation(domain: str) -> str:
    return str(PublicSuffixList().privatesuffix(domain) or domain)

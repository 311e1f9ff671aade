"""What a club needs to be reached: its site's settings, a Caddyfile, and records in DNS."""

import re
import subprocess
from importlib.resources import files
from ipaddress import IPv4Address, IPv6Address, ip_address

from yarl import URL

from pbem.addresses import ascii_domain, encoded_domain
from pbem.config import Config, ConfigError, Web
from pbem.inbound.resolver import is_reserved
from pbem.tools.checks.dns import DMARC, SPF, zone_line
from pbem.transport.signing import Signer

_LISTEN = "127.0.0.1:8080"


def site_named(text: str) -> Web:
    """Takes a host's name, also as a browser shows it, or `none`."""
    name = re.sub(r"^https?://|[./]+$", "", text.strip().lower())
    if name == "none":
        return Web()
    host = ascii_domain(name) or ""
    if is_reserved(host) or not re.fullmatch(r"([a-z0-9-]+\.)+[a-z][a-z0-9-]+", host):
        raise ConfigError(f"The site needs a public name like games.example.org, not {text!r}")
    return Web(listen=_LISTEN, url=f"https://{host}")


def caddyfile(web: Web) -> str:
    text = files(__package__).joinpath("Caddyfile").read_text("utf-8")
    return text.replace("{$PBEM_SITE}", str(web.url)).replace("{$PBEM_LISTEN}", str(web.listen))


def dns_records(config: Config, *, own_mail_server: bool) -> list[str]:
    """As lines of a zone file. A provider's own pages give the records for its mail."""
    domain, addresses = encoded_domain(config.domain), _own_addresses()
    site = URL(config.web.url or "").raw_host
    lines = _address_records(site, addresses) if site else []
    if own_mail_server:
        host = site or f"mail.{domain}"
        lines += [f"; Only if this machine itself takes and sends the mail of {domain}:"]
        lines += [] if site else _address_records(host, addresses)
        lines += [f"{domain}. IN MX 10 {host}.", zone_line(domain, SPF)]
        lines += [zone_line(f"_dmarc.{domain}", DMARC)]
        lines += [f"; Whoever hosts this machine sets its reverse DNS (PTR) to {host}."]
    if config.signing:
        lines.append(zone_line(*Signer(config).dns_record()))
    return lines


def _address_records(host: str, addresses: list[IPv4Address | IPv6Address]) -> list[str]:
    records = [f"{host}. IN {'A' if each.version == 4 else 'AAAA'} {each}" for each in addresses]
    if not any(each.version == 4 for each in addresses):
        records.append(f"; {host}. IN A (the public address of this machine, or of its router)")
    return records


def _own_addresses() -> list[IPv4Address | IPv6Address]:
    try:
        words = subprocess.run(["hostname", "-I"], capture_output=True, text=True).stdout.split()
    except OSError:
        return []
    return [address for address in map(ip_address, words) if address.is_global]

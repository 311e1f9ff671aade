"""The site as a visitor reaches it: by its public name, through the proxy."""

import ssl
from collections.abc import Iterator
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from pbem.config import Config, is_loopback
from pbem.tools.checks.result import CheckResult, failed, note, ok
from pbem.web.streams import CHECK_SECONDS

_SECONDS = CHECK_SECONDS / 2


def check_site(config: Config) -> Iterator[CheckResult]:
    if not (config.web.listen or config.web.url):
        yield note("site", "there is none", "Set web.listen and web.url, if you want one.")
    elif config.relay.url and (not config.web.url or config.web_url is None):
        remedy = "Set web.url to the site's public address, as in https://games.example.org."
        yield failed("site", "players have no address at which to open it", remedy)
    elif url := config.web_url:
        yield (answer := _answer(url, config))
        if answer.status == "ok":
            yield _events(url, config.address)
        if url.startswith("http:") and not is_loopback(urlsplit(url).hostname or ""):
            yield note("HTTPS", "nobody can sign in without it", "Put Caddy or nginx in front.")


def _first_line(url: str) -> str:
    with build_opener(ProxyHandler({})).open(url, timeout=_SECONDS) as answer:
        line: bytes = answer.readline(1000)
    return line.decode(errors="replace").strip()


def _answer(url: str, config: Config) -> CheckResult:
    listen = config.web.listen or "web.listen, which is not set"
    try:
        _first_line(f"{url}/robots.txt")
    except HTTPError as error:
        remedy = f"Start the server, and let the proxy pass requests to {listen}."
        return failed("site", f"{url} answers {error.code} {error.reason}", remedy)
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        remedy = "Point its name at this machine, open ports 80 and 443, and start the proxy."
        if isinstance(reason, ssl.SSLError):
            remedy = (
                "The proxy has no good certificate yet. Once the name points at this machine and"
                " ports 80 and 443 are open, restart the proxy, as in: systemctl restart caddy"
            )
        return failed("site", f"{url} cannot be opened: {reason}", remedy)
    return ok("site", f"{url} answers")


def _events(url: str, address: str) -> CheckResult:
    try:
        event = _first_line(f"{url}/healthz/events")
    except HTTPError:
        event = ""
    except (OSError, HTTPException):
        remedy = "Turn off the proxy's buffering, or no page will follow a game."
        return failed("events", f"none came through in {_SECONDS:g} s", remedy)
    if event != f"data: {address}":
        remedy = "See where web.url and the proxy lead. After a change, restart the server."
        return failed("events", f"{url} is not this club's site", remedy)
    return ok("events", "they come through at once")

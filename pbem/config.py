"""The settings, as one frozen value."""

import re
from functools import lru_cache
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Annotated, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from msgspec import Meta, Struct, field

from pbem.addresses import is_address
from pbem.languages.catalogues import ENGLISH, languages
from pbem.languages.names import language_named

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]
Tls = Literal["implicit", "starttls", "none"]


class ConfigError(ValueError):
    """A setting is unknown, missing or has a bad value. The text names it."""


class Endpoint(NamedTuple):
    """A host and a port."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str, setting: str = "the address") -> "Endpoint":
        """Read `HOST:PORT` or `[IPV6]:PORT`."""
        host, _, port = text.strip().rpartition(":")
        if not (host and re.fullmatch("[0-9]{1,5}", port) and int(port) < 2**16) or "/" in host:
            raise ConfigError(f"{setting} must be HOST:PORT, as in 127.0.0.1:8025, not {text!r}")
        return cls(host.strip("[]"), int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@lru_cache(maxsize=16)
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ConfigError(otherwise)


def require_address(text: str | None, setting: str) -> None:
    if text is not None and not is_address(text):
        raise ConfigError(f"{setting} must be a bare address like games@example.org, not {text!r}")


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table of the settings file."""


class Limits(Section, frozen=True, kw_only=True):
    """Limits on the size of a mail, and on how much mail anyone may cause."""

    message_bytes: Positive = 10 * 1024 * 1024
    mime_parts: Positive = 200
    mime_depth: Positive = 20
    commands: Positive = 50
    message_characters: Count = 2000
    rate_limits: bool = True
    """False lifts every limit below."""
    proven_mails_per_hour: Positive = 600
    unproven_answers_per_address_per_day: Count = 10
    unproven_answers_per_hour: Count = 200
    unproven_share_of_quota: Annotated[float, Meta(ge=0, le=1)] = 0.1
    mails_without_command: Count = 10
    invitations_per_player: Count = 20
    invitations_per_player_to_stranger: Count = 1
    invitations_per_stranger: Count = 3
    reviews_per_player_per_day: Count = 5
    wrong_passwords_per_hour: Positive = 60


class Listen(Section, frozen=True, kw_only=True):
    """Where mail comes in over SMTP and LMTP."""

    smtp: str | None = None
    lmtp: str | None = None
    lmtp_socket: str | None = None
    """The path of a Unix socket that speaks LMTP."""
    certificate_file: str | None = None
    """With it, SMTP offers STARTTLS."""
    key_file: str | None = None
    connections: Positive = 500

    def __post_init__(self) -> None:
        for name, text in (("smtp", self.smtp), ("lmtp", self.lmtp)):
            if text is not None:
                Endpoint.parse(text, name)
        require(self.certificate_file or not self.key_file, "key_file needs a certificate_file")


class OAuth(Section, frozen=True, kw_only=True):
    """How to get access tokens from a provider."""

    token_url: str
    client_id: str
    client_secret: str | None = None
    scope: str | None = None
    authorize_url: str | None = None
    ca_file: str | None = None


class Account(Section, frozen=True, kw_only=True):
    """A login at a mail provider."""

    user: str | None = None
    password: str | None = None
    oauth: OAuth | None = None
    ca_file: str | None = None
    """Certificates to trust in place of the system's."""

    def __post_init__(self) -> None:
        secrets = (self.password is not None) + (self.oauth is not None)
        require(secrets < 2, "give a password or oauth, not both")
        require(self.user or not secrets, "user is missing")
        require(secrets or not self.user, "user needs a password or oauth")


class Relay(Account, frozen=True, kw_only=True):
    """The SMTP server that sends our mail. With no `url`, mail goes to local Maildirs."""

    url: str | None = None
    daily_quota: Positive | None = None
    connections: Annotated[int, Meta(ge=1, le=32)] = 3
    sender: str | None = None
    """The envelope sender, in place of the one that `Config.bounce_address` would choose."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_address(self.sender, "sender")
        require(self.url is not None or not self.user, "url is missing")
        if self.url is not None:
            self.endpoint()

    def endpoint(self) -> Endpoint:
        form = "the relay's url must be smtp://HOST:PORT or smtps://HOST:PORT"
        try:
            parts = urlsplit((self.url or "").strip())
            port = parts.port
        except ValueError:
            raise ConfigError(form) from None
        require(parts.username is None, "the relay's user and password are settings of their own")
        require(parts.scheme in ("smtp", "smtps") and parts.hostname, form)
        require(parts.path in ("", "/") and not parts.query, form)
        usual_port = 465 if self.implicit_tls else 587 if self.user else 25
        return Endpoint(unquote(parts.hostname or ""), port or usual_port)

    @property
    def implicit_tls(self) -> bool:
        return (self.url or "").strip().lower().startswith("smtps:")

    @property
    def is_public(self) -> bool:
        """Whether mail leaves this machine. A relay here on a high port is taken for a test's."""
        if self.url is None:
            return False
        host, port = self.endpoint()
        return port < 1024 or not is_loopback(host)


class Mailbox(Account, frozen=True, kw_only=True):
    """An IMAP mailbox to fetch the players' mail from."""

    host: str
    port: Annotated[int, Meta(ge=1, lt=2**16)] | None = None
    """By default 993 with implicit TLS, else 143."""
    tls: Tls = "implicit"
    folders: Annotated[tuple[str, ...], Meta(min_length=1)] = ("INBOX",)
    junk: bool = True
    """Look in the server's Junk folder too."""
    poll_seconds: Seconds = 60

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.user, "user is missing")
        require(
            self.tls != "none" or is_loopback(self.host),
            'tls = "none" would send the login in the clear, so it is for this machine only',
        )

    def endpoint(self) -> Endpoint:
        return Endpoint(self.host, self.port or (993 if self.tls == "implicit" else 143))


class Proof(Section, frozen=True, kw_only=True):
    """How a sender's From address is verified."""

    dkim: bool = True
    trusted_authserv_id: str | None = None
    nameserver: str | None = None
    """`HOST:PORT` of a resolver to ask in place of the system's."""

    def __post_init__(self) -> None:
        if self.nameserver is not None:
            Endpoint.parse(self.nameserver, "nameserver")


class Signing(Section, frozen=True, kw_only=True):
    """The DKIM key that signs our mail."""

    key_file: str
    selector: str = "pbem"
    domain: str | None = None


class Web(Section, frozen=True, kw_only=True):
    """Where the site listens, and the URL under which visitors reach it."""

    listen: str | None = None
    url: str | None = None
    metrics: bool = False
    play: bool = True
    """False keeps every move a mail."""

    def __post_init__(self) -> None:
        if self.listen is not None:
            Endpoint.parse(self.listen, "the web address")
        if self.url is not None:
            require(re.fullmatch(r"https?://\S+", self.url), "url must be http://… or https://…")


class Engine(Section, frozen=True, kw_only=True):
    """A GTP program that plays under an id of its own."""

    command: Annotated[tuple[str, ...], Meta(min_length=1)]
    games: tuple[str, ...]
    setup: tuple[str, ...] = ()
    """GTP commands sent once, after it starts."""
    first_colour: str = "black"
    timeout_seconds: Seconds = 120


class Computer(Section, frozen=True, kw_only=True):
    """The built-in computer player, and any outside engines."""

    enabled: bool = True
    seconds: Seconds = 3
    """Thinking time for a move at the top level."""
    engines: dict[str, Engine] = field(default_factory=dict)

    @property
    def is_available(self) -> bool:
        """Whether the built-in one is switched on and installed."""
        return self.enabled and find_spec("numba") is not None


class Config(Section, frozen=True, kw_only=True):
    """All the settings. Its own fields are the top level of the file."""

    address: str = "games@localhost"
    name: str = "PBeM server"
    data: str = "pbem-data"
    operator: str | None = None
    alarm_command: tuple[str, ...] = ()
    """Run with the trouble on its standard input, as mail to the operator may be stuck too."""
    plus_addresses: bool = True
    members: tuple[str, ...] | None = None
    """If set, only these addresses (or `@domain`s) may play."""
    language: str = ENGLISH
    """For those of whose own language we know nothing."""
    vacation_days: Count = 30
    championships: tuple[str, ...] = ()
    """The games in which the club runs a league by itself."""
    limits: Limits = Limits()
    listen: Listen = Listen()
    mailbox: Mailbox | None = None
    relay: Relay = Relay()
    proof: Proof = Proof()
    signing: Signing | None = None
    web: Web = Web()
    computer: Computer = field(default_factory=Computer)

    def __post_init__(self) -> None:
        require_address(self.address, "address")
        require_address(self.operator, "operator")
        require(language_named(self.language), f"language must be one of {', '.join(languages())}")
        for member in self.members or ():
            require(
                is_address(f"anyone{member}" if member.startswith("@") else member),
                f"members holds {member!r}, which is neither an address nor an @domain",
            )

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def bounce_address(self) -> str:
        """Our envelope sender. Unless it is `address` itself, no person ever writes to it."""
        if self.relay.sender:
            return self.relay.sender
        if self.relay.user or not self.plus_addresses:  # providers demand the login's own address
            return self.address
        return f"{self.address.rpartition('@')[0]}+bounces@{self.domain}"

    @property
    def web_url(self) -> str | None:
        """What links in mail begin with, without a closing slash. None if they would not open."""
        if self.web.url:
            url = self.web.url.rstrip("/")
            is_local = is_loopback(urlsplit(url).hostname or "")
            return None if is_local and self.relay.is_public else url
        return f"http://{self.web.listen}" if self.web.listen and not self.relay.is_public else None

    @property
    def plays_on_page(self) -> bool:
        """Whether players can sign in. Over plain HTTP anyone on the way could take the cookie."""
        url = urlsplit(self.web_url or "")
        return self.web.play and (url.scheme == "https" or is_loopback(url.hostname or ""))

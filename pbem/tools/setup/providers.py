"""What the big providers do not publish in their autoconfig."""

from typing import NamedTuple

MICROSOFT_SCOPE = (
    "offline_access"
    " https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send"
)


class Issuer(NamedTuple):
    """Who grants OAuth2 tokens, and what its sign-in page wants."""

    authorize_url: str | None = None
    """If it is not the token's URL with `authorize` for `token`."""
    scope: str | None = None
    loopback_host: str = "127.0.0.1"
    parameters: tuple[tuple[str, str], ...] = ()


ISSUERS = {
    "oauth2.googleapis.com": Issuer(
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://mail.google.com/",
        parameters=(("access_type", "offline"), ("prompt", "consent")),
    ),
    # Microsoft's portal takes http://localhost as a redirect URI, but not http://127.0.0.1.
    "login.microsoftonline.com": Issuer(scope=MICROSOFT_SCOPE, loopback_host="localhost"),
}
"""By the host of `token_url`."""


class Provider(NamedTuple):
    daily_quota: int | None = None
    """Below the provider's limit, as the mailbox's owner sends mail too."""
    plus_addresses: bool = True
    token_url: str | None = None
    """`{domain}` stands for the domain of the address."""
    has_client_secret: bool = False


_MICROSOFT_TOKEN_URL = "https://login.microsoftonline.com/{}/oauth2/v2.0/token"
_PROVIDERS = {
    ("gmail.com", "googlemail.com"): Provider(
        400, token_url="https://oauth2.googleapis.com/token", has_client_secret=True
    ),
    ("hotmail.com", "outlook.com"): Provider(
        250, token_url=_MICROSOFT_TOKEN_URL.format("consumers")
    ),
    ("office365.com",): Provider(2000, token_url=_MICROSOFT_TOKEN_URL.format("{domain}")),
    ("me.com",): Provider(800),
    ("yahoo.com", "aol.com", "gmx.net", "gmx.com", "web.de"): Provider(100, plus_addresses=False),
}


def provider_of(*names: str) -> Provider:
    """The first that owns one of these host names. Outlook.com may share Microsoft 365's."""
    for domains, provider in _PROVIDERS.items():
        if any(f".{name}".endswith(f".{domain}") for name in names for domain in domains):
            return provider
    return Provider()

import stat

import pytest

from pbem.config import OAuth
from pbem.transport.oauth import TokenRefused, TokenSource, TokenUnavailable
from tests.transport.token_server import TokenServer


@pytest.fixture
def provider():
    with TokenServer() as server:
        yield server


def source(provider, folder, clock=lambda: 0, **changes):
    settings = {"token_url": provider.url, "client_id": "club"}
    tokens = TokenSource(OAuth(**settings | changes), folder, clock)
    if not tokens.file.exists():
        tokens.keep("refresh-0")
    return tokens


def test_a_token_is_reused_until_shortly_before_it_expires(provider, tmp_path):
    now = 0
    tokens = source(provider, tmp_path, lambda: now, client_secret="a&b", scope="imap smtp")
    assert tokens.access_token() == "access-1"
    now = 3000
    assert tokens.access_token() == "access-1"
    now = 3500
    assert tokens.access_token() == "access-2"
    tokens.forget()
    assert tokens.access_token() == "access-3"
    assert provider.requests[0] == {
        "grant_type": "refresh_token",
        "refresh_token": "refresh-0",
        "client_id": "club",
        "client_secret": "a&b",
        "scope": "imap smtp",
    }


def test_a_rotated_refresh_token_is_shared_and_outlives_the_process(provider, tmp_path):
    provider.rotate = True
    mailbox, relay = source(provider, tmp_path), source(provider, tmp_path)
    assert (mailbox.access_token(), relay.access_token()) == ("access-1", "access-2")
    assert source(provider, tmp_path).access_token() == "access-3"
    (saved,) = tmp_path.glob("*.token")
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600


def test_a_rotated_token_that_cannot_be_saved_is_still_used(provider, tmp_path):
    provider.rotate = True
    tokens = source(provider, tmp_path)
    tokens.access_token()
    next(tmp_path.glob("*.token")).with_suffix(".new").mkdir()
    for expected in ("access-2", "access-3"):
        tokens.forget()
        assert tokens.access_token() == expected


def test_a_revoked_token_is_refused_with_the_reason(provider, tmp_path):
    provider.refresh_token = "granted-anew"
    with pytest.raises(TokenRefused, match="invalid_grant Token has been revoked"):
        source(provider, tmp_path).access_token()


@pytest.mark.parametrize("answer", [(503, "busy"), (429, {}), (200, "<html>"), (200, {})])
def test_a_passing_fault_is_tried_again(provider, tmp_path, answer):
    provider.next_answer = answer
    tokens = source(provider, tmp_path)
    with pytest.raises(TokenUnavailable):
        tokens.access_token()
    assert tokens.access_token() == "access-2"


def test_a_lifetime_may_come_as_text(provider, tmp_path):
    provider.next_answer = 200, {"access_token": "t", "expires_in": "3599"}
    assert source(provider, tmp_path).access_token() == "t"


def test_secrets_travel_only_by_https(provider, tmp_path):
    with pytest.raises(TokenRefused, match="https"):
        source(provider, tmp_path, token_url=provider.url.replace("http", "ftp")).access_token()
    assert provider.requests == []

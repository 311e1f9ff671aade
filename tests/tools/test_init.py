import re
import stat
from ipaddress import ip_address
from unittest.mock import Mock

import dns.zone
import pytest
from click.testing import CliRunner

from pbem.config import Web
from pbem.config_file import load_config
from pbem.tools.init import command
from pbem.transport.signing import Signer

OWN_ADDRESSES = [ip_address("192.0.2.7"), ip_address("2001:db8::7")]


def init(file, *flags):
    return CliRunner().invoke(command, ["--config", str(file), "--no-lookup", *flags])


def test_the_file_loads_and_is_private(tmp_path):
    file, data = tmp_path / "etc" / "pbem.toml", tmp_path / 'a "dätä" \\ folder'
    assert init(file, "--address", "club@example.org", "--data", str(data)).exit_code == 0
    config = load_config(file)
    assert (config.address, config.data, config.signing) == ("club@example.org", str(data), None)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_every_setting_that_it_suggests_is_real(tmp_path):
    init(file := tmp_path / "pbem.toml", "--address", "club@example.org")
    file.write_text(re.sub(r"(?m)^#(?=\S)", "", file.read_text()))
    (tmp_path / "password").write_text("secret\n")
    config = load_config(file)
    assert (config.mailbox.password, config.relay.user) == ("secret", "club@example.org")
    assert (config.plus_addresses, config.listen.lmtp) == (False, "127.0.0.1:8024")


def test_the_printed_record_publishes_the_new_key(tmp_path):
    result = init(file := tmp_path / "pbem.toml", "--address", "club@example.org", "--dkim")
    zone = dns.zone.from_text("$TTL 60\n" + result.output.splitlines()[-1], ".", check_origin=False)
    name, value = Signer(load_config(file)).dns_record()
    assert b"".join(zone.find_rdataset(name, "TXT")[0].strings).decode() == value
    assert stat.S_IMODE((tmp_path / "dkim.pem").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("typed", "host"),
    [
        ("games.example.org", "games.example.org"),
        (" HTTPS://Games.Example.org/ ", "games.example.org"),
        ("spiele.müller.example", "spiele.xn--mller-kva.example"),
    ],
)
def test_a_site_gets_its_settings_a_caddyfile_and_records(tmp_path, monkeypatch, typed, host):
    monkeypatch.setattr("pbem.tools.setup.publishing._own_addresses", lambda: OWN_ADDRESSES)
    result = init(file := tmp_path / "pbem.toml", "--address", "club@example.org", "--site", typed)
    assert load_config(file).web == Web(listen="127.0.0.1:8080", url=f"https://{host}")
    caddyfile = (tmp_path / "Caddyfile").read_text()
    assert f"https://{host} {{\n\tlog\n\treverse_proxy 127.0.0.1:8080\n}}" in caddyfile
    records = result.output.partition("in DNS:")[2]
    zone = dns.zone.from_text("$TTL 60" + records, ".", relativize=False, check_origin=False)
    assert {f"{name} {record}" for name, _, record in zone.iterate_rdatas()} == {
        *(f"{host}. {address}" for address in OWN_ADDRESSES),
        f"example.org. 10 {host}.",
        'example.org. "v=spf1 mx -all"',
        '_dmarc.example.org. "v=DMARC1; p=none"',
    }


@pytest.mark.parametrize("typed", ["My Club", "localhost", "192.0.2.7", "a.org/club", "a.org {"])
def test_a_site_without_a_public_name_is_refused(tmp_path, typed):
    assert "public name" in init(tmp_path / "pbem.toml", "--site", typed).output
    assert not any(tmp_path.iterdir())


def test_at_a_terminal_it_asks_until_the_answers_are_good(tmp_path, monkeypatch):
    answers = ["club@example.org", "me", "me@example.org", "my club", "games.example.org"]
    answers += ["imap.example.org", "smtp.example.org:465", "secret"]
    monkeypatch.setattr("pbem.tools.init.sys", Mock(**{"stdin.isatty": lambda: True}))
    monkeypatch.setattr("pbem.tools.init.find_servers", lambda *_: None)
    monkeypatch.setattr("pbem.tools.init.run_checks", lambda config, site: None)
    file = tmp_path / "pbem.toml"
    CliRunner().invoke(command, ["--config", file], "\n".join(answers), catch_exceptions=False)
    config = load_config(file)
    assert (config.operator, config.web_url) == ("me@example.org", "https://games.example.org")
    assert (config.mailbox.endpoint(), config.mailbox.tls) == (
        ("imap.example.org", 993),
        "implicit",
    )
    assert (config.relay.url, config.relay.password) == ("smtps://smtp.example.org:465", "secret")


@pytest.mark.parametrize("name", ["pbem.toml", "dkim.pem", "Caddyfile"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = init(tmp_path / "pbem.toml", "--dkim", "--site", "games.example.org")
    assert (result.exit_code, f"{name} exists already" in result.output) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_bad_address_is_refused_before_anything_is_written(tmp_path):
    assert "bare address" in init(tmp_path / "pbem.toml", "--address", "club").output
    assert not any(tmp_path.iterdir())
